/* The distribution of one step's outcome, for a game whose tree is too large to follow. */
#ifndef RT_SEARCH_ODDS_ONE_STEP_H
#define RT_SEARCH_ODDS_ONE_STEP_H

#include "search/odds/distribution.h"

/* As rt_distribution_find() with `one_step`, but from merged states, and with no possibility for
 * the games that do not finish that step. It is exact or empty. */
RT_MUST_USE rt_work_end rt_one_step_distribution(rt_runner *build, const rt_scenario *scenario,
                                                 const rt_odds_options *options, rt_arena *arena,
                                                 rt_distribution *distribution, rt_error *err);

#endif
