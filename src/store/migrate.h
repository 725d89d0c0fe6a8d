/* Bringing a store's format up to date. The format is the number of migrations that have been run.
 *
 * An older store is read as it is. It is migrated only by a transaction that changes its runs. */
#ifndef RT_STORE_MIGRATE_H
#define RT_STORE_MIGRATE_H

#include "store/sql.h"

/* 0 for a database with nothing in it. Fails for any file that this release cannot use. */
RT_MUST_USE bool rt_store_format(rt_store *store, int64_t *format, rt_error *err);

/* rt_sql_begin(), and then any migrations, which stand or fall with that transaction. */
RT_MUST_USE bool rt_store_begin_migrated(rt_store *store, rt_error *err);

#endif
