/* A migration is a script in db/migrations/, and then whatever SQL cannot do. */
#include "store/migrate.h"

#include "core/assets.h"
#include "core/progress.h"
#include "os/files.h"
#include "store/blocks.h"
#include "store/checksum.h"
#include "store/reader.h"

enum { APPLICATION_ID = 0x52545243 /* "RTRC" */ };

static const char migrations[] = "db/migrations/";

static int64_t newest_format(void)
{
    int64_t format = 0;
    for (const rt_asset *step = NULL; (step = rt_asset_next(migrations, step));)
        format++;
    return format;
}

/* Another program may have put the store in WAL mode. Its last pages can then be in the log. */
static bool is_truncated(const rt_store *store, int64_t pages, int64_t page_bytes)
{
    int64_t bytes = rt_file_size(store->path);
    if (bytes <= 0 || bytes >= pages * page_bytes)
        return false;
    const char *log = sqlite3_filename_wal(sqlite3_db_filename(store->db, "main"));
    return !log || rt_file_size(log) <= 0;
}

bool rt_store_format(rt_store *store, int64_t *format, rt_error *err)
{
    sqlite3_stmt *query =
        rt_sql_query(store, err,
                     "SELECT application_id, user_version, page_count, page_size,"
                     "       (SELECT count(*) FROM sqlite_master)"
                     " FROM pragma_application_id, pragma_user_version, pragma_page_count,"
                     "      pragma_page_size",
                     "");
    bool ours = false, empty = false, truncated = false;
    *format = 0;
    if (rt_sql_row(query)) {
        *format = sqlite3_column_int64(query, 1);
        ours = sqlite3_column_int64(query, 0) == APPLICATION_ID && *format > 0;
        empty = !sqlite3_column_int64(query, 0) && !*format && !sqlite3_column_int64(query, 4) &&
                rt_file_size(store->path) != 1; /* SQLite overlooks one byte */
        truncated = ours && is_truncated(store, sqlite3_column_int64(query, 2),
                                         sqlite3_column_int64(query, 3));
    }
    if (!rt_sql_done(store, query, err))
        return false;
    if (!ours && !empty)
        return rt_bad_input(err, "%s: this is not a ruletrace store, so it is left alone",
                            store->path);
    if (*format > newest_format())
        return rt_bad_input(err,
                            "%s: this store is from a newer ruletrace (format %d, where this one "
                            "reads up to %d); upgrade to use it",
                            store->path, (int)*format, (int)newest_format());
    return !truncated ||
           rt_bad_input(err, "%s: the store is damaged: it is truncated", store->path);
}

RT_MUST_USE static bool add_checksums(rt_store *store, const rt_run *run, rt_error *err)
{
    sqlite3_stmt *query =
        rt_sql_query(store, err, "SELECT origin FROM origin_rows WHERE run_id = ?", "i", run->id);
    uint64_t of_origin = rt_sql_row(query) ? rt_origin_checksum(run->id, rt_sql_str(query, 0)) : 0;
    return rt_sql_done(store, query, err) &&
           rt_sql_run(store, err, "UPDATE origin_rows SET checksum = ? WHERE run_id = ?", "xi",
                      of_origin, run->id) &&
           rt_sql_run(store, err, "UPDATE run_rows SET checksum = ? WHERE id = ?", "xi",
                      rt_run_checksum(run), run->id);
}

RT_MUST_USE static bool move_to_blocks(rt_blocks *blocks, rt_trace trace, rt_error *err)
{
    return rt_sql_run(blocks->store, err, "DELETE FROM block_rows WHERE run_id = ? AND number = ?",
                      "ii", blocks->run_id, trace.scenario.number) &&
           rt_blocks_write(blocks, &trace, err) &&
           rt_sql_run(
               blocks->store, err,
               "UPDATE trace_rows SET steps = ?, played = '' WHERE run_id = ? AND number = ?",
               "sii", trace.scenario.steps, blocks->run_id, trace.scenario.number);
}

/* A damaged trace stays as it is, for `verify` to name. */
RT_MUST_USE static bool move_long_games(rt_store *store, const rt_run *run, rt_error *err)
{
    rt_reader *reader = rt_reader_open(store, run);
    rt_blocks blocks = {.store = store, .run_id = run->id};
    bool ok = true;
    for (int64_t number = 0, done = 0; ok; done++) {
        const rt_stored *stored;
        ok = rt_reader_seek(reader, number, &stored, err);
        if (!stored)
            break;
        ok = stored->damaged || !rt_trace_needs_blocks(&stored->trace) ||
             move_to_blocks(&blocks, stored->trace, err);
        number = stored->trace.scenario.number + 1;
        rt_progress("migrating", done, run->sum.traces);
    }
    rt_blocks_free(&blocks);
    rt_reader_close(reader);
    return ok;
}

RT_MUST_USE static bool convert_runs(rt_store *store, int64_t format, rt_error *err)
{
    rt_arena arena = {0};
    rt_runs runs;
    bool ok = rt_store_runs(store, &arena, true, &runs, err);
    for (size_t i = 0; ok && i < runs.count; i++)
        ok = (format > 1 || add_checksums(store, &runs.at[i], err)) &&
             move_long_games(store, &runs.at[i], err);
    rt_arena_free(&arena);
    return ok;
}

RT_MUST_USE static bool migrate(rt_store *store, int64_t format, rt_error *err)
{
    int64_t reached = 0;
    for (const rt_asset *step = NULL; (step = rt_asset_next(migrations, step));)
        if (++reached > format && !rt_sql_script(store, step->text.at, err))
            return false;
    if (format > 0 && !convert_runs(store, format, err))
        return false;
    /* Few stores need this table's two pages, so rt_store_remember() makes it on demand. */
    if (format == 0 && !rt_sql_script(store, "DROP TABLE memo_rows", err))
        return false;
    rt_buf stamp = {0};
    rt_buf_printf(&stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                  (int)reached);
    bool ok = rt_sql_script(store, rt_buf_cstr(&stamp), err);
    rt_buf_free(&stamp);
    return ok;
}

bool rt_store_begin_migrated(rt_store *store, rt_error *err)
{
    int64_t format; /* read under the lock, since another program may have come first */
    if (!rt_sql_begin(store, err))
        return false;
    return (rt_store_format(store, &format, err) &&
            (format == newest_format() || migrate(store, format, err))) ||
           rt_sql_end(store, false, err);
}
