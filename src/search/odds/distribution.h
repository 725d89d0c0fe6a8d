/* The distribution of one scenario's outcomes. */
#ifndef RT_SEARCH_ODDS_DISTRIBUTION_H
#define RT_SEARCH_ODDS_DISTRIBUTION_H

#include "model/fields.h"
#include "search/odds/enumerate.h"

typedef struct {
    rt_enumeration_limits survey;
    rt_field_filter fields; /* outcomes that differ only in other fields count as one */
    bool one_step;          /* look at `step` alone */
    size_t step;
} rt_odds_options;

/* Adds "exact", "leaves" and "outcomes": [{"chance", "probability", "steps", "rejected"}], in order
 * of value. A sample has "samples" and "sampled_because" for "leaves", and adds "count" and
 * "interval" to each outcome. An engine that crashes, hangs or is not deterministic is an
 * RT_ERROR_ENGINE. */
bool rt_odds_find(rt_pool *pool, const rt_scenario *scenario, const rt_odds_options *options,
                  rt_doc result, rt_error *err);

#endif
