/* What `replay --infer` is asked to do. Everything here is borrowed. */
#ifndef RT_JOBS_INFER_REQUEST_H
#define RT_JOBS_INFER_REQUEST_H

#include "engine/pool.h"
#include "input/casebook.h"
#include "model/compare.h"
#include "store/store.h"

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

#endif
