/* Finding histories that fit a log in as many different ways as a search can, where there are too
 * many to list. They tell what depends on hidden state, though not how likely each state is. */
#ifndef RT_SEARCH_FOLLOW_VARIETY_H
#define RT_SEARCH_FOLLOW_VARIETY_H

#include "search/follow/filter.h"

/* Puts them in the place of what the filter has, which they start from. They live in the arena.
 * False, and the filter is as it was, if few were found within so many steps. */
bool rt_filter_take_variety(rt_filter *filter, int64_t budget, rt_arena *arena);

#endif
