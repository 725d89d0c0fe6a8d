/* Every list here is canonical text that we wrote, or that the reply reader has checked. */
#include "model/replay.h"

#include "core/dice.h"
#include "core/json_scan.h"
#include "core/lookup.h"
#include "core/number.h"

/* As much of the steps as tells their moves, and their dice if those are wanted. */
static rt_steps read_decisions(rt_arena *arena, const rt_trace *trace, bool with_dice)
{
    rt_steps steps = {0};
    if (!with_dice && !rt_str_contains(trace->played, RT_STR("{\"choices\":")))
        return steps;
    rt_json json = rt_json_reader(arena, trace->played);
    rt_buf scratch = {0};
    rt_steps_read_to_pack(&json, &steps, &scratch);
    rt_buf_free(&scratch);
    return rt_json_finish(&json) ? steps : (rt_steps){0};
}

rt_scenario rt_trace_repeat(rt_arena *arena, const rt_trace *trace, bool forces_dice)
{
    const rt_scenario scenario = rt_scenario_copy(arena, &trace->scenario);
    if (rt_trace_is_fault(trace))
        return scenario;
    const rt_script script =
        rt_script_of_game(arena, &scenario, read_decisions(arena, trace, forces_dice),
                          forces_dice ? RT_MOVES_AND_DICE : RT_MOVES_ALONE);
    rt_scenario again = rt_script_write(arena, &script);
    again.save = scenario.save;
    again.choosing = RT_EVENLY;
    return again;
}

rt_scenario rt_scenario_part(rt_arena *arena, const rt_scenario *scenario, size_t first,
                             size_t count)
{
    const rt_script whole = rt_script_of(arena, scenario),
                    part = rt_script_part(&whole, first, count);
    return rt_script_write(arena, &part);
}

/* Appends a trace's moves in its first `count` steps, which become those from `first` on. */
static void add_moves(rt_arena *arena, rt_value *all, rt_str moves, size_t first, size_t count)
{
    RT_EACH (move, moves.len ? rt_json_parse(arena, moves) : NULL) {
        if ((size_t)move->items[0]->integer >= count)
            break;
        move->items[0] = rt_value_int(arena, move->items[0]->integer + (int64_t)first);
        rt_list_add(arena, all, move);
    }
}

/* The same for its notes, of which each step has a list. */
static void add_notes(rt_arena *arena, rt_value *all, rt_str notes, size_t first, size_t count)
{
    RT_EACH (lines, notes.len ? rt_json_parse(arena, notes) : NULL) {
        while (all->count < first)
            rt_list_add(arena, all, rt_value_new(arena, RT_LIST));
        if (lines_at < count)
            rt_list_add(arena, all, lines);
    }
}

/* Gives `whole` the moves and notes of the first `count` steps of `start`, and then of `rest`. */
static void join_lists(rt_arena *arena, const rt_trace *start, size_t count, const rt_trace *rest,
                       rt_trace *whole)
{
    rt_value *moves = rt_value_new(arena, RT_LIST), *notes = rt_value_new(arena, RT_LIST);
    add_moves(arena, moves, start->moves, 0, count);
    add_moves(arena, moves, rest->moves, count, SIZE_MAX);
    add_notes(arena, notes, start->notes, 0, count);
    add_notes(arena, notes, rest->notes, count, SIZE_MAX);
    whole->moves = moves->count ? rt_value_json(arena, moves) : (rt_str){0};
    whole->notes = notes->count ? rt_value_json(arena, notes) : (rt_str){0};
}

static void pack(rt_arena *arena, rt_steps steps, rt_trace *trace)
{
    rt_buf scratch = {0};
    rt_steps_pack(steps, trace, arena, &scratch);
    rt_buf_free(&scratch);
}

rt_trace rt_trace_join(rt_arena *arena, const rt_trace *start, size_t count, const rt_trace *rest)
{
    rt_trace whole = *rest;
    whole.scenario = start->scenario;
    whole.states = (rt_str){0};
    whole.lines = rt_line_hits_copy(arena, rest->lines, count);
    whole.steps_begun += whole.steps_begun || !rt_trace_is_fault(rest) ? count : 0;
    join_lists(arena, start, count, rest, &whole);
    if (rt_trace_is_fault(rest))
        return whole;
    const rt_steps parts[2] = {rt_trace_steps(arena, start), rt_trace_steps(arena, rest)};
    rt_steps steps = {RT_NEW(arena, rt_step, count + parts[1].count), count + parts[1].count};
    for (size_t i = 0; i < steps.count; i++)
        steps.at[i] = i < count ? parts[0].at[i] : parts[1].at[i - count];
    pack(arena, steps, &whole);
    return whole;
}

rt_trace rt_trace_cut(rt_arena *arena, const rt_trace *trace, size_t count)
{
    rt_trace cut = rt_trace_copy(arena, trace);
    if (count >= trace->scenario.step_count)
        return cut;
    cut.scenario = rt_scenario_part(arena, &cut.scenario, 0, count);
    join_lists(arena, trace, count, &(rt_trace){0}, &cut);

    rt_steps steps = rt_trace_steps(arena, &cut);
    if (rt_steps_finished(steps) >= count) {
        cut.is_over &= rt_steps_finished(steps) == count;
        cut.steps_begun = steps.count = count;
        cut.status = RT_OK;
        cut.message = RT_STR("");
        pack(arena, steps, &cut);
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
        if (!rt_json_skip_canonical(&json))
            rt_json_value(&json);
        if (step < trace->scenario.step_count) /* the trace may have been cut */
            states[step] = (rt_str){start, (size_t)(json.at - start)};
        rt_json_next_item(&json);
    }
    return states;
}

rt_played_game rt_played_game_of(rt_arena *arena, const rt_trace *trace)
{
    const rt_steps steps = rt_trace_steps(arena, trace);
    return (rt_played_game){rt_script_of_game(arena, &trace->scenario, steps, RT_MOVES_AND_DICE),
                            steps};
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
    rt_script rest = rt_script_part(&game->script, first, count);
    rest.start.given = state;
    return rt_script_write(arena, &rest);
}

/* The inverse of rt_dice_mix(). The factors are those of its own, inverted modulo 2^64. */
static uint64_t unmix(uint64_t z)
{
    z = (z ^ z >> 31 ^ z >> 62) * 0x319642b2d24d8ec3;
    z = (z ^ z >> 27 ^ z >> 54) * 0x96de1b173f119089;
    return z ^ z >> 30 ^ z >> 60;
}

uint64_t rt_seed_moving_roll(uint64_t seed, rt_str label, uint32_t from, uint32_t to)
{
    const uint64_t increment = 0x9e3779b97f4a7c15, hash = rt_dice_hash_label(label);
    uint64_t key = rt_dice_mix(rt_dice_mix(seed + increment) ^ hash);
    key += ((uint64_t)from << 32) - ((uint64_t)to << 32);
    return unmix(unmix(key) ^ hash) - increment;
}
