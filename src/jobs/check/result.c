/* The result of `check`, as JSON and in one line. */
#include "jobs/check/result.h"

#include "model/schemas.h"
#include "wording/format.h"

RT_ENUM_SCHEMA(rt_basis, rt_basis_names);
RT_ENUM_SCHEMA(rt_case_status, rt_case_status_names);

RT_STRUCT_SCHEMA(rt_found_chance,
    {RT_FIELD(rt_found_chance, that)},
    {RT_FIELD(rt_found_chance, chance.text), .key = "chance"},
    {RT_FIELD(rt_found_chance, chance.probability), .key = "probability"});

RT_STRUCT_SCHEMA(rt_case_odds,
    {RT_FIELD(rt_case_odds, expect)},
    {RT_FIELD(rt_case_odds, chance.text), .key = "chance"},
    {RT_FIELD(rt_case_odds, chance.probability), .key = "probability"});

RT_STRUCT_SCHEMA(rt_case_example,
    {RT_FIELD(rt_case_example, given)},
    {RT_FIELD(rt_case_example, steps)},
    {RT_FIELD(rt_case_example, seed)},
    {RT_FIELD(rt_case_example, forced), .optional = true},
    {RT_FIELD(rt_case_example, outcomes)},
    {RT_FIELD(rt_case_example, notes), .optional = true},
    {RT_FIELD(rt_case_example, draws), .optional = true},
    {RT_FIELD(rt_case_example, key_steps), .optional = true},
    {RT_FIELD(rt_case_example, lost_at), RT_ONLY_IF(rt_case_example, is_lost)},
    {RT_FIELD(rt_case_example, is_only_last_change), .key = "last_change_only", .optional = true},
    {RT_POINTER_TO(rt_case_example, position, rt_position)},
    {RT_FIELD(rt_case_example, state), .optional = true},
    {RT_FIELD(rt_case_example, saved_at), RT_ONLY_IF(rt_case_example, has_state)});

RT_STRUCT_SCHEMA(rt_case_result,
    {RT_FIELD(rt_case_result, name), .key = "case"},
    {RT_FIELD(rt_case_result, rule)},
    {RT_FIELD(rt_case_result, engine)},
    {RT_FIELD(rt_case_result, file)},
    {RT_FIELD(rt_case_result, line)},
    {RT_FIELD(rt_case_result, row), RT_ONLY_IF(rt_case_result, is_row)},
    {RT_FIELD(rt_case_result, property), .optional = true},
    {RT_FIELD_OF(rt_case_result, basis, rt_basis)},
    {RT_FIELD(rt_case_result, cite), .optional = true},
    {RT_FIELD(rt_case_result, note), .optional = true},
    {RT_FIELD(rt_case_result, source), .optional = true},
    {RT_FIELD(rt_case_result, url), .optional = true},
    {RT_FIELD_OF(rt_case_result, status, rt_case_status)},
    {RT_FIELD(rt_case_result, exact)},
    {RT_POINTER_TO(rt_case_result, unfollowed, rt_chance)},
    {RT_FIELD(rt_case_result, samples)},
    {RT_FIELD(rt_case_result, held), .optional = true},
    {RT_FIELD(rt_case_result, message)},
    {RT_FIELD(rt_case_result, has_near_miss), .key = "near_miss", .optional = true},
    {RT_ARRAY_OF(rt_case_result, odds, rt_case_odds), .optional = true},
    {RT_ARRAY_OF(rt_case_result, chances, rt_found_chance), .optional = true},
    {RT_FIELD(rt_case_result, timeline), .optional = true},
    {RT_FIELD(rt_case_result, failure), .optional = true},
    {RT_FIELD(rt_case_result, again), .optional = true},
    {RT_FIELD(rt_case_result, reason), .optional = true},
    {RT_FIELD(rt_case_result, saved_as), .optional = true},
    {RT_POINTER_TO(rt_case_result, example, rt_case_example)},
    {RT_FIELD(rt_case_result, log), .optional = true});

RT_STRUCT_SCHEMA(rt_case_counts,
    {RT_FIELD(rt_case_counts, passed)},
    {RT_FIELD(rt_case_counts, failed)},
    {RT_FIELD(rt_case_counts, known)},
    {RT_FIELD(rt_case_counts, skipped)},
    {RT_FIELD(rt_case_counts, sampled)});

RT_STRUCT_SCHEMA(rt_checked_engine,
    {RT_FIELD(rt_checked_engine, label), .key = "engine"},
    {RT_POINTER_TO(rt_checked_engine, greeting, rt_greeting)},
    {RT_FIELD_OF(rt_checked_engine, counts, rt_case_counts)});

RT_STRUCT_SCHEMA(rt_sometimes_count,
    {RT_FIELD(rt_sometimes_count, name), .key = "case"},
    {RT_FIELD(rt_sometimes_count, steps)},
    {RT_FIELD(rt_sometimes_count, games)});

RT_STRUCT_SCHEMA(rt_rule_coverage,
    {RT_FIELD(rt_rule_coverage, rule)},
    {RT_FIELD(rt_rule_coverage, engine)},
    {RT_FIELD(rt_rule_coverage, games)},
    {RT_FIELD(rt_rule_coverage, steps)},
    {RT_FIELD(rt_rule_coverage, rejected)},
    {RT_POINTER_TO(rt_rule_coverage, explored, rt_explored)},
    {RT_ARRAY_OF(rt_rule_coverage, sometimes, rt_sometimes_count)},
    {RT_FIELD_OF(rt_rule_coverage, reached, rt_coverage), .flattened = true});

RT_STRUCT_SCHEMA(rt_check_result,
    RT_RESULT_HEAD(rt_check_result),
    {RT_FIELD_OF(rt_check_result, shard, rt_shard)},
    {RT_ARRAY_OF(rt_check_result, engines, rt_checked_engine)},
    {RT_ARRAY_OF(rt_check_result, cases, rt_case_result)},
    {RT_FIELD_OF(rt_check_result, counts, rt_case_counts)},
    {RT_ARRAY_OF(rt_check_result, coverage, rt_rule_coverage), .optional = true},
    {RT_POINTER_TO(rt_check_result, code, rt_line_coverage)},
    {RT_ARRAY_OF(rt_check_result, problems, rt_problem)});

const char *rt_check_summary(rt_arena *arena, const rt_check_result *result)
{
    const rt_case_counts *counts = &result->counts;
    size_t problems = result->problems.count;
    rt_buf line = {0};
    rt_buf_printf(&line, "%s passed", rt_thousands(arena, counts->passed));
    if (counts->sampled)
        rt_buf_printf(&line, " (%s sampled)", rt_thousands(arena, counts->sampled));
    rt_buf_printf(&line, ", %s failed", rt_thousands(arena, counts->failed));
    if (counts->known)
        rt_buf_printf(&line, ", %s known", rt_thousands(arena, counts->known));
    if (counts->skipped)
        rt_buf_printf(&line, ", %s skipped", rt_thousands(arena, counts->skipped));
    if (problems)
        rt_buf_printf(&line, ", %zu other problem%s", problems, rt_plural((int64_t)problems));
    if (result->shard.count > 1)
        rt_buf_printf(&line, ", in shard %s alone", rt_shard_text(arena, result->shard));
    return rt_buf_finish(&line, arena).at;
}
