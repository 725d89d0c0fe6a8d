/* Traces gather in one batch while a thread writes the other, each in a transaction that also
 * updates the run's count and sum. So the store is never locked while we wait for an engine, and
 * what a killed writer leaves is a consistent, incomplete run. */
#include "store/writer.h"

#include "core/number.h"
#include "os/clock.h"
#include "store/blocks.h"
#include "store/checksum.h"
#include "store/migrate.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BATCH_BYTES = 8 << 20, BATCH_AGE_US = 500000, ROWS_AT_ONCE = 32, COLUMNS = 13 };

/* The text columns, in the order of the statement below. Those from CUTS on may be NULL. */
enum { RULE, ENTRY, SEED, GIVEN, STEPS, STATUS, PLAYED, DIGEST, CUTS, MESSAGE, TEXT_COLUMNS };
enum { NOTES = TEXT_COLUMNS, FORCED, TEXTS }; /* blocks alone hold these */

typedef struct {
    int64_t number, index, checksum;
    uint32_t lengths[TEXTS];
    bool needs_blocks;
} row;

typedef struct {
    rt_buf rows, text; /* each row's texts follow the last row's */
    rt_run_sum before, after;
} batch;

struct rt_writer {
    rt_store *store;
    rt_run run;
    bool replaces;
    batch filling, writing;
    int64_t filling_since_us;
    rt_buf scratch;
    sqlite3_stmt *insert_one, *insert_many;
    rt_blocks blocks;
    bool failed; /* the background thread sets these two */
    rt_error error;
};

static rt_writer *new_writer(rt_store *store, const rt_run *run, bool replace)
{
    rt_writer *writer = rt_alloc(1, sizeof *writer);
    writer->store = store;
    writer->run = *run;
    writer->blocks = (rt_blocks){.store = store, .run_id = run->id};
    writer->replaces = replace;
    writer->filling.before = run->sum;
    writer->filling_since_us = rt_clock_us();
    return writer;
}

rt_writer *rt_writer_resume(rt_store *store, const rt_run *run, bool replace, rt_error *err)
{
    rt_sql_wait(store);
    if (run->status == RT_RUN_INCOMPLETE &&
        !(rt_store_begin_migrated(store, err) && rt_sql_end(store, true, err)))
        return NULL;
    return new_writer(store, run, replace);
}

/* Fails if the name is taken and may not be. */
RT_MUST_USE static bool check_name(rt_writer *writer, bool *taken, rt_error *err)
{
    const char *name = writer->run.name;
    sqlite3_stmt *query =
        rt_sql_query(writer->store, err,
                     "SELECT status FROM run_rows WHERE name = ? AND role = 'live' AND id != ?",
                     "ti", name, writer->run.id);
    *taken = rt_sql_row(query);
    bool incomplete = *taken && rt_str_is(rt_sql_str(query, 0), "incomplete");
    if (!rt_sql_done(writer->store, query, err))
        return false;
    return !*taken || writer->replaces ||
           rt_bad_input(
               err, "%s already has %s run named \"%s\"; choose another name, or add --replace%s",
               writer->store->path, incomplete ? "an incomplete" : "a", name,
               incomplete ? ", or finish it with `record --resume`" : "");
}

RT_MUST_USE static bool insert_run(rt_writer *writer, rt_str origin, rt_error *err)
{
    rt_store *store = writer->store;
    rt_run *run = &writer->run;
    bool taken;
    if (!check_name(writer, &taken, err))
        return false;
    run->is_draft |= taken;
    if (!rt_sql_run(store, err,
                    "UPDATE run_rows SET role = 'discarded' WHERE name = ? AND role = 'draft'", "t",
                    run->name) ||
        !rt_sql_run(
            store, err,
            "INSERT INTO run_rows (name, role, status, engine, created, logged, shard_index,"
            " shard_count, total, traces, sum, checksum)"
            " VALUES (?, ?, 'incomplete', ?, ?, ?, ?, ?, ?, 0, ?, ?)",
            "ttttiiiixx", run->name, run->is_draft ? "draft" : "live", run->engine, run->created,
            (int64_t)run->logged, run->shard.index, run->shard.count, run->total, (uint64_t)0,
            rt_run_checksum(run)))
        return false;
    writer->blocks.run_id = run->id = sqlite3_last_insert_rowid(store->db);
    return rt_sql_run(store, err, "INSERT INTO origin_rows VALUES (?, ?, ?)", "isx", run->id,
                      origin, rt_origin_checksum(run->id, origin));
}

