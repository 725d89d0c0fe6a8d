/* Statements, transactions and errors. Users' text reaches SQLite only as bound values. */
#include "store/sql.h"

#include "core/number.h"
#include "os/interrupt.h"

void rt_sql_wait(rt_store *store)
{
    rt_thread_join(store->background);
    store->background = NULL;
}

bool rt_sql_fail(rt_store *store, rt_error *err)
{
    const char *path = store->path, *cause = sqlite3_errmsg(store->db);
    int code = sqlite3_errcode(store->db), system = sqlite3_system_errno(store->db);
    switch (code) {
    case SQLITE_NOMEM:
        rt_out_of_memory();
        return false;
    case SQLITE_NOTADB:
        return rt_bad_input(err, "%s: this is not a ruletrace store, nor any SQLite file", path);
    case SQLITE_CORRUPT:
        return rt_bad_input(err, "%s: the store is damaged or truncated (%s)", path, cause);
    case SQLITE_READONLY:
        return rt_bad_input(err, "%s: the store or its folder is read-only", path);
    case SQLITE_BUSY:
        return rt_error_set(err, RT_ERROR_SYSTEM, "%s: another program keeps the store locked",
                            path);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        return rt_error_set(err, RT_ERROR_SYSTEM, "%s: %s%s%s", path, cause, system ? ": " : "",
                            system ? strerror(system) : "");
    default:
        return rt_error_set(err, RT_ERROR_SYSTEM, "%s: %s", path, cause);
    }
}

sqlite3_stmt *rt_sql_query(rt_store *store, rt_error *err, const char *sql, const char *types, ...)
{
    sqlite3_stmt *query;
    if (sqlite3_prepare_v2(store->db, sql, -1, &query, NULL) != SQLITE_OK) {
        rt_sql_fail(store, err);
        return NULL;
    }
    va_list arguments;
    va_start(arguments, types);
    int status = SQLITE_OK;
    for (int at = 1; *types && status == SQLITE_OK; at++, types++) {
        if (*types == 'i') {
            status = sqlite3_bind_int64(query, at, va_arg(arguments, int64_t));
        } else if (*types == 't') {
            status =
                sqlite3_bind_text(query, at, va_arg(arguments, const char *), -1, SQLITE_STATIC);
        } else if (*types == 's') {
            rt_str text = va_arg(arguments, rt_str);
            status = sqlite3_bind_text64(query, at, text.at, text.len, SQLITE_STATIC, SQLITE_UTF8);
        } else {
            char digits[16];
            rt_number_hex64(va_arg(arguments, uint64_t), digits);
            status = sqlite3_bind_text(query, at, digits, sizeof digits, SQLITE_TRANSIENT);
        }
    }
    va_end(arguments);
    if (status == SQLITE_OK)
        return query;
    rt_sql_fail(store, err);
    sqlite3_finalize(query);
    return NULL;
}

bool rt_sql_done(rt_store *store, sqlite3_stmt *query, rt_error *err)
{
    return query && (sqlite3_finalize(query) == SQLITE_OK || rt_sql_fail(store, err));
}

bool rt_sql_step_once(rt_store *store, sqlite3_stmt *query, rt_error *err)
{
    rt_sql_row(query);
    return rt_sql_done(store, query, err);
}

bool rt_sql_script(rt_store *store, const char *sql, rt_error *err)
{
    return sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK || rt_sql_fail(store, err);
}

bool rt_sql_has_table(rt_store *store, const char *name)
{
    rt_error ignored;
    sqlite3_stmt *query =
        rt_sql_query(store, &ignored, "SELECT 1 FROM sqlite_master WHERE name = ?", "t", name);
    bool found = rt_sql_row(query);
    return !rt_sql_done(store, query, &ignored) || found;
}

rt_str rt_sql_str(sqlite3_stmt *query, int column)
{
    const char *at = sqlite3_column_blob(query, column); /* as text, it would be copied for a NUL */
    return (rt_str){at, at ? (size_t)sqlite3_column_bytes(query, column) : 0};
}

const char *rt_sql_text(sqlite3_stmt *query, int column, rt_arena *arena)
{
    return rt_str_copy(arena, rt_sql_str(query, column)).at;
}

bool rt_sql_begin(rt_store *store, rt_error *err)
{
    /* IMMEDIATE, because upgrading a read transaction fails at once when another writer is in. */
    if (!rt_sql_script(store, "BEGIN IMMEDIATE", err))
        return false;
    rt_interrupt_hold();
    return true;
}

bool rt_sql_end(rt_store *store, bool ok, rt_error *err)
{
    ok = ok && rt_sql_script(store, "COMMIT", err);
    if (!ok) /* the read plays back any journal that a failed write has left */
        sqlite3_exec(store->db,
                     sqlite3_get_autocommit(store->db) ? "PRAGMA user_version" : "ROLLBACK", NULL,
                     NULL, NULL);
    rt_interrupt_release();
    return ok;
}
