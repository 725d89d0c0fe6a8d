/* If the same dice give the same step after all, the state is not to blame, but a draw that was
 * taken to make no difference. */
#include "search/odds/mismatch.h"

#include "core/lookup.h"
#include "model/replay.h"
#include "search/odds/witness.h"

enum { SHOWN_STEPS = 3 };

static rt_played_step step_of(const rt_state_graph *graph, rt_arena *arena, const rt_trace *trace,
                              size_t at)
{
    rt_steps steps = rt_trace_steps(arena, trace);
    rt_dice_pools_read(graph->pools, trace, steps, NULL, arena);
    return (rt_played_step){rt_steps_at(steps, at), rt_trace_states(arena, trace)[at],
                            at + 1 == rt_steps_finished(steps) && trace->is_over};
}

static const char *describe_history(rt_arena *arena, const rt_trace *trace, size_t count)
{
    rt_steps steps = rt_trace_steps(arena, trace);
    rt_words parts = {0};
    if (count > SHOWN_STEPS)
        rt_words_add(arena, &parts, "...");
    for (size_t at = count - RT_MIN(count, SHOWN_STEPS); at < RT_MIN(count, steps.count); at++)
        rt_words_add(
            arena, &parts,
            rt_format(arena, "step %zu: %.90s", at, rt_witness_text(arena, &steps.at[at])));
    return count ? rt_words_join(arena, parts, "; ") : "the start";
}

static const char *describe_step(rt_arena *arena, const rt_played_step *played,
                                 const rt_played_step *other)
{
    const rt_value *outcome = played->step.outcome;
    const rt_value *state = rt_json_parse(arena, played->state);
    bool shows_state = state && rt_value_equal(outcome, other->step.outcome) &&
                       !rt_value_equal(state, rt_json_parse(arena, other->state));
    return rt_format(arena, "%.200s gives %.250s%s%.200s%s", rt_witness_text(arena, &played->step),
                     outcome ? rt_value_json(arena, outcome).at : "no outcome",
                     shows_state ? " and the state " : "",
                     shows_state ? rt_value_json(arena, state).at : "",
                     played->is_over ? ", and the game is over" : "");
}

static const char *blame_draws(const rt_state_graph *graph, const rt_state_mismatch *mismatch,
                               const rt_played_step *played, rt_arena *arena)
{
    rt_str ignored = rt_witness_ignored(&played->step, graph->question->ignored_draws);
    if (played->step.pooled && !ignored.at)
        return rt_describe_leaking_pool(
            arena, &played->step,
            rt_format(arena, "from the state %.300s, %s",
                      rt_str_copy(arena, mismatch->transition->from->state).at,
                      describe_step(arena, played, &(rt_played_step){.step = played->step})));
    return rt_format(
        arena,
        "%s\nfrom the state %.300s, %s\nwhich did not come up when the dice were followed\n%s",
        ignored.at ? rt_format(arena, "an ignored draw, such as \"%.*s\", affects the answer",
                               RT_FMT(ignored))
        : rt_pool_has_bots(graph->build->pools[0]) ? "the state does not decide the next step"
                                                   : "the engine is not deterministic",
        rt_str_copy(arena, mismatch->transition->from->state).at,
        describe_step(arena, played, played),
        ignored.at ? "leave it out of the ignored draws"
        : rt_pool_has_bots(graph->build->pools[0])
            ? "a bot goes by something that the state lacks, or it has a source of chance besides "
              "its dice"
            : "it has a source of chance besides its dice, or reports cuts that are not true");
}

static const char *blame_state(const rt_state_graph *graph, const rt_state_mismatch *mismatch,
                               const rt_trace *again, const rt_played_step sides[2],
                               rt_arena *arena)
{
    const char *state = rt_str_copy(arena, mismatch->transition->from->state).at;
    const char *history = describe_history(arena, &mismatch->trace, mismatch->step);
    const char *through = describe_step(arena, &sides[0], &sides[1]),
               *merged = describe_step(arena, &sides[1], &sides[0]);
    if (graph->question->state.count == 0)
        return rt_format(
            arena,
            "the saved state is not whole: going on from it is not the same as "
            "playing on\nstate    %.300s\n"
            "after    %s\nplayed   %s\nloaded   %s\nhave play.state save what is "
            "missing, and %s",
            state, history, through, merged,
            sides[0].is_over && !sides[1].is_over
                ? "end the game right after its last outcome, not when the next step begins"
                : "roll nothing while loading");
    return rt_format(
        arena,
        "the state is not whole: two games that reach it go on differently\nstate    %.300s\n"
        "after    %s\n         %s\nafter    %s\n         %s\nadd the field that tells them apart "
        "to the state",
        state, history, through, describe_history(arena, again, again->scenario.step_count - 1),
        merged);
}

rt_work_end rt_explain_mismatch(rt_state_graph *graph, const rt_state_mismatch *mismatch,
                                rt_arena *arena, const char **message, rt_error *err)
{
    rt_played_step sides[2] = {step_of(graph, arena, &mismatch->trace, mismatch->step)};
    rt_script script =
        rt_state_graph_go_on(graph, mismatch->transition->from, mismatch->transition->input, arena);
    size_t last = script.steps.count - 1;
    rt_script_pin(&script, last, &sides[0].step, RT_MOVES_AND_DICE);
    rt_scenario scenario = rt_state_graph_request(&script);
    scenario.marks_pools = graph->has_pools;

    const rt_trace *traces[2];
    rt_work_end end = rt_runner_play_one(graph->build, &scenario, traces, err);
    if (end != RT_WORK_DONE)
        return end;
    sides[1] = step_of(graph, arena, traces[0], last);
    *message = rt_state_graph_same_leaf(graph, &sides[0], &sides[1])
                   ? blame_draws(graph, mismatch, sides, arena)
                   : blame_state(graph, mismatch, traces[0], sides, arena);
    return RT_WORK_DONE;
}
