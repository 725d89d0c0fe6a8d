/* Documents in the store: the results of commands, and what bisect remembers. */
#include "store/store.h"

#include "os/clock.h"
#include "store/sql.h"

static rt_value *read_document(sqlite3_stmt *row, rt_arena *arena)
{
    return rt_json_parse(arena, rt_str_copy(arena, rt_sql_str(row, 0)));
}

bool rt_store_add_report(rt_store *store, const char *command, const rt_value *document,
                         rt_error *err)
{
    rt_sql_wait(store);
    if (!rt_sql_begin(store, err))
        return false;
    rt_arena arena = {0};
    bool ok = rt_sql_run(store, err,
                         "INSERT INTO report_rows (command, created, document) VALUES (?, ?, ?)",
                         "tts", command, rt_clock_date(&arena), rt_value_json(&arena, document));
    rt_arena_free(&arena);
    return rt_sql_end(store, ok, err);
}

bool rt_store_reports(rt_store *store, rt_arena *arena, const char *command, int64_t count,
                      rt_stored_reports *reports, rt_error *err)
{
    rt_sql_wait(store);
    sqlite3_stmt *query = rt_sql_query(
        store, err,
        "SELECT document, created FROM report_rows WHERE id IN"
        " (SELECT id FROM report_rows WHERE command = ? ORDER BY id DESC LIMIT ?) ORDER BY id",
        "ti", command, count);
    *reports = (rt_stored_reports){0};
    while (rt_sql_row(query))
        *RT_PUSH(arena, reports->at, reports->count) =
            (rt_stored_report){read_document(query, arena), rt_sql_text(query, 1, arena)};
    return rt_sql_done(store, query, err);
}

bool rt_store_recall(rt_store *store, rt_arena *arena, const char *key, const rt_value **value,
                     rt_error *err)
{
    rt_sql_wait(store);
    *value = NULL;
    if (!rt_sql_has_table(store, "memo_rows"))
        return true;
    sqlite3_stmt *query =
        rt_sql_query(store, err, "SELECT value FROM memo_rows WHERE key = ?", "t", key);
    *value = rt_sql_row(query) ? read_document(query, arena) : NULL;
    return rt_sql_done(store, query, err);
}

bool rt_store_remember(rt_store *store, const char *key, const rt_value *value, rt_error *err)
{
    rt_sql_wait(store);
    if (!rt_sql_begin(store, err))
        return false;
    rt_arena arena = {0};
    bool ok = rt_sql_script(store,
                            "CREATE TABLE IF NOT EXISTS memo_rows"
                            " (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT",
                            err) &&
              (value ? rt_sql_run(store, err, "REPLACE INTO memo_rows VALUES (?, ?)", "ts", key,
                                  rt_value_json(&arena, value))
                     : rt_sql_run(store, err, "DELETE FROM memo_rows WHERE key = ?", "t", key));
    rt_arena_free(&arena);
    return rt_sql_end(store, ok, err);
}
