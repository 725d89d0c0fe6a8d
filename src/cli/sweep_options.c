/* A range is stepped through in exact fractions, so 0..1:0.1 ends at 1. */
#include "cli/sweep_options.h"

#include "core/fraction.h"
#include "core/lookup.h"
#include "model/field_path.h"

enum { MOST_AXES = 2 };

const rt_option rt_by_option = {
    .name = "by",
    .kind = RT_TAKES_MANY,
    .placeholder = "PATH=VALUES",
    .help = "repeat for a field of given, as A,B,C or 1..30 or 0..60:10; or `step`",
};

/* NULL if the text is no number. */
static const rt_value *read_number(rt_arena *arena, const char *from, const char *to)
{
    const rt_value *number = rt_json_parse(arena, (rt_str){from, (size_t)(to - from)});
    return rt_value_is_number(number) ? number : NULL;
}

RT_MUST_USE static const rt_value *read_range(rt_cli *cli, const char *text, const char *dots)
{
    rt_arena *arena = cli->arena;
    const char *end = text + strlen(text), *colon = strchr(dots, ':');
    const rt_value *numbers[3] = {
        read_number(arena, text, dots), read_number(arena, dots + 2, colon ? colon : end),
        colon ? read_number(arena, colon + 1, end) : rt_value_int(arena, 1)};
    if (!numbers[0] || !numbers[1] || !numbers[2] || rt_value_real(numbers[2]) <= 0 ||
        rt_value_compare_numbers(numbers[0], numbers[1]) > 0) {
        rt_error_set(
            cli->err, RT_ERROR_INPUT,
            "--by: \"%s\" is no range; write LOW..HIGH, or LOW..HIGH:STRIDE with a stride above 0",
            text);
        return NULL;
    }
    const rt_fraction last = rt_fraction_of_number(arena, numbers[1]),
                      stride = rt_fraction_of_number(arena, numbers[2]);
    rt_value *values = rt_value_new(arena, RT_LIST);
    for (rt_fraction at = rt_fraction_of_number(arena, numbers[0]);
         rt_fraction_compare(&at, &last) <= 0 && values->count <= RT_MAX_SWEEP_POINTS;
         at = rt_fraction_combine(arena, &at, '+', &stride)) {
        int64_t whole;
        rt_list_add(arena, values,
                    rt_fraction_to_int(&at, &whole)
                        ? rt_value_int(arena, whole)
                        : rt_value_number(arena, rt_fraction_real(&at)));
    }
    return values;
}

RT_MUST_USE static const rt_value *read_values(rt_cli *cli, const char *text)
{
    const char *dots = strstr(text, "..");
    if (dots && !strpbrk(text, ",\"'"))
        return read_range(cli, text, dots);
    const rt_yaml *file =
        rt_yaml_parse(cli->arena, "--by", rt_str_of(rt_format(cli->arena, "[%s]", text)), cli->err);
    const rt_value *values = file ? rt_node_value(&cli->in, file->documents[0]) : NULL;
    if (values && rt_length(values) == 0)
        rt_error_set(cli->err, RT_ERROR_INPUT, "--by: give at least one value after the =");
    return rt_length(values) ? values : NULL;
}

RT_MUST_USE static bool read_axis(rt_cli *cli, const char *text, const rt_scenario *base,
                                  rt_sweep *sweep)
{
    const char *equals = strchr(text, '=');
    rt_odds_axis axis = {
        rt_format(cli->arena, "%.*s", (int)(equals ? (size_t)(equals - text) : strlen(text)), text),
        NULL};
    if (!equals && strcmp(text, "step") != 0)
        return rt_bad_input(cli->err,
                            "--by %s: expected PATH=A,B,C, PATH=LOW..HIGH or the word step", text);
    RT_FOR_EACH (rt_odds_axis, earlier, sweep->axes)
        if (strcmp(earlier->path, axis.path) == 0)
            return rt_bad_input(cli->err, "--by has %s twice", axis.path);
    if (equals) {
        axis.values = read_values(cli, equals + 1);
    } else {
        rt_value *steps = rt_value_new(cli->arena, RT_LIST);
        while (steps->count < base->step_count)
            rt_list_add(cli->arena, steps, rt_value_int(cli->arena, steps->count));
        axis.values = steps;
        sweep->step_axis = (int)sweep->axes.count;
    }
    *RT_PUSH(cli->arena, sweep->axes.at, sweep->axes.count) = axis;
    return axis.values != NULL;
}

/* Makes the maps on the way, but no list. */
RT_MUST_USE static bool set_field(rt_cli *cli, rt_value *given, const char *name,
                                  const rt_value *value)
{
    rt_field_path path;
    size_t skipped = strncmp(name, "given.", strlen("given.")) ? 0 : strlen("given.");
    if (!rt_field_path_read(cli->arena, rt_str_of(name + skipped), &path))
        return rt_bad_input(cli->err, "--by: \"%s\" is no path, such as hero.hp or team[0].hp",
                            name);
    rt_value *owner = given;
    for (size_t i = 0; i < path.count; i++) {
        const rt_path_part *part = &path.at[i];
        const rt_value *child =
            part->key.len ? rt_map_get(owner, part->key) : rt_item(owner, part->index);
        if (part->key.len ? owner->type != RT_MAP : !child)
            return rt_bad_input(cli->err, "--by: --given has no place for %s", name);
        child = i + 1 == path.count ? rt_value_copy(cli->arena, value)
                : child             ? child
                                    : rt_value_new(cli->arena, RT_MAP);
        if (part->key.len)
            rt_map_put(cli->arena, owner, part->key, child);
        else
            owner->items[part->index] = child;
        owner = (rt_value *)child;
    }
    return true;
}

RT_MUST_USE static bool add_scenarios(rt_cli *cli, rt_scenario scenario, size_t axis,
                                      rt_sweep *sweep)
{
    axis += (int)axis == sweep->step_axis;
    if (axis == sweep->axes.count) {
        *RT_PUSH(cli->arena, sweep->scenarios.at, sweep->scenarios.count) = scenario;
        return true;
    }
    const rt_str base = scenario.given;
    RT_EACH (value, sweep->axes.at[axis].values) {
        rt_value *given = rt_json_parse(cli->arena, base);
        if (!set_field(cli, given, sweep->axes.at[axis].path, value))
            return false;
        scenario.given = rt_value_json(cli->arena, given);
        if (!add_scenarios(cli, scenario, axis + 1, sweep))
            return false;
    }
    return true;
}

bool rt_sweep_read(rt_cli *cli, const rt_scenario *base, rt_sweep *sweep)
{
    rt_words texts = rt_arg_all(&cli->args, &rt_by_option);
    size_t points = 1;
    *sweep = (rt_sweep){.step_axis = -1};
    if (texts.count > MOST_AXES)
        return rt_bad_input(cli->err, "--by can be given once for a table, or twice for a grid");
    for (size_t i = 0; i < texts.count; i++) {
        if (!read_axis(cli, texts.at[i], base, sweep))
            return false;
        points *= sweep->axes.at[i].values->count;
    }
    return points <= RT_MAX_SWEEP_POINTS
               ? add_scenarios(cli, *base, 0, sweep)
               : rt_bad_input(cli->err, "--by asks for more than the limit of %d points",
                              RT_MAX_SWEEP_POINTS);
}
