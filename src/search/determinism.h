/* The one test of determinism: play scenarios again, and hold their traces to what was seen. */
#ifndef RT_SEARCH_DETERMINISM_H
#define RT_SEARCH_DETERMINISM_H

#include "model/compare.h"
#include "search/drive.h"

/* A scenario, and rt_compare_fingerprint() of the trace that it had. */
typedef struct {
    rt_scenario scenario;
    uint64_t fingerprint;
} rt_observation;

typedef struct {
    /* Gives one of `count` observations, or passes over it with RT_FEED_NOTHING. It need last only
     * until the next call. */
    rt_feed (*get)(void *context, int64_t index, rt_observation *observation, rt_error *err);
    /* Is told of a trace that came out otherwise. By failing, it ends the test. */
    bool (*mismatch)(void *context, int64_t index, const rt_trace *again, rt_error *err);
    void *context;
    int64_t count;
    rt_compare_options options; /* that the fingerprints were made with */

    /* How many times over to play them, each time in fresh processes. With 0, they are played
     * once, in the processes that are running. */
    int fresh_rounds;
    /* Then the last and the first go to one process whatever -j is, so the scenario that opened the
     * work now follows another, or itself. That shows state which leaks between scenarios. */
    bool backwards;
    bool one_at_a_time;
} rt_recheck;

/* `build` has one pool, as its first. */
RT_MUST_USE rt_work_end rt_determinism_test(const rt_builds *build, const rt_recheck *recheck,
                                            rt_error *err);

#endif
