/* The reports of `odds`, as its rt_cli_command has them. */
#ifndef RT_REPORT_RESULTS_ODDS_REPORT_H
#define RT_REPORT_RESULTS_ODDS_REPORT_H

#include "jobs/odds/result.h"
#include "report/html/page.h"
#include "report/terminal/text.h"

void rt_odds_terminal(rt_text *text, const void *result);
void rt_odds_html(rt_page *page, const void *results, size_t count);
const rt_value *rt_odds_table(rt_arena *arena, const void *result);

/* The terminal's part for --of: each distribution with bars, or for several points a table. */
void rt_odds_put_points(rt_text *text, const rt_odds_result *odds);

#endif
