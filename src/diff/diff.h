/* `diff` and `replay`: compare two sides over a source of scenarios, and say what differs. */
#ifndef RT_DIFF_DIFF_H
#define RT_DIFF_DIFF_H

#include "record/source.h"
#include "trace/compare.h"

/* An engine, or a complete run. */
typedef struct {
    const char *label;
    rt_pool *pool;
    rt_store *store;
    const rt_run *run;
} rt_side;

typedef struct {
    rt_side sides[2];  /* old and new */
    rt_source *source; /* if it is a run, it is one of the sides, or both sides are engines */
    rt_shard shard;
    rt_lens lens;
} rt_diff;

/* Adds "ok", "old", "new", "scenarios", "differing", "rejected", "only_old", "only_new", "groups",
 * "shared_faults" and "problems". Fails when nothing could be compared. */
bool rt_diff_run(const rt_diff *diff, rt_doc result, rt_error *err);

#endif
