/* Exact fractions, held against the compiler's 128-bit integers. */
#include "unit.h"

#include "core/fraction.h"

#include <math.h>

__extension__ typedef unsigned __int128 wide;

static const char *decimal(wide n)
{
    return rt_format(&arena, "%s%d", n >= 10 ? decimal(n / 10) : "", (int)(n % 10));
}

static void assert_fraction(const rt_fraction *fraction, wide numerator, wide denominator)
{
    wide divisor = denominator;
    for (wide rest = numerator, next; rest; divisor = rest, rest = next)
        next = divisor % rest;
    const char *text = decimal(numerator / divisor);
    if (denominator != divisor)
        text = rt_format(&arena, "%s/%s", text, decimal(denominator / divisor));
    assert_string_equal(rt_fraction_text(&arena, fraction), text);
    assert_int_equal(rt_fraction_compare_to_one(fraction),
                     (numerator > denominator) - (numerator < denominator));

    double real = (double)numerator / (double)denominator;
    assert_true(fabs(rt_fraction_real(fraction) - real) <= real * 1e-14);
    rt_fraction again;
    assert_true(rt_fraction_read(&arena, rt_str_of(text), &again) &&
                rt_fraction_equal(&again, fraction));
}

TEST(sums_and_products_agree_with_wide_integers)
{
    for (int i = 0; i < 1000; i++, rt_arena_reset(&arena)) {
        uint64_t a = random_size() / 2, b = random_size() / 2 + 1;
        uint64_t c = random_size() / 2, d = i % 8 ? random_size() / 2 + 1 : b;
        rt_fraction sum = rt_fraction_of(&arena, a, b), product = rt_fraction_of(&arena, a, b),
                    term = rt_fraction_of(&arena, c, d);
        assert_int_equal(rt_fraction_equal(&sum, &term), (wide)a * d == (wide)c * b);
        rt_fraction_add(&arena, &sum, &term);
        rt_fraction_scale(&arena, &product, c, d);
        assert_fraction(&sum, (wide)a * d + (wide)c * b, (wide)b * d);
        assert_fraction(&product, (wide)a * c, (wide)b * d);
    }
}

static rt_fraction random_fraction(void)
{
    rt_fraction fraction =
        rt_fraction_of(&arena, random_below(4) ? random_below(20) : random_size(),
                       random_below(4) ? random_below(36) + 1 : random_size() | 1);
    fraction.is_negative = !rt_fraction_is_zero(&fraction) && random_below(8) == 0;
    return fraction;
}

TEST(reducing_at_the_end_gives_what_reducing_at_each_step_does)
{
    for (int i = 0; i < 200; i++, rt_arena_reset(&arena)) {
        rt_fraction reduced = random_fraction();
        rt_unreduced unreduced = {reduced};
        for (int step = 0; step < 20; step++) {
            rt_fraction expected = {0};
            rt_unreduced sum = {0};
            for (int term = 0; term < 3; term++) {
                const rt_fraction factor = random_fraction(),
                                  product = rt_fraction_combine(&arena, &reduced, '*', &factor);
                rt_fraction_add(&arena, &expected, &product);
                const rt_unreduced addend = rt_unreduced_product(&arena, &unreduced, &factor);
                rt_unreduced_add(&arena, &sum, &addend);
            }
            const rt_fraction value = rt_unreduced_value(&arena, &sum);
            assert_string_equal(rt_fraction_text(&arena, &value),
                                rt_fraction_text(&arena, &expected));
            reduced = expected;
            unreduced = sum;
        }
    }
}

TEST(halves_add_up_to_the_last_bit_however_many)
{
    rt_fraction sum = {0}, term = rt_fraction_of(&arena, 1, 1);
    for (int bit = 0; bit < 5000; bit++) {
        rt_fraction_scale(&arena, &term, 50, 100);
        rt_fraction_add(&arena, &sum, &term);
    }
    assert_int_equal(rt_fraction_compare_to_one(&sum), -1);
    rt_fraction_add(&arena, &sum, &term);
    assert_string_equal(rt_fraction_text(&arena, &sum), "1");
}

TEST(a_fraction_gives_the_nearest_double)
{
    for (int i = 0; i < 1000; i++) {
        uint64_t numerator = random_below(1000000), denominator = random_below(1000000) + 1;
        rt_fraction fraction = rt_fraction_of(&arena, numerator, denominator);
        assert_true(rt_fraction_real(&fraction) == (double)numerator / (double)denominator);
    }
}

TEST(chances_are_read_exactly)
{
    static const char *const rows[][2] = {
        {"2/8", "1/4"},
        {"1 / 4", "1/4"},
        {"25%", "1/4"},
        {"12.5 %", "1/8"},
        {"0.1", "1/10"},
        {".5", "1/2"},
        {"2.5e-1", "1/4"},
        {"100%", "1"},
        {"0", "0"},
        {"010/100", "1/10"},
        {"0.333333333333333333333", "333333333333333333333/1000000000000000000000"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        rt_fraction chance;
        REQUIRE(rt_fraction_read(&arena, rt_str_of(rows[i][0]), &chance), "refused: %s",
                rows[i][0]);
        assert_string_equal(rt_fraction_text(&arena, &chance), rows[i][1]);
    }
}

TEST(other_spellings_are_refused)
{
    const char *const bad[] = {"",      ".",     "%",    "1/0", "1/",   "/2",  "-1/2",
                               "1/2/3", "0.5/2", "1/4%", "1,5", "half", "1e-", "1e-1000"};
    for (size_t i = 0; i < RT_COUNT(bad); i++)
        REQUIRE(!rt_fraction_read(&arena, rt_str_of(bad[i]), &(rt_fraction){0}), "accepted: %s",
                bad[i]);
}

RUN_TESTS(CASE(sums_and_products_agree_with_wide_integers),
          CASE(reducing_at_the_end_gives_what_reducing_at_each_step_does),
          CASE(halves_add_up_to_the_last_bit_however_many),
          CASE(a_fraction_gives_the_nearest_double), CASE(chances_are_read_exactly),
          CASE(other_spellings_are_refused))
