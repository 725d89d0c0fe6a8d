/* The result of `odds`, as JSON. */
#include "jobs/odds/result.h"

#include "core/lookup.h"

/* [LOW, HIGH] */
static const rt_value *write_interval(const rt_schema *schema, const void *from, rt_arena *arena)
{
    const rt_odds_interval *interval = from;
    rt_value *pair = rt_value_new(arena, RT_LIST);
    (void)schema;
    rt_list_add(arena, pair, rt_value_number(arena, interval->low));
    rt_list_add(arena, pair, rt_value_number(arena, interval->high));
    return pair;
}

static bool read_interval(const rt_schema *schema, const rt_value *value, void *to, rt_arena *arena)
{
    rt_odds_interval *interval = to;
    (void)schema;
    return !value || (rt_length(value) == 2 &&
                      rt_schema_read(&rt_real_schema, value->items[0], &interval->low, arena) &&
                      rt_schema_read(&rt_real_schema, value->items[1], &interval->high, arena));
}

static const rt_schema rt_odds_interval_schema = {
    .size = sizeof(rt_odds_interval), .write = write_interval, .read = read_interval};

RT_STRUCT_SCHEMA(rt_odds_outcome,
    {RT_FIELD(rt_odds_outcome, steps)},
    {RT_FIELD(rt_odds_outcome, rejection), .key = "rejected",
     RT_ONLY_IF(rt_odds_outcome, is_rejected)},
    {RT_FIELD(rt_odds_outcome, chance.text), .key = "chance"},
    {RT_FIELD(rt_odds_outcome, chance.probability), .key = "probability"},
    {RT_FIELD(rt_odds_outcome, count), RT_ONLY_IF(rt_odds_outcome, is_sampled)},
    {RT_FIELD_OF(rt_odds_outcome, interval, rt_odds_interval),
     RT_ONLY_IF(rt_odds_outcome, is_sampled)});

RT_STRUCT_SCHEMA(rt_odds_value,
    {RT_FIELD(rt_odds_value, value)},
    {RT_FIELD(rt_odds_value, fraction), .optional = true},
    {RT_FIELD(rt_odds_value, rejection), .key = "rejected", RT_ONLY_IF(rt_odds_value, is_rejected)},
    {RT_FIELD(rt_odds_value, is_passed_over), .key = "passed_over", .optional = true},
    {RT_FIELD(rt_odds_value, chance.text), .key = "chance"},
    {RT_FIELD(rt_odds_value, chance.probability), .key = "probability"},
    {RT_FIELD_OF(rt_odds_value, interval, rt_odds_interval), RT_ONLY_IF(rt_odds_value, is_sampled)});

RT_STRUCT_SCHEMA(rt_odds_of,
    {RT_FIELD(rt_odds_of, expression)},
    {RT_FIELD(rt_odds_of, mean), RT_ONLY_IF(rt_odds_of, has_mean)},
    {RT_FIELD(rt_odds_of, exact_mean), .optional = true},
    {RT_FIELD_OF(rt_odds_of, mean_interval, rt_odds_interval), RT_ONLY_IF(rt_odds_of, is_sampled)},
    {RT_ARRAY_OF(rt_odds_of, values, rt_odds_value)});

RT_STRUCT_SCHEMA(rt_odds_method,
    {RT_FIELD(rt_odds_method, exact)},
    {RT_FIELD(rt_odds_method, open_choices), .optional = true},
    {RT_FIELD(rt_odds_method, pools), .optional = true},
    {RT_FIELD(rt_odds_method, leaves), .optional = true},
    {RT_FIELD(rt_odds_method, states), .optional = true},
    {RT_FIELD(rt_odds_method, samples), .optional = true},
    {RT_FIELD(rt_odds_method, sampled_because), .optional = true},
    {RT_POINTER_TO(rt_odds_method, unfollowed, rt_chance)});

RT_STRUCT_SCHEMA(rt_odds_point,
    {RT_FIELD(rt_odds_point, at), .optional = true},
    {RT_FIELD(rt_odds_point, engine), .optional = true},
    {RT_FIELD_OF(rt_odds_point, method, rt_odds_method), .flattened = true},
    {RT_POINTER_TO(rt_odds_point, not_ended, rt_chance)},
    {RT_ARRAY_OF(rt_odds_point, of, rt_odds_of), .optional = true});

RT_STRUCT_SCHEMA(rt_odds_axis,
    {RT_FIELD(rt_odds_axis, path)},
    {RT_FIELD(rt_odds_axis, values)});

RT_STRUCT_SCHEMA(rt_odds_result,
    RT_RESULT_HEAD(rt_odds_result),
    {RT_FIELD_OF(rt_odds_result, whole, rt_odds_point), .flattened = true},
    {RT_ARRAY_OF(rt_odds_result, outcomes, rt_odds_outcome), RT_ONLY_IF(rt_odds_result, has_outcomes)},
    {RT_ARRAY_OF(rt_odds_result, axes, rt_odds_axis), .key = "by", .optional = true},
    {RT_FIELD(rt_odds_result, engines), .optional = true},
    {RT_ARRAY_OF(rt_odds_result, points, rt_odds_point), .optional = true});
