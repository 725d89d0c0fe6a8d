/* A few bytes can stand for a great deal here, so the limits are checked before anything grows. */
#include "cli/example_text.h"

#include "core/dice.h"
#include "core/limits.h"
#include "core/nearest.h"
#include "core/repeats.h"
#include "core/schema.h"
#include "model/script.h"
#include "wording/contrast.h"

enum { FEWEST_REPEATED = 4 }; /* items; fewer are as short when spelt out */
enum { QUOTED_BYTES = 40 };   /* of a wrong value, which is enough to find it by */

typedef struct {
    const rt_value *given, *steps, *moves, *dice, *forced;
    uint64_t seed;
    bool even;
} variant;

extern const rt_schema variant_schema;
RT_STRUCT_SCHEMA(variant,
    {RT_FIELD(variant, given)},
    {RT_FIELD(variant, steps), .optional = true},
    {RT_FIELD(variant, moves), .optional = true},
    {RT_FIELD(variant, dice), .optional = true},
    {RT_FIELD(variant, forced), .optional = true},
    {RT_FIELD(variant, even), .optional = true},
    {RT_FIELD(variant, seed)});

static const rt_value *shorten(rt_arena *arena, const rt_value *list)
{
    rt_table seen = {.arena = arena};
    size_t *numbers = RT_NEW(arena, size_t, list->count), spelt = 0;
    RT_EACH (item, list)
        numbers[item_at] = rt_number_of(&seen, rt_value_json(arena, item));
    rt_value *brief = rt_value_new(arena, RT_LIST);
    for (size_t at = 0; at < list->count;) {
        rt_repeat repeat = rt_repeat_at(numbers + at, list->count - at);
        rt_value *into = brief;
        if (repeat.period * repeat.times < FEWEST_REPEATED) {
            repeat = (rt_repeat){1, 1};
        } else {
            rt_list_add(arena, brief, into = rt_value_new(arena, RT_LIST));
            rt_list_add(arena, into,
                        rt_value_text(arena, rt_str_of(rt_format(arena, "%zux", repeat.times))));
        }
        for (size_t i = at; i < at + repeat.period; i++) {
            const rt_value *item = list->items[i];
            bool is_known = item->type == RT_MAP && item->count && numbers[i] < spelt;
            rt_list_add(arena, into, is_known ? rt_value_int(arena, (int64_t)numbers[i]) : item);
            spelt = RT_MAX(spelt, numbers[i] + 1);
        }
        at += repeat.period * repeat.times;
    }
    return brief;
}

/* The list's last item, once it has been filled up to that index with empty values of the type. */
static const rt_value **reach(rt_arena *arena, rt_value *list, size_t index, rt_type type)
{
    while (list->count <= index)
        rt_list_add(arena, list, rt_value_new(arena, type));
    return &list->items[index];
}

/* NULL where most steps would have no roll of most labels. */
static const rt_value *write_dice(rt_arena *arena, const rt_script *script)
{
    rt_table labels = {.arena = arena};
    for (size_t step = 0; step < script->steps.count; step++) {
        RT_FOR_EACH (rt_script_die, die, script->steps.at[step].dice) {
            rt_table_entry *label = rt_table_put(&labels, die->label);
            if (labels.count * script->steps.count > RT_MAX_DRAWS || die->n >= RT_MAX_DRAWS)
                return NULL;
            label->value = label->value ? label->value : rt_value_new(arena, RT_LIST);
            rt_value *rolls = (rt_value *)*reach(arena, label->value, step, RT_LIST);
            *reach(arena, rolls, die->n, RT_NULL) = rt_value_int(arena, die->value);
        }
    }
    rt_value *dice = rt_value_new(arena, RT_MAP);
    for (size_t i = 0; i < labels.count; i++) {
        rt_value *column = labels.entries[i].value;
        RT_EACH (rolls, column)
            column->items[rolls_at] = rolls->count == 1 ? rolls->items[0] : rolls;
        rt_map_append(arena, dice, labels.entries[i].key, shorten(arena, column));
    }
    rt_map_sort(dice);
    return dice;
}

