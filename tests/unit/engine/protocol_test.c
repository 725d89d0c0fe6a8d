/* The text of greetings, requests and replies. */
#include "unit.h"

#include "engine/protocol.h"

static const char *greet(const char *message, rt_greeting *greeting)
{
    return rt_greeting_read(&arena, rt_str_of(quoted(message)), greeting);
}

/* Under this seed the first two rolls of "capture" on 1..100 are 66 and 56. */
static rt_trace asked(size_t steps, const char *forced)
{
    return (rt_trace){.scenario = {.step_count = steps, .forced = rt_str_of(quoted(forced))}};
}

/* The problem with a reply to request 7, or "". */
static const char *reply(rt_trace *trace, bool own_dice, const char *message)
{
    rt_reply_reader reader = {.own_dice = own_dice};
    const char *problem = rt_reply_read(&reader, rt_str_of(quoted(message)), 7, trace, &arena);
    problem = rt_str_copy(&arena, rt_str_of(problem)).at;
    rt_reply_reader_free(&reader);
    return problem;
}

TEST(a_greeting_keeps_the_keys_that_we_know)
{
    rt_greeting greeting;
    assert_null(greet("{'protocol':1,'name':'e','version':null,'pid':5,'dice':'own',"
                      "'rules':[{'name':'b','edition':'2','x':0},{'name':'a'}]}\r",
                      &greeting));
    assert_json(greeting.value, "{'dice':'own','name':'e','protocol':1,"
                                "'rules':[{'edition':'2','name':'b'},{'name':'a'}]}");
    assert_true(greeting.own_dice && rt_greeting_has_rule(&greeting, RT_STR("a")));
    assert_string_equal(rt_greeting_rules(&arena, &greeting), "a, b");
}

TEST(a_bad_greeting_is_refused_with_its_cause)
{
    static const char *const rows[][2] = {
        {"[]", "must be a map"},
        {"{'protocol':2,'name':'e','rules':[]}", "\"protocol\" must be 1"},
        {"{'protocol':1,'rules':[]}", "\"name\""},
        {"{'protocol':1,'name':'e','version':1.4,'rules':[]}", "\"version\""},
        {"{'protocol':1,'name':'e'}", "\"rules\""},
        {"{'protocol':1,'name':'e','rules':['a']}", "each rule"},
        {"{'protocol':1,'name':'e','rules':[{'name':'a','edition':5.5}]}", "each rule"},
        {"{'protocol':1,'name':'e','rules':[{'name':'a'},{'name':'a'}]}", "twice"},
    };
    rt_greeting greeting;
    for (size_t i = 0; i < RT_COUNT(rows); i++)
        assert_contains(greet(rows[i][0], &greeting), rows[i][1]);
}

TEST(a_request_is_one_line_with_forced_draws_only_if_it_has_any)
{
    rt_scenario scenario = {.rule = RT_STR("r"), .seed = 1234, .forced = RT_STR("[]")};
    rt_scenario_set_input(&scenario, &arena, json("{'a':'\\n'}"), json("[{}]"));
    rt_buf out = {0};
    rt_request_write(&out, 7, &scenario, false);
    scenario.forced = RT_STR("[[0,\"d\",0,1]]");
    rt_request_write(&out, 8, &scenario, false);
    assert_str(
        rt_buf_finish(&out, &arena),
        quoted("{'id':7,'rule':'r','seed':'00000000000004d2','given':{'a':'\\n'},'steps':[{}]}\n"
               "{'id':8,'rule':'r','seed':'00000000000004d2','given':{'a':'\\n'},'steps':[{}],"
               "'forced':[[0,'d',0,1]]}\n"));
}

