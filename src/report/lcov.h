/* Coverage as the tracefile that geninfo(1) describes. */
#ifndef RT_REPORT_LCOV_H
#define RT_REPORT_LCOV_H

#include "jobs/check/line_coverage.h"

/* The coverage must be fresh from a check. Fails if the format cannot hold a file's path. */
RT_MUST_USE bool rt_write_lcov(rt_buf *out, const rt_line_coverage *coverage, rt_error *err);

#endif
