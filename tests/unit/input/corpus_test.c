/* Templates and corpora. The known answers are frozen: they follow from docs/specification.md. */
#include "unit.h"

#include "input/corpus.h"
#include "input/template_query.h"

static bool read_corpus(const char *entries, rt_corpus *corpus)
{
    const rt_yaml **file = RT_NEW(&arena, const rt_yaml *, 1);
    *file = yaml(rt_format(&arena, "{rule: demo, scenarios: [%s]}", entries))->file;
    return rt_corpus_read(&in, (rt_yaml_files){.at = file, .count = 1}, corpus);
}

static rt_corpus corpus_of(uint64_t seed, const char *entries)
{
    rt_corpus corpus = {.seed = seed};
    REQUIRE(read_corpus(entries, &corpus), "%s", err.text);
    return corpus;
}

static const char *entry_with(const char *x)
{
    return rt_format(&arena, "{id: e, count: 300, given: {x: %s}}", x);
}

static rt_scenario scenario_at(const rt_corpus *corpus, int64_t number)
{
    rt_buf text = {0};
    rt_scenario scenario;
    REQUIRE(rt_corpus_scenario(corpus, number, &text, &scenario, &err), "%s", err.text);
    scenario = rt_scenario_copy(&arena, &scenario);
    rt_buf_free(&text);
    assert_str(scenario.given, canonical(rt_json_parse(&arena, scenario.given)));
    assert_int_equal(scenario.step_count, rt_length(rt_json_parse(&arena, scenario.steps)));
    return scenario;
}

static const rt_value *x_at(const rt_corpus *corpus, int64_t number)
{
    return rt_get(rt_json_parse(&arena, scenario_at(corpus, number).given), "x");
}

