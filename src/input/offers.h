/* What `offers` holds: a map from the name of each choice to a pattern for its sorted options. */
#ifndef RT_INPUT_OFFERS_H
#define RT_INPUT_OFFERS_H

#include "input/node.h"

/* NULL on error. */
RT_MUST_USE const rt_value *rt_offers_read(rt_reading *in, const rt_node *node);

/* For the pattern of one choice. `options` is NULL if that was not asked, and then matches none. */
bool rt_offer_matches(rt_arena *arena, const rt_value *pattern, const rt_value *options);

/* The P of `{$not: {$contains: P}}`, or NULL for any other pattern. */
const rt_value *rt_offer_excluded(const rt_value *pattern);

#endif
