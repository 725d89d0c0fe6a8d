/* What the store's files share: the connection, and short ways to use it. */
#ifndef RT_STORE_SQL_H
#define RT_STORE_SQL_H

#include "core/error.h"
#include "model/trace.h"
#include "os/thread.h"

#include <sqlite3.h>

typedef struct rt_store rt_store;

struct rt_store {
    sqlite3 *db; /* use it only after rt_sql_wait() */
    char *path;
    rt_thread *background; /* a writer's batch, on its way to the disk; or NULL */
};

/* Waits for the background thread to let go of the connection. */
void rt_sql_wait(rt_store *store);

/* Sets the error from the connection's last failure. Returns false. */
bool rt_sql_fail(rt_store *store, rt_error *err);

/* Prepares a statement, and binds one argument for each letter of `types`: i for int64_t, t for a
 * C string or NULL, s for rt_str, x for a uint64_t as hex. Text must outlive the statement. */
RT_MUST_USE sqlite3_stmt *rt_sql_query(rt_store *store, rt_error *err, const char *sql,
                                       const char *types, ...);

/* Steps to the next row. After the last, rt_sql_done() tells whether all went well. */
static inline bool rt_sql_row(sqlite3_stmt *query)
{
    return query && sqlite3_step(query) == SQLITE_ROW;
}

/* Finalizes the statement. Accepts NULL, whose error is set already. */
RT_MUST_USE bool rt_sql_done(rt_store *store, sqlite3_stmt *query, rt_error *err);

/* All three, for a statement that gives no rows. It takes what rt_sql_query() takes. */
#define rt_sql_run(store, err, ...) \
    rt_sql_step_once(store, rt_sql_query(store, err, __VA_ARGS__), err)
RT_MUST_USE bool rt_sql_step_once(rt_store *store, sqlite3_stmt *query, rt_error *err);
RT_MUST_USE bool rt_sql_script(rt_store *store, const char *sql, rt_error *err);

/* True if that cannot be told, so that using the table then reports the failure. */
bool rt_sql_has_table(rt_store *store, const char *name);

/* A column as text that lasts until the next step, and the same copied to an arena. */
rt_str rt_sql_str(sqlite3_stmt *query, int column);
const char *rt_sql_text(sqlite3_stmt *query, int column, rt_arena *arena);

/* A write transaction, which an interrupt does not cut short. rt_sql_end() commits it if `ok` and
 * otherwise rolls it back, and returns whether it was committed. */
RT_MUST_USE bool rt_sql_begin(rt_store *store, rt_error *err);
RT_MUST_USE bool rt_sql_end(rt_store *store, bool ok, rt_error *err);

/* Deletes the traces of discarded runs, a few at a time. */
RT_MUST_USE bool rt_sql_purge(rt_store *store, rt_error *err);

/* The same, for a caller whose own work is done: a later purge finishes what this one cannot. */
void rt_sql_purge_if_able(rt_store *store);

#endif
