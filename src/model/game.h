/* A trace unpacked for expressions. It lives in an arena, and points into the trace. */
#ifndef RT_MODEL_GAME_H
#define RT_MODEL_GAME_H

#include "model/expression/expression.h"
#include "model/steps.h"

typedef struct {
    const rt_trace *trace;
    rt_steps steps;
    size_t finished; /* the steps that have an outcome */
    const rt_value *given;
    const rt_value *inputs; /* a list of maps, with the choices that were made among them */
} rt_game;

rt_game rt_game_of(rt_arena *arena, const rt_trace *trace);

/* The same for steps that are unpacked already. */
rt_game rt_game_of_steps(rt_arena *arena, const rt_trace *trace, rt_steps steps);

/* `step` has finished. */
static inline rt_scope rt_game_scope(const rt_game *game, size_t step)
{
    return (rt_scope){{[RT_IN_OUTCOME] = game->steps.at[step].outcome,
                       [RT_IN_BEFORE] = step ? game->steps.at[step - 1].outcome : NULL,
                       [RT_IN_GIVEN] = game->given,
                       [RT_IN_INPUT] = game->inputs->items[step]},
                      (int64_t)step};
}

#endif
