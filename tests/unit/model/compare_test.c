/* The comparison of two traces. */
#include "unit.h"

#include "model/compare.h"
#include "wording/difference.h"

static rt_trace trace_of(rt_status status, const char *text)
{
    rt_trace trace = {.status = status};
    rt_steps steps;
    rt_buf scratch = {0};
    rt_json reader = rt_json_reader(&arena, rt_str_of(quoted(text)));
    rt_steps_read(&reader, &steps);
    REQUIRE(rt_json_finish(&reader), "%s", reader.problem);
    rt_steps_pack(steps, &trace, &arena, &scratch);
    rt_buf_free(&scratch);
    return trace;
}

static rt_trace one_step(const char *draws, const char *outcome)
{
    return trace_of(RT_OK, rt_format(&arena, "[{'draws':[%s],'outcome':%s}]", draws, outcome));
}

static rt_difference through(rt_compare_options compare_options, rt_trace old, rt_trace new)
{
    rt_difference difference;
    rt_compare(&arena, &compare_options, &old, &new, &difference);
    return difference;
}

static rt_difference compared(rt_trace old, rt_trace new)
{
    return through((rt_compare_options){0}, old, new);
}

static void assert_difference(rt_difference difference, rt_difference_kind kind, const char *fields,
                              const char *line)
{
    assert_int_equal(difference.kind, kind);
    assert_string_equal(rt_words_join(&arena, difference.fields, " "), fields);
    assert_string_equal(rt_difference_describe(&arena, &difference), line);
}

TEST(the_first_step_that_differs_is_the_one_reported)
{
    rt_trace old = trace_of(RT_OK, "[{'outcome':{'a':1}},{'outcome':{'a':1}},{'outcome':{'b':1}}]");
    rt_trace new = trace_of(RT_OK, "[{'outcome':{'a':1}},{'outcome':{'a':2}},{'outcome':{'b':2}}]");
    rt_trace end = trace_of(RT_OK, "[{'outcome':{'a':1}},{'outcome':{'a':1}},{'outcome':{}}]");
    assert_int_equal(compared(old, old).kind, RT_SAME);
    assert_difference(compared(old, new), RT_OUTCOME, "a", "step 1: a: 1 -> 2");
    assert_difference(compared(old, end), RT_OUTCOME, "b", "step 2: b: 1 -> nothing");
}

TEST(fields_are_folded_and_changes_are_not)
{
    assert_difference(compared(one_step("", "{'u':[{'hp':1},{'hp':2},{'hp':3}],'v':[1]}"),
                               one_step("", "{'u':[{'hp':1},{'hp':0},{'hp':0}],'v':[1,2]}")),
                      RT_OUTCOME, "u[].hp v", "step 0: u[1].hp: 2 -> 0");
}

