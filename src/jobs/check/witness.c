/* A witness is shrunk first, and confirmed afterwards. */
#include "jobs/check/witness.h"

#include "run/bots.h"
#include "run/checkpoints.h"
#include "search/reload.h"
#include "search/stated.h"

enum { SHARE_FOR_ONE = 2 }; /* one in so many of the extra steps */

bool rt_witness_shrink(rt_games *games, const rt_property_tally *tally, rt_witness *witness,
                       rt_error *err)
{
    const rt_trace *trace = witness->example.traces;
    const rt_stated_test test = {tally->verdict->golden->stated, witness->entry};
    bool is_fault = rt_trace_is_fault(trace);
    if (witness->is_shrunk || trace->fault_cause == RT_NOT_REPEATABLE ||
        trace->fault_cause == RT_WRONG_DICE || trace->fault_cause == RT_NOT_RUN)
        return true;
    double effort = games->check->effort;
    bool is_load = !is_fault && test.stated->kind == RT_SAVE_AND_LOAD;
    rt_runner runner =
        rt_runner_share(&games->build, rt_tally_budget(games, tally, effort) / SHARE_FOR_ONE);
    runner.checkpoints = is_load ? NULL : rt_checkpoints_open(&runner);
    const rt_shrink_problem problem = {
        .property = is_fault ? rt_no_fault_property() : rt_stated_property(&test),
        .runner = &runner,
        .entry = witness->entry,
        .asks_ending = is_fault ? trace->scenario.save.len > 0 : test.stated->kind == RT_FINALLY,
        .effort = effort};
    rt_shrink_result result = {0};
    bool ok = is_load
                  ? rt_reload_shrink(problem, games->loader, &witness->example, &result, err) &&
                        rt_reload_find_cause(games->loader, &witness->example, &witness->cause, err)
                  : rt_shrink(&problem, &witness->example, &result, err);
    witness->is_shrunk = true;
    witness->is_out_of_budget = result.extent != RT_SHRUNK_FULLY;
    witness->gave_up = result.gave_up;
    rt_checkpoints_free(runner.checkpoints);
    return ok && !rt_runner_must_stop(&runner);
}

/* A time-out is too dear to repeat. */
static void observe_witness(rt_games *games, const rt_witness *witness)
{
    const rt_trace *trace = witness->example.traces;
    const rt_compare_options everything = {0};
    if (witness->entry && trace->status != RT_TIMED_OUT)
        *RT_PUSH(games->check->arena, games->observations.at, games->observations.count) =
            rt_observe(&everything, trace);
}

/* Of the observations from `first` on. */
RT_MUST_USE static bool play_again(rt_games *games, size_t first, int rounds, rt_flaky *flaky,
                                   rt_error *err)
{
    rt_arena *arena = games->check->arena;
    if (first == games->observations.count)
        return true;
    const rt_recheck recheck = {
        .seen =
            rt_observations_of(games->observations.at + first, games->observations.count - first),
        .bot_games = first ? 0 : rt_bot_games_to_repeat(games->coverage.games),
        .fresh_rounds = rounds,
        .whole_rounds = 2,
        .backwards = rounds > 1};
    return rt_runner_confirm(&games->build, &recheck, arena, flaky, err) == RT_WORK_DONE;
}

/* Witnesses may be many and long, so they are played only once more. */
bool rt_games_confirm(rt_games *games, rt_flaky *flaky, rt_error *err)
{
    size_t sampled = games->observations.count;
    *flaky = (rt_flaky){0};
    if (!play_again(games, 0, RT_FRESH_ROUNDS, flaky, err))
        return false;
    RT_FOR_EACH (rt_property_tally, tally, games->tallies)
        observe_witness(games, &tally->witness);
    RT_FOR_EACH (rt_game_fault, fault, games->faults)
        if (fault->witness.is_shrunk)
            observe_witness(games, &fault->witness);
    return flaky->again || play_again(games, sampled, 1, flaky, err);
}
