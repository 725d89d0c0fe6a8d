/* Globs, quoting for the shell, and lists of words. */
#include "unit.h"

#include <fnmatch.h>

static bool matches(const char *glob, const char *text)
{
    return rt_glob_match(rt_str_of(glob), rt_str_of(text));
}

TEST(a_glob_has_two_wildcards_and_nothing_else)
{
    assert_true(matches("*", "") && matches("a*z", "a/b.z") && matches("[x]\\", "[x]\\"));
    assert_false(matches("", "a") || matches("?", "") || matches("[x]", "x") || matches("A", "a"));
    assert_true(matches("?", "骰") && matches("*?子", "骰子"));
    assert_false(matches("??", "骰") || matches("*??x", "骰x"));
}

TEST(many_stars_take_no_time)
{
    assert_false(matches(rt_format(&arena, "%sb", repeated("*a", 50)), repeated("a", 2000)));
}

static const char *random_word(const char *letters)
{
    char word[9] = {0};
    for (uint64_t left = random_below(sizeof word); left; left--)
        word[left - 1] = letters[random_below(strlen(letters))];
    return rt_format(&arena, "%s", word);
}

TEST(random_globs_agree_with_fnmatch)
{
    for (int i = 0; i < 20000; i++) {
        const char *glob = random_word("ab*?"), *text = random_word("ab");
        const char *odd = random_word("a*?\\"), *other = random_word("a*?\\");
        const char *quoted = rt_glob_quote(&arena, rt_str_of(odd));
        assert_true(matches(quoted, odd) &&
                    matches(quoted, other) == rt_str_is(rt_str_of(odd), other));
        REQUIRE(matches(glob, text) == (fnmatch(glob, text, 0) == 0), "%s on %s", glob, text);
    }
}

TEST(a_word_is_quoted_only_where_the_shell_needs_it)
{
    static const char *const rows[][2] = {
        {"ref:gem-usage@5.54", "ref:gem-usage@5.54"},
        {"./a/b_c", "./a/b_c"},
        {"", "''"},
        {"a b", "'a b'"},
        {"it's", "'it'\\''s'"},
        {"$HOME", "'$HOME'"},
        {"*", "'*'"},
        {"~", "'~'"},
        {"A=1", "'A=1'"},
        {"a\nb", "'a\nb'"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++)
        assert_string_equal(rt_shell_quote(&arena, rows[i][0]), rows[i][1]);
}

TEST(words_are_split_trimmed_sorted_and_joined)
{
    rt_words words = rt_words_split(&arena, RT_STR(",b c , ,a,B,"), ',');
    rt_words_add_once(&arena, &words, RT_STR("a"));
    rt_words_sort(words);
    assert_string_equal(rt_words_join(&arena, words, "|"), "B|a|b c");
    assert_false(rt_words_have(words, RT_STR("b")));
}

RUN_TESTS(CASE(a_glob_has_two_wildcards_and_nothing_else), CASE(many_stars_take_no_time),
          CASE(random_globs_agree_with_fnmatch),
          CASE(a_word_is_quoted_only_where_the_shell_needs_it),
          CASE(words_are_split_trimmed_sorted_and_joined))
