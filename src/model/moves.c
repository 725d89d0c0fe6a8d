/* A trace has its moves twice: in `played`, which is stored and digested, and, if it came from an
 * engine, in `moves`, which also has their order. */
#include "model/moves.h"

#include "core/choice.h"
#include "core/dice.h"
#include "core/digest.h"
#include "core/limits.h"
#include "core/lookup.h"
#include "core/number.h"
#include "core/order.h"

enum { OPTION_BYTES = 40 };

static bool is_count(const rt_value *value)
{
    return rt_value_is(value, RT_INT) && value->integer >= 0;
}

const char *rt_moves_read(rt_arena *arena, const rt_value *list, size_t step_count, rt_moves *moves)
{
    static const char form[] = "\"choices\" must be a list of [step, name, options, draws, value]";
    *moves = (rt_moves){0};
    if (list && list->type != RT_LIST)
        return form;
    RT_EACH (entry, list) {
        const rt_value *step = rt_item(entry, 0), *name = rt_item(entry, 1);
        const rt_value *options = rt_item(entry, 2), *draws = rt_item(entry, 3);
        if (!is_count(step) || !rt_value_is(name, RT_TEXT) || !rt_value_is(options, RT_LIST) ||
            !is_count(draws) || entry->count > 5)
            return form;
        if ((uint64_t)step->integer >= step_count ||
            (moves->count && step->integer < moves->at[moves->count - 1].step))
            return "the choices are not in the order of the scenario's steps";
        if (name->count > RT_MAX_LABEL_BYTES)
            return rt_format(arena, "a choice's name is longer than the limit of %d bytes",
                             RT_MAX_LABEL_BYTES);
        if (options->count == 0)
            return rt_format(arena, "the choice \"%.*s\" has no options",
                             RT_FMT(rt_value_str(name)));
        *RT_PUSH(arena, moves->at, moves->count) =
            (rt_move){(uint32_t)step->integer, rt_value_str(name), rt_choice_sort(arena, options),
                      rt_item(entry, 4), .draws_before = (size_t)draws->integer};
    }
    return NULL;
}

/* The move that an entry of `weights` or `bots` is about, from `next` on; or NULL. */
static rt_move *find_settled(rt_moves moves, size_t *next, const rt_value *entry)
{
    const rt_value *step = rt_item(entry, 0), *name = rt_item(entry, 1);
    while (rt_length(entry) == 3 && is_count(step) && *next < moves.count) {
        rt_move *move = &moves.at[(*next)++];
        if (move->step == step->integer && rt_str_equal(move->name, rt_value_str(name)))
            return move;
    }
    return NULL;
}

const char *rt_moves_add_settling(rt_moves moves, const rt_value *weights, const rt_value *bots)
{
    size_t next = 0;
    if ((weights && weights->type != RT_LIST) || (bots && bots->type != RT_LIST))
        return "\"weights\" and \"bots\" must be lists";
    RT_EACH (entry, weights) {
        rt_move *move = find_settled(moves, &next, entry);
        if (!move || !rt_choice_total(entry->items[2], move->options->count))
            return "\"weights\" must be a list of [step, name, weights], in the order of the "
                   "choices, with a whole number for each sorted option";
        move->weights = entry->items[2];
    }
    next = 0;
    RT_EACH (entry, bots) {
        rt_move *move = find_settled(moves, &next, entry);
        if (!move || !is_count(entry->items[2]))
            return "\"bots\" must be a list of [step, name, rolls], in the order of the choices";
        move->is_bots = true;
        move->has_rolled = entry->items[2]->integer > 0;
    }
    return NULL;
}

void rt_scenario_pin(rt_scenario *scenario, rt_arena *arena, rt_moves moves)
{
    rt_buf preferred = {0};
    RT_FOR_EACH (rt_move, move, moves)
        if (move->value)
            rt_preferred_write(&preferred, move->step, move->name, move->value);
    scenario->choosing = scenario->preferred.len ? RT_EVENLY : RT_AS_BOTS_DID;
    scenario->preferred = rt_buf_finish(&preferred, arena);
}

rt_scenario rt_scenario_unpinned(const rt_scenario *scenario)
{
    rt_scenario open = *scenario;
    open.preferred = (rt_str){0};
    open.choosing = RT_AS_RULE_SAYS;
    return open;
}

