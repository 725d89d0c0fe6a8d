/* Two things that differ never look alike. */
#include "unit.h"

#include "core/order.h"
#include "wording/contrast.h"

static rt_contrast contrast(const char *a, const char *b)
{
    return rt_contrast_values(&arena, a ? json(a) : NULL, json(b), 24);
}

TEST(each_kind_of_likeness_is_told_apart)
{
    static const char *const rows[][4] = {
        {"1", "'1'", "1", "\"1\""},
        {NULL, "'nothing'", "nothing", "\"nothing\""},
        {"'a'", "'a '", "a", "\"a \""},
        {"'1 2'", "'1\\u00a02'", "\"1 2\"", "\"1\\u00a02\""},
        {"'caf\\u00e9'", "'cafe\\u0301'", "\"café\" (é is U+00E9)", "\"cafe\\u0301\""},
        {"'pay'", "'p\\u0430y'", "pay", "\"pаy\" (а is U+0430)"},
        {"'士'", "'土'", "\"士\" (士 is U+58EB)", "\"土\" (土 is U+571F)"},
        {"'é 1'", "'é 2'", "\"é 1\"", "\"é 2\""},
        {"'x'", "'x\\udb40\\udc41'", "x", "\"x\\U000e0041\""},
        {"'abcdefghijklmnopqrstuvwxyz'", "'abcdefghijklmnopqrstuvw yz'", "...pqrstuvwxyz\"",
         "...pqrstuvw yz\""},
        {"[1,2,3,4,5,6,7,8,9]", "[1,2,3,4,5,6,7,8,9,0]", "... 7, 8, 9]", "... 7, 8, 9, 0]"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        rt_contrast shown = contrast(rows[i][0], rows[i][1]);
        assert_string_equal(shown.first, rows[i][2]);
        assert_string_equal(shown.second, rows[i][3]);
    }
}

static const char *ascii_of(const char *text)
{
    rt_buf kept = {0};
    for (; *text; text++)
        if (!(*text & 0x80))
            rt_buf_putc(&kept, *text);
    return rt_buf_finish(&kept, &arena).at;
}

/* The strictest reader is one to whom all other characters are invisible. */
TEST(random_values_differ_even_in_their_ascii)
{
    for (int i = 0; i < 20000; i++) {
        rt_value *lists[2] = {rt_value_new(&arena, RT_LIST), rt_value_new(&arena, RT_LIST)};
        const rt_value *shared = random_value(2);
        for (int side = 0; side < 2; side++) {
            rt_list_add(&arena, lists[side], shared);
            rt_list_add(&arena, lists[side],
                        i % 2 ? random_value(1) : rt_value_text(&arena, random_text()));
            rt_list_add(&arena, lists[side], shared);
        }
        rt_contrast shown = rt_contrast_values(&arena, lists[0], lists[1], 24);
        bool equal = rt_value_equal(lists[0], lists[1]);
        REQUIRE(!strcmp(ascii_of(shown.first), ascii_of(shown.second)) == equal, "%s and %s",
                shown.first, shown.second);
        assert_true(strlen(ascii_of(shown.first)) < 60);
        assert_int_equal(rt_utf8_valid_length(rt_str_of(shown.first)), strlen(shown.first));
        assert_true((rt_value_order(lists[0], lists[1]) == 0) == equal);
    }
}

static const char *line_diff(const char *a, const char *b)
{
    rt_words lines = rt_contrast_lines(&arena, rt_value_text(&arena, rt_str_of(a)),
                                       rt_value_text(&arena, rt_str_of(b)));
    return rt_words_join(&arena, lines, "|");
}

TEST(a_line_diff_has_numbers_and_context)
{
    assert_string_equal(line_diff("a", "b"), "");
    assert_string_equal(line_diff("a", "a\n"), "    1 \"a\"|+   2 \"\"");
    assert_string_equal(line_diff("a\r\nb", "a\nb"), "-   1 \"a\\r\"|+   1 \"a\"|    2 \"b\"");
    assert_string_equal(line_diff("a\nb\nc\nd\ne\nf\ng", "a\nb\nc\ne\nf\ng"),
                        "    2 \"b\"|    3 \"c\"|-   4 \"d\"|    5 \"e\"|    6 \"f\"");
    assert_contains(line_diff(repeated("a\n", 1000), repeated("b\n", 1000)),
                    "+  12 \"b\"|and more lines differ");
}

RUN_TESTS(CASE(each_kind_of_likeness_is_told_apart), CASE(random_values_differ_even_in_their_ascii),
          CASE(a_line_diff_has_numbers_and_context))
