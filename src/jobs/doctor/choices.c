/* Tests of choices. The pool makes every reported choice again, so these only have to ask for
 * each way of choosing: by the step's input, by `preferred`, and illegally. */
#include "jobs/doctor/run.h"

#include "model/moves.h"
#include "model/replay.h"

#include <inttypes.h>

enum { MOST_GAMES = 6 }; /* a kit that gets choices wrong does so in every game */

/* The game up to the step of a move, with all moves but that one open. */
static rt_scenario lead_up_to(rt_doctor_run *run, const rt_trace *trace, const rt_move *move)
{
    return rt_scenario_part(&run->scratch, &trace->scenario, 0, move->step + 1);
}

static rt_scenario with_input(rt_doctor_run *run, rt_scenario scenario, const rt_move *move,
                              const rt_value *value)
{
    rt_value *steps = rt_json_parse(&run->scratch, scenario.steps);
    rt_map_put(&run->scratch, (rt_value *)steps->items[move->step], move->name, value);
    scenario.steps = rt_value_json(&run->scratch, steps);
    return scenario;
}

/* `value` is what the scenario asks for, and NULL if that is illegal. */
RT_MUST_USE static bool test_move(rt_doctor_run *run, rt_pool *pool, rt_scenario scenario,
                                  const rt_move *move, const rt_value *value)
{
    const rt_trace *trace = rt_doctor_play_one(run, pool, &scenario);
    if (!trace)
        return false;
    const char *asked =
        rt_format(&run->scratch, "with %s for \"%.*s\" in step %" PRIu32,
                  value ? rt_value_json(&run->scratch, value).at : "an illegal choice",
                  RT_FMT(move->name), move->step);
    if (rt_trace_is_fault(trace)) {
        rt_doctor_fail(run, RT_CHOOSES, trace, "%s, %.*s", asked, RT_FMT(trace->message));
        return true;
    }
    rt_step step = rt_steps_at(rt_trace_steps(&run->scratch, trace), move->step);
    if (!value && trace->status != RT_REJECTED)
        rt_doctor_fail(run, RT_CHOOSES, trace, "%s, the step was not rejected", asked);
    if (value && !rt_value_equal(rt_map_get(step.choices, move->name), value))
        rt_doctor_fail(run, RT_CHOOSES, trace, "%s, that choice was not made", asked);
    return true;
}

RT_MUST_USE static bool test_other_choices(rt_doctor_run *run, rt_pool *pool, const rt_trace *trace,
                                           const rt_move *move)
{
    const rt_value *other = rt_item(move->options, 0);
    if (rt_value_equal(other, move->value))
        other = rt_item(move->options, move->options->count - 1);
    const rt_value *illegal =
        rt_value_text(&run->scratch, RT_STR("no such option, asked by doctor"));
    const rt_scenario open = lead_up_to(run, trace, move);
    rt_script script = rt_script_of(&run->scratch, &open);
    rt_script_prefer(&script, move->step, move->name, other);
    const rt_scenario preferring = rt_script_write(&run->scratch, &script);
    bool is_open =
        !rt_map_get(rt_item(rt_json_parse(&run->scratch, open.steps), move->step), move->name);
    return test_move(run, pool, with_input(run, open, move, other), move, other) &&
           (!is_open || test_move(run, pool, preferring, move, other)) &&
           test_move(run, pool, with_input(run, open, move, illegal), move, NULL);
}

RT_MUST_USE static bool test_written_moves(rt_doctor_run *run, rt_pool *pool, const rt_trace *trace)
{
    rt_scenario written = trace->scenario;
    written.steps = rt_value_json(&run->scratch, rt_trace_inputs(&run->scratch, trace, NULL));
    const rt_trace *again = rt_doctor_play_one(run, pool, &written);
    const char *mismatch = again ? rt_doctor_mismatch(run, trace, again) : NULL;
    if (mismatch)
        rt_doctor_fail(run, RT_CHOOSES, again,
                       "with its own moves as its input, it came out otherwise: %s", mismatch);
    return again != NULL;
}

bool rt_doctor_choices(rt_doctor_run *run, rt_pool *pool, const rt_trace *traces)
{
    size_t games = 0;
    for (size_t i = 0;
         i < run->count && games < MOST_GAMES && !rt_doctor_has_failed(run, RT_CHOOSES); i++) {
        rt_arena_reset(&run->scratch);
        rt_moves moves = rt_trace_moves(&run->scratch, &traces[i]);
        if (moves.count == 0)
            continue;
        const rt_move *move = &moves.at[games++ * moves.count / MOST_GAMES];
        rt_doctor_note(run, RT_CHOOSES, RT_CHECK_PASSED, "obeyed, and rejected when illegal");
        if (!test_other_choices(run, pool, &traces[i], move) ||
            !test_written_moves(run, pool, &traces[i]))
            return false;
    }
    return true;
}
