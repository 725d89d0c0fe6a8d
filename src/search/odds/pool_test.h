/* Testing that the pools in a tree of dice are what they claim: games are played with single dice,
 * and each must go as the leaf does that has its pools' results.
 *
 * If there are few enough ways, all are played, and that is a proof. Otherwise some games are left
 * to the dice, and some repeat a leaf, however rare, with other dice in its pools. */
#ifndef RT_SEARCH_ODDS_POOL_TEST_H
#define RT_SEARCH_ODDS_POOL_TEST_H

#include "search/odds/enumeration.h"
#include "search/odds/tree.h"

/* Set the first part and zero the rest. */
typedef struct {
    const rt_enumeration *caller;
    size_t index; /* of its scenario */
    const rt_dice *pinned;
    rt_arena *arena;

    rt_digest_set leaves;
    double ways;
    RT_ARRAY(rt_steps) kept; /* witnesses of a fixed, even sample of the leaves */
    uint64_t pooled_leaves;
    int64_t unsent;
    rt_runner lots;
} rt_pool_test;

void rt_pool_test_add_leaf(rt_pool_test *test, const rt_leaf *leaf, rt_arena *scratch,
                           rt_buf *text);

typedef enum { RT_NO_TEST, RT_TEST_ALL_WAYS, RT_TEST_SOME_WAYS } rt_pool_test_plan;

/* The tree is whole. The test takes no more games than the tree could have had leaves. */
rt_pool_test_plan rt_pool_test_begin(rt_pool_test *test, uint64_t seed, bool is_exact,
                                     int64_t budget);

/* For RT_TEST_SOME_WAYS, while any are unsent. The text lives in the arena. */
rt_scenario rt_pool_test_next(rt_pool_test *test, const rt_scenario *scenario, rt_arena *arena);

/* NULL, or how the game shows that a pool is not what it claims. Its pools have been read. */
const char *rt_pool_test_judge(const rt_pool_test *test, const rt_leaf *game, rt_arena *arena,
                               rt_buf *text);

#endif