rt_str rt_moves_text(rt_arena *arena, rt_moves moves)
{
    rt_value *list = rt_value_new(arena, RT_LIST);
    RT_FOR_EACH (rt_move, move, moves) {
        const rt_value *items[] = {rt_value_int(arena, move->step),
                                   rt_value_text(arena, move->name), move->options,
                                   rt_value_int(arena, (int64_t)move->draws_before), move->value};
        rt_list_add(arena, list,
                    rt_value_copy(arena, &(rt_value){RT_LIST, RT_COUNT(items), .items = items}));
    }
    return moves.count ? rt_value_json(arena, list) : (rt_str){0};
}

rt_moves rt_trace_moves(rt_arena *arena, const rt_trace *trace)
{
    rt_moves moves = {0};
    if (trace->moves.len) {
        rt_moves_read(arena, rt_json_parse(arena, trace->moves), SIZE_MAX, &moves);
        if (rt_trace_had_bots(trace))
            rt_moves_add_settling(moves, rt_json_parse(arena, trace->weights),
                                  rt_json_parse(arena, trace->bots));
        return moves;
    }
    rt_steps steps = rt_trace_may_have_moves(trace) ? rt_trace_steps(arena, trace) : (rt_steps){0};
    for (uint32_t i = 0; i < steps.count; i++) {
        const rt_value *options = steps.at[i].options;
        for (size_t k = 0; options && k < options->count; k++) {
            rt_member offer = options->members[k];
            *RT_PUSH(arena, moves.at, moves.count) = (rt_move){
                i, offer.key, offer.value, .value = rt_map_get(steps.at[i].choices, offer.key)};
        }
    }
    return moves;
}

static void add_inputs(rt_arena *arena, rt_value *steps, rt_moves moves)
{
    RT_FOR_EACH (rt_move, move, moves)
        if (move->value && move->step < steps->count &&
            !rt_map_get(steps->items[move->step], move->name))
            rt_map_put(arena, (rt_value *)steps->items[move->step], move->name, move->value);
}

const rt_value *rt_trace_inputs(rt_arena *arena, const rt_trace *first, const rt_trace *second)
{
    rt_value *steps = rt_json_parse(arena, first->scenario.steps);
    add_inputs(arena, steps, rt_trace_moves(arena, first));
    if (second)
        add_inputs(arena, steps, rt_trace_moves(arena, second));
    return steps;
}

uint64_t rt_options_digest(rt_str name, const rt_value *options, rt_buf *scratch)
{
    scratch->len = 0;
    rt_json_write(scratch, options);
    return rt_dice_mix(rt_dice_mix(rt_digest(name)) + rt_digest(rt_buf_str(scratch)));
}

uint64_t rt_step_options_digest(const rt_step *step, rt_buf *scratch)
{
    const rt_value *map = step->options;
    uint64_t sum = step->options_digest;
    for (size_t i = 0; map && !step->options_digest && i < map->count; i++)
        sum += rt_options_digest(map->members[i].key, map->members[i].value, scratch);
    return sum;
}

void rt_preferred_write(rt_buf *list, uint32_t step, rt_str name, const rt_value *value)
{
    list->len -= list->len > 0;
    rt_buf_puts(list, list->len ? ",[" : "[[");
    rt_number_write_int(list, step);
    rt_buf_putc(list, ',');
    rt_json_write_text(list, name);
    rt_buf_putc(list, ',');
    rt_json_write(list, value);
    rt_buf_puts(list, "]]");
}

static void put_decision(rt_arena *arena, const rt_value **map, rt_str name, const rt_value *value)
{
    *map = *map ? *map : rt_value_new(arena, RT_MAP);
    rt_map_put(arena, (rt_value *)*map, name, value);
}

/* A logged move that is not on offer counts as an option that was lost. */
static void complete_step(rt_arena *arena, const rt_value *input, rt_step *step,
                          const rt_step *other)
{
    for (size_t i = 0; other->options && i < other->options->count; i++) {
        rt_member offer = other->options->members[i];
        const rt_value *options = rt_map_get(step->options, offer.key);
        const rt_value *move = rt_map_get(step->choices, offer.key);
        move = move ? move : rt_map_get(input, offer.key);
        move = move || offer.value->count != 1 ? move : offer.value->items[0];
        if (!options && move && step->outcome && other->outcome) {
            rt_value *all = rt_value_new(arena, RT_LIST);
            RT_EACH (option, offer.value)
                rt_list_add(arena, all, option);
            rt_list_add(arena, all, move);
            options = all;
        }
        if (!options)
            continue;
        put_decision(arena, &step->options, offer.key, rt_choice_sort(arena, options));
        if (move && rt_choice_find(options, move) < options->count)
            put_decision(arena, &step->choices, offer.key, move);
    }
}