TEST(numbers_in_a_label_fold_unless_they_name_a_die)
{
    static const char *const rows[][2] = {
        {"hit:unit17", "hit:unit*"}, {"d20", "d20"}, {"hit_d20:7", "hit_d20:*"}, {"3d6", "*d6"},
        {"squad12", "squad*"},       {"éd4", "éd*"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        rt_buf folded = {0};
        rt_label_fold(&folded, rt_str_of(rows[i][0]));
        assert_str(rt_buf_finish(&folded, &arena), rows[i][1]);
    }
}

TEST(each_change_of_draws_is_named)
{
    static const char *const rows[][3] = {
        {"['x',0,9,5],['a',1,6,2],['b',1,8,3]", "x", "x is newly rolled"},
        {"['b',1,8,3]", "a", "a is no longer rolled"},
        {"['c7',1,6,4],['b',1,8,3]", "a c*", "a is renamed c7"},
        {"['b',1,8,3],['a',1,6,2]", "a b", "a is reordered: it now comes after b"},
        {"['a',1,6,2],['b',1,10,3]", "b", "b: 1..8 -> 1..10"},
        {"['a',1,6,5],['b',1,8,3]", "a", "a has another value: 2 -> 5"},
    };
    rt_trace old = one_step("['a',1,6,2],['b',1,8,3]", "{}");
    for (size_t i = 0; i < RT_COUNT(rows); i++)
        assert_difference(compared(old, one_step(rows[i][0], "{}")), RT_DRAWS, rows[i][1],
                          rt_format(&arena, "step 0: %s", rows[i][2]));
}

TEST(cuts_explain_a_difference_and_are_none)
{
    rt_trace old = one_step("['hit',0,99,84,[85]]", "{'hp':0}");
    assert_int_equal(compared(old, one_step("['hit',0,99,84,[84]]", "{'hp':0}")).kind, RT_SAME);
    rt_difference difference = compared(old, one_step("['hit',0,99,84,[84]]", "{'hp':3}"));
    assert_true(difference.kind == RT_OUTCOME && difference.has_cause);
    assert_string_equal(rt_draw_change_describe(&arena, &difference.draw), "hit: 85/100 -> 84/100");
    assert_false(compared(old, one_step("['hit',0,99,84,[90]]", "{'hp':3}")).has_cause);
}

TEST(a_lens_hides_only_what_it_names)
{
    rt_compare_options compare_options = {
        .fields.ignored = rt_words_split(&arena, RT_STR("time"), ' '),
        .ignored_draws = rt_words_split(&arena, RT_STR("fx:*"), ' ')};
    assert_true(rt_tolerances_add(&arena, &compare_options.tolerances, "1"));
    rt_trace old = one_step("", "{'n':1,'time':1,'x':0.5}");
    assert_int_equal(
        through(compare_options, old, one_step("['fx:a',0,1,0]", "{'n':1,'x':1}")).kind, RT_SAME);
    assert_int_equal(through(compare_options, old, one_step("['a',0,1,0]", "{'n':1,'x':1}")).kind,
                     RT_DRAWS);
    assert_difference(through(compare_options, old, one_step("", "{'n':2,'x':2}")), RT_OUTCOME,
                      "n x", "step 0: n: 1 -> 2");
}

TEST(endings_and_faults_name_their_side)
{
    rt_trace ok = one_step("", "{}"), rejected = trace_of(RT_REJECTED, "[]"), reworded = rejected;
    rt_trace crashed = trace_of(RT_CRASHED, "[]");
    reworded.message = RT_STR("other words");
    assert_int_equal(compared(rejected, reworded).kind, RT_SAME);
    assert_difference(compared(ok, rejected), RT_REJECTION, "",
                      "step 0: it was rejected the second time only");
    assert_difference(compared(trace_of(RT_OK, "[]"), ok), RT_OUTCOME, "",
                      "step 0: it had ended the first time only");
    assert_difference(compared(crashed, ok), RT_CRASH, "", "it crashed the first time only");
    assert_int_equal(compared(crashed, trace_of(RT_TIMED_OUT, "[]")).kind, RT_TIMEOUT);
}

TEST(outcomes_of_real_play_are_not_compared_past_an_unlogged_draw)
{
    rt_trace old = one_step("", "{'hp':1}"), new = one_step("['a',1,6,2]", "{'hp':2}");
    assert_int_equal(compared(old, new).kind, RT_OUTCOME);
    old.scenario.logged = true;
    assert_int_equal(compared(old, new).kind, RT_DRAWS);
}

static rt_trace random_trace(void)
{
    static const char *const draws[] = {"", "['a',0,1,0]", "['a',0,1,1]", "['fx',0,1,0]",
                                        "['fx',0,1,1],['a',0,1,0]"};
    rt_buf played = {0};
    bool rejected = random_below(4) == 0;
    for (uint64_t left = random_below(3); left; left--)
        rt_buf_printf(&played, ",{'draws':[%s],'outcome':{'n':%d,'x':%d}}", draws[random_below(3)],
                      random_below(6) == 0, (int)random_below(2));
    if (rejected)
        rt_buf_printf(&played, ",{'draws':[%s]}", draws[random_below(RT_COUNT(draws))]);
    const char *items = rt_buf_finish(&played, &arena).at;
    rt_trace trace = trace_of(rejected ? RT_REJECTED : RT_OK,
                              rt_format(&arena, "[%s]", items + (*items == ',')));
    rt_steps_pack(rt_trace_steps(&arena, &trace), &trace, &arena, &played);
    rt_buf_free(&played);
    return trace;
}

TEST(fingerprints_are_equal_exactly_when_traces_compare_the_same)
{
    const char *x = "x", *fx = "fx";
    const rt_compare_options all[] = {{.by_branch = false},
                                      {.fields.ignored = {&x, 1}},
                                      {.fields.only = {&x, 1}, .ignored_draws = {&fx, 1}}};
    int same = 0;
    for (int i = 0; i < 20000; i++, rt_arena_reset(&arena)) {
        const rt_compare_options *options = &all[random_below(RT_COUNT(all))];
        rt_trace old = random_trace(), new = random_trace();
        bool is_same = through(*options, old, new).kind == RT_SAME;
        assert_int_equal(rt_compare_fingerprint(options, &old) ==
                             rt_compare_fingerprint(options, &new),
                         is_same);
        same += is_same;
    }
    assert_in_range(same, 1000, 19000);
}

/* Most games of one `luck` start alike. */
static rt_trace random_game(uint64_t luck)
{
    static const char *const draws[] = {"", "['a',0,9,0,[3]]", "['a',0,9,0,[5]]", "['a',0,9,4,[5]]",
                                        "['fx',0,1,1],['a',0,9,0]"};
    rt_buf played = {0};
    for (uint64_t left = random_below(8) ? 5 : random_below(5); left; left--, luck >>= 8) {
        uint64_t bits = random_below(4) ? luck : random_bits();
        rt_buf_printf(&played, ",{'draws':[%s],'options':{'m':[%d]},'outcome':{'n':%d,'x':%d}}",
                      draws[(bits & 15) % RT_COUNT(draws)], random_below(40) == 0,
                      (int)(bits >> 4 & 1), (int)(bits >> 5 & 1));
    }
    const char *items = rt_buf_finish(&played, &arena).at;
    rt_trace trace = trace_of(RT_OK, rt_format(&arena, "[%s]", items + (*items == ',')));
    trace.scenario.step_count = 5;
    return trace;
}

TEST(a_brief_comparison_finds_the_same_difference)
{
    const char *x = "x", *fx = "fx";
    const rt_compare_options all[] = {{.by_branch = false},
                                      {.by_branch = true},
                                      {.fields.only = {&x, 1}, .ignored_draws = {&fx, 1}}};
    int shortened = 0;
    for (int i = 0; i < 10000; i++, rt_arena_reset(&arena)) {
        const rt_compare_options *options = &all[random_below(RT_COUNT(all))];
        uint64_t luck = random_bits();
        rt_trace old = random_game(luck), new = random_game(luck);
        rt_difference due = through(*options, old, new), got;
        rt_compare_briefly(&arena, options, &old, &new, &got);
        assert_int_equal(got.kind, due.kind);
        if (!due.kind)
            continue;
        assert_difference(got, due.kind, rt_words_join(&arena, due.fields, " "),
                          rt_difference_describe(&arena, &due));
        assert_true(got.step == due.step && got.has_cause == due.has_cause &&
                    got.draw.kind == due.draw.kind && got.draw.step == due.draw.step);
        shortened += got.steps[RT_AFTER].count < due.steps[RT_AFTER].count;
    }
    assert_true(shortened > 2000);
}

RUN_TESTS(CASE(a_brief_comparison_finds_the_same_difference),
          CASE(fingerprints_are_equal_exactly_when_traces_compare_the_same),
          CASE(the_first_step_that_differs_is_the_one_reported),
          CASE(fields_are_folded_and_changes_are_not),
          CASE(numbers_in_a_label_fold_unless_they_name_a_die), CASE(each_change_of_draws_is_named),
          CASE(cuts_explain_a_difference_and_are_none), CASE(a_lens_hides_only_what_it_names),
          CASE(endings_and_faults_name_their_side),
          CASE(outcomes_of_real_play_are_not_compared_past_an_unlogged_draw))
