/* Whether a plain program reads the whole of {seed}. One that reads it with atoi() or as a double
 * turns many seeds into one, and its sample is then no sample.
 *
 * The test rides on the program's own scenarios: after one has run, it may ask for more runs with
 * the same `given` and other seeds. Start both structs zeroed. */
#ifndef RT_ENGINE_SEED_TEST_H
#define RT_ENGINE_SEED_TEST_H

#include "core/text.h"

/* For one program. */
typedef struct {
    enum { RT_SEEDS_UNTESTED, RT_SEEDS_KEPT_APART, RT_SEEDS_MERGED } verdict;
    int64_t scenarios;
    int64_t small_differences; /* pairs of small seeds that played otherwise */
    int64_t rounds_in_vain;    /* since the last of those */
    uint64_t lots;
} rt_seed_test;

/* For one scenario. */
typedef struct {
    int64_t runs;  /* that the test has been told of; the scenario's own is the first */
    uint64_t seed; /* for the next run */
    uint64_t last_digest;
} rt_seed_probe;

/* Takes what a run with this seed printed, which for a crash is empty. Returns whether the test
 * wants another run, with `probe->seed`. */
bool rt_seed_test_take(rt_seed_test *test, rt_seed_probe *probe, uint64_t seed, rt_str output);

#endif
