/* Unpacking what expressions read. */
#include "search/game.h"

#include "core/lookup.h"
#include "model/moves.h"

rt_resumption rt_resumption_copy(rt_arena *arena, rt_resumption resumption)
{
    return (rt_resumption){resumption.first_step, rt_str_copy(arena, resumption.given),
                           rt_str_copy(arena, resumption.before)};
}

rt_game rt_game_of(rt_arena *arena, const rt_trace *trace, rt_steps steps, rt_resumption resumption)
{
    bool is_resumed = resumption.first_step > 0;
    rt_game game = {rt_json_parse(arena, is_resumed ? resumption.given : trace->scenario.given),
                    is_resumed ? rt_json_parse(arena, resumption.before) : NULL,
                    rt_trace_is_fault(trace) ? rt_trace_inputs(arena, trace, NULL)
                                             : rt_json_parse(arena, trace->scenario.steps),
                    steps, resumption.first_step};
    for (size_t at = 0; at < RT_MIN(steps.count, rt_length(game.inputs)); at++) {
        const rt_value *choices = steps.at[at].choices;
        for (size_t i = 0; choices && i < choices->count; i++)
            rt_map_put(arena, (rt_value *)game.inputs->items[at], choices->members[i].key,
                       choices->members[i].value);
    }
    return game;
}

rt_scope rt_game_scope(const rt_game *game, size_t step)
{
    return (rt_scope){
        {[RT_IN_OUTCOME] = rt_steps_at(game->steps, step).outcome,
         [RT_IN_BEFORE] = step ? rt_steps_at(game->steps, step - 1).outcome : game->before,
         [RT_IN_GIVEN] = game->given,
         [RT_IN_INPUT] = rt_item(game->inputs, step)},
        (int64_t)(game->first_step + step)};
}