rt_value *rt_example_write(rt_arena *arena, const rt_scenario *game, bool has_bots)
{
    const rt_script script = rt_script_of(arena, game);
    rt_value *moves = rt_value_new(arena, RT_LIST);
    for (size_t step = 0; step < script.steps.count; step++)
        if (script.steps.at[step].moves)
            *reach(arena, moves, step, RT_MAP) = script.steps.at[step].moves;
    variant brief = {.given = rt_json_parse(arena, game->given),
                     .moves = moves->count ? shorten(arena, moves) : NULL,
                     .seed = game->seed,
                     .even = has_bots && game->choosing != RT_AS_RULE_SAYS};
    if (!rt_str_equal(game->steps, RT_STR("[{}]")))
        brief.steps = shorten(arena, rt_json_parse(arena, game->steps));
    if (game->forced.len > sizeof "[]") {
        const rt_value *dice = write_dice(arena, &script);
        if (dice && script.steps.count > 1 && rt_value_json(arena, dice).len < game->forced.len)
            brief.dice = dice;
        else
            brief.forced = rt_json_parse(arena, game->forced);
    }
    return (rt_value *)rt_schema_write(&variant_schema, &brief, arena);
}

/* How many times the rest of ["88x", ...] stands; 0 for any other item. */
static size_t times_of(rt_arena *arena, const rt_value *item)
{
    rt_str text = rt_value_str(rt_item(item, 0));
    const rt_value *count = text.len > 1 && text.at[text.len - 1] == 'x' && item->count > 1
                                ? rt_json_parse(arena, (rt_str){text.at, text.len - 1})
                                : NULL;
    return rt_value_is(count, RT_INT) && count->integer > 0 ? (size_t)count->integer : 0;
}

/* With its repeats written out. NULL if it is no list, or would have more than `most` items. */
static rt_value *lengthen(rt_arena *arena, const rt_value *brief, size_t most)
{
    rt_value *list = rt_value_new(arena, RT_LIST);
    RT_EACH (item, brief) {
        size_t times = times_of(arena, item), period = times ? item->count - 1 : 1;
        if (RT_MAX(times, 1) > (most - list->count) / period)
            return NULL;
        for (size_t i = 0; i < times * period; i++)
            rt_list_add(arena, list, item->items[1 + i % period]);
        if (!times)
            rt_list_add(arena, list, item);
    }
    return rt_value_is(brief, RT_LIST) ? list : NULL;
}

/* Does the same for the list of maps under `key`, and replaces each number by its map. Their text
 * is charged to `bytes_left`. Returns what is wrong, or NULL. */
static const char *read_maps(rt_arena *arena, const char *key, const rt_value **maps, size_t most,
                             size_t *bytes_left)
{
    if (!rt_value_is(*maps, RT_LIST))
        return rt_format(arena, "\"%s\" must be a list of maps, and not %s", key,
                         rt_reveal_value(arena, *maps, QUOTED_BYTES));
    rt_table spelt = {.arena = arena};
    rt_value *list = lengthen(arena, *maps, most);
    if (!list)
        return rt_format(arena, "\"%s\" must have at most one map for each step, and %s %zu", key,
                         most == RT_MAX_STEPS ? "the limit of steps is" : "the number of steps is",
                         most);
    RT_EACH (item, list) {
        size_t number = item->type == RT_MAP   ? rt_number_of(&spelt, rt_value_json(arena, item))
                        : item->type == RT_INT ? (size_t)item->integer
                                               : SIZE_MAX;
        if (number >= spelt.count)
            return rt_format(arena, "\"%s\" must be a list of maps, but step %zu has %s%s", key,
                             item_at, rt_reveal_value(arena, item, QUOTED_BYTES),
                             item->type == RT_INT ? ", which is the number of no earlier map" : "");
        if (spelt.entries[number].key.len > *bytes_left)
            return rt_format(arena, "\"%s\" makes the scenario larger than the limit of %d MiB",
                             key, RT_MAX_SCENARIO_BYTES >> 20);
        *bytes_left -= spelt.entries[number].key.len;
        if (item->type == RT_MAP)
            spelt.entries[number].value = (rt_value *)item;
        list->items[item_at] = spelt.entries[number].value;
    }
    *maps = list;
    return NULL;
}

