/* The dice pools of a build whose dice have been followed, and finding their calls in a trace.
 *
 * A call that is not taken whole counts as the draws and calls inside it. That is so if the
 * scenario pins a draw that it could make, if its dice were too many to follow, and if it was
 * itself being followed, as when a pool calls itself with the same arguments. */
#ifndef RT_SEARCH_ODDS_KNOWN_POOLS_H
#define RT_SEARCH_ODDS_KNOWN_POOLS_H

#include "core/digest_set.h"
#include "core/table.h"
#include "core/words.h"
#include "run/runner.h"
#include "search/odds/dice_pool.h"

/* Start with rt_dice_pools_of(), and then do not move it. */
typedef struct {
    rt_runner runner;       /* which pays for following them */
    int64_t most_leaves;    /* of one */
    int64_t steps_left;     /* for all */
    rt_words ignored_draws; /* borrowed */
    int64_t followed;

    rt_table by_key, by_result; /* to a pool; and from its key and a result, to the result */
    rt_digest_set leaves;
    rt_digest_set rolling; /* the names and arguments of those that were met */
    rt_digest_set endless; /* the names of those that go on calling themselves with new arguments */
    rt_arena arena;
} rt_dice_pools;

rt_dice_pools rt_dice_pools_of(rt_runner runner, int64_t most_leaves, int64_t most_steps,
                               rt_words ignored_draws);
void rt_dice_pools_free(rt_dice_pools *pools);

typedef struct {
    size_t unknown;      /* the index of a call whose pool is to be followed next; or SIZE_MAX */
    bool has_given_up;   /* on the pool of some call */
    const char *unsound; /* NULL, or how a call was none of the leaves of its pool */
} rt_pool_reading;

/* Sets `pooled` in the steps of a trace, and tests each such call. `pinned` may be NULL. */
rt_pool_reading rt_dice_pools_read(const rt_dice_pools *pools, const rt_trace *trace,
                                   rt_steps steps, const rt_dice *pinned, rt_arena *arena);

/* The same for the calls inside one call. */
rt_pool_reading rt_dice_pools_read_inside(const rt_dice_pools *pools, const rt_trace *trace,
                                          rt_steps steps, size_t call, rt_arena *arena);

/* Adds the pool of a call, which is open. */
rt_dice_pool *rt_dice_pools_add(rt_dice_pools *pools, const rt_trace *trace, rt_steps steps,
                                size_t call);

/* Adds a leaf to an open pool. The step has been read inside that call. */
void rt_dice_pool_add_leaf(rt_dice_pools *pools, rt_dice_pool *pool, const rt_pool_call *call,
                           const rt_step *step, const rt_fraction *chance, double ways);

/* All of its leaves have been added. */
void rt_dice_pool_finish(rt_dice_pools *pools, rt_dice_pool *pool);

#endif
