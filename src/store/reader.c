/* Traces are copied out a page at a time, so that no read holds a lock for long. Pages grow while
 * reading stays near the last one, and shrink to a single trace when it jumps. */
#include "store/reader.h"

#include "core/number.h"
#include "core/progress.h"
#include "store/blocks.h"
#include "store/checksum.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_PAGE_TRACES = 1024, MAX_PAGE_BYTES = 1 << 20, NEAR = 16 };
enum { TRACES_IN_A_CACHE_PAGE = 16, FEWEST_CACHE_PAGES = 4 }; /* of SQLite's, which have 16 KiB */

struct rt_reader {
    rt_store *store;
    rt_run run;
    sqlite3_stmt *select, *look_up;
    rt_blocks blocks;
    rt_arena text;
    rt_stored page[MAX_PAGE_TRACES];
    bool checked[MAX_PAGE_TRACES];
    size_t count, at, most;
    int64_t from, to; /* the page has every trace from `from` up to, but not with, `to` */
    int64_t offset;   /* how far the last trace found by identity stood from its scenario */
    rt_buf scratch;
};

rt_reader *rt_reader_open(rt_store *store, const rt_run *run)
{
    rt_reader *reader = rt_alloc(1, sizeof *reader);
    reader->store = store;
    reader->run = *run;
    reader->blocks = (rt_blocks){.store = store, .run_id = run->id};
    reader->most = MAX_PAGE_TRACES;
    return reader;
}

void rt_reader_limit_cache(rt_reader *reader, size_t traces)
{
    reader->most = RT_MIN(RT_MAX(traces, 1), MAX_PAGE_TRACES);
    size_t pages = RT_MAX(reader->most / TRACES_IN_A_CACHE_PAGE, FEWEST_CACHE_PAGES);
    char *sql = sqlite3_mprintf("PRAGMA cache_size = %d", (int)pages);
    sqlite3_exec(reader->store->db, sql, NULL, NULL, NULL); /* only a hint */
    sqlite3_free(sql);
}

void rt_reader_close(rt_reader *reader)
{
    if (!reader)
        return;
    rt_sql_wait(reader->store);
    sqlite3_finalize(reader->select);
    sqlite3_finalize(reader->look_up);
    rt_blocks_free(&reader->blocks);
    rt_arena_free(&reader->text);
    rt_buf_free(&reader->scratch);
    free(reader);
}

static rt_str copy_column(rt_reader *reader, int column)
{
    rt_str text = rt_sql_str(reader->select, column);
    return text.len ? rt_str_copy(&reader->text, text) : RT_STR("");
}

RT_MUST_USE static bool read_row(rt_reader *reader, rt_stored *stored, rt_error *err)
{
    sqlite3_stmt *row = reader->select;
    *stored = (rt_stored){.trace = {.scenario = {.number = sqlite3_column_int64(row, 0),
                                                 .rule = copy_column(reader, 1),
                                                 .entry = copy_column(reader, 2),
                                                 .index = sqlite3_column_int64(row, 3),
                                                 .given = copy_column(reader, 5),
                                                 .steps = copy_column(reader, 6),
                                                 .logged = reader->run.logged},
                                    .played = copy_column(reader, 8),
                                    .cuts = copy_column(reader, 10),
                                    .message = copy_column(reader, 11)}};
    rt_trace *trace = &stored->trace;
    if (trace->played.len == 0 && !rt_blocks_read(&reader->blocks, trace, &reader->text, err))
        return false;
    rt_str status = rt_sql_str(row, 7);
    while (trace->status < RT_TIMED_OUT && !rt_str_is(status, rt_status_names[trace->status]))
        trace->status++;
    stored->damaged = !rt_number_read_hex64(rt_sql_str(row, 4), &trace->scenario.seed) ||
                      !rt_number_read_hex64(rt_sql_str(row, 9), &stored->digest) ||
                      trace->status == RT_TIMED_OUT ||
                      sqlite3_column_int64(row, 12) != rt_trace_checksum(trace);
    return true;
}

