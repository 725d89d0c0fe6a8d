/* The choices are taken from the steps, which have them unpacked already. */
#include "model/game.h"

#include "model/moves.h"

static rt_scope scope_at(const void *game, size_t step)
{
    return rt_game_scope(game, step);
}

/* A game is handed on by value, so its history has a copy of its own. */
static rt_game with_history(rt_arena *arena, rt_game game, const rt_value *totals)
{
    rt_game *copy = RT_NEW(arena, rt_game, 1);
    game.history = RT_NEW(arena, rt_expr_history, 1);
    *game.history =
        (rt_expr_history){(int64_t)game.first_step, totals, scope_at, copy, {.arena = arena}};
    return *copy = game;
}

static rt_game unpack(rt_arena *arena, const rt_trace *trace, rt_steps steps)
{
    const rt_value *inputs = rt_json_parse(arena, trace->scenario.steps);
    for (size_t i = 0; i < steps.count; i++) {
        const rt_value *choices = steps.at[i].choices;
        for (size_t k = 0; choices && k < choices->count; k++)
            rt_map_put(arena, (rt_value *)inputs->items[i], choices->members[k].key,
                       choices->members[k].value);
    }
    return (rt_game){trace, steps, rt_steps_finished(steps),
                     rt_json_parse(arena, trace->scenario.given), .inputs = inputs};
}

rt_game rt_game_of_steps(rt_arena *arena, const rt_trace *trace, rt_steps steps)
{
    return with_history(arena, unpack(arena, trace, steps), NULL);
}

rt_game rt_game_of(rt_arena *arena, const rt_trace *trace)
{
    return rt_game_of_steps(arena, trace, rt_trace_steps(arena, trace));
}

rt_resumption rt_resumption_copy(rt_arena *arena, rt_resumption resumption)
{
    return (rt_resumption){resumption.first_step, rt_str_copy(arena, resumption.given),
                           rt_str_copy(arena, resumption.before),
                           rt_str_copy(arena, resumption.totals)};
}

rt_game rt_game_resumed(rt_arena *arena, const rt_trace *trace, rt_steps steps,
                        rt_resumption resumption)
{
    rt_game game = unpack(arena, trace, steps);
    if (rt_trace_is_fault(trace))
        game.inputs = rt_trace_inputs(arena, trace, NULL);
    if (resumption.first_step) {
        game.given = rt_json_parse(arena, resumption.given);
        game.before = rt_json_parse(arena, resumption.before);
        game.first_step = resumption.first_step;
    }
    return with_history(arena, game, rt_json_parse(arena, resumption.totals));
}