void rt_steps_of_pair(rt_arena *arena, const rt_trace *const traces[2], rt_steps steps[2])
{
    for (int side = 0; side < 2; side++)
        steps[side] = rt_trace_steps(arena, traces[side]);
    if (!traces[0]->scenario.logged && !traces[1]->scenario.logged)
        return;
    const rt_value *inputs = rt_json_parse(arena, traces[0]->scenario.steps);
    for (size_t at = 0; at < RT_MIN(steps[0].count, steps[1].count); at++) {
        const rt_step others[2] = {steps[1].at[at], steps[0].at[at]};
        for (int side = 0; side < 2; side++)
            complete_step(arena, rt_item(inputs, at), &steps[side].at[at], &others[side]);
    }
}

/* Of two sorted lists, either of which may be NULL, the items that only the first has. */
static const rt_value *without(rt_arena *arena, const rt_value *list, const rt_value *other)
{
    rt_value *rest = rt_value_new(arena, RT_LIST);
    size_t at = 0;
    RT_EACH (item, list) {
        while (at < rt_length(other) && rt_value_order_by_bytes(other->items[at], item) < 0)
            at++;
        if (!rt_value_equal(rt_item(other, at), item))
            rt_list_add(arena, rest, item);
    }
    return rest;
}

static bool is_changed(const rt_step steps[2], rt_str name)
{
    const rt_value *old = rt_map_get(steps[0].options, name),
                   *new = rt_map_get(steps[1].options, name);
    if (!old || !new)
        return steps[old ? 1 : 0].outcome != NULL && steps[old ? 0 : 1].outcome != NULL;
    return !rt_value_equal(old, new) ||
           !rt_value_equal(rt_map_get(steps[0].choices, name), rt_map_get(steps[1].choices, name));
}

rt_move_changes rt_moves_compare(rt_arena *arena, const rt_step steps[2])
{
    rt_move_changes changes = {0};
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; steps[side].options && i < steps[side].options->count; i++) {
            rt_str name = steps[side].options->members[i].key;
            const rt_value *old = rt_map_get(steps[0].options, name);
            const rt_value *new = rt_map_get(steps[1].options, name);
            if ((side == 0 || !old) && is_changed(steps, name))
                *RT_PUSH(arena, changes.at, changes.count) =
                    (rt_move_change){name, without(arena, new, old), without(arena, old, new)};
        }
    }
    return changes;
}

const char *rt_options_describe(rt_arena *arena, const rt_value *options, size_t bytes_each)
{
    size_t count = rt_length(options), named = RT_MIN(count, RT_NAMED_OPTIONS);
    rt_buf out = {0};
    for (size_t i = 0; i < named; i++) {
        rt_str text = rt_value_json(arena, options->items[i]);
        size_t len = rt_utf8_valid_length((rt_str){text.at, RT_MIN(text.len, bytes_each)});
        rt_buf_printf(&out, "%s%.*s%s",
                      i == 0           ? ""
                      : i + 1 == count ? " and "
                                       : ", ",
                      (int)len, text.at, len < text.len ? "..." : "");
    }
    if (named < count)
        rt_buf_printf(&out, " and %zu more", count - named);
    return rt_buf_finish(&out, arena).at;
}

static void write_options(rt_buf *out, rt_arena *arena, const char *verb, const rt_value *options)
{
    if (rt_length(options))
        rt_buf_printf(out, "%s %s", verb, rt_options_describe(arena, options, OPTION_BYTES));
}

const char *rt_move_change_describe(rt_arena *arena, const rt_move_change *change)
{
    rt_buf text = {0};
    rt_buf_add(&text, change->name);
    write_options(&text, arena, " gains", change->gained);
    write_options(&text, arena, rt_length(change->gained) ? ", and loses" : " loses", change->lost);
    if (text.len == change->name.len)
        rt_buf_puts(&text, " is chosen otherwise, among the same options");
    return rt_buf_finish(&text, arena).at;
}
