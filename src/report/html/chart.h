/* Charts, as inline SVG. */
#ifndef RT_REPORT_HTML_CHART_H
#define RT_REPORT_HTML_CHART_H

#include "report/html/page.h"

/* A chart of each field that moves, over lists of outcomes. `old` may be NULL. */
void rt_page_timeline(rt_page *page, const rt_value *old, const rt_value *new);

#endif