rt_writer *rt_writer_begin(rt_store *store, const rt_run *plan, const rt_origin *origin,
                           bool replace, rt_error *err)
{
    rt_run run = *plan;
    run.id = 0;
    run.status = RT_RUN_INCOMPLETE;
    run.sum = (rt_run_sum){0};
    rt_writer *writer = new_writer(store, &run, replace);
    rt_arena arena = {0};
    rt_json_write(&writer->scratch, rt_schema_write(&rt_origin_schema, origin, &arena));
    rt_arena_free(&arena);
    rt_sql_wait(store);
    if (rt_store_begin_migrated(store, err) &&
        rt_sql_end(store, insert_run(writer, rt_buf_str(&writer->scratch), err), err))
        return writer;
    rt_writer_free(writer);
    return NULL;
}

RT_MUST_USE static sqlite3_stmt *prepare_insert(rt_writer *writer, int rows)
{
    /* OR FAIL spares SQLite a journal for each statement; we roll the whole batch back anyway. */
    rt_buf sql = {0};
    rt_buf_puts(&sql,
                "INSERT OR FAIL INTO trace_rows (run_id, number, entry_index, seal, rule, entry,"
                " seed, given, steps, status, played, digest, cuts, message) VALUES");
    for (int i = 0; i < rows; i++)
        rt_buf_printf(&sql, "%s (%" PRId64 ",?,?,?,?,?,?,?,?,?,?,?,?,?)", i ? "," : "",
                      writer->run.id);
    sqlite3_stmt *insert = rt_sql_query(writer->store, &writer->error, rt_buf_cstr(&sql), "");
    rt_buf_free(&sql);
    return insert;
}

/* Moves the steps from the texts to blocks. */
RT_MUST_USE static bool insert_blocks(rt_writer *writer, int64_t number, rt_str texts[TEXTS])
{
    rt_trace trace = {
        .scenario = {.number = number, .steps = texts[STEPS], .forced = texts[FORCED]},
        .played = texts[PLAYED],
        .notes = texts[NOTES]};
    bool ok = rt_blocks_write(&writer->blocks, &trace, &writer->error);
    texts[STEPS] = trace.scenario.steps;
    texts[PLAYED] = trace.played;
    return ok;
}

/* Binds from parameter `at` + 1 on, and moves `text` past the row's texts. */
RT_MUST_USE static bool bind_row(rt_writer *writer, sqlite3_stmt *insert, int at, const row *values,
                                 const char **text)
{
    rt_str texts[TEXTS];
    for (size_t i = 0; i < TEXTS; *text += values->lengths[i++])
        texts[i] = (rt_str){*text, values->lengths[i]};
    if (values->needs_blocks && !insert_blocks(writer, values->number, texts))
        return false;
    sqlite3_bind_int64(insert, ++at, values->number);
    sqlite3_bind_int64(insert, ++at, values->index);
    if (values->checksum)
        sqlite3_bind_int64(insert, at + 1, values->checksum);
    at++;
    for (int i = 0; i < TEXT_COLUMNS; i++)
        if (i < CUTS || texts[i].len)
            sqlite3_bind_text(insert, at + 1 + i, texts[i].at, (int)texts[i].len,
                              values->needs_blocks ? SQLITE_TRANSIENT : SQLITE_STATIC);
    return true;
}

RT_MUST_USE static bool insert_rows(rt_writer *writer)
{
    if (!writer->insert_many && (!(writer->insert_one = prepare_insert(writer, 1)) ||
                                 !(writer->insert_many = prepare_insert(writer, ROWS_AT_ONCE))))
        return false;
    const row *rows = (const row *)(const void *)writer->writing.rows.at;
    const char *text = writer->writing.text.at;
    for (size_t left = writer->writing.rows.len / sizeof *rows; left > 0;) {
        int count = left >= ROWS_AT_ONCE ? ROWS_AT_ONCE : 1;
        sqlite3_stmt *insert = count > 1 ? writer->insert_many : writer->insert_one;
        for (int i = 0; i < count; i++, left--)
            if (!bind_row(writer, insert, i * COLUMNS, rows++, &text))
                return false;
        sqlite3_step(insert);
        if (sqlite3_reset(insert) != SQLITE_OK)
            return rt_sql_fail(writer->store, &writer->error);
        sqlite3_clear_bindings(insert);
    }
    return true;
}

/* Call after an UPDATE that matches the run only as we last left it. */
RT_MUST_USE static bool is_still_ours(const rt_writer *writer, rt_error *err)
{
    return sqlite3_changes(writer->store->db) == 1 ||
           rt_bad_input(err, "%s: another program has deleted, replaced or resumed the run \"%s\"",
                        writer->store->path, writer->run.name);
}

