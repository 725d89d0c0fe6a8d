/* The reports of `bisect`. */
#ifndef RT_REPORT_RESULTS_BISECT_REPORT_H
#define RT_REPORT_RESULTS_BISECT_REPORT_H

#include "jobs/bisect/result.h"
#include "report/html/page.h"
#include "report/terminal/text.h"

/* As its rt_cli_command has them. */
void rt_bisect_terminal(rt_text *text, const void *result);
void rt_bisect_html(rt_page *page, const void *results, size_t count);

/* A line on standard error, for each revision that is built. */
void rt_bisect_announce(const char *doing, const char *revision, int64_t left, double seconds);

#endif
