/* Every list that is read here is canonical text that we wrote, or that has been checked. */
#include "model/script.h"

#include "core/dice.h"
#include "model/moves.h"

rt_script rt_script_begin(rt_arena *arena, const rt_scenario *start)
{
    return (rt_script){.arena = arena, .start = *start};
}

static rt_script with_inputs(rt_arena *arena, const rt_scenario *scenario)
{
    rt_script script = rt_script_begin(arena, scenario);
    RT_EACH (input, rt_json_parse(arena, scenario->steps))
        rt_script_add_step(&script, input);
    return script;
}

static const rt_value *entries_of(rt_arena *arena, rt_str list)
{
    return list.len ? rt_json_parse(arena, list) : NULL;
}

static void read_dice(rt_script *script, rt_str forced)
{
    RT_EACH (entry, entries_of(script->arena, forced)) {
        const rt_value *const *parts = entry->items;
        if ((size_t)parts[0]->integer < script->steps.count)
            rt_script_add_die(script, (size_t)parts[0]->integer,
                              (rt_script_die){rt_value_str(parts[1]), (uint32_t)parts[2]->integer,
                                              parts[3]->integer});
    }
}

rt_script rt_script_of(rt_arena *arena, const rt_scenario *scenario)
{
    rt_script script = with_inputs(arena, scenario);
    read_dice(&script, scenario->forced);
    RT_EACH (entry, entries_of(arena, scenario->preferred))
        if ((size_t)entry->items[0]->integer < script.steps.count)
            rt_script_prefer(&script, (size_t)entry->items[0]->integer,
                             rt_value_str(entry->items[1]), entry->items[2]);
    return script;
}

rt_script rt_script_of_game(rt_arena *arena, const rt_scenario *scenario, rt_steps played,
                            rt_script_pins pins)
{
    rt_script script = with_inputs(arena, scenario);
    if (pins == RT_MOVES_ALONE)
        read_dice(&script, scenario->forced);
    for (size_t i = 0; i < RT_MIN(played.count, script.steps.count); i++)
        rt_script_pin(&script, i, &played.at[i], pins);
    return script;
}

size_t rt_script_add_step(rt_script *script, const rt_value *input)
{
    *RT_PUSH(script->arena, script->steps.at, script->steps.count) =
        (rt_script_step){.input = input};
    return script->steps.count - 1;
}

/* The map may be borrowed, so it is made anew. */
void rt_script_prefer(rt_script *script, size_t step, rt_str name, const rt_value *move)
{
    const rt_value *old = script->steps.at[step].moves;
    rt_value *moves = rt_value_new(script->arena, RT_MAP);
    for (size_t i = 0; old && i < old->count; i++)
        rt_map_append(script->arena, moves, old->members[i].key, old->members[i].value);
    rt_map_put(script->arena, moves, name, move);
    script->steps.at[step].moves = moves;
}

const rt_script_die *rt_script_find_die(const rt_script_step *step, const rt_script_die *like,
                                        size_t *place)
{
    for (size_t left = step->dice.count; left > 0; left--, ++*place) {
        *place = *place < step->dice.count ? *place : 0;
        const rt_script_die *die = &step->dice.at[*place];
        if (die->n == like->n && rt_str_equal(die->label, like->label))
            return die;
    }
    return NULL;
}

bool rt_script_force(rt_script *script, size_t step, rt_script_die die)
{
    rt_script_die *known =
        (rt_script_die *)rt_script_find_die(&script->steps.at[step], &die, &(size_t){0});
    bool changes = !known || known->value != die.value;
    if (known)
        known->value = die.value;
    else
        rt_script_add_die(script, step, die);
    return changes;
}

void rt_script_pin(rt_script *script, size_t step, const rt_step *played, rt_script_pins pins)
{
    rt_script_step *at = &script->steps.at[step];
    at->moves = played->choices;
    if (pins == RT_MOVES_ALONE)
        return;
    *at = (rt_script_step){.input = at->input, .moves = at->moves};
    for (const rt_draw *draw = played->draws; at->dice.count < played->draw_count; draw++)
        rt_script_add_die(script, step, (rt_script_die){draw->label, draw->n, draw->value});
}

rt_script rt_script_part(const rt_script *script, size_t first, size_t count)
{
    rt_script part = *script;
    first = RT_MIN(first, script->steps.count);
    part.steps.at = first ? part.steps.at + first : part.steps.at;
    part.steps.count = RT_MIN(count, script->steps.count - first);
    return part;
}

rt_scenario rt_script_write(rt_arena *arena, const rt_script *script)
{
    rt_buf inputs = {0}, preferred = {0}, forced = {0};
    rt_buf_putc(&inputs, '[');
    for (uint32_t at = 0; at < script->steps.count; at++) {
        const rt_script_step *step = &script->steps.at[at];
        rt_buf_puts(&inputs, at ? "," : "");
        rt_json_write(&inputs, step->input);
        for (size_t i = 0; step->moves && i < step->moves->count; i++)
            rt_preferred_write(&preferred, at, step->moves->members[i].key,
                               step->moves->members[i].value);
        RT_FOR_EACH (rt_script_die, die, step->dice)
            rt_forced_write(&forced, (rt_forced){at, die->n, die->label, die->value});
    }
    rt_buf_putc(&inputs, ']');
    rt_scenario scenario = script->start;
    scenario.step_count = script->steps.count;
    scenario.steps = rt_buf_finish(&inputs, arena);
    scenario.preferred = rt_buf_finish(&preferred, arena);
    scenario.forced = rt_buf_finish(&forced, arena);
    scenario.save = (rt_str){0};
    scenario.choosing = scenario.choosing == RT_AS_BOTS_DID ? RT_EVENLY : scenario.choosing;
    return scenario;
}
