/* What a difference does to the odds. Only exact odds are shown: where a tree is too large, or an
 * engine keeps its own dice, nothing is said. */
#ifndef RT_JOBS_DIFF_ODDS_H
#define RT_JOBS_DIFF_ODDS_H

#include "jobs/diff/groups.h"
#include "jobs/diff/request.h"
#include "jobs/diff/result.h"
#include "search/odds/distribution.h"

/* One side's distribution, with the scenario's dice set free. It may cost up to half of
 * the runner's budget. The caller asks whether it is exact. */
RT_MUST_USE rt_work_end rt_diff_side_odds(const rt_diff *diff, int side,
                                          const rt_scenario *scenario, rt_odds_options options,
                                          rt_runner *runner, rt_arena *arena, rt_distribution *odds,
                                          rt_error *err);

/* Fills in the odds of a group whose example is described already. */
RT_MUST_USE rt_work_end rt_diff_describe_odds(const rt_diff *diff, const rt_group *group,
                                              rt_runner *runner, rt_arena *arena,
                                              rt_diff_group *described, rt_error *err);

#endif
