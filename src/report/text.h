/* Text for a terminal. Whatever passes through here stays text: control characters, escape
 * sequences and broken UTF-8 are shown as escapes, whoever wrote them. */
#ifndef RT_REPORT_TEXT_H
#define RT_REPORT_TEXT_H

#include "core/doc.h"

typedef enum { RT_PLAIN, RT_BOLD, RT_FAINT, RT_GOOD, RT_BAD, RT_WARN } rt_style;

typedef struct {
    rt_buf out;
    rt_arena *arena; /* for passing strings */
    bool colour, unicode;
    size_t column;
} rt_text;

/* Chooses colour and bars to suit the descriptor: colour only on a terminal, and without NO_COLOR.
 */
rt_text rt_text_for(int fd, rt_arena *arena);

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

/* `share` of `width` columns, filled. */
void rt_text_bar(rt_text *text, double share, size_t width);

/* "1,234,567", "12.5%" */
const char *rt_thousands(rt_arena *arena, int64_t number);
const char *rt_percent(rt_arena *arena, double share);

/* The length of the character at the start of `str` if it is safe to show, and otherwise 0. */
size_t rt_printable_length(rt_str str);

/* Appends the escape for a character that is not, and returns its length. */
size_t rt_escape_unprintable(rt_buf *out, rt_str str);

/* A table. Cells come row by row, the first row being the heading; each letter of `alignment` is l
 * or r, for a column. */
void rt_text_table(rt_text *text, const char *margin, const char *alignment,
                   const char *const *cells, size_t cell_count);

/* Writes it all to the descriptor, and frees it. False if that fails. */
bool rt_text_flush(rt_text *text, int fd);

#endif
