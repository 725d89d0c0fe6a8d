/* How far a mean has moved, from games that were played on both sides. Memory does not grow with
 * their number. docs/figures.md gives its coverage as measured. */
#ifndef RT_SEARCH_MEASURE_INTERVAL_H
#define RT_SEARCH_MEASURE_INTERVAL_H

#include <stdbool.h>
#include <stdint.h>

/* `m2`, `m3` and `m4` are sums of powers of the distance from the mean. */
typedef struct {
    double count, mean, m2, m3, m4;
} rt_moments;

/* A zeroed one has no games. Start with its `share`, if the limit is relative. */
typedef struct {
    int64_t games;
    double sums[2];        /* of the old values, and of the new */
    rt_moments changes;    /* of new less old */
    double least, most;    /* of all the values, and of 0 */
    double largest_change; /* in size */
    bool has_numbers;      /* and not only tests, which count 0 or 1 */

    double share;          /* of the old mean, by which the mean may move; or 0 */
    rt_moments shifted[2]; /* of the change plus that share of the old value, and less it */
    double largest_old;    /* in size */
} rt_paired;

void rt_paired_add(rt_paired *paired, double old, double new, bool are_tests);

/* By how much a game that was not played is taken to differ at most. For a test that is certain. */
double rt_paired_reach(const rt_paired *paired);

typedef struct {
    double low, high;
} rt_interval;

/* For the change of the mean; there must be a game. `among` such intervals are all right at once in
 * 95% of samples. */
rt_interval rt_paired_interval(const rt_paired *paired, int64_t among);

typedef enum { RT_INSIDE, RT_ACROSS, RT_OUTSIDE } rt_placing;

/* Where the change is shown to lie, against ±`share` of the true old mean. */
rt_placing rt_paired_place_relative(const rt_paired *paired, int64_t among);

/* About how many games like these would put the interval inside or outside of ±`within`. It is 0 if
 * no number would, as for no change and a share of 0. */
int64_t rt_paired_games_needed(const rt_paired *paired, int64_t among, double within);

/* To two digits, as befits an estimate. */
int64_t rt_games_round_up(double count);

#endif
