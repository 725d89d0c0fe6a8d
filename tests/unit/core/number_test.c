/* Numbers: exact integers, and the shortest text for the rest. */
#include "unit.h"

#include "core/number.h"

#include <float.h>
#include <math.h>

static void assert_rewritten(const char *const rows[][2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_json(json(rows[i][0]), rows[i][1]);
}

TEST(whole_numbers_are_exact_however_they_are_spelt)
{
    static const char *const rows[][2] = {
        {"-0", "0"},
        {"-0.0e5", "0"},
        {"3.000", "3"},
        {"1E2", "100"},
        {"1200e-2", "12"},
        {"9007199254740993", "9007199254740993"},
        {"9007199254740993.0", "9007199254740993"},
        {"999999999999999999", "999999999999999999"},
        {"9223372036854775807", "9223372036854775807"},
        {"9.223372036854775807e18", "9223372036854775807"},
        {"-9223372036854775808", "-9223372036854775808"},
        {"1e-400", "0"},
        {"0e999999999999999999999", "0"},
    };
    assert_rewritten(rows, RT_COUNT(rows));
    for (size_t i = 0; i < RT_COUNT(rows); i++)
        assert_int_equal(json(rows[i][0])->type, RT_INT);
}

TEST(other_numbers_are_laid_out_as_in_rfc_8785)
{
    static const char *const rows[][2] = {
        {"0.10", "0.1"},
        {"-12.50", "-12.5"},
        {"0.30000000000000004", "0.30000000000000004"},
        {"0.1000000000000000055", "0.1"},
        {"1e-6", "0.000001"},
        {"0.00000025", "2.5e-7"},
        {"9223372036854775808", "9223372036854776000"},
        {"18446744073709551615", "18446744073709552000"},
        {"1e20", "100000000000000000000"},
        {"1e21", "1e+21"},
        {"1e23", "1e+23"},
        {"4.9e-324", "5e-324"},
        {"2.2250738585072014e-308", "2.2250738585072014e-308"},
        {"1.7976931348623157e308", "1.7976931348623157e+308"},
    };
    assert_rewritten(rows, RT_COUNT(rows));
}

static int significant_digits(const char *text)
{
    int digits = 0, zeros = 0;
    for (; *text && *text != 'e'; text++) {
        if (*text >= '1' && *text <= '9') {
            digits += zeros + 1;
            zeros = 0;
        }
        zeros += digits && *text == '0';
    }
    return digits;
}

static void assert_shortest(double real)
{
    rt_buf out = {0};
    rt_number_write_real(&out, real);
    const char *text = rt_buf_finish(&out, &arena).at;
    REQUIRE(strtod(text, NULL) == real, "%a does not come back from %s", real, text);
    int digits = significant_digits(text);
    const char *shorter = rt_format(&arena, "%.*e", RT_MAX(digits - 2, 0), real);
    REQUIRE(digits == 1 || strtod(shorter, NULL) != real, "%s is shorter than %s", shorter, text);
}

TEST(reals_come_back_from_the_fewest_digits)
{
    for (int i = 0; i < 10000; i++)
        assert_shortest(random_real());
    for (int power = DBL_MIN_EXP - DBL_MANT_DIG; power < DBL_MAX_EXP; power++)
        assert_shortest(ldexp(1, power));
}

TEST(reals_of_a_game_have_the_digits_that_printf_rounds_to)
{
    for (int i = 0; i < 30000; i++) {
        int ignored;
        double real = ldexp(fabs(frexp(random_real(), &ignored)), i % 70 - 14);
        real = i % 3 == 0 ? (double)(float)real : i % 3 == 1 ? ceil(real * 1000) / 1000 : real;
        assert_shortest(real);
        rt_buf out = {0};
        rt_number_write_real(&out, real);
        const char *text = rt_buf_finish(&out, &arena).at, *point = strchr(text, '.');
        if (point)
            assert_string_equal(text, rt_format(&arena, "%.*f", (int)strlen(point + 1), real));
    }
}

TEST(integers_compare_exactly)
{
    static const char *const rising[] = {"-1e19",
                                         "-9223372036854775808",
                                         "-0.5",
                                         "0",
                                         "0.5",
                                         "9007199254740992",
                                         "9007199254740993",
                                         "9223372036854775807",
                                         "9223372036854775808"};
    for (size_t i = 0; i < RT_COUNT(rising); i++)
        for (size_t k = 0; k < RT_COUNT(rising); k++)
            assert_int_equal(rt_value_compare_numbers(json(rising[i]), json(rising[k])),
                             (i > k) - (i < k));
}

TEST(unsigned_numbers_are_digits_alone)
{
    static const char *const bad[] = {"", "-1", "+1", " 1", "1a", "18446744073709551616"};
    uint64_t number = 0;
    for (size_t i = 0; i < RT_COUNT(bad); i++)
        assert_false(rt_number_read_unsigned(rt_str_of(bad[i]), 10, &number));
    assert_true(rt_number_read_unsigned(RT_STR("18446744073709551615"), 10, &number));
    assert_int_equal(number, UINT64_MAX);
    assert_true(rt_number_read_unsigned(RT_STR("010"), 10, &number));
    assert_int_equal(number, 10);
    assert_false(rt_number_read_unsigned(RT_STR("8"), 8, &number));
}

TEST(a_seed_is_exactly_sixteen_hex_digits)
{
    char digits[16];
    uint64_t number = 0;
    rt_number_hex64(0x0123456789abcdef, digits);
    assert_memory_equal(digits, "0123456789abcdef", 16);
    assert_true(rt_number_read_hex64(RT_STR("0123456789ABCdef"), &number));
    assert_int_equal(number, 0x0123456789abcdef);
    assert_false(rt_number_read_hex64(RT_STR("123456789abcdef"), &number));
    for (int byte = 1; byte < 256; byte++) {
        digits[7] = (char)byte;
        assert_int_equal(rt_number_read_hex64((rt_str){digits, 16}, &number),
                         strchr("0123456789abcdefABCDEF", byte) != NULL);
    }
}

RUN_TESTS(CASE(whole_numbers_are_exact_however_they_are_spelt),
          CASE(other_numbers_are_laid_out_as_in_rfc_8785),
          CASE(reals_come_back_from_the_fewest_digits),
          CASE(reals_of_a_game_have_the_digits_that_printf_rounds_to),
          CASE(integers_compare_exactly), CASE(unsigned_numbers_are_digits_alone),
          CASE(a_seed_is_exactly_sixteen_hex_digits))
