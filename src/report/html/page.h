/* The HTML page. It is written whole, so it reads well with scripts blocked; its script only
 * filters, copies commands, and steps through games. */
#ifndef RT_REPORT_HTML_PAGE_H
#define RT_REPORT_HTML_PAGE_H

#include "report/document.h"

typedef struct {
    rt_buf *out;
    rt_arena *arena;
    bool has_games, has_plots; /* so it needs their styles and script */
} rt_page;

void rt_page_begin(rt_page *page, const char *command);
void rt_page_end(rt_page *page);

/* The only way that text reaches the page. The format is markup, and every argument is escaped:
 * %s is a C string or NULL, %S an rt_str, %d an int64_t and %f a double. %t and %T are as the
 * first two, but through rt_page_text(). */
void rt_page_put(rt_page *page, const char *format, ...);

/* In text.c, and for HTML elements only, since they may add some. `is_marked` is NULL, or has a
 * flag for each byte. rt_page_marked() marks the characters that `other` lacks, unless that is
 * NULL. */
void rt_page_text(rt_page *page, rt_str text, const bool *is_marked);
void rt_page_marked(rt_page *page, const char *text, const char *other);

/* The same for text with names of fields, which may break at dots, brackets and underscores. */
void rt_page_name(rt_page *page, rt_str name);

/* In blocks.c. A finding is a card, unless it is `in_matrix`, whose row is the item to filter. */
void rt_page_block(rt_page *page, const rt_block *block, bool in_matrix);

/* In matrix.c: the cases of the document and of those earlier than it. */
void rt_page_matrices(rt_page *page, const rt_doc *doc);

/* In game.c: its charts, and a log of each step's moves, notes and changes. */
void rt_page_game(rt_page *page, const rt_game_picture *game);

/* In game_lines.c: the rows of the log for a step's notes and dice. */
void rt_page_step_lines(rt_page *page, const rt_game_picture *game, size_t step);

/* In chart.c: a chart of each field that moves, over lists of outcomes. `old` may be NULL. */
void rt_page_timeline(rt_page *page, const rt_value *old, const rt_value *new, size_t first_step);

/* In plot.c: a plot, with the block's children beneath it. */
void rt_page_plot(rt_page *page, const rt_block *block);

#endif
