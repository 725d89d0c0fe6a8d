/* Dice pools whose dice have been followed: for each name and arguments, the chance of each result,
 * and a few ways to roll it. A call of such a pool is then one fork, with a branch for each result.
 *
 * A call that is not taken whole counts as the draws and calls inside it. That is so if the
 * scenario pins a draw that it could make, if its dice were too many to follow, and if it was
 * itself being followed, as when a pool calls itself with the same arguments. */
#ifndef RT_SEARCH_ODDS_DICE_POOL_H
#define RT_SEARCH_ODDS_DICE_POOL_H

#include "core/array.h"
#include "core/dice.h"
#include "core/digest_set.h"
#include "core/fraction.h"
#include "core/table.h"
#include "core/words.h"
#include "model/steps.h"
#include "run/runner.h"

typedef struct {
    uint32_t label; /* its index among the pool's */
    uint32_t n;     /* earlier rolls of that label in this call */
    int64_t value;
} rt_pool_die;

typedef RT_ARRAY(rt_pool_die) rt_pool_dice;

typedef struct {
    rt_fraction chance;
    double rough_chance;
    double ways; /* that its single dice can fall */
    int64_t leaves;
    RT_ARRAY(rt_pool_dice) witnesses;
} rt_pool_result;

typedef enum { RT_POOL_OPEN, RT_POOL_FOLLOWED, RT_POOL_GIVEN_UP } rt_pool_status;

typedef struct {
    uint64_t key; /* of its rule, name and arguments */
    rt_str name;
    rt_pool_status status;
    int64_t rank; /* among those followed. It takes whole only the calls of those before it */
    RT_ARRAY(rt_str) labels;
    RT_ARRAY(rt_pool_result) results;
    rt_fraction unfollowed;
} rt_dice_pool;

/* All that are known of one build. Start with rt_dice_pools_of(), and then do not move it. */
typedef struct {
    rt_runner runner;       /* which pays for following them */
    int64_t most_leaves;    /* of one */
    int64_t steps_left;     /* for all */
    int64_t test_steps;     /* that are left for pool_test.h */
    rt_words ignored_draws; /* borrowed */
    int64_t followed;

    rt_table by_key,
        by_result; /* to a pool; and from its key and a result, to the result's index */
    rt_digest_set leaves;
    rt_arena arena;
} rt_dice_pools;

rt_dice_pools rt_dice_pools_of(rt_runner runner, int64_t most_leaves, int64_t most_steps,
                               rt_words ignored_draws);
void rt_dice_pools_free(rt_dice_pools *pools);

/* A call that is taken whole. */
typedef struct {
    const rt_dice_pool *pool;
    uint32_t first, end; /* its draws in its step */
    size_t result;
} rt_pooled_call;

typedef struct rt_pooled_calls {
    rt_pooled_call *at; /* in order; none is inside another */
    size_t count;
} rt_pooled_calls;

/* Goes through a step's draws from `at` to `end`, taking each of its pooled calls as one item. */
typedef struct {
    const rt_step *step;
    size_t at, end;
    const rt_draw *draw;        /* the item in hand, or the first draw of its call */
    const rt_pooled_call *call; /* or NULL */
    size_t calls;               /* that have been passed */
} rt_step_walk;

static inline bool rt_step_walk_on(rt_step_walk *walk)
{
    const rt_pooled_calls *pooled = walk->step->pooled;
    if (walk->at >= walk->end)
        return false;
    bool is_call =
        pooled && walk->calls < pooled->count && pooled->at[walk->calls].first == walk->at;
    walk->draw = &walk->step->draws[walk->at];
    walk->call = is_call ? &pooled->at[walk->calls++] : NULL;
    walk->at = is_call ? walk->call->end : walk->at + 1;
    return true;
}

typedef struct {
    size_t unknown; /* the index of the first call whose pool is yet to be followed; or SIZE_MAX */
    const char *unsound; /* NULL, or how a call was none of the leaves of its pool */
} rt_pool_reading;

/* Sets `pooled` in the steps of a trace, and tests each such call. `pinned` may be NULL. */
rt_pool_reading rt_dice_pools_read(const rt_dice_pools *pools, const rt_trace *trace,
                                   rt_steps steps, const rt_dice *pinned, rt_arena *arena);

/* The same for the calls inside one call. */
rt_pool_reading rt_dice_pools_read_inside(const rt_dice_pools *pools, const rt_trace *trace,
                                          rt_steps steps, size_t call, rt_arena *arena);

/* Adds the pool of a call, which is open. */
rt_dice_pool *rt_dice_pools_add(rt_dice_pools *pools, const rt_trace *trace, size_t call);

/* Adds a leaf to an open pool. The step has been read inside that call. */
void rt_dice_pool_add_leaf(rt_dice_pools *pools, rt_dice_pool *pool, const rt_pool_call *call,
                           const rt_step *step, const rt_fraction *chance, double ways);

/* For each label of the pool, how often the step rolls it before the draw `first`. */
uint32_t *rt_pool_rolls_before(rt_arena *arena, const rt_dice_pool *pool, const rt_step *step,
                               size_t first);

/* The draws of a call. `before` is as above. */
rt_pool_dice rt_pool_dice_of(rt_arena *arena, const rt_pooled_call *call, const rt_step *step,
                             const uint32_t *before);

/* One of the ways that are kept of rolling a result. */
static inline rt_pool_dice rt_pool_witness(const rt_dice_pool *pool, size_t result, uint64_t lots)
{
    const rt_pool_result *it = &pool->results.at[result];
    return it->witnesses.at[rt_dice_scale(lots, it->witnesses.count)];
}

#endif
