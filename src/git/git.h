/* Git. The user's repository is only ever read; checkouts are clones that borrow its objects.
 * All text lives in the arena. */
#ifndef RT_GIT_GIT_H
#define RT_GIT_GIT_H

#include "os/process.h"

typedef struct {
    rt_arena *arena;
    const char *top;    /* of the work tree */
    const char *common; /* the folder that holds its objects */
    bool is_shallow;
} rt_git;

typedef struct {
    const char *id, *tree, *author, *date, *subject;
    rt_words parents;
} rt_commit;

/* The repository that the current folder is in. */
bool rt_git_open(rt_git *git, rt_arena *arena, rt_error *err);

/* The full id of a commit. NULL on error. */
const char *rt_git_resolve(const rt_git *git, const char *name, rt_error *err);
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

/* Makes `folder`, a clone that has nothing checked out. */
bool rt_git_clone(const rt_git *git, const char *folder, rt_error *err);

/* Checks out a commit in such a clone. With `clean`, all that builds have left there goes. */
bool rt_git_check_out(const rt_git *git, const char *folder, const char *id, bool clean,
                      rt_error *err);
bool rt_git_update_submodules(const rt_git *git, const char *folder, rt_error *err);

/* Adds the changes that keep a command in a clone from reaching the user's repository. */
void rt_git_isolate(rt_arena *arena, rt_words *environment);

#endif
