/* Games that were seen, as the test of determinism is given them. */
#ifndef RT_RUN_OBSERVATION_H
#define RT_RUN_OBSERVATION_H

#include "model/compare.h"
#include "run/runner.h"

typedef struct {
    rt_scenario scenario;
    uint64_t fingerprint;  /* rt_compare_fingerprint() of the trace that it had */
    const rt_trace *trace; /* that trace, if it was kept, so that a mismatch can be named */
} rt_observation;

typedef struct {
    /* Gives one of `count`, or passes over it with RT_FEED_NOTHING. It need last only until the
     * next call. */
    rt_feed (*get)(void *context, int64_t index, rt_observation *observation, rt_error *err);
    void *context;
    int64_t count;
    rt_compare_options options; /* that the fingerprints were made with */
} rt_observations;

static inline rt_observation rt_observe(const rt_compare_options *options, const rt_trace *trace)
{
    return (rt_observation){trace->scenario, rt_compare_fingerprint(options, trace), trace};
}

/* Of an array, which it borrows. All in them counts. */
rt_observations rt_observations_of(const rt_observation *all, size_t count);

#endif
