/* The one test of determinism: play scenarios again, and hold their traces to what was seen. */
#ifndef RT_SEARCH_DETERMINISM_H
#define RT_SEARCH_DETERMINISM_H

#include "model/compare.h"
#include "search/drive.h"

/* An order that is settled once in each process, one of two, escapes so many fresh ones once in 32.
 */
enum { RT_FRESH_ROUNDS = 5 };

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

    /* How many times over to play them, each time in a fresh process and in another order: one way,
     * the other way, and then shuffled. With 0, they are played once, by the processes that run. */
    int fresh_rounds;
    int whole_rounds;    /* if not 0, the rounds after so many play only a few observations */
    bool backwards;      /* in the first round */
    bool starts_in_pool; /* the first round may share its work among processes */
    bool one_at_a_time;
} rt_recheck;

/* `build` has one pool, as its first. */
RT_MUST_USE rt_work_end rt_determinism_test(const rt_builds *build, const rt_recheck *recheck,
                                            rt_error *err);

#endif
