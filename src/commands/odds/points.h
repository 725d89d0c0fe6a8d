/* `odds --of`: asking the question at every point, on each engine. */
#ifndef RT_COMMANDS_ODDS_POINTS_H
#define RT_COMMANDS_ODDS_POINTS_H

#include "cli/context.h"
#include "commands/odds/result.h"

extern const rt_option rt_of_option, rt_state_option;

RT_MUST_USE bool rt_odds_find_points(rt_cli *cli, const rt_scenario *scenario,
                                     rt_odds_result *result);

/* Fails if the engine crashed or hung, or something else spoilt the odds. */
RT_MUST_USE bool rt_odds_check_engine(const rt_enumerated *enumerated, rt_error *err);

rt_odds_method rt_odds_method_of(rt_arena *arena, const rt_enumerated *enumerated);

#endif
