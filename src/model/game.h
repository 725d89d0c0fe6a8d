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
    const rt_value *before; /* the outcome before its first step, if it is resumed */
    size_t first_step;
    rt_expr_history *history;
} rt_game;

/* Where a scenario that goes on from a saved state stands in the original game, which is the one
 * that `given.`, `before.`, `step` and `total` always mean. A zeroed one says that it is the
 * original. */
typedef struct {
    size_t first_step;
    rt_str given, before; /* the original's, and its outcome before that step */
    rt_str totals;        /* up to that outcome, of the expressions that are to be judged */
} rt_resumption;

rt_resumption rt_resumption_copy(rt_arena *arena, rt_resumption resumption);

rt_game rt_game_of(rt_arena *arena, const rt_trace *trace);

/* The same for steps that are unpacked already. */
rt_game rt_game_of_steps(rt_arena *arena, const rt_trace *trace, rt_steps steps);

/* The same for a scenario that may go on from a saved state, and may have crashed. */
rt_game rt_game_resumed(rt_arena *arena, const rt_trace *trace, rt_steps steps,
                        rt_resumption resumption);

/* A step that did not finish has no outcome. */
static inline rt_scope rt_game_scope(const rt_game *game, size_t step)
{
    return (rt_scope){
        {[RT_IN_OUTCOME] = rt_steps_at(game->steps, step).outcome,
         [RT_IN_BEFORE] = step ? rt_steps_at(game->steps, step - 1).outcome : game->before,
         [RT_IN_GIVEN] = game->given,
         [RT_IN_INPUT] = step < game->inputs->count ? game->inputs->items[step] : NULL},
        (int64_t)(game->first_step + step),
        rt_steps_at(game->steps, step).options,
        game->history};
}

#endif
