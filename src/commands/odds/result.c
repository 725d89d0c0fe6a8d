/* The result of `odds`, as JSON. */
#include "commands/odds/result.h"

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

RT_STRUCT_SCHEMA(rt_odds_result,
    RT_RESULT_HEAD(rt_odds_result),
    {RT_FIELD(rt_odds_result, exact)},
    {RT_FIELD(rt_odds_result, open_choices), .optional = true},
    {RT_FIELD(rt_odds_result, leaves), .optional = true},
    {RT_FIELD(rt_odds_result, samples), .optional = true},
    {RT_FIELD(rt_odds_result, sampled_because), .optional = true},
    {RT_ARRAY_OF(rt_odds_result, outcomes, rt_odds_outcome)});
