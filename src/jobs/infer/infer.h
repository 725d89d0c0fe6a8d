/* `replay --infer`: whether an engine can play what a run has logged, whatever the dice were. */
#ifndef RT_JOBS_INFER_INFER_H
#define RT_JOBS_INFER_INFER_H

#include "input/casebook.h"
#include "jobs/infer/result.h"

/* Everything here is borrowed. */
typedef struct {
    rt_store *store;
    const rt_run *run;
    rt_pool *pool;
    rt_shard shard;
    rt_compare_options compare_options;
    double effort;
    int64_t deadline_us; /* or 0 */

    /* Where the possible games are kept. Each may be NULL. */
    const char *accepted; /* the name of a new run */
    bool replaces;        /* one of that name */
    rt_casebook *casebook;
} rt_infer;

/* Fills in the result, with its text in the arena. */
RT_MUST_USE bool rt_infer_run(const rt_infer *infer, rt_arena *arena, rt_inference *result,
                              rt_error *err);

#endif
