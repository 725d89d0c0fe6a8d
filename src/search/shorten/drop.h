/* Dropping steps between positions that are alike, and changing nothing else. */
#ifndef RT_SEARCH_SHORTEN_DROP_H
#define RT_SEARCH_SHORTEN_DROP_H

#include "search/shorten/turns.h"

typedef struct {
    rt_shortener *search;
    const rt_turns *turns;
    double run_size; /* about how many steps are next dropped at once */
} rt_dropper;

rt_dropper rt_dropper_of(rt_shortener *search, const rt_turns *turns);

/* Each plays one game, and returns whether it has failed, and so has become the example. */

/* Drops one run of steps: whole rounds, or a loop. */
bool rt_drop_run(rt_dropper *self);
/* Where each step is a turn, drops as many of each player's, wherever that one wasted them. */
bool rt_drop_turns(rt_dropper *self);

#endif
