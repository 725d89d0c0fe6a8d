/* A trace as expressions see it, step by step. */
#ifndef RT_SEARCH_GAME_H
#define RT_SEARCH_GAME_H

#include "model/expression/expression.h"
#include "model/steps.h"

/* Where a scenario that goes on from a saved state stands in the original game, which is the one
 * that `given.`, `before.` and `step` always mean. A zeroed one says that it is the original. */
typedef struct {
    size_t first_step;
    rt_str given, before; /* the original's, and its outcome before that step */
} rt_resumption;

rt_resumption rt_resumption_copy(rt_arena *arena, rt_resumption resumption);

/* It lives in an arena, and points into its trace. */
typedef struct {
    const rt_value *given, *before;
    const rt_value *inputs; /* with the choices that were made */
    rt_steps steps;
    size_t first_step;
} rt_game;

/* `steps` are the trace's, unpacked. */
rt_game rt_game_of(rt_arena *arena, const rt_trace *trace, rt_steps steps,
                   rt_resumption resumption);

/* A step that did not finish has no outcome. */
rt_scope rt_game_scope(const rt_game *game, size_t step);

#endif
