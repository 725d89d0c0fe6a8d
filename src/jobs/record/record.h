/* `record`: run scenarios on an engine, and store the traces. */
#ifndef RT_JOBS_RECORD_RECORD_H
#define RT_JOBS_RECORD_RECORD_H

#include "jobs/record/result.h"
#include "search/source.h"

enum { RT_RECHECK_SOME = 0, RT_RECHECK_ALL = RT_MAX_SCENARIOS };

typedef struct {
    rt_store *store;
    rt_pool *pool;
    rt_source *source;
    const char *name;
    rt_shard shard;
    int64_t recheck; /* about how many scenarios are run again */
    bool replace;
    const rt_run *resumed;              /* the run to finish, or NULL */
    RT_ARRAY(rt_trace) explored_faults; /* each under the number of the scenario that repeats it */
} rt_record;

/* Fills in the result, with its text in the arena. Crashes and time-outs are in it. An engine that
 * is not deterministic is an RT_ERROR_ENGINE, and leaves no run. */
RT_MUST_USE bool rt_record_run(const rt_record *record, rt_arena *arena, rt_record_result *result,
                               rt_error *err);

#endif
