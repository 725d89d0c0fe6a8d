/* Listing, finding and deleting runs. A run vanishes in one short transaction, by being marked as
 * discarded; its traces are purged afterwards, or by whoever next deletes or replaces one. */
#include "store/store.h"

#include "core/nearest.h"
#include "core/number.h"
#include "core/words.h"
#include "model/schemas.h"
#include "store/checksum.h"
#include "store/migrate.h"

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

/* The columns of run_rows, and those of origin_rows. */
enum {
    ID,
    NAME,
    ROLE,
    STATUS,
    ENGINE,
    CREATED,
    LOGGED,
    SHARD_INDEX,
    SHARD_COUNT,
    TOTAL,
    TRACES,
    SUM,
    DIGEST,
    CHECKSUM
};
enum { ORIGIN = 1, ORIGIN_CHECKSUM };

/* Format 1 has no such column, and so nothing to disagree with. */
static bool matches_checksum(sqlite3_stmt *row, int column, uint64_t checksum)
{
    uint64_t stored;
    return column >= sqlite3_column_count(row) ||
           (rt_number_read_hex64(rt_sql_str(row, column), &stored) && stored == checksum);
}

static rt_run read_run(sqlite3_stmt *row, rt_arena *arena)
{
    rt_run run = {
        .id = sqlite3_column_int64(row, ID),
        .name = rt_sql_text(row, NAME, arena),
        .engine = rt_sql_text(row, ENGINE, arena),
        .created = rt_sql_text(row, CREATED, arena),
        .is_draft = rt_str_is(rt_sql_str(row, ROLE), "draft"),
        .logged = sqlite3_column_int(row, LOGGED),
        .shard = {sqlite3_column_int64(row, SHARD_INDEX), sqlite3_column_int64(row, SHARD_COUNT)},
        .total = sqlite3_column_int64(row, TOTAL),
        .sum.traces = sqlite3_column_int64(row, TRACES)};
    rt_number_read_hex64(rt_sql_str(row, SUM), &run.sum.sum);
    rt_number_read_hex64(rt_sql_str(row, DIGEST), &run.digest);
    for (size_t i = 0; i < RT_COUNT(rt_run_status_names); i++)
        if (rt_str_is(rt_sql_str(row, STATUS), rt_run_status_names[i]))
            run.status = (rt_run_status)i;
    run.is_damaged = !matches_checksum(row, CHECKSUM, rt_run_checksum(&run));
    return run;
}

bool rt_store_runs(rt_store *store, rt_arena *arena, bool with_drafts, rt_runs *runs, rt_error *err)
{
    rt_sql_wait(store);
    sqlite3_stmt *query = rt_sql_query(
        store, err,
        "SELECT * FROM run_rows WHERE role = 'live' OR (role = 'draft' AND ?) ORDER BY id", "i",
        (int64_t)with_drafts);
    *runs = (rt_runs){0};
    while (rt_sql_row(query))
        *RT_PUSH(arena, runs->at, runs->count) = read_run(query, arena);
    return rt_sql_done(store, query, err);
}

bool rt_store_find_any_run(rt_store *store, rt_arena *arena, const char *name, rt_run *run,
                           rt_error *err)
{
    rt_runs runs;
    if (!rt_store_runs(store, arena, false, &runs, err))
        return false;
    rt_nearest nearest = {.wrong = rt_str_of(name)};
    for (size_t i = runs.count; i-- > 0;) {
        *run = runs.at[i];
        bool may_be_complete = run->status == RT_RUN_COMPLETE || run->is_damaged;
        if (name ? strcmp(name, run->name) == 0 : may_be_complete)
            return true;
        rt_nearest_offer(&nearest, rt_str_of(run->name));
    }
    if (!name)
        return rt_bad_input(err, "%s has no complete run; make one with `ruletrace record`",
                            store->path);
    return rt_bad_input(err, "%s has no run named \"%s\"%s; `ruletrace runs` lists what it has",
                        store->path, name, rt_nearest_hint(&nearest, arena));
}

