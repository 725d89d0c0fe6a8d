/* Finding the features that some points have. */
#ifndef RT_SEARCH_EXPLAIN_DISCOVER_H
#define RT_SEARCH_EXPLAIN_DISCOVER_H

#include "search/explain/feature.h"

typedef RT_ARRAY(rt_feature) rt_features;

/* At most `most` of them, nearest to the focus first, and then `step`. They live in the arena, and
 * their keys point into the points' values. */
rt_features rt_features_find(rt_arena *arena, const rt_focus *focus, rt_points points, size_t most);

#endif
