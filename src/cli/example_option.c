/* example_text.h has the form of the text. */
#include "cli/example_option.h"

#include "cli/example_text.h"

enum { MAX_EXAMPLE_BYTES = 4000 }; /* with its quotes escaped, it fits a line of cmd.exe */

const rt_option rt_example_option = {
    .name = "example",
    .kind = RT_TAKES_TEXT,
    .placeholder = "JSON",
    .help = "start from this game, as `again` does",
};

static const char *repeat(rt_arena *arena, const rt_value *example)
{
    rt_str json = rt_value_json(arena, example);
    return json.len > MAX_EXAMPLE_BYTES ? "" : rt_option_repeat(arena, &rt_example_option, json.at);
}

const char *rt_example_option_text(rt_arena *arena, const rt_diff_example *example)
{
    bool is_variant = example->shrunk || example->hunted || example->explored || example->aimed;
    return is_variant && !example->resumed_at
               ? repeat(arena, rt_example_write(arena, &example->game, example->has_bots))
               : "";
}

static rt_str entry_name(rt_arena *arena, rt_str rule, rt_str id)
{
    return rt_str_of(rt_format(arena, "%.*s/%.*s", RT_FMT(rule), RT_FMT(id)));
}

const char *rt_example_option_for_check(rt_arena *arena, const rt_case_result *entry)
{
    if (!entry->property || !entry->example)
        return "";
    const rt_scenario *game = &entry->example->game;
    rt_value *example = rt_example_write(arena, game, entry->example->has_bots);
    rt_map_put(arena, example, RT_STR("entry"),
               rt_value_text(arena, entry_name(arena, game->rule, game->entry)));
    return repeat(arena, example);
}

/* Returns the option's map, or NULL after an error. */
static const rt_value *read_game(rt_cli *cli, rt_scenario *scenario)
{
    rt_json json =
        rt_json_reader(cli->arena, rt_str_of(rt_arg_text(&cli->args, &rt_example_option, "")));
    const rt_value *map = rt_json_map(&json, "it");
    const char *problem =
        rt_json_finish(&json) ? rt_example_read(cli->arena, map, scenario) : json.problem;
    return !problem || rt_bad_input(cli->err, "--example: %s", problem) ? map : NULL;
}

bool rt_example_option_apply(rt_cli *cli, rt_scenario *scenario)
{
    return !rt_arg_given(&cli->args, &rt_example_option) || read_game(cli, scenario);
}

bool rt_example_option_read_for_check(rt_cli *cli, rt_check *check)
{
    if (!rt_arg_given(&cli->args, &rt_example_option))
        return true;
    rt_scenario *example = RT_NEW(cli->arena, rt_scenario, 1);
    const rt_value *map = read_game(cli, example);
    for (size_t i = 0; map && i < check->corpus->entry_count; i++) {
        const rt_entry *entry = &check->corpus->entries[i];
        if (rt_str_equal(entry_name(cli->arena, entry->rule, entry->id),
                         rt_get_str(map, "entry"))) {
            example->rule = entry->rule;
            example->entry = entry->id;
            example->number = entry->first;
            check->example = example;
            return true;
        }
    }
    return map && rt_bad_input(cli->err,
                               "--example: \"entry\" must name an entry of the corpus, as RULE/ID");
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
    return rt_example_option_apply(cli, example);
}
