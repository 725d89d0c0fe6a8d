/* Opening and closing a store.
 *
 * We keep SQLite's rollback journal: a store is then one file at rest, and works on a network file
 * system and in a read-only folder. */
#include "store/store.h"

#include "core/dice.h"
#include "os/clock.h"
#include "os/files.h"
#include "os/system.h"
#include "store/migrate.h"

#include <stdlib.h>

enum { MAX_LOCK_TRIES = 300000 };

/* Looks often, and at uneven times, so that a busy writer cannot keep us out. */
static int wait_for_lock(void *unused, int tries)
{
    (void)unused;
    uint64_t noise = rt_dice_mix((uint64_t)rt_program_id() << 32 | (unsigned)tries);
    rt_clock_sleep_us(500 + (int64_t)(noise % 3000));
    return tries < MAX_LOCK_TRIES;
}

RT_MUST_USE static bool create_tables(rt_store *store, rt_error *err)
{
    return rt_sql_script(store, "PRAGMA page_size = 16384", err) &&
           rt_store_begin_migrated(store, err) && rt_sql_end(store, true, err);
}

RT_MUST_USE static bool connect(rt_store *store, const char *name, int flags, rt_error *err)
{
    sqlite3_close(store->db);
    if (sqlite3_open_v2(name, &store->db, flags | SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                        NULL))
        return rt_sql_fail(store, err);
    sqlite3_busy_handler(store->db, wait_for_lock, NULL);
    return rt_sql_script(store, "PRAGMA secure_delete = FAST", err);
}

/* Our own folder keeps itself out of git, so that using ruletrace never dirties a work tree. */
RT_MUST_USE static bool make_folder(rt_arena *arena, const char *folder, rt_error *err)
{
    if (rt_path_is_folder(folder))
        return true;

    return rt_folder_make(folder, err) &&
           (strcmp(rt_path_name(folder), ".ruletrace") != 0 ||
            rt_file_write(rt_path_join(arena, folder, ".gitignore"), RT_STR("*\n"), err));
}

RT_MUST_USE static bool open_file(rt_store *store, rt_store_mode mode, rt_arena *arena,
                                  rt_error *err)
{
    const char *path = store->path;
    bool creates = mode == RT_STORE_CREATE;
    if (rt_path_is_folder(path))
        return rt_bad_input(err, "%s: this is a folder; a store is a file", path);
    if (!creates && !rt_path_exists(path))
        return rt_bad_input(err,
                            "%s: there is no store here; make one with `ruletrace record`, or "
                            "name another with --db",
                            path);
    /* With "./" before it, no name is taken for a URI or for ":memory:". */
    const char *name = rt_path_is_absolute(path) ? path : rt_format(arena, "./%s", path);
    int64_t format = 0;
    if ((creates && !make_folder(arena, rt_path_folder(arena, path), err)) ||
        !connect(store, name, creates ? SQLITE_OPEN_CREATE : 0, err) ||
        !rt_store_format(store, &format, err))
        return false;
    if (format == 0 && !creates && !connect(store, ":memory:", 0, err))
        return false; /* an empty file has no runs, and reading it must not change it */
    return format > 0 || create_tables(store, err);
}

rt_store *rt_store_open(const char *path, rt_store_mode mode, rt_error *err)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* spares a lock in every allocation */
    rt_store *store = rt_alloc(1, sizeof *store);
    store->path = memcpy(rt_alloc(strlen(path) + 1, 1), path, strlen(path) + 1);
    rt_arena arena = {0};
    bool ok = open_file(store, mode, &arena, err);
    rt_arena_free(&arena);
    if (ok)
        return store;
    rt_store_close(store);
    return NULL;
}

void rt_store_close(rt_store *store)
{
    if (!store)
        return;
    rt_sql_wait(store);
    sqlite3_close(store->db);
    free(store->path);
    free(store);
}

const char *rt_store_path(const rt_store *store)
{
    return store->path;
}

bool rt_store_check_file(rt_store *store, rt_error *err)
{
    rt_sql_wait(store);
    sqlite3_stmt *query = rt_sql_query(store, err, "PRAGMA quick_check(1)", "");
    bool sound = !rt_sql_row(query) || rt_str_is(rt_sql_str(query, 0), "ok") ||
                 rt_bad_input(err, "%s: the store is damaged: %.*s", store->path,
                              RT_FMT(rt_sql_str(query, 0)));
    return rt_sql_done(store, query, err) && sound;
}
