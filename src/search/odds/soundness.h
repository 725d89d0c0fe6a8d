/* Testing that states may be merged: that nothing outside a state decides what follows it.
 *
 * Whole games are played from the start, with no state loaded, and each of their steps must be a
 * leaf that the graph has for that state. If there are few enough games, all are played, and that
 * is a proof. Otherwise some are left to the dice, some are steered to last as long as they can,
 * and some to a merged state by another history, and on through its rarer edges. */
#ifndef RT_SEARCH_ODDS_SOUNDNESS_H
#define RT_SEARCH_ODDS_SOUNDNESS_H

#include "search/odds/graph.h"

typedef struct {
    rt_state_node *root;
    const rt_value *inputs;
    size_t among;         /* the scenarios that share the graph */
    size_t first_node;    /* of those that are new with this scenario */
    int64_t steps_played; /* for them */
    double whole_steps;   /* that playing every game would take */
} rt_soundness_test;

/* Sets the graph's `failure`, in the arena, if a step is not as the graph has it. */
RT_MUST_USE rt_work_end rt_test_soundness(rt_state_graph *graph, const rt_soundness_test *test,
                                          rt_arena *arena, rt_error *err);

#endif
