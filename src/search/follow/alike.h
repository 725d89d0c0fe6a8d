/* Merging histories that have no saved state. There are as many as there are ways to roll, though
 * as a rule little is hidden: a miss by 3 goes on as a miss by 4 does. Those that go on alike in a
 * few games are taken for one. That is no proof, so the filter is then partial. */
#ifndef RT_SEARCH_FOLLOW_ALIKE_H
#define RT_SEARCH_FOLLOW_ALIKE_H

#include "search/follow/filter.h"

/* For a filter that has just passed a step. It does nothing where states are saved. */
void rt_filter_merge_alike(rt_filter *filter);

/* What that costs for each history, after the step that the filter has listed. */
int64_t rt_filter_merging_price(const rt_filter *filter);

#endif