TEST(each_form_of_reply_gives_its_trace)
{
    static const struct {
        const char *members, *played, *message;
        rt_status status;
    } rows[] = {
        {"'steps':[{'outcome':{}},{'outcome':{}}],'error':null,'rejected':null,'x':[1]",
         "[{'outcome':{}},{'outcome':{}}]", "", RT_OK},
        {"'steps':[{'outcome':{}}],'done':true", "[{'outcome':{}}]", "", RT_OK},
        {"'rejected':'no'", "[]", "no", RT_REJECTED},
        {"'rejected':'','steps':[{'outcome':{}},{}]", "[{'outcome':{}}]", "", RT_REJECTED},
        {"'rejected':'no','steps':[{'draws':[['capture',1,100,66]]}]",
         "[{'draws':[['capture',1,100,66]]}]", "no", RT_REJECTED},
        {"'error':'oops','rejected':'no','steps':[{'outcome':{}}]", "[]", "oops", RT_CRASHED},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        rt_trace trace = asked(2, "");
        assert_string_equal(reply(&trace, false, rt_format(&arena, "{%s,'id':7}", rows[i].members)),
                            "");
        assert_int_equal(trace.status, rows[i].status);
        assert_str(trace.played, quoted(rows[i].played));
        assert_str(trace.message, rows[i].message);
    }
}

TEST(a_broken_reply_is_refused_with_its_cause)
{
    static const char *const rows[][2] = {
        {"{'steps':[{'outcome':{}}]}", "no \"id\""},
        {"{'id':8,'steps':[{'outcome':{}}]}", "8 came where 7 was due"},
        {"{'id':7,'steps':[]}", "fewer steps"},
        {"{'id':7,'steps':[],'done':1}", "fewer steps"},
        {"{'id':7,'steps':[{'outcome':{}},{'outcome':{}}]}", "more steps"},
        {"{'id':7,'steps':[{'draws':[['a',0,0,0]]}],'done':true}", "no outcome"},
        {"{'id':7,'steps':[{'outcome':[]}]}", "must be a map"},
        {"{'id':7,'steps':[{'outcome':{'a':NaN}}]}", "NaN"},
        {"{'id':7,'steps':[{'outcome':{}}],'rejected':'no'}", "every step has an outcome"},
        {"{'id':7,'rejected':true}", "must be text"},
        {"{'id':7,'steps':[],'steps':[]}", "twice"},
        {"{'id':7}{'id':8}", "at byte 9"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        rt_trace trace = asked(1, "");
        const char *problem = reply(&trace, false, rows[i][0]);
        assert_contains(problem, rows[i][1]);
    }
    rt_trace longer = asked(2, "");
    assert_contains(reply(&longer, false, "{'id':7,'steps':[{},{}],'rejected':'no'}"),
                    "a step has no outcome");
}

static rt_trace rolled(int second, const char *forced, bool own_dice)
{
    rt_trace trace = asked(1, forced);
    const char *message = rt_format(&arena,
                                    "{'id':7,'steps':[{'outcome':{},'draws':"
                                    "[['capture',1,100,66],['capture',1,100,%d]]}]}",
                                    second);
    assert_string_equal(reply(&trace, own_dice, message), "");
    return trace;
}

TEST(every_draw_is_held_to_the_dice_unless_they_are_the_engines_own)
{
    assert_int_equal(rolled(56, "", false).status, RT_OK);
    assert_int_equal(rolled(5, "[[0,'capture',1,5]]", false).status, RT_OK);
    assert_int_equal(rolled(56, "[[0,'capture',1,101]]", false).status, RT_OK);
    assert_int_equal(rolled(5, "", true).status, RT_OK);

    rt_trace wrong = rolled(5, "", false);
    assert_true(wrong.status == RT_CRASHED && wrong.fault_cause == RT_WRONG_DICE);
    assert_contains(wrong.message.at, "port of the dice function is wrong");
    assert_contains(wrong.message.at, "capture#2 = 5 (1..100), where 56 is due");
    assert_contains(rolled(56, "[[0,'capture',1,5]]", false).message.at, "ignores forced draws");
}

RUN_TESTS(CASE(a_greeting_keeps_the_keys_that_we_know),
          CASE(a_bad_greeting_is_refused_with_its_cause),
          CASE(a_request_is_one_line_with_forced_draws_only_if_it_has_any),
          CASE(each_form_of_reply_gives_its_trace), CASE(a_broken_reply_is_refused_with_its_cause),
          CASE(every_draw_is_held_to_the_dice_unless_they_are_the_engines_own))
