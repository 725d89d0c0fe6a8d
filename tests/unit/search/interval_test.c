/* The interval of a measure, held to exact answers and to simulation. The simulation prints the
 * table of docs/figures.md. */
#include "unit.h"

#include "search/measure/interval.h"

#include <math.h>

enum { SAMPLES = 2000 };

typedef struct {
    double old, new;
} game;

/* Above 0, and at most 1. */
static double uniform(void)
{
    return (double)((random_bits() >> 11) + 1) / 0x1p53;
}

static double normal(void)
{
    double radius = sqrt(-2 * log(uniform()));
    return radius * cos(2 * acos(-1) * uniform());
}

static game same_dice(void)
{
    double luck = uniform();
    return (game){luck < 0.5, luck < 0.52};
}

static game other_dice(void)
{
    double luck = uniform();
    return (game){luck < 0.5, uniform() < 0.52};
}

static game rare_event(void)
{
    return (game){0, uniform() < 0.002};
}

static game lengths(void)
{
    double old = floor(log(uniform()) / log(0.95));
    return (game){old, floor(log(uniform()) / log(0.96))};
}

static game log_normal(void)
{
    double score = exp(1.5 * normal());
    return (game){score, 2 * score};
}

static game pareto(void)
{
    double score = pow(uniform(), -1 / 1.5);
    return (game){score, 2 * score};
}

static game jackpot(void)
{
    double score = (double)(1 + random_below(6));
    return (game){score, score + (uniform() < 0.002 ? 1000 : 0)};
}

static void play_until(rt_paired *paired, game (*play)(void), int64_t games, bool is_test)
{
    while (paired->games < games) {
        game played = play();
        rt_paired_add(paired, played.old, played.new, is_test);
    }
}

typedef struct {
    const char *name;
    game (*play)(void);
    double change;
    bool is_test;
} population;

static const int64_t sizes[] = {10, 100, 1000};

/* The textbook interval, which docs/figures.md shows beside ours. */
static bool normal_interval_covers(const rt_paired *paired, double change)
{
    double games = (double)paired->games;
    return fabs(paired->changes.mean - change) <=
           1.96 * sqrt(paired->changes.m2 / (games - 1) / games);
}

/* Sets the share of samples of each size whose interval has the true change. */
static void simulate(population it, double shares[])
{
    int ours[RT_COUNT(sizes)] = {0}, textbook[RT_COUNT(sizes)] = {0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        rt_paired paired = {0};
        for (size_t i = 0; i < RT_COUNT(sizes); i++) {
            play_until(&paired, it.play, sizes[i], it.is_test);
            rt_interval interval = rt_paired_interval(&paired, 1);
            ours[i] += interval.low <= it.change && it.change <= interval.high;
            textbook[i] += normal_interval_covers(&paired, it.change);
        }
    }
    print_message("| %s |", it.name);
    for (size_t i = 0; i < RT_COUNT(sizes); i++) {
        shares[i] = (double)ours[i] / SAMPLES;
        print_message(" %.1f%% (%.0f%%) |", 100 * shares[i], 100.0 * textbook[i] / SAMPLES);
    }
    print_message("\n");
}

/* 95%, less two standard errors of the simulation. */
static const double enough = 0.94;

TEST(it_covers_win_rates_rare_events_and_heavy_tails)
{
    const population populations[] = {
        {"A win rate of 50% that becomes 52%, with the same dice", same_dice, 0.02, true},
        {"The same, with other dice", other_dice, 0.02, true},
        {"An event that begins to happen in 1 game of 500", rare_event, 0.002, true},
        {"A geometric length whose mean goes from 19 to 24", lengths, 5, false},
        {"A log-normal score (σ = 1.5) that doubles", log_normal, exp(1.5 * 1.5 / 2), false},
        {"A Pareto score (α = 1.5, so no finite variance) that doubles", pareto, 3, false}};
    for (size_t i = 0; i < RT_COUNT(populations); i++) {
        double shares[RT_COUNT(sizes)];
        simulate(populations[i], shares);
        for (size_t k = 0; k < RT_COUNT(sizes); k++)
            REQUIRE(shares[k] >= enough, "%s: %g", populations[i].name, shares[k]);
    }
}

