/* Reading commits and their ancestry. All text lives in the repository's arena. */
#ifndef RT_GIT_HISTORY_H
#define RT_GIT_HISTORY_H

#include "git/graph.h"
#include "git/repository.h"

typedef struct {
    const char *id, *tree, *author, *date, *subject;
} rt_commit;

RT_MUST_USE bool rt_git_describe(const rt_git *git, const char *id, rt_commit *commit,
                                 rt_error *err);

/* Reads all that `new` descends from, and gives the line from `old` to it. Both are full ids. Fails
 * unless `old` is an ancestor. */
RT_MUST_USE bool rt_git_read_history(const rt_git *git, const char *old, const char *new,
                                     rt_graph *graph, rt_commits *line, rt_error *err);

#endif
