/* Digests and shards. The known answers are frozen: they follow from docs/specification.md. */
#include "unit.h"

#include "core/digest.h"
#include "model/trace.h"

static rt_trace played(void)
{
    rt_trace trace = {
        .scenario = {.rule = RT_STR("demo"), .entry = RT_STR("e"), .seed = 1234},
        .played = rt_str_of(quoted("[{'draws':[['group-size',0,3,2]],'outcome':{'hp':1}}]"))};
    rt_scenario_set_input(&trace.scenario, &arena, json("{'hp':3}"), json("[{}]"));
    return trace;
}

static rt_trace rejected(void)
{
    rt_trace trace = {
        .scenario = {.rule = RT_STR("demo"), .entry = RT_STR("e"), .index = 1, .seed = UINT64_MAX},
        .status = RT_REJECTED,
        .played = RT_STR("[]")};
    rt_scenario_set_input(&trace.scenario, &arena, json("{'hp':-1}"), json("[{}]"));
    return trace;
}

static uint64_t digest_of(rt_trace trace)
{
    rt_buf text = {0};
    uint64_t digest = rt_trace_digest(&trace, &text);
    rt_str covered = rt_buf_finish(&text, &arena);
    assert_str(covered, canonical(rt_json_parse(&arena, covered)));
    return digest;
}

TEST(known_answers)
{
    assert_int_equal(rt_digest((rt_str){0}), 0x2d06800538d394c2);
    assert_int_equal(digest_of(played()), 0x39d73ebb01bc39d9);
    assert_int_equal(digest_of(rejected()), 0x72d8cc1bbf00e246);
    assert_int_equal(rt_run_digest((rt_run_sum){2, digest_of(played()) + digest_of(rejected())}),
                     0xb0ceff55a8d75d76);
}

TEST(a_long_trace_has_the_digest_of_its_text)
{
    rt_trace trace = played();
    for (size_t len = 1; len < 20000; len += 1 + random_below(200)) {
        rt_buf text = {0};
        trace.played =
            rt_str_of(quoted(rt_format(&arena, "[{'outcome':{'a':'%s'}}]", repeated("x", len))));
        uint64_t digest = rt_trace_digest(&trace, &text);
        text.len = 0;
        rt_trace_write(&text, &trace);
        assert_int_equal(digest, rt_digest(rt_buf_finish(&text, &arena)));
    }
}

TEST(a_digest_leaves_out_number_cuts_message_and_log)
{
    rt_trace trace = played();
    trace.scenario.number = 9;
    trace.cuts = RT_STR("[[2]]");
    trace.message = trace.log = RT_STR("words");
    assert_int_equal(digest_of(rt_trace_copy(&arena, &trace)), digest_of(played()));
}

TEST(each_number_is_in_one_shard_and_the_sizes_add_up)
{
    for (int i = 0; i < 300; i++) {
        int64_t total = (int64_t)random_below(60), count = 1 + (int64_t)random_below(40);
        int64_t large = RT_MAX_SCENARIOS - total, large_sum = 0;
        int owners[60] = {0};
        for (rt_shard shard = {1, count}; shard.index <= count; shard.index++) {
            int64_t size = 0;
            for (int64_t number = 0; number < total; number++) {
                size += rt_shard_has(shard, number);
                owners[number] += rt_shard_has(shard, number);
            }
            assert_int_equal(rt_shard_size(shard, total), size);
            large_sum += rt_shard_size(shard, large);
        }
        for (int64_t number = 0; number < total; number++)
            assert_int_equal(owners[number], 1);
        assert_int_equal(large_sum, large);
        assert_int_equal(rt_shard_size((rt_shard){0}, total), total);
    }
}

RUN_TESTS(CASE(known_answers), CASE(a_long_trace_has_the_digest_of_its_text),
          CASE(a_digest_leaves_out_number_cuts_message_and_log),
          CASE(each_number_is_in_one_shard_and_the_sizes_add_up))