TEST(known_values)
{
    static const char *const rows[][4] = {
        {"{$int: [1, 100]}", "39", "5", "35"},
        {"{$int: [-9223372036854775808, 9223372036854775807]}", "-2142950461755332423",
         "-8473124510856304384", "-2932174115011349571"},
        {"{$float: [0, 10]}", "3.8383042269180265", "0.4067099987947087", "3.410465227199466"},
        {"{$bool: 0.35}", "false", "true", "true"},
        {"{$one-of: [a, {$int: [10, 99]}, c]}", "77", "'a'", "18"},
        {"{$each: [a, {$int: [10, 99]}]}", "'a'", "63", "'a'"},
        {"[{$int: [1, 100]}, {$int: [1, 100]}]", "[75,90]", "[60,28]", "[9,21]"},
        {"{$list: {min: 1, max: 4, of: {$int: [1, 6]}}}", "[5,6]", "[4]", "[1,2]"},
        {"{$list: {min: 2, max: 9, unique: true, of: {$int: [1, 4]}}}", "[3,4,1]", "[3,2]",
         "[1,3,4]"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        rt_corpus corpus = corpus_of(0, entry_with(rows[i][0]));
        for (int64_t index = 0; index < 3; index++)
            assert_json(x_at(&corpus, index), rows[i][1 + index]);
    }
}

TEST(known_seeds)
{
    static const struct {
        uint64_t run_seed, seed;
        int64_t index;
        const char *x;
    } rows[] = {
        {0, 0x2a6d35bf44fd756b, 0, "39"},          {0, 0x7a9cb92cc6b65db2, 1, "5"},
        {0, 0x97eaeecb930506c3, 2, "35"},          {1, 0xcfa9edfa435046f2, 0, "46"},
        {UINT64_MAX, 0x6c4b2b336acadafc, 0, "16"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        rt_corpus corpus = corpus_of(rows[i].run_seed, entry_with("{$int: [1, 100]}"));
        assert_int_equal(scenario_at(&corpus, rows[i].index).seed, rows[i].seed);
        assert_json(x_at(&corpus, rows[i].index), rows[i].x);
    }
}

TEST(known_order_of_a_sweep)
{
    static const int rolled[] = {57, 78, 24, 58, 61, 88, 33, 65, 10};
    rt_corpus corpus =
        corpus_of(0, "{id: e, count: 2, given: {b: {$each: [1, 2]}, a: {$each: [p, q]}},"
                     " steps: [{r: {$each: [7, 8]}, v: {$int: [1, 100]}}]}");
    assert_int_equal(corpus.total, 16);
    for (int i = 0; i < (int)RT_COUNT(rolled); i++) {
        rt_scenario scenario = scenario_at(&corpus, i);
        assert_str(scenario.given,
                   quoted(rt_format(&arena, "{'a':'%c','b':%d}", "pq"[i / 4 % 2], 1 + i / 2 % 2)));
        assert_str(scenario.steps,
                   quoted(rt_format(&arena, "[{'r':%d,'v':%d}]", 7 + i % 2, rolled[i])));
    }
}

TEST(sweeps_within_a_sweep_add_up)
{
    rt_corpus corpus = corpus_of(0, "{id: e, given: {x: {$each: [0, {$each: [1, 2, 3]}, 4]}}}");
    assert_int_equal(corpus.total, 5);
    for (int i = 0; i < 5; i++)
        assert_json(x_at(&corpus, i), rt_format(&arena, "%d", i));
}

TEST(a_new_field_or_entry_changes_no_other)
{
    rt_corpus old = corpus_of(5, entry_with("{$float: [0, 1]}"));
    rt_corpus new = corpus_of(5, "{id: d, count: 7}, {id: e, count: 400, given: "
                                 "{a: {$bool: 0.5}, x: {$float: [0, 1]}}}");
    for (int64_t i = 0; i < old.total; i++) {
        assert_true(rt_value_equal(x_at(&old, i), x_at(&new, 7 + i)));
        assert_int_equal(scenario_at(&old, i).seed, scenario_at(&new, 7 + i).seed);
    }
}

TEST(generators_reach_both_ends_and_no_further)
{
    static const char *const rows[][2] = {
        {"{$int: [-1, 1]}", "-1 0 1"},
        {"{$float: [2, 2]}", "2"},
        {"[{$bool: 0}, {$bool: 1}]", "[false,true]"},
        {"{$list: {max: 2, of: 0}}", "[0,0] [0] []"},
        {"{$list: {min: 2, max: 5, unique: true, of: {$int: [1, 2]}}}", "[1,2] [2,1]"},
        {"{$literal: {$int: 1}}", "{'$int':1}"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        rt_corpus corpus = corpus_of(0, entry_with(rows[i][0]));
        rt_words seen = {0};
        for (int64_t k = 0; k < corpus.total; k++)
            rt_words_add_once(&arena, &seen, rt_str_of(canonical(x_at(&corpus, k))));
        rt_words_sort(seen);
        assert_string_equal(rt_words_join(&arena, seen, " "), quoted(rows[i][1]));
    }
}

TEST(a_count_from_outside_replaces_only_that_of_entries_that_generate)
{
    rt_corpus corpus = {.count = 10};
    assert_true(
        read_corpus("{id: a, count: 3}, {id: b, steps: {$each: [[{}], [{}, {}]]}}", &corpus));
    assert_int_equal(corpus.total, 3 + 10 * 2);
    assert_int_equal(scenario_at(&corpus, 4).step_count, 2);
}

TEST(a_description_restores_its_corpus)
{
    rt_corpus corpus = corpus_of(UINT64_MAX, entry_with("{$int: [1, 100]}")), again;
    assert_true(rt_corpus_restore(&in, rt_corpus_describe(&arena, &corpus), &again));
    assert_int_equal(again.total, corpus.total);
    assert_json(x_at(&again, 0), "16");
}

TEST(bad_entries_are_refused_before_anything_is_generated)
{
    static const char *const rows[][2] = {
        {"given: {x: {$int: [2, 1]}}", "backwards"},
        {"given: {x: {$int: [0, 1.5]}}", "whole numbers"},
        {"given: {x: {$bool: 2}}", "from 0 to 1"},
        {"given: {x: {$each: []}}", "nothing to choose"},
        {"given: {x: {$near: [1, 1]}}", "belongs in an expectation"},
        {"given: {x: {$list: {max: 100001, of: 0}}}", "from 0 to 100000"},
        {"given: {x: {$list: {min: 3, max: 3, unique: true, of: {$bool: 0.5}}}}", "too few"},
        {"given: {x: {$list: {max: 100000, of: {$list: {max: 100, of: 0}}}}}", "16 MiB"},
        {"given: {$one-of: [{}, 1]}", "given must be a map"},
        {"steps: []", "1 to 100000 maps"},
        {"steps: [{$int: [1, 2]}]", "a step must be a map"},
        {"steps: {$list: {max: 2, of: {}}}", "set min"},
        {"count: 0", "count must be"},
        {"count: 2000000000}, {id: f", "passes the limit"},
        {"count: 1}, {id: e", "duplicate entry demo/e"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        const char *entry = rt_format(&arena, "{id: e, %s}", rows[i][0]);
        REQUIRE(!read_corpus(entry, &(rt_corpus){0}), "accepted: %s", entry);
        assert_contains(err.text, rows[i][1]);
    }
    assert_int_equal(corpus_of(0, "{id: e, count: 2000000000}").total, RT_MAX_SCENARIOS);
    assert_int_equal(corpus_of(0, entry_with("{$list: {max: 100000, of: 0}}")).total, 300);
}

TEST(a_choice_among_many_is_found_as_by_going_through_them)
{
    static const char *const forms[] = {"%d", "-%d.5", "n%d", "{k: [%d], a: 1.0}"};
    for (size_t kinds = 1; kinds <= RT_COUNT(forms); kinds++) {
        rt_words all = {0};
        for (size_t i = 0; i < 90; i++) {
            const char *form = forms[i % kinds], *mark = strchr(form, '%');
            rt_words_add(
                &arena, &all,
                rt_format(&arena, "%.*s%zu%s", (int)(mark - form), form, i * 7 % 50, mark + 2));
        }
        const char *listed = rt_words_join(&arena, (rt_words){all.at + 10, 60}, ", ");
        const rt_template *shape = rt_template_read(
            &in, yaml(rt_format(&arena, "{$one-of: [{$one-of: [%s]}, 3]}", listed)));
        const rt_choices choices = rt_template_choices(&arena, shape);
        assert_true(shape->places.count > 0);
        for (size_t i = 0; i < all.count; i++) {
            const rt_value *value = rt_node_value(&in, yaml(all.at[i]));
            size_t first = 0, found;
            while (first < choices.count && !rt_value_equal(choices.at[first]->value, value))
                first++;
            const rt_template *choice = rt_template_find_choice(shape, value, &found);
            assert_int_equal(choice ? found : choices.count, first);
            assert_true(!choice || choice == choices.at[first]);
        }
    }
}

RUN_TESTS(CASE(a_choice_among_many_is_found_as_by_going_through_them), CASE(known_values),
          CASE(known_seeds), CASE(known_order_of_a_sweep), CASE(sweeps_within_a_sweep_add_up),
          CASE(a_new_field_or_entry_changes_no_other),
          CASE(generators_reach_both_ends_and_no_further),
          CASE(a_count_from_outside_replaces_only_that_of_entries_that_generate),
          CASE(a_description_restores_its_corpus),
          CASE(bad_entries_are_refused_before_anything_is_generated))
