/* Opening a store, and bringing its format up to date.
 *
 * We keep SQLite's rollback journal: a store is then one file at rest, and works on a network file
 * system and in a read-only folder. The format is the number of migrations that have been run. */
#include "store/store.h"

#include "core/assets.h"
#include "core/dice.h"
#include "os/clock.h"
#include "os/files.h"
#include "os/system.h"
#include "store/sql.h"

#include <stdlib.h>

enum { APPLICATION_ID = 0x52545243 /* "RTRC" */, MAX_LOCK_TRIES = 300000 };

static const char migrations[] = "db/migrations/";

/* Looks often, and at uneven times, so that a busy writer cannot keep us out. */
static int wait_for_lock(void *unused, int tries)
{
    (void)unused;
    uint64_t noise = rt_dice_mix((uint64_t)rt_program_id() << 32 | (unsigned)tries);
    rt_clock_sleep_us(500 + (int64_t)(noise % 3000));
    return tries < MAX_LOCK_TRIES;
}

static int64_t newest_format(void)
{
    int64_t format = 0;
    for (const rt_asset *step = NULL; (step = rt_asset_next(migrations, step));)
        format++;
    return format;
}

/* The format is 0 for a database with nothing in it. */
RT_MUST_USE static bool read_format(rt_store *store, int64_t *format, rt_error *err)
{
    sqlite3_stmt *query =
        rt_sql_query(store, err,
                     "SELECT application_id, user_version, page_count * page_size,"
                     "       (SELECT count(*) FROM sqlite_master)"
                     " FROM pragma_application_id, pragma_user_version, pragma_page_count,"
                     "      pragma_page_size",
                     "");
    bool ours = false, empty = false, whole = true;
    if (rt_sql_row(query)) {
        int64_t bytes = rt_file_size(store->path);
        *format = sqlite3_column_int64(query, 1);
        ours = sqlite3_column_int64(query, 0) == APPLICATION_ID && *format > 0;
        empty = !sqlite3_column_int64(query, 0) && !*format && !sqlite3_column_int64(query, 3);
        whole = bytes <= 0 || bytes >= sqlite3_column_int64(query, 2);
        empty &= bytes != 1; /* SQLite overlooks one byte */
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
    return empty || whole ||
           rt_bad_input(err, "%s: the store is damaged: it is truncated", store->path);
}

RT_MUST_USE static bool migrate(rt_store *store, rt_error *err)
{
    if (!rt_sql_script(store, "PRAGMA page_size = 16384", err) || !rt_sql_begin(store, err))
        return false;
    int64_t format = 0, reached = 0;
    bool ok = read_format(store, &format, err); /* again: another program may have come first */
    for (const rt_asset *step = NULL; ok && (step = rt_asset_next(migrations, step));)
        ok = ++reached <= format || rt_sql_script(store, step->text.at, err);
    rt_buf stamp = {0};
    rt_buf_printf(&stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                  (int)reached);
    ok = ok && rt_sql_script(store, rt_buf_cstr(&stamp), err);
    rt_buf_free(&stamp);
    return rt_sql_end(store, ok, err);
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
        !read_format(store, &format, err))
        return false;
    if (format == 0 && !creates && !connect(store, ":memory:", 0, err))
        return false; /* an empty file has no runs, and reading it must not change it */
    return format == newest_format() || migrate(store, err);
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
