/* No bot plays in these games: a choice that was not seen is as free as a die. */
#include "search/follow/history.h"

#include "model/replay.h"

rt_history *rt_history_add(rt_arena *arena, const rt_log *log, const rt_history *before,
                           const rt_way *way)
{
    const rt_step *step = &way->step;
    size_t at = rt_history_length(before);
    rt_history *history = RT_NEW(arena, rt_history, 1);
    *history = (rt_history){before,
                            at + 1,
                            {rt_input_with_choices(arena, log->inputs->items[at], step->choices),
                             NULL,
                             {RT_NEW(arena, rt_script_die, step->draw_count), step->draw_count}},
                            way->state,
                            way->is_over};
    for (size_t i = 0; i < step->draw_count; i++) {
        const rt_draw *draw = &step->draws[i];
        history->last.dice.at[i] =
            (rt_script_die){rt_str_copy(arena, draw->label), draw->n, draw->value};
    }
    return history;
}

const rt_history *rt_history_cut(const rt_history *history, size_t length)
{
    while (history && history->length > length)
        history = history->before;
    return history;
}

rt_script_step rt_log_script_step(rt_arena *arena, const rt_log *log, size_t step)
{
    const rt_step *seen = &log->seen.at[step];
    rt_script_step script = {.input = log->inputs->items[step]};
    for (size_t i = 0; i < seen->draw_count; i++)
        *RT_PUSH(arena, script.dice.at, script.dice.count) =
            (rt_script_die){seen->draws[i].label, seen->draws[i].n, seen->draws[i].value};
    return script;
}

rt_scenario rt_history_go_on(rt_arena *arena, const rt_log *log, const rt_history *history,
                             bool loads_states, const rt_script_step *steps, size_t count)
{
    size_t played = (size_t)rt_history_price(history, loads_states) - 1;
    rt_script script = rt_script_begin(arena, &log->start);
    script.start.choosing = RT_EVENLY;
    script.start.logged = script.start.is_brief = false;
    if (history && played == 0)
        script.start.given = history->state;
    script.steps.count = played + count;
    script.steps.at = RT_NEW(arena, rt_script_step, script.steps.count);
    for (size_t at = played; at > 0 && history; history = history->before)
        script.steps.at[--at] = history->last;
    for (size_t i = 0; i < count; i++)
        script.steps.at[played + i] = steps[i];
    rt_scenario scenario = rt_script_write(arena, &script);
    scenario.save = count ? rt_save_steps(arena, played, count) : (rt_str){0};
    return scenario;
}

rt_scenario rt_history_scenario(rt_arena *arena, const rt_log *log, const rt_history *history,
                                bool saves)
{
    rt_scenario scenario = rt_history_go_on(arena, log, history, false, NULL, 0);
    scenario.save = saves ? rt_save_steps(arena, 0, scenario.step_count) : (rt_str){0};
    return scenario;
}

rt_played_ways rt_played_ways_of(rt_arena *arena, const rt_trace *trace, rt_steps steps)
{
    bool has_states = trace->states.len && !trace->unsaved.len;
    return (rt_played_ways){trace, steps, has_states ? rt_trace_states(arena, trace) : NULL};
}

rt_way rt_played_way(const rt_played_ways *played, size_t step)
{
    const rt_trace *trace = played->trace;
    size_t finished = rt_steps_finished(played->steps);
    rt_way way = {.step = rt_steps_at(played->steps, step),
                  .is_rejected = trace->status == RT_REJECTED && step >= finished,
                  .is_over = trace->status == RT_OK && step + 1 >= finished &&
                             (trace->is_over || finished < trace->scenario.step_count)};
    way.message = way.is_rejected ? trace->message : (rt_str){0};
    way.state = played->states && step < finished ? played->states[step] : (rt_str){0};
    return way;
}

const rt_history *rt_history_of(rt_arena *arena, const rt_log *log, const rt_played_ways *played,
                                size_t length)
{
    const rt_history *history = NULL;
    for (size_t at = 0; at < length; at++) {
        rt_way way = rt_played_way(played, at);
        way.state = (rt_str){0};
        history = rt_history_add(arena, log, history, &way);
    }
    return history;
}

size_t rt_played_ways_fitting(const rt_played_ways *played, const rt_log *log, size_t most,
                              rt_arena *scratch)
{
    for (size_t at = 0; at < most; at++) {
        const rt_way way = rt_played_way(played, at);
        if (!rt_log_fits(log, at, &way, scratch))
            return at;
    }
    return most;
}
