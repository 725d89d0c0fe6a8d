/* Listing, finding and deleting runs. A run vanishes in one short transaction, by being marked as
 * discarded; its traces are purged afterwards, or by whoever next deletes or replaces one. */
#include "store/store.h"

#include "core/nearest.h"
#include "core/number.h"
#include "core/words.h"
#include "model/schemas.h"
#include "store/sql.h"

#include <inttypes.h>

const char *const rt_run_status_names[3] = {"incomplete", "shard", "complete"};

/* An incomplete run has no digest yet, so this field takes the whole run. */
static const rt_value *write_digest(const rt_schema *schema, const void *from, rt_arena *arena)
{
    const rt_run *run = from;
    (void)schema;
    return run->status == RT_RUN_INCOMPLETE ? rt_value_new(arena, RT_NULL)
                                            : rt_schema_write(&rt_hex_schema, &run->digest, arena);
}

static bool read_digest(const rt_schema *schema, const rt_value *value, void *to, rt_arena *arena)
{
    (void)schema;
    return rt_schema_read(&rt_hex_schema, value, &((rt_run *)to)->digest, arena);
}

static const rt_schema digest_schema = {
    .size = sizeof(rt_run), .write = write_digest, .read = read_digest};

RT_ENUM_SCHEMA(rt_run_status, rt_run_status_names);

RT_STRUCT_SCHEMA(rt_run,
    {RT_FIELD(rt_run, name)},
    {RT_FIELD_OF(rt_run, status, rt_run_status)},
    {RT_FIELD(rt_run, engine)},
    {RT_FIELD(rt_run, created)},
    {RT_FIELD(rt_run, sum.traces), .key = "traces"},
    {RT_FIELD_OF(rt_run, shard, rt_shard)},
    {.key = "digest", .schema = &digest_schema});

static rt_run read_run(sqlite3_stmt *row, rt_arena *arena)
{
    rt_run run = {.id = sqlite3_column_int64(row, 0),
                  .name = rt_sql_text(row, 1, arena),
                  .engine = rt_sql_text(row, 2, arena),
                  .created = rt_sql_text(row, 3, arena),
                  .is_draft = sqlite3_column_int(row, 4),
                  .logged = sqlite3_column_int(row, 5),
                  .shard = {sqlite3_column_int64(row, 6), sqlite3_column_int64(row, 7)},
                  .total = sqlite3_column_int64(row, 8),
                  .sum.traces = sqlite3_column_int64(row, 9)};
    rt_number_read_hex64(rt_sql_str(row, 10), &run.sum.sum);
    rt_number_read_hex64(rt_sql_str(row, 11), &run.digest);
    for (size_t i = 0; i < RT_COUNT(rt_run_status_names); i++)
        if (rt_str_is(rt_sql_str(row, 12), rt_run_status_names[i]))
            run.status = (rt_run_status)i;
    return run;
}

bool rt_store_runs(rt_store *store, rt_arena *arena, bool with_drafts, rt_runs *runs, rt_error *err)
{
    rt_sql_wait(store);
    sqlite3_stmt *query = rt_sql_query(
        store, err,
        "SELECT id, name, engine, created, role = 'draft', logged, shard_index, shard_count, total,"
        "       traces, sum, digest, status"
        " FROM run_rows WHERE role = 'live' OR (role = 'draft' AND ?) ORDER BY id",
        "i", (int64_t)with_drafts);
    *runs = (rt_runs){0};
    while (rt_sql_row(query))
        *RT_PUSH(arena, runs->at, runs->count) = read_run(query, arena);
    return rt_sql_done(store, query, err);
}

bool rt_store_find_run(rt_store *store, rt_arena *arena, const char *name, rt_run *run,
                       rt_error *err)
{
    rt_runs runs;
    if (!rt_store_runs(store, arena, false, &runs, err))
        return false;
    rt_nearest nearest = {.wrong = rt_str_of(name)};
    for (size_t i = runs.count; i-- > 0;) {
        *run = runs.at[i];
        if (name ? strcmp(name, run->name) == 0 : run->status == RT_RUN_COMPLETE)
            return true;
        rt_nearest_offer(&nearest, rt_str_of(run->name));
    }
    if (!name)
        return rt_bad_input(err, "%s has no complete run; make one with `ruletrace record`",
                            store->path);
    return rt_bad_input(err, "%s has no run named \"%s\"%s; `ruletrace runs` lists what it has",
                        store->path, name, rt_nearest_hint(&nearest, arena));
}