RT_MUST_USE static bool load_page(rt_reader *reader, int64_t from, size_t wanted, rt_error *err)
{
    rt_sql_wait(reader->store);
    if (!reader->select &&
        !(reader->select = rt_sql_query(
              reader->store, err,
              "SELECT number, rule, entry, entry_index, seed, given, steps, status, played, digest,"
              " cuts, message, seal FROM trace_rows WHERE run_id = ? AND number >= ? ORDER BY "
              "number",
              "i", reader->run.id)))
        return false;
    sqlite3_bind_int64(reader->select, 2, from);
    rt_arena_reset(&reader->text);
    reader->count = reader->at = 0;
    reader->from = reader->to = from;
    bool ok = true, in_order = true;
    for (size_t bytes = 0; in_order && reader->count < wanted && bytes < MAX_PAGE_BYTES;) {
        if (!rt_sql_row(reader->select)) {
            reader->to = INT64_MAX;
            break;
        }
        reader->checked[reader->count] = false;
        if (!(ok = read_row(reader, &reader->page[reader->count], err)))
            break;
        const rt_trace *trace = &reader->page[reader->count++].trace;
        in_order =
            trace->scenario.number >= reader->to && trace->scenario.number < RT_MAX_SCENARIOS;
        reader->to = in_order ? trace->scenario.number + 1 : reader->to;
        bytes += trace->scenario.given.len + trace->scenario.steps.len + trace->played.len +
                 trace->notes.len;
    }
    if (sqlite3_reset(reader->select) != SQLITE_OK)
        ok = rt_sql_fail(reader->store, err);
    if (ok && !in_order)
        ok = rt_bad_input(err, "%s: the store is damaged: its traces are out of order",
                          reader->store->path);
    if (ok)
        return true;
    reader->from = reader->to = INT64_MIN / 2; /* so that the next page is a single trace */
    return rt_error_prefix(err, "in the run \"%s\", at or after trace %" PRId64 ": ",
                           reader->run.name, from);
}

RT_MUST_USE static bool load_page_with(rt_reader *reader, int64_t number, rt_error *err)
{
    if (number >= reader->from && number < reader->to)
        return true;
    size_t larger = RT_MIN(RT_MAX(reader->count, 1) * 2, reader->most);
    int64_t near = NEAR * rt_shard_stride(reader->run.shard);
    if (number < reader->from && reader->from - number <= near &&
        !load_page(reader,
                   RT_MAX(number - (int64_t)(larger - 1) * rt_shard_stride(reader->run.shard), 0),
                   larger, err))
        return false;
    return (number >= reader->from && number < reader->to) ||
           load_page(reader, number,
                     number >= reader->to && number - reader->to < near ? larger : 1, err);
}

bool rt_reader_seek(rt_reader *reader, int64_t number, const rt_stored **found, rt_error *err)
{
    *found = NULL;
    if (!load_page_with(reader, number, err))
        return false;
    while (reader->at > 0 && reader->page[reader->at - 1].trace.scenario.number >= number)
        reader->at--;
    while (reader->at < reader->count && reader->page[reader->at].trace.scenario.number < number)
        reader->at++;
    if (reader->at == reader->count)
        return true;

    rt_stored *stored = &reader->page[reader->at];
    rt_scenario *scenario = &stored->trace.scenario;
    if (!reader->checked[reader->at]) {
        stored->damaged |= rt_trace_digest(&stored->trace, &reader->scratch) != stored->digest;
        scenario->step_count = rt_count_items(scenario->steps);
        reader->checked[reader->at] = true;
    }
    *found = stored;
    return !stored->damaged ||
           rt_bad_input(err,
                        "%s: trace %" PRId64
                        " of the run \"%s\" is damaged: it does not match its digest",
                        reader->store->path, scenario->number, reader->run.name);
}

const rt_stored *rt_reader_get(rt_reader *reader, int64_t number, rt_error *err)
{
    const rt_stored *stored;
    bool sound = rt_reader_seek(reader, number, &stored, err);
    if (stored && stored->trace.scenario.number == number)
        return sound ? stored : NULL;
    if (sound || stored)
        rt_error_set(err, RT_ERROR_INPUT,
                     "%s: trace %" PRId64 " of the run \"%s\" is missing: the run "
                     "is damaged, or has just been deleted",
                     reader->store->path, number, reader->run.name);
    return NULL;
}

/* Identities are indexed in a temporary table, and only once positions have failed to match. The
 * run is read through first, or a trace that is lost would pass for one that it never had. */
