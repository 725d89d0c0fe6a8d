/* Each scenario is run once more, with a small seed. If that plays otherwise, the seed matters to
 * this scenario, and rounds of four runs follow: two large seeds that round to one double and
 * overflow any signed type, and then two small seeds that are as close.
 *
 * One large pair that differs ends the test for good, so most programs pay a few runs. For a
 * program that reads all of its seed, a small pair is no likelier to differ than a large one. */
#include "engine/seed_test.h"

#include "core/dice.h"
#include "core/digest.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    TELLING_DIFFERENCES = 20, /* so a sound program is refused one time in a million */
    /* Rounds may go on in vain for this long, and for one more with each scenario: a larger sample
     * can show a rarer event. A program that reads only the high bits never shows any. */
    PATIENCE = 32,
    NEIGHBOURS = 1024, /* past 2^63, so many seeds round down to each double */
};

enum { LARGE, LARGE_NEIGHBOUR, SMALL, SMALL_NEIGHBOUR, RUNS_IN_A_ROUND };

/* A smaller seed is one that a case has chosen, and the program may well read it. */
static const uint64_t least_tested_seed = UINT64_C(1) << 53;

/* A program may print its argument back, whatever it made of it. */
static uint64_t digest_without_seed(rt_str output, uint64_t seed)
{
    char digits[sizeof "18446744073709551615"];
    size_t len = (size_t)snprintf(digits, sizeof digits, "%" PRIu64, seed), from = 0;
    uint64_t digest = 0;
    for (size_t at = 0; at + len <= output.len; at++) {
        if (at >= from && memcmp(output.at + at, digits, len) == 0) {
            digest = rt_dice_mix(digest + rt_digest((rt_str){output.at + from, at - from}));
            from = at + len;
        }
    }
    return digest + rt_digest(from ? (rt_str){output.at + from, output.len - from} : output);
}

/* Small seeds have ten digits, so that they are not mistaken for other output. */
static uint64_t next_seed(rt_seed_test *test, int64_t kind, uint64_t last)
{
    uint64_t lot = rt_dice_mix(++test->lots);
    if (kind == LARGE)
        return (lot | UINT64_C(1) << 63) & ~(uint64_t)NEIGHBOURS;
    if (kind == SMALL)
        return lot >> 34 | 1 << 30;
    return last ^ (1 + lot % (NEIGHBOURS - 1));
}

bool rt_seed_test_take(rt_seed_test *test, rt_seed_probe *probe, uint64_t seed, rt_str output)
{
    if (test->verdict != RT_SEEDS_UNTESTED || (probe->runs == 0 && seed < least_tested_seed))
        return false;
    uint64_t digest = digest_without_seed(output, seed);
    bool differs = digest != probe->last_digest;
    probe->last_digest = digest;
    if (probe->runs++ == 0) {
        test->scenarios++;
        probe->seed = next_seed(test, SMALL, seed);
        return true;
    }
    int64_t next = (probe->runs - 2) % RUNS_IN_A_ROUND;
    if (probe->runs == 2 && !differs)
        return false;
    if (next == SMALL && differs)
        test->verdict = RT_SEEDS_KEPT_APART;
    if (next == LARGE && probe->runs > 2) {
        test->rounds_in_vain = differs ? 0 : test->rounds_in_vain + 1;
        if ((test->small_differences += differs) == TELLING_DIFFERENCES)
            test->verdict = RT_SEEDS_MERGED;
    }
    probe->seed = next_seed(test, next, seed);
    return test->verdict == RT_SEEDS_UNTESTED &&
           (next != LARGE || test->rounds_in_vain < PATIENCE + test->scenarios);
}
