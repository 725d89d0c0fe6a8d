/* The report of `odds`, as its rt_cli_command has it. */
#ifndef RT_COMMANDS_ODDS_REPORT_H
#define RT_COMMANDS_ODDS_REPORT_H

#include "commands/odds/result.h"
#include "report/terminal/text.h"

void rt_odds_terminal(rt_text *text, const void *result);

#endif
