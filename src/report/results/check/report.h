/* The reports of `check`, as its rt_cli_command has them. */
#ifndef RT_REPORT_RESULTS_CHECK_REPORT_H
#define RT_REPORT_RESULTS_CHECK_REPORT_H

#include "jobs/check/result.h"
#include "report/ci/findings.h"
#include "report/html/page.h"

void rt_check_terminal(rt_text *text, const void *result);
void rt_check_findings(rt_findings *findings, const void *result);
void rt_check_html(rt_page *page, const void *results, size_t count);

/* Parts of those. */
void rt_check_put_coverage(rt_text *text, const rt_check_result *result);
void rt_check_write_coverage(rt_page *page, const rt_check_result *result);

#endif
