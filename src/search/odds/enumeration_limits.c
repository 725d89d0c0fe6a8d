/* A number that the user has chosen is kept, however slow that is. */
#include "search/odds/enumeration_limits.h"

enum {
    FEWEST_RECHECKS = 2,        /* however many the scenarios are */
    RECHECK_STEPS_IN_ALL = 512, /* shared among the scenarios, when that gives each more */
};

/* For an engine that starts a process for each scenario. */
enum { SLOW_BUDGET = 2000, SLOW_SAMPLES = 200, SLOW_RECHECKS = 4, SAMPLES_WITH_NO_SEED = 2 };

rt_enumeration_limits rt_fit_limits(rt_enumeration_limits limits, const rt_pool *pool)
{
    if (!rt_engine_starts_often(rt_pool_engine(pool)))
        return limits;
    if (!limits.is_budget_chosen)
        limits.budget = RT_MIN(limits.budget, SLOW_BUDGET);
    if (!limits.are_samples_chosen)
        limits.samples = RT_MIN(limits.samples,
                                rt_pool_is_given_seeds(pool) ? SLOW_SAMPLES : SAMPLES_WITH_NO_SEED);
    return limits;
}

rt_dice_pools rt_dice_pools_within(rt_runner *build, rt_enumeration_limits limits,
                                   rt_words ignored_draws)
{
    int64_t leaves = rt_fit_limits(limits, build->pools[0]).budget;
    int64_t steps = RT_MIN(leaves, INT64_MAX / RT_STEPS_FOR_A_LEAF) * RT_STEPS_FOR_A_LEAF;
    return rt_dice_pools_of(rt_runner_side(build, 0), leaves,
                            limits.max_steps                ? limits.max_steps
                            : rt_runner_starts_often(build) ? leaves
                                                            : steps,
                            ignored_draws);
}

int64_t rt_rechecks_of_one(rt_enumeration_limits limits, const rt_pool *pool, size_t steps)
{
    size_t most = rt_engine_starts_often(rt_pool_engine(pool)) ? SLOW_RECHECKS : RT_KEPT_LEAVES;
    size_t affordable = RT_MIN(RECHECK_STEPS_IN_ALL / steps, most);
    return limits.rechecks ? limits.rechecks : (int64_t)RT_MAX(affordable, FEWEST_RECHECKS);
}