RT_MUST_USE static bool require_sound(const rt_store *store, const rt_run *run, rt_error *err)
{
    return !run->is_damaged ||
           rt_bad_input(err,
                        "%s: the run \"%s\" is damaged: its header does not match its checksum",
                        store->path, run->name);
}

bool rt_store_find_run(rt_store *store, rt_arena *arena, const char *name, rt_run *run,
                       rt_error *err)
{
    return rt_store_find_any_run(store, arena, name, run, err) && require_sound(store, run, err);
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

bool rt_store_count_extras(rt_store *store, const rt_run *run, int64_t *count, rt_error *err)
{
    rt_sql_wait(store);
    sqlite3_stmt *query = rt_sql_query(
        store, err, "SELECT count(seal) FROM trace_rows WHERE run_id = ?", "i", run->id);
    *count = rt_sql_row(query) ? sqlite3_column_int64(query, 0) : 0;
    return rt_sql_done(store, query, err);
}

const rt_origin *rt_store_origin(rt_store *store, rt_arena *arena, const rt_run *run, rt_error *err)
{
    if (!require_sound(store, run, err))
        return NULL;
    rt_sql_wait(store);
    sqlite3_stmt *query =
        rt_sql_query(store, err, "SELECT * FROM origin_rows WHERE run_id = ?", "i", run->id);
    const rt_value *document = NULL;
    if (rt_sql_row(query)) {
        rt_str text = rt_str_copy(arena, rt_sql_str(query, ORIGIN));
        if (matches_checksum(query, ORIGIN_CHECKSUM, rt_origin_checksum(run->id, text)))
            document = rt_json_parse(arena, text);
    }
    if (!rt_sql_done(store, query, err))
        return NULL;
    rt_origin *origin = RT_NEW(arena, rt_origin, 1);
    if (rt_value_is(document, RT_MAP) && rt_schema_read(&rt_origin_schema, document, origin, arena))
        return origin;
    rt_error_set(err, RT_ERROR_INPUT,
                 "%s: the run \"%s\" is damaged: the record of how it was made "
                 "is changed or missing",
                 store->path, run->name);
    return NULL;
}

/* Deletes some of a run's traces, or else some of its blocks, or else the run. */
RT_MUST_USE static bool purge_some(rt_store *store, int64_t id, rt_error *err)
{
    static const char *const deletions[] = {
        "DELETE FROM trace_rows WHERE run_id = ?1"
        " AND number < (SELECT min(number) + 50000 FROM trace_rows WHERE run_id = ?1)",
        "DELETE FROM block_rows"
        " WHERE rowid IN (SELECT rowid FROM block_rows WHERE run_id = ? LIMIT 2000)"};
    for (size_t i = 0; i < RT_COUNT(deletions); i++) {
        if (!rt_sql_run(store, err, deletions[i], "i", id))
            return false;
        if (sqlite3_changes(store->db) > 0)
            return true;
    }
    return rt_sql_run(store, err, "DELETE FROM origin_rows WHERE run_id = ?", "i", id) &&
           rt_sql_run(store, err, "DELETE FROM run_rows WHERE id = ?", "i", id);
}

bool rt_sql_purge(rt_store *store, rt_error *err)
{
    for (;;) {
        sqlite3_stmt *query =
            rt_sql_query(store, err, "SELECT id FROM run_rows WHERE role = 'discarded'", "");
        int64_t id = rt_sql_row(query) ? sqlite3_column_int64(query, 0) : 0;
        if (!rt_sql_done(store, query, err))
            return false;
        if (id == 0)
            return true;
        if (!rt_sql_begin(store, err) || !rt_sql_end(store, purge_some(store, id, err), err))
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
    if (!rt_store_begin_migrated(store, err))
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
