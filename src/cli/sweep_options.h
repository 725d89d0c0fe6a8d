/* The scenarios that --by asks for. */
#ifndef RT_CLI_SWEEP_OPTIONS_H
#define RT_CLI_SWEEP_OPTIONS_H

#include "cli/context.h"
#include "jobs/odds/odds.h"

extern const rt_option rt_by_option;

/* The sweep lives in the command's arena. */
RT_MUST_USE bool rt_sweep_read(rt_cli *cli, const rt_scenario *base, rt_sweep *sweep);

#endif