static void write_batch(void *argument)
{
    rt_writer *writer = argument;
    rt_store *store = writer->store;
    rt_error *err = &writer->error;
    const batch *rows = &writer->writing;
    bool ok = rt_sql_begin(store, err) &&
              rt_sql_end(store,
                         rt_sql_run(store, err,
                                    "UPDATE run_rows SET traces = ?, sum = ?"
                                    " WHERE id = ? AND traces = ? AND role != 'discarded'",
                                    "ixii", rows->after.traces, rows->after.sum, writer->run.id,
                                    rows->before.traces) &&
                             is_still_ours(writer, err) && insert_rows(writer),
                         err);
    writer->failed = !ok;
}

RT_MUST_USE static bool await_batch(rt_writer *writer, rt_error *err)
{
    rt_sql_wait(writer->store);
    if (writer->failed)
        *err = writer->error;
    return !writer->failed;
}

RT_MUST_USE static bool send_batch(rt_writer *writer, rt_error *err)
{
    if (!await_batch(writer, err))
        return false;
    batch spare = writer->writing;
    writer->writing = writer->filling;
    writer->writing.after = spare.before = writer->run.sum;
    spare.rows.len = spare.text.len = 0;
    writer->filling = spare;
    writer->filling_since_us = rt_clock_us();

    writer->store->background = rt_thread_start(write_batch, writer);
    return true;
}

bool rt_writer_add(rt_writer *writer, const rt_trace *trace, rt_error *err)
{
    rt_trace unforced; /* the draws of real play are forced from `played`, so they are kept once */
    if (writer->run.logged) {
        unforced = *trace;
        unforced.scenario.forced = RT_STR("");
        trace = &unforced;
    }
    const rt_scenario *scenario = &trace->scenario;
    uint64_t digest = rt_trace_digest(trace, &writer->scratch);
    writer->run.sum.traces++;
    writer->run.sum.sum += digest;

    char seed_digits[16], digest_digits[16];
    rt_number_hex64(scenario->seed, seed_digits);
    rt_number_hex64(digest, digest_digits);
    const rt_str texts[TEXTS] = {
        [RULE] = scenario->rule,    [ENTRY] = scenario->entry,
        [SEED] = {seed_digits, 16}, [GIVEN] = scenario->given,
        [STEPS] = scenario->steps,  [STATUS] = rt_str_of(rt_status_names[trace->status]),
        [PLAYED] = trace->played,   [DIGEST] = {digest_digits, 16},
        [CUTS] = trace->cuts,       [MESSAGE] = trace->message,
        [NOTES] = trace->notes,     [FORCED] = scenario->forced,
    };
    batch *rows = &writer->filling;
    row values = {scenario->number,
                  scenario->index,
                  rt_trace_checksum(trace),
                  {0},
                  rt_trace_needs_blocks(trace)};
    for (size_t i = 0; i < TEXTS; i++) {
        values.lengths[i] = (uint32_t)texts[i].len;
        rt_buf_add(&rows->text, texts[i]);
    }
    rt_buf_add(&rows->rows, (rt_str){(const char *)&values, sizeof values});

    bool due = rows->text.len + rows->rows.len >= BATCH_BYTES ||
               rt_clock_us() - writer->filling_since_us >= BATCH_AGE_US;
    return !due || send_batch(writer, err);
}

bool rt_writer_flush(rt_writer *writer, rt_error *err)
{
    return (writer->filling.rows.len == 0 || send_batch(writer, err)) && await_batch(writer, err);
}

const rt_run *rt_writer_run(const rt_writer *writer)
{
    return &writer->run;
}

bool rt_writer_find_duplicate(rt_writer *writer, rt_duplicate *duplicate, rt_error *err)
{
    *duplicate = (rt_duplicate){0};
    if (!rt_writer_flush(writer, err))
        return false;
    sqlite3_stmt *query =
        rt_sql_query(writer->store, err,
                     "SELECT min(number), max(number) FROM trace_rows WHERE run_id = ?"
                     " GROUP BY rule, entry, entry_index HAVING count(*) > 1 LIMIT 1",
                     "i", writer->run.id);
    if (rt_sql_row(query))
        *duplicate =
            (rt_duplicate){true, sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1)};
    return rt_sql_done(writer->store, query, err);
}

