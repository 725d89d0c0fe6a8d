/* Following the dice of a pool, to find the chance of each result. */
#ifndef RT_SEARCH_ODDS_POOL_RESULTS_H
#define RT_SEARCH_ODDS_POOL_RESULTS_H

#include "search/odds/enumeration.h"
#include "search/odds/known_pools.h"

/* Follows the pool of a call in a trace of the scenario, and those that it calls. Afterwards each
 * is followed or given up. Sets what spoils `failure`, in the arena, if the engine misbehaves. */
RT_MUST_USE rt_work_end rt_follow_pool(rt_dice_pools *pools, const rt_scenario *scenario,
                                       const rt_trace *trace, size_t call, rt_arena *arena,
                                       rt_enumerated *failure, rt_error *err);

#endif
