/* The user's git repository, which is only ever read. All text lives in its arena. */
#ifndef RT_GIT_REPOSITORY_H
#define RT_GIT_REPOSITORY_H

#include "os/process.h"

typedef struct {
    rt_arena *arena;
    const char *top;    /* of the work tree */
    const char *folder; /* the work tree's git folder */
    bool is_shallow;
    const char *more_objects; /* a list of folders that it may read them from as well, or NULL */
} rt_git;

/* The repository that the current folder is in. */
RT_MUST_USE bool rt_git_open(rt_git *git, rt_arena *arena, rt_error *err);

/* Runs a shell script in the repository, and returns its output. Names reach it as $A and $B, never
 * as its text. Either may be NULL. */
RT_MUST_USE const char *rt_git_ask(const rt_git *git, const char *script, const char *a,
                                   const char *b, rt_error *err);

/* The full id of a commit. */
RT_MUST_USE const char *rt_git_resolve(const rt_git *git, const char *name, rt_error *err);

/* The way from the top to an absolute path with no links, or NULL if that is outside the work tree.
 */
const char *rt_git_path_within(const rt_git *git, const char *path);

/* Adds the changes that undo what git tells its hooks, so that a command finds its own repository.
 */
void rt_git_isolate(rt_arena *arena, rt_words *environment);

/* To end a message about missing history: advice in a shallow clone, and otherwise "". */
const char *rt_git_shallow_hint(const rt_git *git);

#endif