/* No interval can allow for a number of any size. This is why a pass states what it assumes. */
TEST(a_prize_far_beyond_all_that_was_seen_is_covered_only_once_it_is_seen)
{
    double shares[RT_COUNT(sizes)];
    simulate(
        (population){"A d6 score that gains a prize of 1,000 in 1 game of 500", jackpot, 2, false},
        shares);
    assert_true(fabs(shares[2] - (1 - pow(0.998, 1000))) < 0.03);
}

TEST(ten_intervals_are_all_right_at_once)
{
    enum { MEASURES = 10, GAMES = 100 };
    int corrected = 0, uncorrected = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        bool are_right[2] = {true, true};
        for (int measure = 0; measure < MEASURES; measure++) {
            rt_paired paired = {0};
            play_until(&paired, other_dice, GAMES, true);
            for (int i = 0; i < 2; i++) {
                rt_interval interval = rt_paired_interval(&paired, i ? MEASURES : 1);
                are_right[i] &= interval.low <= 0.02 && 0.02 <= interval.high;
            }
        }
        uncorrected += are_right[0];
        corrected += are_right[1];
    }
    print_message("ten at once: %.1f%%, and uncorrected %.1f%%\n", 100.0 * corrected / SAMPLES,
                  100.0 * uncorrected / SAMPLES);
    assert_true(corrected >= enough * SAMPLES && uncorrected < 0.85 * SAMPLES);
}

static double chance_of_at_most(int events, int games, double chance)
{
    double term = pow(1 - chance, games), sum = term;
    for (int k = 1; k <= events; k++)
        sum += term *= (double)(games - k + 1) / k * chance / (1 - chance);
    return sum;
}

TEST(for_a_count_of_events_the_upper_end_is_clopper_and_pearsons)
{
    const int counts[] = {0, 1, 2, 5, 30, 200}, games = 1000;
    for (int64_t among = 1; among <= 1000; among *= 10) {
        for (size_t i = 0; i < RT_COUNT(counts); i++) {
            rt_paired paired = {0};
            while (paired.games < games)
                rt_paired_add(&paired, 0, paired.games < counts[i], true);
            double high = rt_paired_interval(&paired, among).high, tail = 0.025 / (double)among;
            REQUIRE(chance_of_at_most(counts[i], games, 1.01 * high) < tail &&
                        chance_of_at_most(counts[i], games, 0.85 * high) > tail,
                    "%d events, among %d: %g", counts[i], (int)among, high);
        }
    }
}

TEST(a_large_offset_costs_no_precision)
{
    rt_paired near = {0}, far = {0};
    for (int i = 0; i < 1000; i++) {
        double change = (double)random_below(10);
        rt_paired_add(&near, 0, change, false);
        rt_paired_add(&far, 0, 1e9 + change, false);
    }
    assert_true(fabs(far.changes.m2 / near.changes.m2 - 1) < 1e-6);
    assert_true(fabs(far.changes.m4 / near.changes.m4 - 1) < 1e-6);
}

static game unchanged(void)
{
    double luck = uniform();
    return (game){luck < 0.5, uniform() < 0.5};
}

TEST(the_games_that_it_asks_for_mostly_settle_it_and_a_quarter_of_them_mostly_do_not)
{
    enum { TRIALS = 300 };
    int settled[2] = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        rt_paired paired = {0};
        play_until(&paired, unchanged, 200, true);
        int64_t needed = rt_paired_games_needed(&paired, 1, 0.05);
        for (int i = 0; i < 2; i++) {
            play_until(&paired, unchanged, i ? needed : needed / 4, true);
            rt_interval interval = rt_paired_interval(&paired, 1);
            settled[i] += interval.low >= -0.05 && interval.high <= 0.05;
        }
    }
    assert_true(settled[0] < 0.2 * TRIALS && settled[1] > 0.85 * TRIALS);
}

RUN_TESTS(CASE(it_covers_win_rates_rare_events_and_heavy_tails),
          CASE(a_prize_far_beyond_all_that_was_seen_is_covered_only_once_it_is_seen),
          CASE(ten_intervals_are_all_right_at_once),
          CASE(for_a_count_of_events_the_upper_end_is_clopper_and_pearsons),
          CASE(a_large_offset_costs_no_precision),
          CASE(the_games_that_it_asks_for_mostly_settle_it_and_a_quarter_of_them_mostly_do_not))
