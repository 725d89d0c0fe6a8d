/* A dice pool, with one name and arguments: the chance of each result, and a few ways to roll it. A
 * call that is taken whole is one fork, with a branch for each result. */
#ifndef RT_SEARCH_ODDS_DICE_POOL_H
#define RT_SEARCH_ODDS_DICE_POOL_H

#include "core/array.h"
#include "core/dice.h"
#include "core/fraction.h"
#include "model/steps.h"

#define RT_REMOTE 1e-12 /* a chance that no player will ever meet */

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
    size_t index; /* among those that are kept, or SIZE_MAX */
    RT_ARRAY(rt_pool_dice) witnesses;
} rt_pool_result;

typedef enum { RT_POOL_OPEN, RT_POOL_FOLLOWED, RT_POOL_GIVEN_UP } rt_pool_status;

typedef struct {
    uint64_t key; /* of its rule, name and arguments, and of the label that it rolls first */
    rt_str name;
    rt_pool_status status;
    int64_t rank; /* among those followed. It takes whole only the calls of those before it */
    RT_ARRAY(rt_str) labels;
    RT_ARRAY(rt_pool_result *) results;
    rt_fraction unfollowed;
} rt_dice_pool;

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

/* The count of its labels, if it is none of them. */
uint32_t rt_pool_label_index(const rt_dice_pool *pool, rt_str label);

/* How often the step rolls a label before the draw `first`. */
uint32_t rt_rolls_before(const rt_step *step, size_t first, rt_str label);

/* The same for each label of a pool. */
uint32_t *rt_pool_rolls_before(rt_arena *arena, const rt_dice_pool *pool, const rt_step *step,
                               size_t first);

/* The draws of a call. `before` is as above. */
rt_pool_dice rt_pool_dice_of(rt_arena *arena, const rt_pooled_call *call, const rt_step *step,
                             const uint32_t *before);

/* One of the ways that are kept of rolling a result. */
static inline rt_pool_dice rt_pool_witness(const rt_dice_pool *pool, size_t result, uint64_t lots)
{
    const rt_pool_result *it = pool->results.at[result];
    return it->witnesses.at[rt_dice_scale(lots, it->witnesses.count)];
}

#endif
