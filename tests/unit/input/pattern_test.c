/* Expectations and their matchers. */
#include "unit.h"

#include "input/pattern.h"

static const rt_value *pattern_of(const char *text)
{
    const rt_value *pattern = rt_pattern_read(&in, yaml(text));
    REQUIRE(pattern, "%s", err.text);
    return pattern;
}

/* NULL stands for a field that is absent. */
static bool matches(const char *pattern, const char *actual)
{
    return rt_pattern_matches(pattern_of(pattern), actual ? json(actual) : NULL);
}

TEST(each_form_accepts_one_value_and_refuses_its_neighbour)
{
    static const char *const rows[][3] = {
        {"1", "1.0", "'1'"},
        {"[null]", "[null]", "[false]"},
        {"{a: {b: 1}}", "{'a':{'b':1,'c':2},'d':3}", "{'a':{'c':1}}"},
        {"[1, 2]", "[1,2]", "[2,1]"},
        {"[1, 2]", "[1,2]", "[1,2,3]"},
        {"{$between: [1, 3]}", "1", "0.99"},
        {"{$between: [1, 9007199254740992]}", "9007199254740992", "9007199254740993"},
        {"{$near: [1, 0.1]}", "1.1", "1.1000001"},
        {"{$near: [9007199254740992, 0]}", "9007199254740992", "9007199254740993"},
        {"{$near: [9223372036854775807, 1]}", "9223372036854775806", "-9223372036854775808"},
        {"{$one-of: [a, {$between: [1, 3]}]}", "2", "'b'"},
        {"{$unordered: [1, 1, 2]}", "[1,2,1]", "[1,2,2]"},
        {"{$unordered: [{$between: [1, 3]}, {$between: [1, 2]}, 1]}", "[1,2,3]", "[1,3,3]"},
        {"{$contains: {a: 1}}", "[{'a':2},{'a':1,'b':0}]", "[]"},
        {"{$contains: ell}", "'hello'", "['hello']"},
        {"{$not: {$contains: 1}}", "[2]", "[2,1]"},
        {"{a: {$absent: true}}", "{}", "{'a':null}"},
        {"{a: {$absent: false}}", "{'a':null}", "{}"},
        {"{a: {$one-of: [0, {$absent: true}]}}", "{}", "{'a':1}"},
        {"{$literal: {$not: 1}}", "{'$not':1}", "{'$not':1,'b':2}"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        REQUIRE(matches(rows[i][0], rows[i][1]), "%s refuses %s", rows[i][0], rows[i][1]);
        REQUIRE(!matches(rows[i][0], rows[i][2]), "%s accepts %s", rows[i][0], rows[i][2]);
    }
}

TEST(not_cannot_turn_a_misspelt_field_into_a_pass)
{
    assert_false(matches("{$not: 1}", NULL));
    assert_false(matches("{$not: {hpp: 1}}", "{'hp':1}"));
    assert_false(matches("{$not: {$contains: {hpp: 1}}}", "[{'hp':1}]"));
    assert_false(matches("{$not: {$between: [1, 2]}}", "'text'"));
}

TEST(not_fails_on_a_value_of_the_wrong_shape)
{
    static const char *const rows[][3] = {
        {"{$not: {hp: 0}}", "{'hp':1}", "null"},
        {"{$not: {hp: 0}}", "{'hp':null}", "[{'hp':1}]"},
        {"{$not: {a: {b: 0}}}", "{'a':{'b':1}}", "{'a':7}"},
        {"{$not: []}", "[1]", "null"},
        {"{$not: [1]}", "[2,3]", "{}"},
        {"{$not: 0}", "'none'", "{'now':0}"},
        {"{$not: dead}", "null", "['dead']"},
        {"{$not: null}", "{'hp':1}", "null"},
        {"{$not: {$literal: {hp: 0}}}", "{}", "0"},
        {"{$not: {$contains: {hp: 0}}}", "[{'hp':1}]", "[0]"},
        {"{$not: {$one-of: [null, {hp: 0}]}}", "{'hp':1}", "1"},
        {"{$not: {$unordered: [[1], [2]]}}", "[[1],[3]]", "[1,2]"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        REQUIRE(matches(rows[i][0], rows[i][1]), "%s refuses %s", rows[i][0], rows[i][1]);
        REQUIRE(!matches(rows[i][0], rows[i][2]), "%s accepts %s", rows[i][0], rows[i][2]);
    }
}

TEST(malformed_matchers_are_refused)
{
    static const char *const rows[][2] = {
        {"{$between: [3, 1]}", "backwards"},   {"{$between: [1]}", "takes [a, b]"},
        {"{$near: [1, -1]}", "negative"},      {"{$one-of: []}", "nothing to choose"},
        {"{$unordered: 1}", "must be a list"}, {"{$absent: yes}", "true or false"},
        {"{$oneof: [1]}", "\"$one-of\"?"},     {"{$each: [1]}", "belongs in a corpus"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        assert_null(rt_pattern_read(&in, yaml(rows[i][0])));
        assert_contains(err.text, rows[i][1]);
    }
}

TEST(each_place_that_does_not_match_is_listed)
{
    rt_mismatches places = rt_pattern_mismatches(
        &arena, (rt_tolerances){0}, pattern_of("{groups: [4, 2], ok: true, totl: {$not: 0}}"),
        json("{'groups':[5,2],'ok':true,'total':7}"));
    assert_int_equal(places.count, 2);
    assert_string_equal(places.at[0].path, "groups[0]");
    assert_true(places.at[0].pattern->integer == 4 && places.at[0].actual->integer == 5);
    assert_string_equal(places.at[1].path, "totl");
    assert_true(!places.at[1].actual && rt_str_is(places.at[1].key.best, "total"));
}

RUN_TESTS(CASE(each_form_accepts_one_value_and_refuses_its_neighbour),
          CASE(not_cannot_turn_a_misspelt_field_into_a_pass),
          CASE(not_fails_on_a_value_of_the_wrong_shape), CASE(malformed_matchers_are_refused),
          CASE(each_place_that_does_not_match_is_listed))
