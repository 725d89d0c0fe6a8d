/* Two things that differ never look alike. */
#include "unit.h"

#include "core/order.h"
#include "wording/characters.h"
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
        {"'❤️'", "'🧙‍♂️'", "\"❤️\"", "\"🧙‍♂️\""},
        {"'🧙‍♀️ 1️⃣'", "'🧙‍♂️ 1️⃣'", "\"🧙‍♀️ 1️⃣\"",
         "\"🧙‍♂️ 1️⃣\""},
        {"'❤️'", "'❤'", "\"❤\\ufe0f\"", "\"❤\""},
        {"'🧙‍♂️'", "'🧙♂️'", "\"🧙\\u200d♂\\ufe0f\"", "\"🧙♂\\ufe0f\""},
        {"'e\\u0301 1'", "'e\\u0301 2'", "\"e\xcc\x81 1\"", "\"e\xcc\x81 2\""},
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

TEST(a_text_alone_has_escapes_only_for_what_would_be_missed)
{
    static const char *const rows[][2] = {
        {"'❤️ 🧙🏽‍♂️ 🏳️‍🌈 ❤️‍🔥 🇫🇷 #️⃣'", NULL},
        {"'\\ud83c\\udff4\\udb40\\udc67\\udb40\\udc62\\udb40\\udc7f'", NULL},
        {"'cafe\\u0301'", NULL},
        {"'\\u0645\\u06cc\\u200c\\u0631'", NULL},
        {"'a\\u200db\\ufe0f'", "a\\u200db\\ufe0f"},
        {"'🧙\\u200d\\u001b'", "🧙\\u200d\\x1b"},
        {"'❤️ or ❤'", "❤\\ufe0f or ❤"},
        {"'e\\u0301 or \\u00e9'", "e\\u0301 or é"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        rt_str text = rt_str_copy(&arena, rt_value_str(json(rows[i][0])));
        assert_string_equal(rt_reveal(&arena, text), rows[i][1] ? rows[i][1] : text.at);
    }
}

static size_t longest_shared(rt_texts a, rt_texts b)
{
    if (a.count == 0 || b.count == 0)
        return 0;
    const rt_texts rest_a = {a.at + 1, a.count - 1}, rest_b = {b.at + 1, b.count - 1};
    if (rt_str_equal(*a.at, *b.at))
        return 1 + longest_shared(rest_a, rest_b);
    size_t one = longest_shared(rest_a, b), other = longest_shared(a, rest_b);
    return RT_MAX(one, other);
}

TEST(an_alignment_is_a_longest_shared_subsequence)
{
    for (int round = 0; round < 2000; round++) {
        char words[2][8] = {{0}}, shared[2][8] = {{0}};
        rt_texts sides[2];
        for (int side = 0; side < 2; side++) {
            for (uint64_t i = random_below(8); i--;)
                words[side][i] = (char)('a' + random_below(3));
            sides[side] = rt_revealed_characters(&arena, words[side]);
        }
        rt_alignment alignment = rt_align(&arena, sides[0], sides[1]);
        for (int side = 0; side < 2; side++)
            for (size_t i = 0, count = 0; i < sides[side].count; i++)
                if (alignment.is_shared[side][i])
                    shared[side][count++] = words[side][i];
        assert_string_equal(shared[0], shared[1]);
        assert_int_equal(strlen(shared[0]), longest_shared(sides[0], sides[1]));
    }
}

static const char *ascii_of(const char *text)
{
    rt_buf kept = {0};
    for (size_t len; *text; text += RT_MAX(len, 1))
        if ((len = *text & 0x80 ? rt_emoji_length(rt_str_of(text)) : 1))
            rt_buf_add(&kept, (rt_str){text, len});
    return rt_buf_finish(&kept, &arena).at;
}

/* The strictest reader is one to whom all but ASCII and emoji is invisible. */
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
          CASE(a_text_alone_has_escapes_only_for_what_would_be_missed),
          CASE(an_alignment_is_a_longest_shared_subsequence),
          CASE(a_line_diff_has_numbers_and_context))
