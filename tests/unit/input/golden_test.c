/* Reading golden files. */
#include "unit.h"

#include "input/golden.h"

TEST(a_case_inherits_from_its_file_and_replaces_whole_keys)
{
    rt_suite suite = {0};
    const rt_node *file = yaml("rule: r\n"
                               "editions: [5.50]\n"
                               "basis: derived\n"
                               "given: {a: 1, m: {x: 1}}\n"
                               "cases:\n"
                               "  - id: 010\n"
                               "    seed: 18446744073709551615\n"
                               "    given: {m: {y: 2}}\n"
                               "    steps: [{}, {do: {go: 1}, dice: {d: [3, 4], e: 5}}]\n");
    REQUIRE(rt_suite_read(&in, file, &suite), "%s", err.text);
    assert_str(suite.cases->name, "r/010");
    assert_string_equal(suite.cases->editions.at[0], "5.50");
    assert_int_equal(suite.cases->basis, RT_DERIVED);

    rt_scenario scenario = rt_case_scenario(&arena, suite.cases);
    assert_int_equal(scenario.seed, UINT64_MAX);
    assert_str(scenario.given, quoted("{'a':1,'m':{'y':2}}"));
    assert_str(scenario.steps, quoted("[{},{'go':1}]"));
    assert_str(scenario.forced, quoted("[[1,'d',0,3],[1,'d',1,4],[1,'e',0,5]]"));
}

TEST(a_case_that_could_not_fail_or_could_not_pass_is_refused)
{
    static const char *const rows[][2] = {
        {"given: {a: 1}", "expects nothing"},
        {"force: {d: [1]}", "expects nothing"},
        {"rejected: false", "expects nothing"},
        {"expect: {}", "expects nothing"},
        {"expect: {$one-of: [{a: 1}, {}]}", "expects nothing"},
        {"outcomes: [{steps: [{}]}]", "expects nothing"},
        {"exepct: {a: 1}", "did you mean \"expect\""},
        {"expect: [1]", "must be a map"},
        {"rejected: true, expect: {a: 1}", "no outcome to expect"},
        {"dice: {}, force: {}", "not both"},
        {"dice: {}, steps: [{}]", "stands on a step"},
        {"steps: [{rejected: true}, {expect: {a: 1}}]", "never runs"},
        {"seed: -1, dice: {}", "seed must be"},
        {"seed: 1, outcomes: [{expect: {a: 1}}]", "seed runs only one"},
        {"outcomes: [{expect: {a: 1}, chance: 0}]", "above 0"},
        {"outcomes: [{expect: {a: 1}, chance: 25}]", "at most 1"},
        {"outcomes: [{steps: [{a: 1}, {}]}]", "more steps"},
        {"dice: {}}, {id: c, dice: {}", "duplicate case r/c"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        const char *text = rt_format(&arena, "{rule: r, cases: [{id: c, %s}]}", rows[i][0]);
        REQUIRE(!rt_suite_read(&in, yaml(text), &(rt_suite){0}), "accepted: %s", text);
        assert_contains(err.text, rows[i][1]);
    }
}

RUN_TESTS(CASE(a_case_inherits_from_its_file_and_replaces_whole_keys),
          CASE(a_case_that_could_not_fail_or_could_not_pass_is_refused))
