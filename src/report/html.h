/* The parts of the HTML page. It is written whole, here, so it reads well with scripts blocked; its
 * one script only filters. */
#ifndef RT_REPORT_HTML_H
#define RT_REPORT_HTML_H

#include "report/report.h"

typedef struct {
    rt_buf *out;
    rt_arena *arena;
} rt_page;

/* The only way that text reaches the page. The format is markup, and every argument is escaped:
 * %s is a C string, %S an rt_str, %v a value in flow style, %d an int64_t and %f a double. */
void rt_page_put(rt_page *page, const char *format, ...);

/* `share` of a full bar. `side` is "old", "new" or "". */
void rt_page_bar(rt_page *page, const char *side, double share, rt_str label);

/* Charts of the fields that move, over lists of outcomes. `old` may be NULL. */
void rt_page_timeline(rt_page *page, const rt_value *old, const rt_value *new);

/* "ok" or "failed", as a badge. */
void rt_page_verdict(rt_page *page, const rt_value *result);

/* A matrix for each rule in a list of checks, oldest first. */
void rt_page_checks(rt_page *page, const rt_value *checks);
void rt_page_problems(rt_page *page, const rt_value *result);
void rt_page_diff(rt_page *page, const rt_value *result);
void rt_page_bisect(rt_page *page, const rt_value *result);

#endif
