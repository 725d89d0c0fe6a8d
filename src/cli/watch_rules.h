/* Having an engine tell which lines of all the rules run, for --lcov and --explore. */
#ifndef RT_CLI_WATCH_RULES_H
#define RT_CLI_WATCH_RULES_H

#include "cli/context.h"

/* Adds each file that holds rules to the engine's watch, unless it is there already. An engine that
 * has no watch gets one, if it can have rules in those files. It must be yet to start. */
RT_MUST_USE bool rt_cli_watch_rules(rt_cli *cli, rt_engine *engine);

#endif
