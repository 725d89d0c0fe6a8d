/* Text for a terminal. Whatever passes through here stays text: control characters, escape
 * sequences and broken UTF-8 are shown as escapes, whoever wrote them. */
#ifndef RT_REPORT_TERMINAL_TEXT_H
#define RT_REPORT_TERMINAL_TEXT_H

#include "core/error.h"
#include "core/value.h"
#include "core/words.h"
#include "wording/format.h"

typedef enum { RT_PLAIN, RT_BOLD, RT_FAINT, RT_GOOD, RT_BAD, RT_WARN } rt_style;

typedef struct {
    rt_buf out;
    rt_arena *arena; /* for passing strings */
    bool colour, unicode;
    bool verbose; /* the report is to leave nothing out */
    size_t column;
} rt_text;

/* Text for standard output, or for standard error. It has colour only on a terminal, and without
 * NO_COLOR. A zeroed rt_text with an arena is plain, and for no stream. */
rt_text rt_text_for_output(rt_arena *arena);
rt_text rt_text_for_errors(rt_arena *arena);

/* Appends to the present line. A newline in the result is shown as an escape too. */
void rt_text_put(rt_text *text, rt_style style, const char *format, ...) RT_PRINTF(3, 4);
void rt_text_str(rt_text *text, rt_style style, rt_str str);
void rt_text_end(rt_text *text);
#define rt_text_line(text, ...) (rt_text_put(text, __VA_ARGS__), rt_text_end(text))

/* Pads the line with spaces up to a column, and with at least one. */
void rt_text_tab(rt_text *text, size_t column);

/* Each line of `lines`, behind `margin`. */
void rt_text_block(rt_text *text, rt_style style, const char *margin, rt_str lines);

/* The last lines of an engine's log, if there is any. */
void rt_text_log(rt_text *text, const char *margin, rt_str log);

/* A value in flow style, from the present column, broken into lines if it is long. */
void rt_text_value(rt_text *text, const rt_value *value);
/* The same for any line, which is broken after its commas. */
void rt_text_wrapped(rt_text *text, const char *line);

/* `share` of `width` columns, filled. */
void rt_text_bar(rt_text *text, double share, size_t width);

/* A table. Cells come row by row, the first row being the heading; each letter of `alignment` is l
 * or r, for a column. */
void rt_text_table(rt_text *text, const char *margin, const char *alignment, rt_words cells);

/* Adds a row of C strings, which it borrows, to such cells. */
#define RT_ADD_ROW(arena, cells, ...) \
    rt_cells_add(arena, cells, (const char *const[]){__VA_ARGS__, NULL})
void rt_cells_add(rt_arena *arena, rt_words *cells, const char *const *row);

/* Writes it all to standard output, and frees it. */
RT_MUST_USE bool rt_text_print(rt_text *text, rt_error *err);

/* The same for standard error, whose own failure there is nowhere to report. */
void rt_text_print_to_errors(rt_text *text);

#endif
