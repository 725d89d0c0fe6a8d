/* The trace is copied first, since what is unpacked from it points into its text. */
#include "jobs/show/game.h"

#include "model/moves.h"
#include "model/refusal.h"

rt_shown_game rt_shown_game_of(rt_arena *arena, const rt_trace *borrowed)
{
    const rt_trace trace = rt_trace_copy(arena, borrowed);
    const rt_scenario *scenario = &trace.scenario;
    rt_steps steps = rt_trace_steps(arena, &trace);
    rt_shown_game game = {.rule = scenario->rule,
                          .entry = scenario->entry,
                          .index = scenario->index,
                          .seed = scenario->seed,
                          .given = rt_json_parse(arena, scenario->given),
                          .steps = rt_json_parse(arena, scenario->steps),
                          .inputs = rt_trace_inputs(arena, &trace, NULL),
                          .status = trace.status,
                          .message = trace.message,
                          .explained_message = rt_trace_explained_message(arena, &trace),
                          .played = rt_json_parse(arena, trace.played),
                          .notes = rt_json_parse(arena, trace.notes),
                          .forced = rt_json_parse(arena, scenario->forced),
                          .outcomes = rt_steps_outcomes(arena, steps)};
    for (size_t i = 0; i < steps.count; i++) {
        rt_words *rolls = RT_APPEND(arena, game.rolls);
        for (size_t k = 0; k < steps.at[i].draw_count; k++)
            rt_words_add(arena, rolls, rt_draw_describe(arena, &steps.at[i].draws[k]));
    }
    return game;
}
