/* Text for a terminal. Whatever passes through here stays text: control characters, escape
 * sequences and broken UTF-8 are shown as escapes, whoever wrote them. */
#ifndef RT_REPORT_TERMINAL_TEXT_H
#define RT_REPORT_TERMINAL_TEXT_H

#include "report/document.h"

/* A zeroed one is plain, and for no stream. */
typedef struct {
    rt_buf out;
    bool colour, unicode;
    size_t column;
    size_t words_left;  /* the bytes yet to come of words that run from right to left */
    bool follows_words; /* such words have set the line's direction */
} rt_text;

/* Text for standard output, or for standard error. It has colour only on a terminal, and without
 * NO_COLOR. */
rt_text rt_text_for_output(void);
rt_text rt_text_for_errors(void);

/* Appends to the present line. A newline in the result is shown as an escape too. */
void rt_text_put(rt_text *text, rt_style style, const char *format, ...) RT_PRINTF(3, 4);
void rt_text_str(rt_text *text, rt_style style, rt_str str);
void rt_text_end(rt_text *text);
#define rt_text_line(text, ...) (rt_text_put(text, __VA_ARGS__), rt_text_end(text))

/* The columns that the text would take. */
size_t rt_text_width(rt_str str);

/* Adds spaces until the line has reached the column. */
void rt_text_pad(rt_text *text, size_t column);

/* Each of the lines, from the column `indent` and behind `mark`. */
void rt_text_lines(rt_text *text, size_t indent, const char *mark, rt_style style, rt_str lines);

/* `share` of `width` columns, filled. */
void rt_text_bar(rt_text *text, double share, size_t width);

/* Writes it all to standard output, and frees it. */
RT_MUST_USE bool rt_text_print(rt_text *text, rt_error *err);

/* The same for standard error, whose own failure there is nowhere to report. */
void rt_text_print_to_errors(rt_text *text);

#endif
