/* The choices are taken from the steps, which have them unpacked already. */
#include "model/game.h"

rt_game rt_game_of_steps(rt_arena *arena, const rt_trace *trace, rt_steps steps)
{
    const rt_value *inputs = rt_json_parse(arena, trace->scenario.steps);
    for (size_t i = 0; i < steps.count; i++) {
        const rt_value *choices = steps.at[i].choices;
        for (size_t k = 0; choices && k < choices->count; k++)
            rt_map_put(arena, (rt_value *)inputs->items[i], choices->members[k].key,
                       choices->members[k].value);
    }
    return (rt_game){trace, steps, rt_steps_finished(steps),
                     rt_json_parse(arena, trace->scenario.given), inputs};
}

rt_game rt_game_of(rt_arena *arena, const rt_trace *trace)
{
    return rt_game_of_steps(arena, trace, rt_trace_steps(arena, trace));
}
