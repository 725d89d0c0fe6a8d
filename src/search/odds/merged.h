/* Answering a question by advancing the chance of each state, step by step. */
#ifndef RT_SEARCH_ODDS_MERGED_H
#define RT_SEARCH_ODDS_MERGED_H

#include "search/odds/graph.h"

bool rt_can_merge(rt_runner *build, const rt_scenario *scenario);

/* The answer is left with no odds if the graph lacks states or meets an obstacle. What the graph
 * has learnt from earlier scenarios is used again. `among` is how many there are in all. */
RT_MUST_USE rt_work_end rt_merged_odds(rt_state_graph *graph, const rt_scenario *scenario,
                                       size_t among, rt_arena *arena, rt_odds_answer *answer,
                                       rt_error *err);

#endif
