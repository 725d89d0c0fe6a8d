/* Every list here is canonical text that we wrote, or that the reply reader has checked. */
#include "model/replay.h"

#include "core/dice.h"
#include "core/lookup.h"
#include "core/number.h"
#include "model/moves.h"

rt_str rt_steps_as_forced(rt_arena *arena, rt_steps steps)
{
    rt_buf forced = {0};
    rt_buf_putc(&forced, '[');
    for (uint32_t i = 0; i < steps.count; i++) {
        for (size_t k = 0; k < steps.at[i].draw_count; k++) {
            const rt_draw *draw = &steps.at[i].draws[k];
            rt_forced_write(&forced, (rt_forced){i, draw->n, draw->label, draw->value});
        }
    }
    rt_buf_putc(&forced, ']');
    return rt_buf_finish(&forced, arena);
}

rt_str rt_steps_as_preferred(rt_arena *arena, rt_steps steps)
{
    rt_buf preferred = {0};
    for (uint32_t i = 0; i < steps.count; i++) {
        const rt_value *choices = steps.at[i].choices;
        for (size_t k = 0; choices && k < choices->count; k++)
            rt_preferred_write(&preferred, i, choices->members[k].key, choices->members[k].value);
    }
    return rt_buf_finish(&preferred, arena);
}

rt_str rt_entries_within(rt_arena *arena, rt_str entries, size_t first, size_t count)
{
    rt_value *kept = rt_value_new(arena, RT_LIST);
    RT_EACH (entry, entries.len ? rt_json_parse(arena, entries) : NULL) {
        size_t step = (size_t)entry->items[0]->integer;
        if (step >= first && step - first < count) {
            entry->items[0] = rt_value_int(arena, (int64_t)(step - first));
            rt_list_add(arena, kept, entry);
        }
    }
    return kept->count ? rt_value_json(arena, kept) : (rt_str){0};
}

rt_scenario rt_trace_repeat(rt_arena *arena, const rt_trace *trace, bool forces_dice)
{
    rt_scenario scenario = rt_scenario_copy(arena, &trace->scenario);
    if (rt_trace_is_fault(trace))
        return scenario;
    rt_steps steps = rt_trace_steps(arena, trace);
    scenario.preferred = rt_steps_as_preferred(arena, steps);
    if (forces_dice)
        scenario.forced = rt_steps_as_forced(arena, steps);
    return scenario;
}

/* Of a list as text. */
static rt_str items_within(rt_arena *arena, rt_str list, size_t first, size_t count)
{
    rt_value *items = rt_json_parse(arena, list);
    first = RT_MIN(first, items->count);
    items->count = (uint32_t)RT_MIN(count, items->count - first);
    if (items->count)
        items->items += first;
    return rt_value_json(arena, items);
}

rt_scenario rt_scenario_part(rt_arena *arena, const rt_scenario *scenario, size_t first,
                             size_t count)
{
    rt_scenario part = *scenario;
    part.step_count = RT_MIN(count, scenario->step_count - first);
    part.steps = items_within(arena, scenario->steps, first, count);
    part.forced = rt_entries_within(arena, scenario->forced, first, count);
    part.preferred = rt_entries_within(arena, scenario->preferred, first, count);
    part.save = (rt_str){0};
    return part;
}

rt_trace rt_trace_cut(rt_arena *arena, const rt_trace *trace, size_t count)
{
    rt_trace cut = rt_trace_copy(arena, trace);
    if (count >= trace->scenario.step_count)
        return cut;
    cut.scenario = rt_scenario_part(arena, &cut.scenario, 0, count);
    cut.moves = rt_entries_within(arena, cut.moves, 0, count);
    if (cut.notes.len)
        cut.notes = items_within(arena, cut.notes, 0, count);

    rt_steps steps = rt_trace_steps(arena, &cut);
    if (rt_steps_finished(steps) >= count) {
        rt_buf scratch = {0};
        cut.is_over &= rt_steps_finished(steps) == count;
        cut.steps_begun = steps.count = count;
        cut.status = RT_OK;
        cut.message = RT_STR("");
        rt_steps_pack(steps, &cut, arena, &scratch);
        rt_buf_free(&scratch);
    }
    return cut;
}

rt_str rt_save_steps(rt_arena *arena, size_t first, size_t count)
{
    rt_buf list = {0};
    for (size_t step = first; step < first + count; step++) {
        rt_buf_putc(&list, step == first ? '[' : ',');
        rt_number_write_int(&list, (int64_t)step);
    }
    rt_buf_puts(&list, count ? "]" : "");
    return rt_buf_finish(&list, arena);
}

const rt_str *rt_trace_states(rt_arena *arena, const rt_trace *trace)
{
    rt_str *states = RT_NEW(arena, rt_str, trace->scenario.step_count);
    if (trace->states.len == 0)
        return states;
    rt_json json = rt_json_reader(arena, trace->states);
    rt_json_open(&json, '[');
    while (rt_json_next_item(&json) && rt_json_open(&json, '[') && rt_json_next_item(&json)) {
        size_t step = (size_t)rt_json_int(&json);
        rt_json_next_item(&json);
        const char *start = json.at;
        rt_json_value(&json);
        if (step < trace->scenario.step_count) /* the trace may have been cut */
            states[step] = (rt_str){start, (size_t)(json.at - start)};
        rt_json_next_item(&json);
    }
    return states;
}

rt_played_game rt_played_game_of(rt_arena *arena, const rt_trace *trace)
{
    return (rt_played_game){trace->scenario, rt_json_parse(arena, trace->scenario.steps),
                            rt_trace_steps(arena, trace)};
}

rt_steps rt_played_steps(const rt_played_game *game, size_t first, size_t count)
{
    const rt_steps steps = game->steps;
    return first < steps.count ? (rt_steps){steps.at + first, RT_MIN(count, steps.count - first)}
                               : (rt_steps){0};
}

rt_scenario rt_played_game_from(rt_arena *arena, const rt_played_game *game, rt_str state,
                                size_t first, size_t count)
{
    rt_scenario rest = game->scenario;
    rest.given = state;
    rest.step_count = RT_MIN(count, rest.step_count - first);
    rest.steps = rt_value_json(arena, &(rt_value){RT_LIST, (uint32_t)rest.step_count,
                                                  .items = game->inputs->items + first});
    const rt_steps steps = rt_played_steps(game, first, rest.step_count);
    rest.forced = rt_steps_as_forced(arena, steps);
    rest.preferred = rt_steps_as_preferred(arena, steps);
    rest.save = (rt_str){0};
    return rest;
}
