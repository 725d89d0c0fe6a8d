/* Telling which draws make a step too wide to follow. */
#ifndef RT_SEARCH_ODDS_ADVICE_H
#define RT_SEARCH_ODDS_ADVICE_H

#include "core/words.h"
#include "model/steps.h"

extern const char rt_fewer_branches[]; /* what else would help */

/* `a pool could take in the draws "attack" (3 in a step), "defence" (2)`, for the step whose
 * dice can fall in the most ways. If many of them are in one of the calls, it names that pool. NULL
 * if no step has several forks. */
const char *rt_pool_advice(rt_arena *arena, rt_steps steps, rt_pool_calls calls,
                           rt_words ignored_draws);

#endif
