/* Saying why a step of a whole game is not as the graph of states has it. */
#ifndef RT_SEARCH_ODDS_MISMATCH_H
#define RT_SEARCH_ODDS_MISMATCH_H

#include "search/odds/graph.h"

typedef struct {
    const rt_transition *transition; /* that lacks such a leaf */
    rt_trace trace;
    size_t step;
} rt_state_mismatch;

/* Plays that step as the graph did, with the game's dice, and sets `message` to show both sides. */
RT_MUST_USE rt_work_end rt_explain_mismatch(rt_state_graph *graph,
                                            const rt_state_mismatch *mismatch, rt_arena *arena,
                                            const char **message, rt_error *err);

#endif
