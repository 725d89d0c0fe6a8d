/* Reading and packing steps, and the branches of a draw. */
#include "unit.h"

#include "model/replay.h"
#include "model/steps.h"

static const char *read_steps(const char *text, rt_steps *steps)
{
    rt_json reader = rt_json_reader(&arena, rt_str_of(quoted(text)));
    rt_steps_read(&reader, steps);
    rt_json_finish(&reader);
    return reader.problem;
}

static rt_steps steps_of(const char *text)
{
    rt_steps steps;
    const char *problem = read_steps(text, &steps);
    REQUIRE(!problem, "%s", problem);
    return steps;
}

static rt_trace packed(rt_steps steps)
{
    rt_trace trace = {0};
    rt_buf scratch = {0};
    rt_steps_pack(steps, &trace, &arena, &scratch);
    rt_buf_free(&scratch);
    return trace;
}

TEST(packing_is_canonical_and_keeps_cuts_apart)
{
    rt_steps steps = steps_of("[{'outcome':{'b':1.0,'a':2},'draws':[],'other':1},"
                              " {'draws':[['a',0,9,3,[5]],['b',1,6,2],['a',0,9,9,[]]]}]");
    for (int round = 0; round < 2; round++) {
        rt_trace trace = packed(steps);
        assert_str(trace.played, quoted("[{'outcome':{'a':2,'b':1}},"
                                        "{'draws':[['a',0,9,3],['b',1,6,2],['a',0,9,9]]}]"));
        assert_str(trace.cuts, "[[5],null,[]]");
        assert_true(rt_steps_unpack(&arena, &trace, &steps));
    }
    assert_int_equal(rt_steps_finished(steps), 1);
    assert_json(rt_steps_outcomes(&arena, steps), "[{'a':2,'b':1}]");
    const rt_script script = rt_script_of_game(&arena, &(rt_scenario){.steps = RT_STR("[{},{}]")},
                                               steps, RT_MOVES_AND_DICE);
    assert_str(rt_script_write(&arena, &script).forced,
               quoted("[[1,'a',0,3],[1,'b',0,2],[1,'a',1,9]]"));
}

TEST(cuts_that_do_not_fit_the_draws_are_damage)
{
    rt_steps steps = steps_of("[{'draws':[['a',0,9,3]]}]");
    rt_trace trace = packed(steps);
    assert_int_equal(trace.cuts.len, 0);
    trace.cuts = RT_STR("[]");
    assert_false(rt_steps_unpack(&arena, &trace, &steps));
    trace.cuts = RT_STR("[null,null]");
    assert_false(rt_steps_unpack(&arena, &trace, &steps));
}

TEST(cuts_make_the_branches)
{
    static const struct {
        const char *cuts, *text;
        int64_t count, taken, first, last;
    } rows[] = {
        {"null", "a = 4 (1..10)", 10, 3, 4, 4},
        {"[]", "a = 4 (1..10, one result)", 1, 0, 1, 10},
        {"[1,11]", "a = 4 (1..10, one result)", 1, 0, 1, 10},
        {"[5]", "a = 4 (4/10)", 2, 0, 1, 4},
        {"[4,4,10]", "a = 4 (3:6:1)", 3, 1, 4, 9},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        const rt_draw *draw =
            steps_of(rt_format(&arena, "[{'draws':[['a',1,10,4,%s]]}]", rows[i].cuts)).at->draws;
        int64_t first, last;
        rt_draw_branch_bounds(draw, rows[i].taken, &first, &last);
        assert_string_equal(rt_draw_describe(&arena, draw), rows[i].text);
        assert_int_equal(rt_draw_branch_count(draw), rows[i].count);
        assert_int_equal(rt_draw_branch_taken(draw), rows[i].taken);
        assert_true(first == rows[i].first && last == rows[i].last);
    }
}

TEST(malformed_draws_are_refused)
{
    static const char *const rows[][2] = {
        {"['a',1,6]", "a draw must be"},
        {"[1,1,6,1]", "expected text"},
        {"['a',1,6,1.5]", "expected an integer"},
        {"['a',6,1,3]", "empty or too wide"},
        {"['a',0,9007199254740992,3]", "empty or too wide"},
        {"['a',1,6,7]", "outside 1..6"},
        {"['a',1,6,1,[4,2]]", "not in order"},
        {"['a',1,6,1,[2],0]", "nothing after its cuts"},
    };
    rt_steps steps;
    for (size_t i = 0; i < RT_COUNT(rows); i++)
        assert_contains(read_steps(rt_format(&arena, "[{'draws':[%s]}]", rows[i][0]), &steps),
                        rows[i][1]);
}

TEST(labels_steps_and_draws_are_limited)
{
    rt_steps steps;
    for (size_t over = 0; over < 2; over++) {
        const char *texts[] = {
            rt_format(&arena, "[{'draws':[['%s',0,0,0]]}]",
                      repeated("x", RT_MAX_LABEL_BYTES + over)),
            rt_format(&arena, "[%s{}]", repeated("{},", RT_MAX_STEPS - 1 + over)),
            rt_format(&arena, "[{'draws':[['',0,0,0]]},{'draws':[%s['',0,0,0]]}]",
                      repeated("['',0,0,0],", RT_MAX_DRAWS - 2 + over))};
        for (size_t i = 0; i < RT_COUNT(texts); i++) {
            const char *problem = read_steps(texts[i], &steps);
            if (over)
                assert_contains(problem, "the limit");
            else
                assert_null(problem);
        }
        rt_arena_free(&arena);
    }
}

RUN_TESTS(CASE(packing_is_canonical_and_keeps_cuts_apart),
          CASE(cuts_that_do_not_fit_the_draws_are_damage), CASE(cuts_make_the_branches),
          CASE(malformed_draws_are_refused), CASE(labels_steps_and_draws_are_limited))
