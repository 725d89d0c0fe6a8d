/* The formats that CI systems read. Each appends to `out`, and is in the file of its name. */
#ifndef RT_REPORT_CI_FORMATS_H
#define RT_REPORT_CI_FORMATS_H

#include "report/ci/findings.h"

void rt_write_junit(rt_buf *out, const rt_findings *findings);
void rt_write_markdown(rt_buf *out, const rt_findings *findings);
void rt_write_annotations(rt_buf *out, const rt_findings *findings);

#endif