/* A broken build must not cost the last good run. */
RT_MUST_USE static bool check_replacement(rt_writer *writer, rt_error *err)
{
    const rt_run *run = &writer->run;
    sqlite3_stmt *query = rt_sql_query(
        writer->store, err,
        "SELECT (SELECT 1 FROM trace_rows WHERE run_id = ?1 AND status = 'crashed'),"
        "       (SELECT message FROM trace_rows WHERE run_id = ?1 AND status = 'crashed')"
        " WHERE NOT EXISTS (SELECT 1 FROM trace_rows WHERE run_id = ?1 AND status = 'ok')"
        " AND EXISTS (SELECT 1 FROM run_rows r CROSS JOIN trace_rows t ON t.run_id = r.id"
        "             WHERE name = ?2 AND role = 'live' AND t.status = 'ok')",
        "it", run->id, run->name);
    bool is_worse = rt_sql_row(query) && sqlite3_column_int(query, 0);
    if (is_worse)
        rt_error_set(
            err, RT_ERROR_ENGINE,
            "the old run \"%s\" is kept, because the new one crashed on every scenario "
            "that it did not reject; to store it anyway, choose another name or delete the "
            "old run\nthe first crash: %.*s",
            run->name, RT_FMT(rt_sql_str(query, 1)));
    return rt_sql_done(writer->store, query, err) && !is_worse;
}

RT_MUST_USE static bool publish(rt_writer *writer, const rt_run *run, rt_error *err)
{
    rt_store *store = writer->store;
    bool taken;
    return check_name(writer, &taken, err) && (!taken || check_replacement(writer, err)) &&
           rt_sql_run(store, err,
                      "UPDATE run_rows SET role = 'discarded' WHERE name = ? AND role = 'live' AND "
                      "id != ?",
                      "ti", run->name, run->id) &&
           rt_sql_run(store, err,
                      "UPDATE run_rows SET role = 'live', status = ?, total = ?, digest = ?,"
                      " checksum = ?"
                      " WHERE id = ? AND traces = ? AND role != 'discarded'",
                      "tixxii", rt_run_status_names[run->status], run->total, run->digest,
                      rt_run_checksum(run), run->id, run->sum.traces) &&
           is_still_ours(writer, err);
}

bool rt_writer_complete(rt_writer *writer, rt_error *err)
{
    rt_run run = writer->run;
    if (run.status != RT_RUN_INCOMPLETE)
        return true;
    run.total = run.total ? run.total : run.sum.traces;
    run.status = run.shard.count > 1 ? RT_RUN_SHARD : RT_RUN_COMPLETE;
    run.digest = rt_run_digest(run.sum);
    run.is_draft = false;
    if (run.sum.traces != rt_shard_size(run.shard, run.total))
        return rt_bad_input(err, "the run \"%s\" has %" PRId64 " traces, where %" PRId64 " are due",
                            run.name, run.sum.traces, rt_shard_size(run.shard, run.total));
    if (!rt_writer_flush(writer, err) || !rt_sql_begin(writer->store, err) ||
        !rt_sql_end(writer->store, publish(writer, &run, err), err))
        return false;
    writer->run = run;
    rt_sql_purge_if_able(writer->store);
    return true;
}

void rt_writer_discard(rt_writer *writer)
{
    rt_store *store = writer->store;
    rt_error *ignored = &writer->error; /* at worst the run stays, and it is incomplete */
    rt_sql_wait(store);
    if (rt_sql_begin(store, ignored) &&
        rt_sql_end(
            store,
            rt_sql_run(
                store, ignored,
                "UPDATE run_rows SET role = 'discarded' WHERE id = ? AND status = 'incomplete'",
                "i", writer->run.id),
            ignored))
        rt_sql_purge_if_able(store);
}

bool rt_writer_conclude(rt_writer *writer, bool ok, rt_run *stored, rt_error *err)
{
    if (!writer)
        return false;
    ok = ok && rt_writer_complete(writer, err);
    if (ok)
        *stored = writer->run;
    else
        rt_writer_discard(writer);
    rt_writer_free(writer);
    return ok;
}

void rt_writer_free(rt_writer *writer)
{
    if (!writer)
        return;
    rt_sql_wait(writer->store);
    sqlite3_finalize(writer->insert_one);
    sqlite3_finalize(writer->insert_many);
    rt_blocks_free(&writer->blocks);
    rt_buf *buffers[] = {&writer->filling.rows, &writer->filling.text, &writer->writing.rows,
                         &writer->writing.text, &writer->scratch};
    for (size_t i = 0; i < RT_COUNT(buffers); i++)
        rt_buf_free(buffers[i]);
    free(writer);
}
