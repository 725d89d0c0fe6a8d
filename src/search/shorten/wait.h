/* Shortening the wait for one move, or for the failure itself, by other dice and idle moves. */
#ifndef RT_SEARCH_SHORTEN_WAIT_H
#define RT_SEARCH_SHORTEN_WAIT_H

#include "search/shorten/edits.h"

typedef enum {
    RT_WAIT_FAILS, /* a game did, so that it is the best */
    RT_WAIT_ENDS,
    RT_WAIT_IN_VAIN,
    RT_WAIT_HAS_NO_ROOM /* in a game as long as the best */
} rt_wait_end;

/* The script has the game up to the start, and a first guess at the wait. If the wait ends, the
 * script ends with the move. Otherwise it stays as it is. */
rt_wait_end rt_wait_for(const rt_wait *wait, rt_script *script);

#endif
