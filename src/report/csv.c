/* Quotes do not stop a spreadsheet from reading a cell as a formula, a number or a date. An
 * apostrophe in front does, so text that is in any such danger gets one. */
#include "report/csv.h"

#include "core/json.h"
#include "core/lookup.h"
#include "report/contrast.h"

#include <csv.h>

enum { CELL_BYTES = 32000 }; /* Excel takes 32,767 characters */

static bool could_be_misread(rt_arena *scratch, rt_str text)
{
    const char *lower = rt_lower_case(scratch, text), *start = lower + strspn(lower, " ");
    bool has_digit = strpbrk(start, "0123456789");
    return (*start && strchr("=+-@'\t\r\n", *start)) ||
           (has_digit && start[strspn(start, "0123456789+-.,:/%$() e")] == '\0') ||
           strcmp(start, "true") == 0 || strcmp(start, "false") == 0;
}

static void write_text(rt_buf *out, rt_str text, rt_arena *scratch)
{
    if (could_be_misread(scratch, text))
        text = rt_str_of(rt_format(scratch, "'%.*s", RT_FMT(text)));
    size_t most = 2 * text.len + 2;
    out->len += csv_write(rt_buf_room(out, most), most, text.len ? text.at : "", text.len);
}

static void write_cell(rt_buf *out, const rt_value *cell, rt_arena *scratch)
{
    if (cell->type == RT_TEXT)
        write_text(out, rt_value_str(cell), scratch);
    else if (cell->type == RT_LIST || cell->type == RT_MAP)
        write_text(out, rt_str_of(rt_reveal_value(scratch, cell, CELL_BYTES)), scratch);
    else if (cell->type != RT_NULL)
        rt_json_write(out, cell);
}

void rt_write_csv(rt_buf *out, const rt_value *rows)
{
    rt_arena scratch = {0};
    rt_buf_puts(out, "\xEF\xBB\xBF"); /* without this mark, Excel does not read it as UTF-8 */
    RT_EACH (row, rows) {
        RT_EACH (cell, row) {
            rt_buf_puts(out, cell_at ? "," : "");
            write_cell(out, cell, &scratch);
        }
        rt_buf_puts(out, "\r\n");
        rt_arena_reset(&scratch);
    }
    rt_arena_free(&scratch);
}
