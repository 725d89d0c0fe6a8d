/* libcsv does the parsing. It tells no places, so it is fed a byte at a time while we count.
 *
 * Many programs write tabs between cells and quote nothing. So with tabs, a quote that starts a
 * cell is plain text unless it does enclose the cell. */
#include "input/sheet/rows.h"

#include <csv.h>

enum { NO_QUOTE = 0xff }; /* a byte that UTF-8 never has */

typedef struct {
    rt_arena *arena, *texts;
    rt_rows rows;
    rt_row row;
    rt_cell cell;
    uint32_t line, characters;
    char separator;
    bool follows_cr;
    bool is_in_cell; /* past the spaces at its start */
} reader;

/* Spreadsheets and web pages leave no-break spaces too. */
static rt_str trim(rt_str text)
{
    static const char *const spaces[] = {" ", "\t", "\r", "\n", "\xc2\xa0"};
    for (size_t before = SIZE_MAX; text.len < before;) {
        before = text.len;
        for (size_t i = 0; i < RT_COUNT(spaces); i++) {
            size_t len = strlen(spaces[i]);
            if (text.len >= len && memcmp(text.at, spaces[i], len) == 0)
                text = (rt_str){text.at + len, text.len - len};
            if (text.len >= len && memcmp(text.at + text.len - len, spaces[i], len) == 0)
                text.len -= len;
        }
    }
    return text;
}

static void end_cell(void *bytes, size_t len, void *context)
{
    reader *self = context;
    rt_str text = trim((rt_str){bytes, len});
    if (text.len) {
        self->cell.text = rt_str_copy(self->texts, text);
        self->cell.end = self->characters;
        self->cell.spans_cells = memchr(bytes, self->separator, len);
        self->cell.spans_lines = memchr(bytes, '\n', len) || memchr(bytes, '\r', len);
        *RT_PUSH(self->arena, self->row.cells.at, self->row.cells.count) = self->cell;
    }
    self->cell = (rt_cell){.column = ++self->row.width, .start = self->characters + 1};
    self->is_in_cell = false;
}

static void end_row(int terminator, void *context)
{
    reader *self = context;
    if (self->row.cells.count)
        *RT_PUSH(self->arena, self->rows.filled.at, self->rows.filled.count) = self->row;
    bool is_new = !(terminator == '\n' && self->follows_cr);
    self->row = (rt_row){.number = self->row.number + is_new, .line = self->line};
    self->cell = (rt_cell){.start = self->characters + 1};
    self->is_in_cell = false;
}

/* Whether the quote at `open` is closed at the end of a cell, with each one between doubled. */
static bool encloses_cell(rt_str text, size_t open)
{
    size_t at = open + 1;
    while (at < text.len && (text.at[at] != '"' || (at + 1 < text.len && text.at[at + 1] == '"')))
        at += text.at[at] == '"' ? 2 : 1;
    if (at++ == text.len)
        return false;
    while (at < text.len && text.at[at] == ' ')
        at++;
    return at == text.len || text.at[at] == '\t' || text.at[at] == '\r' || text.at[at] == '\n';
}

rt_rows rt_rows_read(rt_arena *arena, rt_arena *texts, rt_str text, char separator, size_t most)
{
    reader self = {arena, texts, .row = {.number = 1, .line = 1}, .line = 1,
                   .separator = separator};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, 1 << 16);
    bool ok = true;
    for (size_t i = 0; ok && i < text.len && self.rows.filled.count < most; i++) {
        char byte = text.at[i];
        self.line += byte == '\r' || (byte == '\n' && !self.follows_cr);
        if (separator == '\t' && byte == '"' && !self.is_in_cell)
            self.cell.has_bare_quote = !encloses_cell(text, i);
        self.is_in_cell |= byte != ' ';
        csv_set_quote(&parser, self.cell.has_bare_quote ? NO_QUOTE : '"');
        /* A quote within a bare cell is itself, as in ["a"]. One that opens a cell must close. */
        csv_set_opts(&parser, CSV_REPALL_NL | (parser.quoted ? CSV_STRICT | CSV_STRICT_FINI : 0));
        ok = csv_parse(&parser, &byte, 1, end_cell, end_row, &self) == 1;
        self.characters += !rt_utf8_is_tail(byte);
        self.follows_cr = byte == '\r';
    }
    if (csv_error(&parser) == CSV_ENOMEM)
        rt_out_of_memory();
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (!ok || csv_fini(&parser, end_cell, end_row, &self) != 0) {
        self.rows.is_broken = true;
        end_cell((char[]){'"'}, 1, &self);
        end_row(0, &self);
    }
    csv_free(&parser);
    return self.rows;
}

void rt_rows_write_cell(rt_buf *out, rt_str text, char separator)
{
    const char marks[] = {separator, '"', '\r', '\n'};
    bool needs_quotes = false;
    for (size_t i = 0; i < RT_COUNT(marks); i++)
        needs_quotes |= rt_str_contains(text, (rt_str){&marks[i], 1});
    size_t room = 2 * text.len + 2;
    if (needs_quotes)
        out->len += csv_write(rt_buf_room(out, room), room, text.at, text.len);
    else
        rt_buf_add(out, text);
}
