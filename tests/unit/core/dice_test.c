/* The dice function. The known answers are frozen: docs/specification.md has the same. */
#include "unit.h"

__extension__ typedef unsigned __int128 wide;

TEST(known_answers)
{
    static const struct {
        uint64_t seed;
        const char *label;
        uint32_t step, n;
        int64_t lo, hi, value;
    } rows[] = {
        {0x0000000000000000, "capture", 0, 0, 1, 100, 66},
        {0x0000000000000000, "capture", 0, 1, 1, 100, 56},
        {0x0000000000000000, "capture", 1, 0, 1, 100, 64},
        {0x00000000000004d2, "group-size", 0, 0, 0, 3, 2},
        {0x00000000000004d2, "group-size", 0, 1, 0, 3, 0},
        {0xffffffffffffffff, "mage", 7, 3, 1, 3, 2},
        {0x8000000000000000, "", 0, 0, -50, 50, 13},
        {0x000000000000002a, "Würfel 骰子", 0, 0, 1, 1000000, 908624},
        {0x000000000000002a, "wide", 65535, 100000, 0, 9007199254740991, 1771072885340084},
        {0x000000000000002a, "fixed", 0, 0, 9, 9, 9},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++)
        assert_int_equal(rt_dice_value(rows[i].seed, rows[i].step, rt_str_of(rows[i].label),
                                       rows[i].n, rows[i].lo, rows[i].hi),
                         rows[i].value);
}

TEST(scaling_is_the_top_half_of_a_wide_product)
{
    assert_int_equal(rt_dice_scale(UINT64_MAX, UINT64_MAX), UINT64_MAX - 1);
    for (int i = 0; i < 100000; i++) {
        uint64_t key = random_bits(), span = random_size();
        assert_int_equal(rt_dice_scale(key, span), (uint64_t)((wide)key * span >> 64));
    }
}

TEST(a_shifted_range_shifts_the_value)
{
    for (uint64_t seed = 0; seed < 1000; seed++) {
        int64_t value = rt_dice_value(seed, 0, RT_STR("hit"), 0, 0, 99);
        assert_int_equal(rt_dice_value(seed, 0, RT_STR("hit"), 0, 1, 100), value + 1);
        assert_int_equal(rt_dice_value(seed, 0, RT_STR("hit"), 0, INT64_MAX - 99, INT64_MAX),
                         INT64_MAX - 99 + value);
    }
}

TEST(a_range_has_at_most_two_to_the_53_values)
{
    const int64_t most = (int64_t)1 << 53;
    assert_true(rt_dice_range_is_valid(-1, most - 2));
    assert_false(rt_dice_range_is_valid(-1, most - 1));
    assert_false(rt_dice_range_is_valid(INT64_MIN, INT64_MAX));
    assert_false(rt_dice_range_is_valid(1, 0));
}

TEST(rolls_are_counted_for_each_label_and_step)
{
    rt_dice dice = {.arena = &arena};
    for (uint32_t step = 0; step < 2; step++) {
        rt_dice_enter_step(&dice, step);
        for (uint32_t n = 0; n < 3; n++)
            for (int unit = 0; unit < 100; unit++)
                assert_int_equal(rt_dice_count(&dice, rt_str_of(rt_format(&arena, "%d", unit))), n);
    }
}

static bool force(rt_dice *dice, const char *list)
{
    rt_json reader = rt_json_reader(&arena, rt_str_of(quoted(list)));
    rt_dice_read_forced(dice, &reader);
    return rt_json_finish(&reader);
}

TEST(a_forced_value_is_used_for_its_own_draw_and_within_range)
{
    rt_dice dice = {.arena = &arena};
    rt_str label = RT_STR("capture");
    assert_true(force(&dice, "[[1,'capture',0,9],[0,'other',1,8],[0,'capture',0,7]]"));
    assert_int_equal(rt_dice_roll(&dice, label, 0, 1, 100), 7);
    assert_int_equal(rt_dice_roll(&dice, label, 1, 1, 100), 56);
    assert_int_equal(rt_dice_roll(&dice, label, 0, 101, 200), 166);
    rt_dice_enter_step(&dice, 1);
    assert_int_equal(rt_dice_roll(&dice, label, 0, 1, 100), 9);
}

TEST(malformed_forced_draws_are_refused)
{
    static const char *const bad[] = {"{}",
                                      "[[]]",
                                      "[[0,'a',0]]",
                                      "[[0,'a',0,1,2]]",
                                      "[[-1,'a',0,1]]",
                                      "[[0,'a',4294967296,1]]",
                                      "[[0,'a',0,1.5]]"};
    for (size_t i = 0; i < RT_COUNT(bad); i++)
        REQUIRE(!force(&(rt_dice){.arena = &arena}, bad[i]), "accepted: %s", bad[i]);
}

RUN_TESTS(CASE(known_answers), CASE(scaling_is_the_top_half_of_a_wide_product),
          CASE(a_shifted_range_shifts_the_value), CASE(a_range_has_at_most_two_to_the_53_values),
          CASE(rolls_are_counted_for_each_label_and_step),
          CASE(a_forced_value_is_used_for_its_own_draw_and_within_range),
          CASE(malformed_forced_draws_are_refused))
