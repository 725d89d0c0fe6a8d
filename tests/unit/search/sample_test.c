/* Measures by entry, held to simulation. It prints the figures of docs/figures.md. */
#include "unit.h"

#include "search/measure/sample.h"

#include <math.h>

typedef rt_game_value player(size_t entry, int side, uint64_t luck);

static double uniform(uint64_t luck)
{
    return (double)((rt_dice_mix(luck) >> 11) + 1) / 0x1p53;
}

/* The two sides of these are one game, under other dice. */
static rt_game_value win(size_t entry, int side, uint64_t luck)
{
    (void)entry;
    return (rt_game_value){RT_TEST_VALUE, uniform(luck + (uint64_t)side) < 0.5};
}

static rt_game_value heavy_score(size_t entry, int side, uint64_t luck)
{
    return (rt_game_value){RT_NUMBER_VALUE,
                           (double)(entry % 7) + pow(uniform(luck + (uint64_t)side), -1 / 1.5)};
}

/* Of many entries, the first loses 90 in each game and the second gains as much. */
static rt_game_value swapped_damage(size_t entry, int side, uint64_t luck)
{
    double shift = entry == 0 ? -90 : entry == 1 ? 90 : 0;
    return (rt_game_value){RT_NUMBER_VALUE, 7000 + floor(5000 * uniform(luck)) + side * shift};
}

static rt_measured judge(player *play, size_t entries, int games, double within,
                         int64_t comparisons)
{
    rt_expr_mistake mistake;
    rt_measure measure = {rt_expr_parse(&arena, RT_STR("x"), RT_ANY_VALUE, &mistake),
                          .within = within};
    rt_measure_sample sample = rt_measure_sample_of((rt_measures){&measure, 1}, &arena);
    for (size_t entry = 0; entry < entries; entry++) {
        rt_str name = rt_str_of(rt_format(&arena, "r/%zu", entry));
        for (int game = 0; game < games; game++) {
            uint64_t luck = random_bits();
            const rt_game_value old = play(entry, 0, luck), new = play(entry, 1, luck);
            rt_measure_sample_add(&sample, name, &old, &new);
        }
    }
    return rt_measure_sample_judge(&sample, comparisons, &arena).at[0];
}

static int count_moved(const rt_measured *whole)
{
    int count = 0;
    RT_FOR_EACH (rt_measured, entry, whole->entries)
        count += entry->verdict == RT_CHANGED;
    return count;
}

/* Old values lie within `spread` of their mean, and each game changes by `change` and some noise.
 */
static rt_measure_verdict judge_relative(double mean, double spread, double change, double share)
{
    enum { GAMES = 500 };
    rt_expr_mistake mistake;
    rt_measure measure = {rt_expr_parse(&arena, RT_STR("x"), RT_ANY_VALUE, &mistake), share, true};
    rt_measure_sample sample = rt_measure_sample_of((rt_measures){&measure, 1}, &arena);
    for (int game = 0; game < GAMES; game++) {
        double old = mean + spread * (2 * uniform(random_bits()) - 1);
        double new = old + change + (uniform(random_bits()) - 0.5);
        rt_measure_sample_add(&sample, RT_STR("r/a"), &(rt_game_value){RT_NUMBER_VALUE, old},
                              &(rt_game_value){RT_NUMBER_VALUE, new});
    }
    rt_measure_verdict verdict = rt_measure_sample_judge(&sample, 1, &arena).at->verdict;
    rt_arena_reset(&arena);
    return verdict;
}

/* The change is right on the limit, and nearly all the luck is in the old mean. A limit that was
 * taken from the measured mean as if it were exact would often be decided here. */
TEST(a_relative_limit_allows_for_the_luck_of_the_old_mean)
{
    enum { SAMPLES = 400 };
    static const double means[] = {10, -10, 0};
    for (size_t i = 0; i < 2 * RT_COUNT(means); i++) {
        int counts[RT_CHANGED + 1] = {0};
        for (int k = 0; k < SAMPLES; k++)
            counts[judge_relative(means[i / 2], 100, (i % 2 ? 1 : -1) * means[i / 2] / 2, 0.5)]++;
        print_message("mean %g: %d within, %d changed\n", means[i / 2], counts[RT_WITHIN],
                      counts[RT_CHANGED]);
        assert_true(counts[RT_WITHIN] <= SAMPLES / 40 && counts[RT_CHANGED] <= SAMPLES / 20);
    }
    for (int sign = -1; sign <= 1; sign += 2) {
        assert_int_equal(judge_relative(sign * 7000, 500, 70, 0.03), RT_WITHIN);
        assert_int_equal(judge_relative(sign * 7000, 500, 350, 0.03), RT_CHANGED);
        assert_int_equal(judge_relative(0, 0, sign * 5, 0.03), RT_CHANGED);
    }
}

/* A limit of nearly 0 is the worst case. */
TEST(an_entry_of_an_unchanged_game_fails_in_one_sample_of_a_hundred_at_most)
{
    enum { SAMPLES = 1000, GAMES = 2000 };
    player *const players[] = {win, heavy_score};
    for (size_t kind = 0; kind < RT_COUNT(players); kind++) {
        for (size_t entries = 2; entries <= 200; entries *= 10) {
            int failed = 0;
            for (int i = 0; i < SAMPLES; i++) {
                const rt_measured it = judge(players[kind], entries, GAMES / (int)entries, 1e-9, 1);
                failed += count_moved(&it) > 0;
                rt_arena_reset(&arena);
            }
            print_message("%s, %zu entries: %.1f%%\n", kind ? "a score" : "a win rate", entries,
                          100.0 * failed / SAMPLES);
            assert_true(failed <= SAMPLES * (0.01 + 2 * 0.003) /* two standard errors */);
        }
    }
}

TEST(a_steady_change_of_an_entry_is_shown_however_wide_its_values_are)
{
    const rt_measured it = judge(swapped_damage, 50, 200, 70, 1);
    assert_true(it.change == 0 && !rt_measured_has_moved(&it));
    assert_true(it.verdict == RT_CHANGED && count_moved(&it) == 2);
}

TEST(an_entry_that_would_fail_alone_is_never_cleared_among_many_comparisons)
{
    assert_true(judge(swapped_damage, 50, 160, 70, 1).verdict == RT_CHANGED);
    const rt_measured it = judge(swapped_damage, 50, 160, 70, 1000);
    assert_true(it.verdict == RT_TOO_FEW_GAMES && it.needed > it.games);
}

RUN_TESTS(CASE(a_relative_limit_allows_for_the_luck_of_the_old_mean),
          CASE(an_entry_of_an_unchanged_game_fails_in_one_sample_of_a_hundred_at_most),
          CASE(a_steady_change_of_an_entry_is_shown_however_wide_its_values_are),
          CASE(an_entry_that_would_fail_alone_is_never_cleared_among_many_comparisons))