RT_MUST_USE static bool index_identities(rt_reader *reader, rt_error *err)
{
    rt_store *store = reader->store;
    int64_t id = reader->run.id;
    return rt_reader_each(reader, "reading", NULL, NULL, err) &&
           rt_sql_script(
               store,
               "CREATE TEMP TABLE IF NOT EXISTS identities (run_id, rule, entry, entry_index,"
               " number, PRIMARY KEY (run_id, rule, entry, entry_index)) WITHOUT ROWID",
               err) &&
           rt_sql_run(
               store, err,
               "INSERT OR IGNORE INTO identities SELECT run_id, rule, entry, entry_index, number"
               " FROM trace_rows WHERE run_id = ?1"
               " AND NOT EXISTS (SELECT 1 FROM identities WHERE run_id = ?1)",
               "i", id) &&
           (reader->look_up = rt_sql_query(store, err,
                                           "SELECT number FROM identities WHERE run_id = ?"
                                           " AND rule = ? AND entry = ? AND entry_index = ?",
                                           "i", id));
}

/* Sets `number` to -1 if the run has no such identity. */
RT_MUST_USE static bool look_up(rt_reader *reader, const rt_scenario *scenario, int64_t *number,
                                rt_error *err)
{
    rt_sql_wait(reader->store);
    if (!reader->look_up && !index_identities(reader, err))
        return false;
    sqlite3_stmt *query = reader->look_up;
    sqlite3_bind_text(query, 2, scenario->rule.at, (int)scenario->rule.len, SQLITE_STATIC);
    sqlite3_bind_text(query, 3, scenario->entry.at, (int)scenario->entry.len, SQLITE_STATIC);
    sqlite3_bind_int64(query, 4, scenario->index);
    *number = rt_sql_row(query) ? sqlite3_column_int64(query, 0) : -1;
    return sqlite3_reset(query) == SQLITE_OK || rt_sql_fail(reader->store, err);
}

static bool has_identity(const rt_stored *stored, const rt_scenario *scenario)
{
    return stored && stored->trace.scenario.index == scenario->index &&
           rt_str_equal(stored->trace.scenario.entry, scenario->entry) &&
           rt_str_equal(stored->trace.scenario.rule, scenario->rule);
}

bool rt_reader_find(rt_reader *reader, const rt_scenario *scenario, const rt_stored **found,
                    rt_error *err)
{
    int64_t number = RT_MAX(scenario->number + reader->offset, 0);
    if (!rt_reader_seek(reader, number, found, err))
        return false;
    if (!has_identity(*found, scenario)) {
        *found = NULL;
        if (!look_up(reader, scenario, &number, err))
            return false;
        if (number < 0)
            return true;
        reader->offset = number - scenario->number;
        if (!(*found = rt_reader_get(reader, number, err)))
            return false;
    }
    const rt_scenario *match = &(*found)->trace.scenario;
    bool has_same_dice =
        match->logged || scenario->logged || rt_str_equal(match->forced, scenario->forced);
    if (!has_same_dice || match->seed != scenario->seed ||
        !rt_str_equal(match->given, scenario->given) ||
        !rt_str_equal(match->steps, scenario->steps))
        *found = NULL;
    return true;
}

bool rt_reader_check_sum(const rt_reader *reader, rt_run_sum seen, rt_error *err)
{
    const rt_run *run = &reader->run;
    bool whole =
        run->status == RT_RUN_INCOMPLETE || (rt_run_digest(seen) == run->digest &&
                                             seen.traces == rt_shard_size(run->shard, run->total));
    if (seen.traces != run->sum.traces)
        return rt_bad_input(err,
                            "%s: the run \"%s\" is damaged: it has %" PRId64
                            " traces, where %" PRId64 " were stored",
                            reader->store->path, run->name, seen.traces, run->sum.traces);
    return (whole && seen.sum == run->sum.sum) ||
           rt_bad_input(err,
                        "%s: the run \"%s\" is damaged: its traces do not add up to its digest",
                        reader->store->path, run->name);
}

bool rt_reader_each(rt_reader *reader, const char *task,
                    bool (*visit)(void *context, const rt_stored *stored, rt_error *err),
                    void *context, rt_error *err)
{
    rt_run_sum seen = {0};
    const rt_stored *stored;
    for (int64_t number = 0; rt_reader_seek(reader, number, &stored, err);) {
        if (!stored)
            return rt_reader_check_sum(reader, seen, err);
        number = stored->trace.scenario.number + 1;
        seen.sum += stored->digest;
        rt_progress(task, ++seen.traces, reader->run.sum.traces);
        if (visit && !visit(context, stored, err))
            break;
    }
    return false;
}
