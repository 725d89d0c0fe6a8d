/* Measures in each report. With no measures, these write nothing. */
#ifndef RT_REPORT_RESULTS_DIFF_MEASURE_REPORT_H
#define RT_REPORT_RESULTS_DIFF_MEASURE_REPORT_H

#include "report/ci/findings.h"
#include "report/html/page.h"
#include "search/measure/measure.h"

void rt_measures_put(rt_text *text, const char *margin, rt_measured_list list);
void rt_measures_add_findings(rt_findings *findings, rt_measured_list list);
void rt_measures_write(rt_page *page, rt_measured_list list);

#endif
