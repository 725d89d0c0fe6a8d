/* The JSON reader, and canonical text. */
#include "unit.h"

static const char *problem_with(rt_str text)
{
    /* An exact copy on the heap, so that the sanitizer sees any read past the end. */
    char *copy = memcpy(rt_alloc(text.len, 1), text.at, text.len);
    rt_json reader = rt_json_reader(&arena, (rt_str){copy, text.len});
    rt_json_value(&reader);
    rt_json_finish(&reader);
    free(copy);
    return reader.problem;
}

TEST(canonical_text_is_compact_and_sorted)
{
    assert_json(json(" {\t'b' : [ 1 , true , null ] ,\r\n'a' : { } , '' : [ ] } "),
                "{'':[],'a':{},'b':[1,true,null]}");
    assert_json(json("{'ab':0,'a':0,'B':0,'10':0,'9':0}"), "{'10':0,'9':0,'B':0,'a':0,'ab':0}");
}

TEST(keys_sort_by_utf8_bytes_and_not_by_utf16_units)
{
    assert_json(json("{'\\ud83c\\udfb2':0,'\\uff21':0,'z':0}"), "{'z':0,'Ａ':0,'🎲':0}");
}

TEST(only_what_must_be_escaped_is)
{
    assert_json(json("'\\u0008\\u0009\\u000A\\u000c\\u000D\\u0022\\u005c'"),
                "'\\b\\t\\n\\f\\r\\'\\\\'");
    assert_json(json("'\\u0000\\u001F\\/\\u007f\\u00e9\\u2028'"), "'\\u0000\\u001f/\x7fé\u2028'");
}

TEST(an_escape_is_found_at_every_offset)
{
    for (size_t before = 0; before < 20; before++) {
        const char *text =
            rt_format(&arena, "'%s\\n%sé'", repeated("x", before), repeated("y", before));
        assert_json(json(text), text);
    }
}

TEST(bytes_that_are_not_utf8_are_written_as_replacements)
{
    assert_json(rt_value_text(&arena, RT_STR("x\xffy\xe2\x82")), "'x\ufffdy\ufffd\ufffd'");
}

TEST(malformed_text_is_refused_with_its_cause)
{
    static const char *const rows[][2] = {
        {"", "expected a value"},
        {"[1,]", "expected a value"},
        {"[,1]", "expected a value"},
        {"[1 2]", "expected ','"},
        {"[1}", "expected ','"},
        {"{'a':1,}", "expected text"},
        {"{a:1}", "expected text"},
        {"{'a' 1}", "expected ':'"},
        {"{'a':1,'b':2,'\\u0061':3}", "occurs twice"},
        {"01", "expected a value"},
        {"+1", "expected a value"},
        {"-", "expected a value"},
        {"1.", "expected a value"},
        {".5", "expected a value"},
        {"1e+", "expected a value"},
        {"0x10", "more text"},
        {"1e309", "too large"},
        {"NaN", "NaN and infinity"},
        {"-Infinity", "NaN and infinity"},
        {"tru", "expected a value"},
        {"nulls", "more text"},
        {"'open", "no closing quote"},
        {"'open\\'", "no closing quote"},
        {"'\t'", "control character"},
        {"'\\x41'", "bad escape"},
        {"'\\u12'", "bad escape"},
        {"'\\ud83c'", "surrogate"},
        {"'\\udfb2\\ud83c'", "surrogate"},
        {"'\\ud83c\\u0041'", "surrogate"},
        {"'\xe9'", "not UTF-8"},
        {"'\xed\xa0\x80'", "not UTF-8"},
        {"\xef\xbb\xbf{}", "expected a value"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        const char *problem = problem_with(rt_str_of(quoted(rows[i][0])));
        REQUIRE(problem, "accepted: %s", rows[i][0]);
        assert_contains(problem, rows[i][1]);
    }
    assert_non_null(problem_with(RT_STR("1\0")));
}

TEST(every_truncation_is_refused)
{
    rt_str whole = rt_str_of(quoted("{'a':[-1.5e+3,true,null,'é\\ud83c\\udfb2\\n'],'b':{}}"));
    for (size_t len = 0; len < whole.len; len++)
        assert_non_null(problem_with((rt_str){whole.at, len}));
    assert_null(problem_with(whole));
}

TEST(the_first_problem_sticks_with_its_place)
{
    rt_json reader = rt_json_reader(&arena, RT_STR("[1,2 3,"));
    assert_null(rt_json_value(&reader));
    assert_false(rt_json_open(&reader, '{'));
    assert_string_equal(reader.problem, "expected ',' or ']'");
    assert_int_equal(reader.problem_offset, 5);
}

TEST(nesting_is_limited)
{
    assert_null(problem_with(rt_str_of(nested_lists(RT_MAX_JSON_DEPTH))));
    assert_contains(problem_with(rt_str_of(nested_lists(RT_MAX_JSON_DEPTH + 1))), "nested");
    for (size_t depth = RT_MAX_DEPTH; depth <= RT_MAX_DEPTH + 1; depth++) {
        const char *map = rt_format(&arena, "{\"a\":%s}", nested_lists(depth - 1));
        rt_json reader = rt_json_reader(&arena, rt_str_of(map));
        assert_int_equal(rt_json_map(&reader, "given") != NULL, depth == RT_MAX_DEPTH);
    }
}

TEST(random_values_come_back_the_same)
{
    for (int i = 0; i < 5000; i++, rt_arena_reset(&arena)) {
        const rt_value *value = random_value(4);
        const char *text = canonical(value);
        const rt_value *again = rt_json_parse(&arena, rt_str_of(text));
        REQUIRE(rt_value_equal(value, again), "changed: %s", text);
        assert_string_equal(canonical(rt_value_copy(&arena, again)), text);
    }
}

RUN_TESTS(CASE(canonical_text_is_compact_and_sorted),
          CASE(keys_sort_by_utf8_bytes_and_not_by_utf16_units), CASE(only_what_must_be_escaped_is),
          CASE(an_escape_is_found_at_every_offset),
          CASE(bytes_that_are_not_utf8_are_written_as_replacements),
          CASE(malformed_text_is_refused_with_its_cause), CASE(every_truncation_is_refused),
          CASE(the_first_problem_sticks_with_its_place), CASE(nesting_is_limited),
          CASE(random_values_come_back_the_same))
