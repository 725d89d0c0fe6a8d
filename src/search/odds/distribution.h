/* The distribution of one scenario's outcomes. */
#ifndef RT_SEARCH_ODDS_DISTRIBUTION_H
#define RT_SEARCH_ODDS_DISTRIBUTION_H

#include "model/fields.h"
#include "search/odds/enumerate.h"

typedef struct {
    rt_enumeration_limits limits;
    rt_field_filter fields; /* outcomes that differ only in other fields count as one */
    rt_words ignored_draws; /* globs over the labels that are no forks */
    bool one_step;          /* look at `step` alone */
    size_t step;
} rt_odds_options;

typedef struct {
    const rt_value *steps; /* a list of outcomes */
    bool rejected;
    rt_str message; /* of the rejection */
    rt_fraction chance;
    int64_t leaves;
} rt_possibility;

typedef struct {
    rt_enumerated enumerated;
    rt_possibility *at; /* in order of value; none if it is spoilt */
    size_t count;
} rt_distribution;

/* Whether these are all the possibilities, with their true chances. */
static inline bool rt_distribution_is_exact(const rt_distribution *distribution)
{
    return distribution->count > 0 && distribution->enumerated.exact;
}

/* All of the distribution lives in the arena. Unless the work is done, it has no possibility. */
RT_MUST_USE rt_work_end rt_distribution_find(rt_runner *build, const rt_scenario *scenario,
                                             const rt_odds_options *options, rt_arena *arena,
                                             rt_distribution *distribution, rt_error *err);

#endif
