/* What a caller of rt_enumerate() provides, and what it is told. */
#ifndef RT_SEARCH_ODDS_ENUMERATION_H
#define RT_SEARCH_ODDS_ENUMERATION_H

#include "core/fraction.h"
#include "core/words.h"
#include "search/odds/known_pools.h"

/* It lasts for the call that it is given to. */
typedef struct {
    const rt_trace *trace;
    rt_steps steps;
    const rt_fraction *weight; /* its chance, or 1/samples */
    double ways;               /* of single dice, which it stands for; 0 in a sample */
} rt_leaf;

typedef enum { RT_VISIT_MORE, RT_VISIT_NO_MORE } rt_visit;

typedef struct {
    bool exact;             /* every way was followed */
    rt_fraction unfollowed; /* the chance of those that were not, unless it is sampled */
    bool has_open_choices;  /* which count as fair picks */
    bool has_pools;         /* whose results are branches */
    int64_t leaves;
    const char *why_sampled; /* NULL, or what completes "sampled, because ..." */
    const char *advice; /* NULL, or what rt_pool_advice() says of that; it is part of the reason */
    const char *unstable;  /* NULL, or how the engine showed that it is not deterministic */
    const char *unsound;   /* NULL, or how a state, a pool or an ignored draw proved false */
    const rt_trace *fault; /* NULL, or the crash or time-out that ended it */
} rt_enumerated;

extern const char rt_bot_rolls[]; /* one reason for sampling */

/* Then its chances cannot be relied on. */
static inline bool rt_enumerated_is_spoilt(const rt_enumerated *result)
{
    return result->fault || result->unstable || result->unsound;
}

/* A copy that lives in the arena. */
rt_enumerated rt_enumerated_copy(rt_arena *arena, const rt_enumerated *result);

/* Takes over what spoils `by`, as a copy in the arena. */
void rt_enumerated_overturn(rt_enumerated *result, const rt_enumerated *by, rt_arena *arena);

/* How much each scenario's pools are tested, within its budget; see pool_test.h. */
typedef enum {
    RT_TEST_FULLY,
    RT_TEST_AS_ONE_OF_MANY, /* the caller makes an enumeration for each step of many games */
    RT_TEST_IF_CHEAP,       /* it has a test of its own, of whole games */
} rt_pool_testing;

/* What to enumerate, and whom to tell. `state` is the caller's, for one scenario. What is given to
 * a function lasts for that call, and an arena until that scenario's `end`. */
typedef struct {
    /* The scenario with this index, whose forced draws stay as they are; and whether to run its own
     * seed alone. It is asked for more than once. */
    rt_scenario (*scenario)(void *context, size_t index, rt_arena *arena, bool *one_seed);
    void *(*begin)(void *context, size_t index, rt_arena *arena);
    /* Leaves come in a fixed order. */
    rt_visit (*visit)(void *state, const rt_leaf *leaf);
    /* Sampling begins: the weights so far are to be forgotten. */
    void (*restart)(void *state);
    void (*end)(void *state, const rt_enumerated *result);
    /* After all have ended, some leaves of each are run again. This tells of one that came out
     * otherwise: `result` has only what spoils it, and outranks all that came before. */
    void (*overturn)(void *context, size_t index, const rt_enumerated *result);
    /* What the caller takes from a leaf, as text. With it, the ignored draws are tested. */
    const char *(*answer)(void *context, size_t index, const rt_leaf *leaf, rt_arena *arena);
    void *context;
    size_t count;
    const char *phase;      /* for the progress bar, or NULL */
    rt_words ignored_draws; /* globs over the labels that are no forks */
    rt_dice_pools *pools;   /* with the same ignored draws; or NULL, to follow every single die */
    rt_pool_testing pool_testing;
    bool skips_rechecks; /* the caller has a test of its own */
} rt_enumeration;

#endif
