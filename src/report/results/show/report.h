/* The report of `show`, as its rt_cli_command has it. */
#ifndef RT_REPORT_RESULTS_SHOW_REPORT_H
#define RT_REPORT_RESULTS_SHOW_REPORT_H

#include "jobs/show/result.h"
#include "report/terminal/text.h"

void rt_show_terminal(rt_text *text, const void *result);

/* The game alone. With `as_changes`, each outcome after the first is told by what changed. */
void rt_show_put_game(rt_text *text, const rt_shown_game *game, bool as_changes);

#endif
