/* A fair sample of the hidden states, by playing games from the start and keeping those that happen
 * to fit. That works only for a log's first few steps. */
#ifndef RT_SEARCH_FOLLOW_REJECTION_H
#define RT_SEARCH_FOLLOW_REJECTION_H

#include "search/follow/filter.h"

/* Puts them in the place of what the filter has, and returns how many there are. They live in the
 * arena. It is 0, and the filter is as it was, if so many steps would give too few. */
int64_t rt_filter_take_fair_sample(rt_filter *filter, int64_t budget, rt_arena *arena);

#endif
