/* The text is JSON, with the keys that an example has in the result. */
#include "cli/example_option.h"

#include "core/dice.h"
#include "core/lookup.h"

enum { MAX_EXAMPLE_BYTES = 4000 };

const rt_option rt_example_option = {
    .name = "example",
    .kind = RT_TAKES_TEXT,
    .placeholder = "JSON",
    .help = "play this variant of the one scenario, as `again` does",
};

typedef struct {
    const rt_value *given, *steps, *forced;
    uint64_t seed;
} variant;

extern const rt_schema variant_schema;
RT_STRUCT_SCHEMA(variant,
    {RT_FIELD(variant, given)},
    {RT_FIELD(variant, steps), .optional = true},
    {RT_FIELD(variant, forced), .optional = true},
    {RT_FIELD(variant, seed)});

const char *rt_example_option_text(rt_arena *arena, const rt_diff_example *example)
{
    const variant brief = {example->given,
                           rt_diff_example_has_steps(example) ? example->steps : NULL,
                           rt_length(example->forced) ? example->forced : NULL, example->seed};
    rt_str json = rt_value_json(arena, rt_schema_write(&variant_schema, &brief, arena));
    if (!(example->shrunk || example->hunted || example->explored || example->aimed) ||
        example->resumed_at || json.len > MAX_EXAMPLE_BYTES)
        return "";
    return rt_option_repeat(arena, &rt_example_option, json.at);
}

static bool are_steps(const rt_value *steps)
{
    RT_EACH (step, steps)
        if (step->type != RT_MAP)
            return false;
    return rt_length(steps) > 0 && rt_length(steps) <= RT_MAX_STEPS;
}

/* Returns NULL, or what is wrong. What the text leaves out of the seed stays as it is. */
static const char *read_variant(rt_arena *arena, const char *text, rt_scenario *scenario)
{
    rt_json json = rt_json_reader(arena, rt_str_of(text));
    const rt_value *value = rt_json_map(&json, "it");
    variant read = {.steps = rt_json_parse(arena, RT_STR("[{}]")), .seed = scenario->seed};
    if (!rt_json_finish(&json))
        return json.problem;
    if (!rt_schema_read(&variant_schema, value, &read, arena))
        return "\"seed\" must be 16 hex digits";
    if (!rt_value_is(read.given, RT_MAP) || !are_steps(read.steps))
        return "\"given\" must be a map, and \"steps\" a list of maps";
    rt_scenario_set_input(scenario, arena, read.given, read.steps);
    scenario->seed = read.seed;
    scenario->forced = read.forced ? rt_value_json(arena, read.forced) : (rt_str){0};
    if (!read.forced)
        return NULL;
    json = rt_json_reader(arena, scenario->forced);
    rt_dice_read_forced(&(rt_dice){.arena = arena}, &json);
    return json.problem;
}

bool rt_example_option_apply(rt_cli *cli, rt_scenario *scenario)
{
    const char *text = rt_arg_text(&cli->args, &rt_example_option, NULL);
    const char *problem = text ? read_variant(cli->arena, text, scenario) : NULL;
    return !problem || rt_bad_input(cli->err, "--example: %s", problem);
}

bool rt_example_option_read(rt_cli *cli, rt_diff *diff)
{
    if (!rt_arg_given(&cli->args, &rt_example_option))
        return true;
    if (!rt_diff_has_two_engines(diff) || rt_shard_size(diff->shard, diff->source->total) != 1)
        return rt_bad_input(cli->err, "--example needs two engines, and --number");
    rt_scenario numbered, *example = RT_NEW(cli->arena, rt_scenario, 1);
    if (!rt_source_get(diff->source, rt_shard_first(diff->shard), &numbered, cli->err))
        return false;
    *example = rt_scenario_copy(cli->arena, &numbered);
    diff->example = example;
    diff->keeps_examples = true;
    return rt_example_option_apply(cli, example);
}
