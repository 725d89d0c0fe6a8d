/* `check`: which cases run on which engines, and what came of them. */
#ifndef RT_COMMANDS_CHECK_CHECK_H
#define RT_COMMANDS_CHECK_CHECK_H

#include "cli/args.h"
#include "commands/check/state.h"

/* Fails when nothing could be judged. What the engines got wrong is in the rows. */
RT_MUST_USE bool rt_check_run(rt_check *check, rt_error *err);

/* Whether the --only globs let this RULE/ID through. */
bool rt_check_selects(const rt_check *check, rt_str name);

/* A failure's `again` is `command`, with the options that pick out its case and engine. */
void rt_check_describe(const rt_check *check, rt_command_line command, rt_check_result *result);

#endif
