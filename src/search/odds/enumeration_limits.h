/* How much an enumeration may play. */
#ifndef RT_SEARCH_ODDS_ENUMERATION_LIMITS_H
#define RT_SEARCH_ODDS_ENUMERATION_LIMITS_H

#include "search/odds/known_pools.h"

enum { RT_DEFAULT_BUDGET = 100000, RT_DEFAULT_SAMPLES = 10000 };
enum { RT_KEPT_LEAVES = 16 };       /* of a scenario, to play again, as a sample of all */
enum { RT_STEPS_FOR_A_LEAF = 100 }; /* of the budget: over all states, and again over all pools */

typedef struct {
    int64_t budget;                            /* leaves, past which a tree is sampled */
    int64_t samples;                           /* 0 gives up instead */
    bool is_budget_chosen, are_samples_chosen; /* by the user, and so kept however slow it is */
    int64_t rechecks; /* leaves that are run again; 0 chooses by the amount of work */
    /* For odds that are only an extra, or else 0: the steps that one scenario may cost. Its tree is
     * then given up as soon as the first trace suggests that it is too large, and its leaves are
     * run again with no restart of the engine. */
    int64_t max_steps;
    int64_t remote_rolls; /* for a tree with no end; 0 gives as many as the budget has leaves */
    int fresh_rounds;     /* beyond the usual RT_FRESH_ROUNDS */
} rt_enumeration_limits;

/* An empty set of dice pools, with the budget that goes with these limits. */
rt_dice_pools rt_dice_pools_within(rt_runner *build, rt_enumeration_limits limits,
                                   rt_words ignored_draws);

/* With smaller defaults if the engine starts a process for each scenario. */
rt_enumeration_limits rt_fit_limits(rt_enumeration_limits limits, const rt_pool *pool);

/* How many leaves of a scenario are played again. `steps` is what one of each scenario would cost.
 */
int64_t rt_rechecks_of_one(rt_enumeration_limits limits, const rt_pool *pool, size_t steps);

#endif
