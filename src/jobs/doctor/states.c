/* Tests of saving a game and going on from its state, on a few games of each rule. */
#include "jobs/doctor/run.h"

#include "model/replay.h"

enum { GAMES_FOR_EACH_RULE = 4 }; /* `check` makes the thorough test */

static bool has_failed(const rt_doctor_run *run)
{
    return rt_doctor_has_failed(run, RT_SAVES) || rt_doctor_has_failed(run, RT_LOADS);
}

/* Plays the first `count` steps, with a save after some. NULL on error. */
RT_MUST_USE static const rt_trace *play_saving(rt_doctor_run *run, rt_pool *pool,
                                               const rt_trace *game, size_t count, rt_str save)
{
    const rt_trace expected = rt_trace_cut(&run->scratch, game, count);
    rt_scenario saving = expected.scenario;
    saving.save = save;
    const rt_trace *saved = rt_doctor_play_one(run, pool, &saving);
    const char *mismatch = saved ? rt_doctor_mismatch(run, &expected, saved) : NULL;
    if (mismatch)
        rt_doctor_fail(run, RT_SAVES, saved, "when it was saved, it came out otherwise: %s",
                       mismatch);
    return saved;
}

/* Cuts the game short after a step, and saves it there alone. */
RT_MUST_USE static bool test_last_step(rt_doctor_run *run, rt_pool *pool, const rt_trace *game,
                                       size_t step, bool is_over)
{
    rt_arena_reset(&run->scratch);
    const rt_trace *saved =
        play_saving(run, pool, game, step + 1, rt_save_steps(&run->scratch, step, 1));
    if (!saved)
        return false;
    const rt_str *states = rt_trace_states(&run->scratch, saved);
    for (size_t i = 0; i < step; i++)
        if (states[i].len)
            rt_doctor_fail(run, RT_SAVES, saved, "it saved after step %zu without being asked", i);
    if (saved->is_over != is_over)
        rt_doctor_fail(
            run, RT_SAVES, saved, "the game %s after step %zu, but saved there it says %s",
            is_over ? "ends" : "goes on", step, is_over ? "nothing of that" : "\"done\"");
    return true;
}

/* The trace that the rest of a game must have, from step `first` on and renumbered. */
static rt_trace rest_of(rt_doctor_run *run, const rt_trace *game, size_t first)
{
    const rt_scenario whole = rt_trace_repeat(&run->scratch, game, true);
    rt_steps steps = rt_trace_steps(&run->scratch, game);
    rt_trace rest = {.scenario = rt_scenario_part(&run->scratch, &whole, first, SIZE_MAX),
                     .status = game->status};
    rt_buf scratch = {0};
    rt_steps_pack((rt_steps){steps.at + first, steps.count - first}, &rest, &run->scratch,
                  &scratch);
    rt_buf_free(&scratch);
    return rest;
}

RT_MUST_USE static bool test_load(rt_doctor_run *run, rt_pool *pool, const rt_trace *game,
                                  size_t step, rt_str state)
{
    rt_arena_reset(&run->scratch);
    rt_trace expected = rest_of(run, game, step + 1);
    expected.scenario.given = state;
    const rt_trace *loaded = rt_doctor_play_one(run, pool, &expected.scenario);
    if (!loaded)
        return false;
    const char *mismatch = rt_doctor_mismatch(run, &expected, loaded);
    rt_step due = rt_trace_steps(&run->scratch, &expected).at[0];
    rt_step got = rt_steps_at(rt_trace_steps(&run->scratch, loaded), 0);
    if (mismatch && got.draw_count > due.draw_count &&
        !(due.draw_count && rt_str_equal(due.draws->label, got.draws->label)))
        rt_doctor_fail(run, RT_LOADS, loaded, "on loading the state after step %zu, it rolled %s",
                       step, rt_draw_describe(&run->scratch, got.draws));
    else if (mismatch)
        rt_doctor_fail(run, RT_LOADS, loaded,
                       "from the state after step %zu, it went on otherwise: %s\n"
                       "that counts steps from the loading%s",
                       step, mismatch,
                       run->greeting.own_dice
                           ? "\nit keeps its own dice, so the state must hold its generator too"
                           : "");
    else if (!has_failed(run))
        rt_doctor_note(run, RT_LOADS, RT_CHECK_PASSED, "games go on as they did");
    return true;
}

/* Near the end, in the middle, and after the first step. They go in that order to a new process, so
 * that none finds there what an earlier part of the game has left behind. */
RT_MUST_USE static bool test_loads(rt_doctor_run *run, rt_pool *pool, const rt_trace *game,
                                   size_t played, const rt_str *states)
{
    if (!run->answers[RT_LOADS].message)
        rt_doctor_note(
            run, RT_LOADS, RT_CHECK_UNTESTED, "%s",
            game->unsaved.len
                ? rt_format(&run->scratch, "no state can hold its game: %s", game->unsaved.at)
                : "no game went on after a saved step");
    if (played < 2 || game->unsaved.len)
        return true;
    rt_pool_restart(pool);
    const size_t steps[] = {played - 2, (played - 2) / 2, 0};
    for (size_t i = 0; i < RT_COUNT(steps) && !has_failed(run); i++)
        if (states[steps[i]].len && (i == 0 || steps[i] < steps[i - 1]) &&
            !test_load(run, pool, game, steps[i], states[steps[i]]))
            return false;
    return true;
}

RT_MUST_USE static bool test_game(rt_doctor_run *run, rt_pool *pool, const rt_trace *game)
{
    size_t asked = game->scenario.step_count;
    size_t played = rt_steps_finished(rt_trace_steps(&run->scratch, game));
    if (game->states.len)
        rt_doctor_fail(run, RT_SAVES, game, "it saved its state without being asked");
    const rt_trace *saved =
        play_saving(run, pool, game, asked, rt_save_steps(&run->scratch, 0, played));
    if (!saved || !saved->states.len || has_failed(run))
        return saved != NULL;
    rt_doctor_note(run, RT_SAVES, RT_CHECK_PASSED, "only when asked, and it changes nothing");
    bool ends_early = game->status == RT_OK && played < asked;
    rt_arena kept = {0};
    const rt_trace copy = rt_trace_copy(&kept, saved);
    bool ok =
        (!ends_early || test_last_step(run, pool, game, played - 1, true)) &&
        (played < 2 || test_last_step(run, pool, game, played - 2, false)) &&
        (has_failed(run) || test_loads(run, pool, game, played, rt_trace_states(&kept, &copy)));
    rt_arena_free(&kept);
    return ok;
}

bool rt_doctor_states(rt_doctor_run *run, rt_pool *pool, const rt_trace *traces)
{
    const rt_value *rules = run->greeting.editions;
    for (size_t k = 0; k < rules->count; k++) {
        size_t games = 0;
        for (size_t i = 0; i < run->count && games < GAMES_FOR_EACH_RULE && !has_failed(run); i++) {
            rt_arena_reset(&run->scratch);
            if (!rt_str_equal(traces[i].scenario.rule, rules->members[k].key) ||
                rt_steps_finished(rt_trace_steps(&run->scratch, &traces[i])) == 0)
                continue;
            games++;
            if (!test_game(run, pool, &traces[i]))
                return false;
        }
    }
    return true;
}
