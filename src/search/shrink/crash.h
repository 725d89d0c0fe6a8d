/* Working out the moves and dice of a game that crashed, since its trace has none. */
#ifndef RT_SEARCH_SHRINK_CRASH_H
#define RT_SEARCH_SHRINK_CRASH_H

#include "model/steps.h"

/* Gives a trace that lasts until the next call, or NULL if no more may be played. */
typedef struct {
    const rt_trace *(*play)(void *context, const rt_scenario *scenario);
    void *context;
    bool forces_dice;
    bool drops_idle_draws; /* those of the last step that the crash is seen not to need */
} rt_crash_player;

/* The scenario crashes in its last step. Gives, in the arena, the trace that it would have had:
 * the steps before as they are, and the last with as much as could be learnt, and no outcome. */
rt_trace rt_crash_reconstruct(rt_arena *arena, const rt_scenario *scenario, rt_crash_player player);

#endif
