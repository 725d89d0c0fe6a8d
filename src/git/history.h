/* Commits and their ancestry. All text lives in the repository's arena. */
#ifndef RT_GIT_HISTORY_H
#define RT_GIT_HISTORY_H

#include "git/repository.h"

typedef struct {
    const char *id, *tree, *author, *date, *subject;
    rt_words parents;
} rt_commit;

bool rt_git_describe(const rt_git *git, const char *id, rt_commit *commit, rt_error *err);

/* A line of descent from `old` to `new`, with both, that keeps to first parents where it can. */
bool rt_git_lineage(const rt_git *git, const char *old, const char *new, rt_words *ids,
                    rt_error *err);

/* The line by which `tip` came to differ from `other`: from the last commit that they share, or
 * else from its root. It is empty if `other` has all of it. */
bool rt_git_branch(const rt_git *git, const char *other, const char *tip, rt_words *ids,
                   rt_error *err);

/* All that `tip` reaches and neither `a` nor `b` does, oldest first. `b` may be NULL. */
bool rt_git_beyond(const rt_git *git, const char *tip, const char *a, const char *b, rt_words *ids,
                   rt_error *err);

#endif
