/* A scenario that is written out on the command line. */
#ifndef RT_CLI_SCENARIO_H
#define RT_CLI_SCENARIO_H

#include "cli/context.h"

extern const rt_option rt_given_map_option, rt_steps_option;

/* Sets the scenario's input from those two options, with text in the arena. */
RT_MUST_USE bool rt_cli_scenario_input(rt_cli *cli, rt_scenario *scenario);

#endif
