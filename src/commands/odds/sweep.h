/* The scenarios that --by asks for. */
#ifndef RT_COMMANDS_ODDS_SWEEP_H
#define RT_COMMANDS_ODDS_SWEEP_H

#include "cli/context.h"
#include "commands/odds/result.h"

extern const rt_option rt_by_option;

/* It lives in the command's arena. */
typedef struct {
    RT_ARRAY(rt_odds_axis) axes;
    int step_axis;                   /* which of them is `step`, or -1 */
    RT_ARRAY(rt_scenario) scenarios; /* one for each combination of the others' values, in order */
} rt_sweep;

RT_MUST_USE bool rt_sweep_read(rt_cli *cli, const rt_scenario *base, rt_sweep *sweep);

#endif
