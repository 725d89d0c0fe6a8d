/* Building the new side with some of its changes undone. */
#ifndef RT_JOBS_DIFF_UNDO_H
#define RT_JOBS_DIFF_UNDO_H

#include "jobs/diff/known_edit.h"

/* Start with the first three. It has one checkout, so one such build at a time. */
typedef struct {
    const rt_known_edit *known;
    rt_arena *arena;
    int64_t *builds_left; /* below 0 once one was wanted in vain */
    rt_checkout checkout;
    bool *is_rewritten; /* for each file, in that checkout */
} rt_undoer;

typedef struct {
    rt_known_edit known; /* with what is left of the edit */
    rt_pool *pool;       /* the caller frees it */
} rt_undone_build;

/* The pool is NULL if no build is left, or if this one cannot be built or does not start. With
 * `watches`, its engine watches the changes that are left. All else lives in the arena. */
RT_MUST_USE bool rt_undo(rt_undoer *undoer, rt_arena *arena, rt_change_list changes, bool watches,
                         rt_undone_build *build, rt_error *err);

#endif
