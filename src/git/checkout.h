/* Checking out and building a revision, in a scratch clone that borrows the repository's objects.
 * A revision's name reaches the user's commands only in the environment. */
#ifndef RT_GIT_CHECKOUT_H
#define RT_GIT_CHECKOUT_H

#include "core/array.h"
#include "git/repository.h"

/* A place to build in. Set `git`, and `is_strict` if you will. It is removed when the program ends.
 * With a NULL `git` nothing is checked out, and commands run where they would have run anyway. */
typedef struct {
    const rt_git *git;
    bool is_strict; /* libraries are not sought in the work tree, even if the checkout lacks them */
    const char *scratch, *folder; /* NULL until they are needed; the first holds the second */
    bool installs_with_maven;     /* its build does, and so needs a local repository of its own */
    bool is_reusable;             /* its last build went well, so the next may be incremental */
} rt_checkout;

typedef struct {
    const char *name; /* from the top */
    rt_str text;
} rt_replaced_file;

typedef struct {
    const char *id;     /* of a commit */
    rt_command command; /* its folder is the user's; a NULL line means nothing to build */
    int64_t timeout_ms;
    bool takes_changes; /* the work tree's files replace the commit's, less the ignored ones */
    bool clean;         /* first remove all that earlier builds left */
    RT_ARRAY(rt_replaced_file) replaced; /* these are written before it is built */
} rt_build_request;

typedef struct {
    enum { RT_BUILT, RT_BUILD_FAILED, RT_BUILD_TIMED_OUT } status;
    bool is_clean;
    int attempts;        /* an incremental build that fails is made again, clean */
    const char *failure; /* "its build exited with status 2", or NULL */
    rt_str log;          /* of a failure */
} rt_build;

/* Checks the revision out, with its submodules, and builds it. A revision that cannot be built is a
 * result, whose text lives in the arena, and no error. */
RT_MUST_USE bool rt_checkout_build(rt_checkout *checkout, rt_arena *arena,
                                   const rt_build_request *request, rt_build *build, rt_error *err);

/* Moves a command from the user's folder to the same place in the checkout, and gives it
 * RULETRACE_REV, which is `id`, and RULETRACE_PROJECT, the folder that it came from. */
RT_MUST_USE bool rt_checkout_relocate(const rt_checkout *checkout, rt_arena *arena, const char *id,
                                      rt_command *command, rt_error *err);

/* The same, but into a folder that stands in for the checkout and has no file in it. */
RT_MUST_USE bool rt_checkout_relocate_to_empty(const rt_checkout *checkout, rt_arena *arena,
                                               const char *id, rt_command *command, rt_error *err);

#endif
