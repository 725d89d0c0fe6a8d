/* The HTML page. Commands write its sections between rt_page_begin() and rt_page_end(). It is
 * written whole, so it reads well with scripts blocked; its script only filters, and steps through
 * games. */
#ifndef RT_REPORT_HTML_PAGE_H
#define RT_REPORT_HTML_PAGE_H

#include "jobs/result.h"
#include "wording/format.h"

typedef struct {
    rt_buf *out;
    rt_arena *arena;
    bool has_games, has_plots; /* so it needs their styles and script */
} rt_page;

void rt_page_begin(rt_page *page, const char *command);
void rt_page_end(rt_page *page);

/* The only way that text reaches the page. The format is markup, and every argument is escaped:
 * %s is a C string or NULL, %S an rt_str, %v a value in flow style, %d an int64_t and %f a double.
 */
void rt_page_put(rt_page *page, const char *format, ...);

/* `share` of a full bar. `side` is "old", "new" or "". */
void rt_page_bar(rt_page *page, const char *side, double share, const char *label);

/* A badge that says "ok", or else the word `failure`. */
void rt_page_verdict(rt_page *page, const rt_result *result, const char *failure);
void rt_page_problems(rt_page *page, rt_problems problems);

#endif
