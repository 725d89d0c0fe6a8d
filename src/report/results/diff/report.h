/* The reports of `diff`, and the parts of them that other commands show. */
#ifndef RT_REPORT_RESULTS_DIFF_REPORT_H
#define RT_REPORT_RESULTS_DIFF_REPORT_H

#include "jobs/diff/result.h"
#include "report/ci/findings.h"
#include "report/html/page.h"

/* As its rt_cli_command has them. */
void rt_diff_terminal(rt_text *text, const void *result);
void rt_diff_findings(rt_findings *findings, const void *result);
void rt_diff_html(rt_page *page, const void *results, size_t count);

/* The largest groups in full, and a line for each of the next. */
void rt_diff_put_groups(rt_text *text, const char *margin, rt_diff_groups groups,
                        size_t first_number);
void rt_diff_write_groups(rt_page *page, rt_diff_groups groups);

/* Opens a section about two sides. `failure` is the verdict if the result is not ok. */
void rt_diff_write_heading(rt_page *page, const char *title, const char *const labels[2],
                           const rt_result *result, const char *failure, const char *summary);

#endif
