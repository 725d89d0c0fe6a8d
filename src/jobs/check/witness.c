/* While a game is shrunk, an engine that replies with an error keeps running. If the result then
 * does not fail in a fresh process, it is shrunk once more, with a restart after each error. */
#include "jobs/check/witness.h"

#include "core/progress.h"
#include "model/replay.h"
#include "search/leak.h"
#include "search/reload.h"
#include "search/stated.h"

enum { SHARE_FOR_ONE = 2 }; /* one in so many of the extra steps */

typedef struct {
    const rt_builds *build;
    bool asks_ending, has_seen_error;
    rt_arena scratch;
} shrinking;

static rt_work_end play(void *context, const rt_scenario *scenario, const rt_trace *traces[2],
                        rt_error *err)
{
    shrinking *self = context;
    rt_scenario asked = *scenario;
    rt_arena_reset(&self->scratch);
    asked.save = rt_save_steps(&self->scratch, scenario->step_count - 1, self->asks_ending);
    rt_work_end end = rt_drive_one(self->build, &asked, traces, err);
    self->has_seen_error |= end == RT_WORK_DONE && traces[0]->fault_cause == RT_ERROR_REPLY;
    rt_progress("shrinking", 0, 0);
    return end;
}

/* Sets `is_real` if the example fails in a fresh process as it did while it was shrunk. */
RT_MUST_USE static bool try_afresh(const rt_shrink_problem *problem, const rt_example *example,
                                   bool *is_real, rt_error *err)
{
    shrinking *self = problem->context;
    const rt_property *property = &problem->property;
    const rt_trace *again[2], *const shrunk[2] = {example->traces};
    rt_pool_restart(self->build->pools[0]);
    if (play(self, &example->traces->scenario, again, err) != RT_WORK_DONE)
        return false;
    *is_real = rt_str_equal(property->judge(property->context, &self->scratch, again).key,
                            property->judge(property->context, &self->scratch, shrunk).key);
    return true;
}

RT_MUST_USE static bool shrink_game(const rt_shrink_problem *problem, rt_example *example,
                                    rt_shrink_result *result, rt_error *err)
{
    const shrinking *self = problem->context;
    rt_example shrunk = {0};
    bool is_real = true;
    rt_example_set(&shrunk, (const rt_trace *[]){example->traces, NULL});
    rt_builds_survive_errors(self->build, true);
    bool ok = rt_shrink(problem, &shrunk, result, err);
    rt_builds_survive_errors(self->build, false);
    ok = ok && (!self->has_seen_error || try_afresh(problem, &shrunk, &is_real, err));
    if (ok && is_real)
        rt_example_set(example, (const rt_trace *[]){shrunk.traces, NULL});
    rt_arena_free(&shrunk.arena);
    return ok && (is_real || rt_shrink(problem, example, result, err));
}

bool rt_witness_shrink(const rt_games *games, const rt_property_tally *tally, rt_witness *witness,
                       rt_error *err)
{
    const rt_trace *trace = witness->example.traces;
    const rt_stated_test test = {tally->verdict->golden->stated, witness->entry};
    bool is_fault = rt_trace_is_fault(trace);
    if (witness->is_shrunk || trace->fault_cause == RT_NOT_REPEATABLE ||
        trace->fault_cause == RT_WRONG_DICE || trace->fault_cause == RT_NOT_RUN)
        return true;
    shrinking self = {.build = &games->build,
                      .asks_ending = is_fault ? trace->scenario.save.len > 0
                                              : test.stated->kind == RT_FINALLY};
    const rt_shrink_problem problem = {.property = is_fault ? rt_no_fault_property()
                                                            : rt_stated_property(&test),
                                       .play = play,
                                       .context = &self,
                                       .entry = witness->entry,
                                       .forces_dice = rt_builds_force_dice(&games->build),
                                       .max_steps = rt_tally_budget(games, tally) / SHARE_FOR_ONE};
    rt_shrink_result result = {0};
    bool ok =
        !is_fault && test.stated->kind == RT_SAVE_AND_LOAD
            ? rt_reload_shrink(&(rt_reload_test){.build = &games->build, .loader = &games->loader},
                               problem, &witness->example, &result, err) &&
                  rt_reload_find_cause(&games->loader, &witness->example, &witness->cause, err)
            : shrink_game(&problem, &witness->example, &result, err);
    witness->is_shrunk = true;
    witness->is_out_of_budget = result.extent != RT_SHRUNK_FULLY;
    rt_arena_free(&self.scratch);
    return ok && !rt_builds_must_stop(&games->build);
}

typedef struct {
    const rt_observation *observations;
    const rt_observation *mismatch; /* the first, or NULL */
} confirming;

static rt_feed get_observed(void *context, int64_t index, rt_observation *observation,
                            rt_error *err)
{
    const confirming *self = context;
    (void)err;
    *observation = self->observations[index];
    return RT_FEED_SCENARIO;
}

static bool note_mismatch(void *context, int64_t index, const rt_trace *again, rt_error *err)
{
    confirming *self = context;
    (void)again;
    (void)err;
    self->mismatch = self->mismatch ? self->mismatch : &self->observations[index];
    return true;
}

/* A time-out is too dear to repeat. */
static void observe_witness(rt_games *games, const rt_witness *witness)
{
    const rt_trace *trace = witness->example.traces;
    const rt_compare_options everything = {0};
    if (witness->entry && trace->status != RT_TIMED_OUT)
        *RT_PUSH(games->check->arena, games->observations.at, games->observations.count) =
            (rt_observation){trace->scenario, rt_compare_fingerprint(&everything, trace)};
}

/* Of the observations from `first` on. Leaves `flaky` alone if all come out the same. */
RT_MUST_USE static bool play_again(const rt_games *games, size_t first, int rounds,
                                   const char **flaky, rt_error *err)
{
    rt_arena *arena = games->check->arena;
    if (first == games->observations.count)
        return true;
    confirming self = {games->observations.at + first, NULL};
    const rt_recheck recheck = {.get = get_observed,
                                .mismatch = note_mismatch,
                                .context = &self,
                                .count = (int64_t)(games->observations.count - first),
                                .fresh_rounds = rounds,
                                .whole_rounds = 2,
                                .backwards = rounds > 1};
    rt_flaky_cause cause;
    if (rt_determinism_test(&games->build, &recheck, err) != RT_WORK_DONE ||
        (self.mismatch && rt_find_flaky_cause(&games->build, self.mismatch, &recheck, arena, &cause,
                                              err) != RT_WORK_DONE))
        return false;
    if (self.mismatch)
        *flaky = rt_format(arena, "%s came out otherwise in a fresh process%s",
                           rt_scenario_name(arena, &self.mismatch->scenario),
                           rt_flaky_cause_text(arena, &cause));
    return true;
}

/* Witnesses may be many and long, so they are played only once more. */
bool rt_games_confirm(rt_games *games, const char **flaky, rt_error *err)
{
    size_t sampled = games->observations.count;
    *flaky = NULL;
    if (!play_again(games, 0, RT_FRESH_ROUNDS, flaky, err))
        return false;
    RT_FOR_EACH (rt_property_tally, tally, games->tallies)
        observe_witness(games, &tally->witness);
    RT_FOR_EACH (rt_game_fault, fault, games->faults)
        if (fault->witness.is_shrunk)
            observe_witness(games, &fault->witness);
    return *flaky || play_again(games, sampled, 1, flaky, err);
}
