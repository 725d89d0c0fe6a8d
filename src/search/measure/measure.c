/* From a trace to its values; and the results of measures, as JSON. */
#include "search/measure/measure.h"

#include "core/limits.h"
#include "input/yaml.h"
#include "model/game.h"

#include <math.h>

static const rt_value *write_interval(const rt_schema *schema, const void *from, rt_arena *arena)
{
    const rt_interval *interval = from;
    rt_value *ends = rt_value_new(arena, RT_LIST);
    (void)schema;
    rt_list_add(arena, ends, rt_value_number(arena, interval->low));
    rt_list_add(arena, ends, rt_value_number(arena, interval->high));
    return ends;
}

static bool read_interval(const rt_schema *schema, const rt_value *value, void *to, rt_arena *arena)
{
    const rt_value *low = rt_item(value, 0), *high = rt_item(value, 1);
    (void)schema;
    (void)arena;
    if (!rt_value_is_number(low) || !rt_value_is_number(high))
        return !value;
    *(rt_interval *)to = (rt_interval){rt_value_real(low), rt_value_real(high)};
    return true;
}

static const rt_schema rt_interval_schema = {
    .size = sizeof(rt_interval), .write = write_interval, .read = read_interval};

static const char *const verdict_names[] = {"within", "too-few-games", "one-sided", "changed"};
RT_ENUM_SCHEMA(rt_measure_verdict, verdict_names);

RT_STRUCT_SCHEMA(rt_valueless,
    {RT_FIELD(rt_valueless, old)},
    {RT_FIELD(rt_valueless, new)},
    {RT_FIELD(rt_valueless, both)});

RT_STRUCT_SCHEMA(rt_measured,
    {RT_FIELD(rt_measured, expression)},
    {RT_FIELD(rt_measured, entry), .optional = true},
    {RT_FIELD(rt_measured, games)},
    {RT_FIELD_OF(rt_measured, no_value, rt_valueless)},
    {RT_FIELD(rt_measured, is_test), .key = "test", RT_ONLY_IF(rt_measured, has_games)},
    {RT_FIELD(rt_measured, means[0]), .key = "old", RT_ONLY_IF(rt_measured, has_games)},
    {RT_FIELD(rt_measured, means[1]), .key = "new", RT_ONLY_IF(rt_measured, has_games)},
    {RT_FIELD(rt_measured, change), RT_ONLY_IF(rt_measured, has_games)},
    {RT_FIELD_OF(rt_measured, interval, rt_interval), RT_ONLY_IF(rt_measured, has_games)},
    {RT_FIELD(rt_measured, reach), RT_ONLY_IF(rt_measured, has_games)},
    {RT_FIELD(rt_measured, within), RT_ONLY_IF(rt_measured, has_limit)},
    {RT_FIELD(rt_measured, relative), .optional = true},
    {RT_FIELD(rt_measured, is_past_relative), .key = "past_relative", .optional = true},
    {RT_FIELD_OF(rt_measured, verdict, rt_measure_verdict), RT_ONLY_IF(rt_measured, has_limit)},
    {RT_FIELD(rt_measured, needed), .optional = true},
    {RT_ARRAY_OF(rt_measured, entries, rt_measured), .optional = true});

bool rt_measures_apply(const rt_corpus *corpus, const rt_scenario *scenario)
{
    return !rt_scenario_is_explored(scenario) || (corpus && rt_corpus_entry_of(corpus, scenario));
}

/* NULL, or why the result is no value of a measure. */
static const char *read_value(rt_expr_result result, rt_arena *arena, rt_game_value *value)
{
    if (result.status != RT_EXPR_DONE)
        return result.status == RT_EXPR_ERROR ? result.message : NULL;
    if (rt_value_is(result.value, RT_BOOL))
        *value = (rt_game_value){RT_TEST_VALUE, result.value->flag};
    else if (rt_value_is_number(result.value))
        *value = (rt_game_value){RT_NUMBER_VALUE, rt_value_real(result.value)};
    else
        return rt_format(arena, "it is %s, and only a number or a test has a mean",
                         rt_yaml_brief(arena, result.value, 40));
    return fabs(value->number) > RT_MAX_MEASURE ? "its size is more than the limit of 1e50" : NULL;
}

bool rt_measures_evaluate(rt_measures measures, const rt_trace *trace, rt_arena *scratch,
                          rt_game_value *values, rt_error *err)
{
    for (size_t i = 0; i < measures.count; i++)
        values[i] = (rt_game_value){0};
    const rt_game game = trace->status == RT_OK ? rt_game_of(scratch, trace) : (rt_game){0};
    if (game.finished == 0)
        return true;
    const rt_scope scope = rt_game_scope(&game, game.finished - 1);
    for (size_t i = 0; i < measures.count; i++) {
        const rt_expr *expr = measures.at[i].expr;
        const char *problem =
            read_value(rt_expr_evaluate(expr, &scope, scratch), scratch, &values[i]);
        if (problem)
            return rt_bad_input(err, "--measure `%s`: at the last step of %s, %s",
                                rt_expr_text(expr), rt_scenario_name(scratch, &trace->scenario),
                                problem);
    }
    return true;
}

rt_measure_verdict rt_measured_verdict(rt_measured_list list)
{
    rt_measure_verdict worst = RT_WITHIN;
    RT_FOR_EACH (rt_measured, it, list)
        worst = RT_MAX(worst, it->verdict);
    return worst;
}

int64_t rt_measured_games_needed(rt_measured_list list)
{
    int64_t most = 0;
    RT_FOR_EACH (rt_measured, it, list)
        most = RT_MAX(most, it->needed);
    return most;
}