bool rt_run_require_complete(const rt_run *run, rt_error *err)
{
    if (run->status == RT_RUN_SHARD)
        return rt_bad_input(err,
                            "the run \"%s\" is not complete: it is shard %" PRId64 "/%" PRId64
                            "; join all its shards with `ruletrace merge`",
                            run->name, run->shard.index, run->shard.count);
    return run->status == RT_RUN_COMPLETE ||
           rt_bad_input(err,
                        "the run \"%s\" is incomplete: it has %" PRId64 " of %" PRId64
                        " traces; finish it with `ruletrace record --resume`",
                        run->name, run->sum.traces, rt_shard_size(run->shard, run->total));
}

const char *rt_run_digest_text(rt_arena *arena, const rt_run *run)
{
    return run->status == RT_RUN_INCOMPLETE ? "-" : rt_format(arena, "%016" PRIx64, run->digest);
}

const rt_origin *rt_store_origin(rt_store *store, rt_arena *arena, const rt_run *run, rt_error *err)
{
    rt_sql_wait(store);
    sqlite3_stmt *query =
        rt_sql_query(store, err, "SELECT origin FROM origin_rows WHERE run_id = ?", "i", run->id);
    const rt_value *document =
        rt_sql_row(query) ? rt_json_parse(arena, rt_str_copy(arena, rt_sql_str(query, 0))) : NULL;
    if (!rt_sql_done(store, query, err))
        return NULL;
    rt_origin *origin = RT_NEW(arena, rt_origin, 1);
    if (rt_value_is(document, RT_MAP) && rt_schema_read(&rt_origin_schema, document, origin, arena))
        return origin;
    rt_error_set(err, RT_ERROR_INPUT,
                 "%s: the run \"%s\" is damaged: the record of how it was made "
                 "cannot be read",
                 store->path, run->name);
    return NULL;
}

bool rt_sql_purge(rt_store *store, rt_error *err)
{
    static const char some_traces[] =
        "DELETE FROM trace_rows WHERE run_id = ?1"
        " AND number < (SELECT min(number) + 50000 FROM trace_rows WHERE run_id = ?1)";
    for (;;) {
        sqlite3_stmt *query =
            rt_sql_query(store, err, "SELECT id FROM run_rows WHERE role = 'discarded'", "");
        int64_t id = rt_sql_row(query) ? sqlite3_column_int64(query, 0) : 0;
        if (!rt_sql_done(store, query, err))
            return false;
        if (id == 0)
            return true;
        if (!rt_sql_begin(store, err))
            return false;
        bool ok = rt_sql_run(store, err, some_traces, "i", id);
        if (ok && sqlite3_changes(store->db) == 0)
            ok = rt_sql_run(store, err, "DELETE FROM origin_rows WHERE run_id = ?", "i", id) &&
                 rt_sql_run(store, err, "DELETE FROM run_rows WHERE id = ?", "i", id);
        if (!rt_sql_end(store, ok, err))
            return false;
    }
}

void rt_sql_purge_if_able(rt_store *store)
{
    rt_error ignored;
    bool purged = rt_sql_purge(store, &ignored);
    (void)purged;
}

bool rt_store_delete(rt_store *store, const char *name, rt_error *err)
{
    rt_sql_wait(store);
    if (!rt_sql_begin(store, err))
        return false;
    bool ok =
        rt_sql_run(store, err, "UPDATE run_rows SET role = 'discarded' WHERE name = ?", "t", name);
    if (ok && sqlite3_changes(store->db) == 0) {
        rt_arena arena = {0};
        ok = rt_store_find_run(store, &arena, name, &(rt_run){0}, err); /* for its error */
        rt_arena_free(&arena);
    }
    return rt_sql_end(store, ok, err) && rt_sql_purge(store, err);
}
