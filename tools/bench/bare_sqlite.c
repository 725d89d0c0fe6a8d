/* usage: bare_sqlite STORE NEW
 * Loads a store's traces into memory, bulk-inserts the same rows into the same table in a new file,
 * and prints the processor time of the inserting. It is tuned: 16 KiB pages, a rollback journal, 20
 * rows to a statement, one transaction, no copying and no mutex. */
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROWS_AT_ONCE = 20 };

typedef struct {
    int type, length;
    sqlite3_int64 integer; /* or where the text starts */
} cell;

static sqlite3 *db;

static void require(int condition)
{
    if (!condition) {
        fprintf(stderr, "bare_sqlite: %s\n", sqlite3_errmsg(db));
        exit(1);
    }
}

static sqlite3_stmt *prepare(const char *sql)
{
    sqlite3_stmt *statement;
    require(sqlite3_prepare_v2(db, sql, -1, &statement, NULL) == SQLITE_OK);
    return statement;
}

static cell *load(size_t rows, int *columns, sqlite3_str *texts)
{
    sqlite3_stmt *select = prepare("SELECT * FROM trace_rows");
    *columns = sqlite3_column_count(select);
    cell *cells = calloc(rows * (size_t)*columns, sizeof *cells);
    require(cells != NULL);
    for (cell *at = cells; sqlite3_step(select) == SQLITE_ROW;) {
        for (int i = 0; i < *columns; i++, at++) {
            *at = (cell){sqlite3_column_type(select, i), 0, sqlite3_column_int64(select, i)};
            if (at->type != SQLITE_TEXT)
                continue;
            *at = (cell){SQLITE_TEXT, sqlite3_column_bytes(select, i), sqlite3_str_length(texts)};
            sqlite3_str_append(texts, (const char *)sqlite3_column_text(select, i), at->length);
        }
    }
    require(sqlite3_finalize(select) == SQLITE_OK && sqlite3_str_errcode(texts) == SQLITE_OK);
    return cells;
}

static void insert(const cell *cells, size_t rows, int columns, const char *texts)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendall(sql, "INSERT OR FAIL INTO trace_rows VALUES (?");
    for (int i = 1; i < ROWS_AT_ONCE * columns; i++)
        sqlite3_str_appendall(sql, i % columns ? ",?" : "),(?");
    sqlite3_str_appendall(sql, ")");
    sqlite3_stmt *statement = prepare(sqlite3_str_value(sql));
    require(sqlite3_exec(db, "BEGIN", NULL, NULL, NULL) == SQLITE_OK);
    for (size_t row = 0; row < rows; row += ROWS_AT_ONCE) {
        for (int i = 1; i <= ROWS_AT_ONCE * columns; i++, cells++) {
            if (cells->type == SQLITE_TEXT)
                sqlite3_bind_text(statement, i, texts + cells->integer, cells->length,
                                  SQLITE_STATIC);
            else if (cells->type == SQLITE_INTEGER)
                sqlite3_bind_int64(statement, i, cells->integer);
            else
                sqlite3_bind_null(statement, i);
        }
        require(sqlite3_step(statement) == SQLITE_DONE && sqlite3_reset(statement) == SQLITE_OK);
    }
    require(sqlite3_exec(db, "COMMIT", NULL, NULL, NULL) == SQLITE_OK);
}

static double now(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

int main(int argc, char **argv)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    require(argc == 3 && sqlite3_open_v2(argv[1], &db, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK);
    sqlite3_stmt *about =
        prepare("SELECT 'PRAGMA page_size = 16384;' || sql, (SELECT count(*) FROM trace_rows)"
                " FROM sqlite_master WHERE name = 'trace_rows'");
    require(sqlite3_step(about) == SQLITE_ROW);
    size_t rows = (size_t)sqlite3_column_int64(about, 1);
    require(rows > 0 && rows % ROWS_AT_ONCE == 0);
    int columns;
    sqlite3_str *texts = sqlite3_str_new(NULL);
    cell *cells = load(rows, &columns, texts);

    double began = now();
    require(sqlite3_open_v2(argv[2], &db,
                            SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                            NULL) == SQLITE_OK);
    require(sqlite3_exec(db, (const char *)sqlite3_column_text(about, 0), NULL, NULL, NULL) ==
            SQLITE_OK);
    insert(cells, rows, columns, sqlite3_str_value(texts));
    printf("%f\n", now() - began);
    free(cells);
    return 0;
}
