/* What a diff is asked to do. Everything here is borrowed. */
#ifndef RT_JOBS_DIFF_REQUEST_H
#define RT_JOBS_DIFF_REQUEST_H

#include "input/casebook.h"
#include "jobs/diff/known_edit.h"
#include "jobs/diff/result.h"
#include "run/runner.h"
#include "search/difference.h"
#include "search/measure/measure.h"
#include "search/source.h"

enum { RT_HUNT_AS_FITS = -1 };

typedef RT_ARRAY(int64_t) rt_scenario_numbers;

/* An engine, or a complete run. */
typedef struct {
    const char *label;
    rt_pool *pool;
    rt_store *store;
    const rt_run *run;
    const rt_greeting *greeting; /* of the engine that made the run, if that is known */
} rt_side;

typedef struct {
    rt_side sides[2];  /* old and new */
    rt_source *source; /* if it is a run, it is one of the sides, or both sides are engines */
    rt_shard shard;
    rt_compare_options compare_options;
    rt_allowance *allowance; /* or NULL */
    rt_casebook *casebook;   /* or NULL; the new side is an engine */
    double effort;
    int64_t deadline_us;     /* or 0 */
    const rt_corpus *places; /* gives each group its file and line, or NULL */
    bool keeps_examples;     /* as they are: neither shrunk nor cut */
    rt_known_edit *known;    /* or NULL */
    bool is_one_scenario;    /* the shard stands for that, and nothing is to be aimed */
    rt_measures measures;    /* set by rt_diff_set_measures() */

    /* These count only when both sides are engines. */
    const rt_corpus *ranges;  /* within which examples are shrunk, or NULL */
    int64_t hunt_budget;      /* probes for the boundary search, if the source is a corpus */
    int64_t explore;          /* steps for exploring, likewise; or 0 */
    rt_diff_examples earlier; /* of another diff, which are played as probes */
    bool skips_odds, skips_positions;
    bool by_odds;               /* then `compare_options` ignores all draws */
    const rt_scenario *example; /* or NULL: it stands in for the one scenario of the shard */

    /* A diff sets these for itself, to look behind the changes that it has found and undone. */
    bool is_behind;
    rt_scenario_numbers hidden; /* then it has only these scenarios */
} rt_diff;

/* With limits on the measures, a difference no longer fails, so none may hide a rejection. */
static inline void rt_diff_set_measures(rt_diff *diff, rt_measures measures)
{
    diff->measures = measures;
    diff->compare_options.rejection_first = rt_measures_have_limits(measures);
}

static inline bool rt_diff_has_two_engines(const rt_diff *diff)
{
    return diff->sides[RT_BEFORE].pool && diff->sides[RT_AFTER].pool;
}

/* Whether traces may differ, so long as neither side crashes, hangs or rejects alone. */
static inline bool rt_diff_is_tolerant(const rt_diff *diff)
{
    return rt_measures_have_limits(diff->measures);
}

/* With no budget. */
static inline rt_runner rt_diff_runner(const rt_diff *diff)
{
    return (rt_runner){.pools = {diff->sides[RT_BEFORE].pool, diff->sides[RT_AFTER].pool},
                       .deadline_us = diff->deadline_us};
}

static inline bool rt_diff_forces_dice(const rt_diff *diff)
{
    const rt_runner runner = rt_diff_runner(diff);
    return rt_runner_forces_dice(&runner);
}

/* By odds, it is following that sets declared changes aside. */
static inline rt_difference_test rt_diff_test(const rt_diff *diff)
{
    return (rt_difference_test){.options = diff->compare_options,
                                .allowance = diff->by_odds ? NULL : diff->allowance};
}

/* As rt_source_get(). */
RT_MUST_USE static inline bool rt_diff_scenario(const rt_diff *diff, int64_t number,
                                                rt_scenario *scenario, rt_error *err)
{
    if (!diff->example)
        return rt_source_get(diff->source, number, scenario, err);
    *scenario = *diff->example;
    return !diff->source->pins || rt_pins_apply(diff->source->pins, scenario, err);
}

#endif
