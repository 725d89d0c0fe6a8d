/* The store: one SQLite file that holds runs, and the results of commands.
 *
 * No lock is held between calls, so any number of programs can share a store. */
#ifndef RT_STORE_STORE_H
#define RT_STORE_STORE_H

#include "core/schema.h"
#include "model/trace.h"
#include "store/origin.h"

typedef struct rt_store rt_store;

typedef enum { RT_STORE_EXISTING, RT_STORE_CREATE } rt_store_mode;

/* Refuses, and leaves untouched, a file that is no store or is from a newer release. */
RT_MUST_USE rt_store *rt_store_open(const char *path, rt_store_mode mode, rt_error *err);
void rt_store_close(rt_store *store);
const char *rt_store_path(const rt_store *store);

/* Has SQLite check the whole file. */
RT_MUST_USE bool rt_store_check_file(rt_store *store, rt_error *err);

typedef enum { RT_RUN_INCOMPLETE, RT_RUN_SHARD, RT_RUN_COMPLETE } rt_run_status;
extern const char *const rt_run_status_names[3];

typedef struct {
    int64_t id;
    const char *name, *engine, *created;
    rt_run_status status;
    bool is_draft, logged;
    bool is_damaged; /* these facts do not match their checksum */
    rt_shard shard;
    int64_t total;   /* traces in the whole run, over all shards */
    rt_run_sum sum;  /* of the traces here */
    uint64_t digest; /* as stored; 0 while incomplete */
} rt_run;

typedef RT_ARRAY(rt_run) rt_runs;

/* What results and exports tell of a run: its name, status, engine, date, size, shard and digest.
 */
extern const rt_schema rt_run_schema;

/* Oldest first. Drafts are listed only on request. Text lives in the arena. */
RT_MUST_USE bool rt_store_runs(rt_store *store, rt_arena *arena, bool with_drafts, rt_runs *runs,
                               rt_error *err);

/* It is an error if there is none. A NULL name stands for the newest complete run. */
RT_MUST_USE bool rt_store_find_any_run(rt_store *store, rt_arena *arena, const char *name,
                                       rt_run *run, rt_error *err);

/* The same, and it is an error too if the run is marked as damaged. */
RT_MUST_USE bool rt_store_find_run(rt_store *store, rt_arena *arena, const char *name, rt_run *run,
                                   rt_error *err);

/* An error that says what to do, unless the run is complete. */
RT_MUST_USE bool rt_run_require_complete(const rt_run *run, rt_error *err);

/* Its digest in hex, or "-" while it has none. */
const char *rt_run_digest_text(rt_arena *arena, const rt_run *run);

/* How many of its traces have parts that their digests leave out. */
RT_MUST_USE bool rt_store_count_extras(rt_store *store, const rt_run *run, int64_t *count,
                                       rt_error *err);

/* It lives in the arena. NULL on error, as when it or the run is damaged. */
RT_MUST_USE const rt_origin *rt_store_origin(rt_store *store, rt_arena *arena, const rt_run *run,
                                             rt_error *err);

/* Deletes the run, and any draft of that name. */
RT_MUST_USE bool rt_store_delete(rt_store *store, const char *name, rt_error *err);

/* Keeps a command's result. */
RT_MUST_USE bool rt_store_add_report(rt_store *store, const char *command, const rt_value *document,
                                     rt_error *err);

typedef struct {
    const rt_value *document; /* NULL if it is damaged */
    const char *created;
} rt_stored_report;

typedef RT_ARRAY(rt_stored_report) rt_stored_reports;

/* The newest `count` results of a command, oldest first, in the arena. */
RT_MUST_USE bool rt_store_reports(rt_store *store, rt_arena *arena, const char *command,
                                  int64_t count, rt_stored_reports *reports, rt_error *err);

/* Values remembered by key. `*value` is NULL for an unknown key, and storing NULL forgets one. */
RT_MUST_USE bool rt_store_recall(rt_store *store, rt_arena *arena, const char *key,
                                 const rt_value **value, rt_error *err);
RT_MUST_USE bool rt_store_remember(rt_store *store, const char *key, const rt_value *value,
                                   rt_error *err);

#endif
