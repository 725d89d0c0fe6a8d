/* A search that takes a game's first steps for one, so that a late step can steer an early roll. It
 * finds what the search by steps cannot: a secret number of a million, or the shuffle behind the
 * cards that are dealt. But each of its runs plays the game from the start. */
#ifndef RT_SEARCH_FOLLOW_WHOLE_H
#define RT_SEARCH_FOLLOW_WHOLE_H

#include "search/follow/follower.h"

typedef struct {
    int64_t patience; /* runs that may pass with no further step fitting */
    int64_t budget;   /* steps */
} rt_whole_limits;

/* Goes on from a history that fits, and returns the longest that it has found, in the arena. */
const rt_history *rt_fit_whole(rt_follower *follower, const rt_log *log, const rt_history *known,
                               rt_whole_limits limits, rt_arena *arena);

#endif
