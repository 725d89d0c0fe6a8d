/* `record`: run scenarios on an engine, and store the traces. */
#ifndef RT_COMMANDS_RECORD_RECORD_H
#define RT_COMMANDS_RECORD_RECORD_H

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
    const rt_run *resumed; /* the run to finish, or NULL */
} rt_record;

/* Adds "ok", "run", "status", "traces", "digest", "rejected", "crashed", "timed_out", "rechecked",
 * "entries" and "faults". Crashes and time-outs are in the result. An engine that is not
 * deterministic is an RT_ERROR_ENGINE, and leaves no run. */
bool rt_record_run(const rt_record *record, rt_doc result, rt_error *err);

#endif