static bool read_label(rt_script *script, const rt_member *label, size_t *bytes_left)
{
    const rt_value *column = lengthen(script->arena, label->value, script->steps.count);
    RT_EACH (rolls, column) {
        size_t count = rolls->type == RT_LIST ? rolls->count : 1;
        size_t bytes = RT_MAX(count * (label->key.len + sizeof "[0,\"\",0,0]"), 1);
        if (bytes > *bytes_left)
            return false;
        *bytes_left -= bytes;
        for (uint32_t n = 0; n < count; n++) {
            const rt_value *roll = rolls->type == RT_LIST ? rolls->items[n] : rolls;
            if (roll->type == RT_INT)
                rt_script_add_die(script, rolls_at, (rt_script_die){label->key, n, roll->integer});
            else if (roll->type != RT_NULL)
                return false;
        }
    }
    return column != NULL;
}

static const char *read_forced(rt_arena *arena, const rt_value *forced, rt_scenario *game)
{
    game->forced = rt_value_json(arena, forced);
    rt_json json = rt_json_reader(arena, game->forced);
    rt_dice_read_forced(&(rt_dice){.arena = arena}, &json);
    return json.problem;
}

/* Other keys are passed over, so that the `example` of a JSON report can be given as it is. */
static const char *find_misspelt_key(rt_arena *arena, const rt_value *map)
{
    static const char *const keys[] = {"given", "steps", "moves", "dice", "forced", "even", "seed"};
    for (size_t i = 0; i < map->count; i++) {
        rt_nearest nearest = {.wrong = map->members[i].key};
        for (size_t k = 0; k < RT_COUNT(keys); k++)
            rt_nearest_offer(&nearest, rt_str_of(keys[k]));
        if (nearest.distance <= 1 && !rt_map_get(map, nearest.best))
            return rt_format(arena, "unknown key \"%.*s\"%s", RT_FMT(nearest.wrong),
                             rt_nearest_hint(&nearest, arena));
    }
    return NULL;
}

const char *rt_example_read(rt_arena *arena, const rt_value *map, rt_scenario *game)
{
    variant read = {.steps = rt_json_parse(arena, RT_STR("[{}]")), .seed = game->seed};
    size_t bytes_left = RT_MAX_SCENARIO_BYTES;
    const char *slip = find_misspelt_key(arena, map);
    if (slip)
        return slip;
    const rt_value *even = rt_map_get(map, RT_STR("even"));
    if (even && even->type != RT_BOOL)
        return "\"even\" must be true or false";
    if (!rt_schema_read(&variant_schema, map, &read, arena))
        return "\"seed\" must be 16 hex digits";
    if (!read.given)
        return "\"given\" is missing; it must be a map, such as {}";
    if (read.given->type != RT_MAP)
        return rt_format(arena, "\"given\" must be a map, and not %s",
                         rt_reveal_value(arena, read.given, QUOTED_BYTES));
    const char *problem = read_maps(arena, "steps", &read.steps, RT_MAX_STEPS, &bytes_left);
    if (!problem && read.steps->count == 0)
        problem = "\"steps\" is empty; it must be a list of maps, such as [{}]";
    if (!problem && read.moves)
        problem = read_maps(arena, "moves", &read.moves, read.steps->count, &bytes_left);
    if (problem)
        return problem;
    if (read.dice && read.forced)
        return "give \"dice\" or \"forced\", and not both";

    rt_script script = rt_script_begin(arena, game);
    script.start.given = rt_value_json(arena, read.given);
    script.start.seed = read.seed;
    if (read.even)
        script.start.choosing = RT_EVENLY;
    RT_EACH (input, read.steps) {
        rt_script_add_step(&script, input);
        script.steps.at[input_at].moves = rt_item(read.moves, input_at);
    }
    bool are_dice = !read.dice || read.dice->type == RT_MAP;
    for (size_t i = 0; are_dice && read.dice && i < read.dice->count; i++)
        are_dice = read_label(&script, &read.dice->members[i], &bytes_left);
    if (!are_dice)
        return "\"dice\" must give each label a list, with its rolls for each step";
    *game = rt_script_write(arena, &script);
    return read.forced ? read_forced(arena, read.forced, game) : NULL;
}
