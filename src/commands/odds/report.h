/* The report of `odds`, as its rt_cli_command has it. */
#ifndef RT_COMMANDS_ODDS_REPORT_H
#define RT_COMMANDS_ODDS_REPORT_H

#include "commands/odds/result.h"
#include "report/terminal/text.h"

void rt_odds_terminal(rt_text *text, const void *result);

/* The part for --of: each distribution with bars, or for several points a table. */
void rt_odds_put_points(rt_text *text, const rt_odds_result *odds);

/* What a row's games give: its value, "rejected" or "no value". */
const char *rt_odds_value_text(rt_arena *arena, const rt_odds_value *row);

#endif
