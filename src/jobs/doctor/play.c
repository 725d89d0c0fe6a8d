/* Tests that play scenarios. A result that changes in a fresh process, with the order kept, shows
 * chance from outside. One that changes only with the order shows state that leaks. */
#include "jobs/doctor/run.h"

#include "model/replay.h"
#include "model/script.h"
#include "os/clock.h"
#include "run/confirm.h"

enum { BOT_GAMES = 12 };
enum { MOST_FORCED = 24 };        /* a kit that ignores forced dice does so every time */
enum { STEPS_AFTER_FORCED = 32 }; /* show a kit that forces the draws of other steps too */

static rt_feed get_chosen(void *context, int64_t index, rt_observation *observation, rt_error *err)
{
    const rt_doctor_run *run = context;
    (void)err;
    observation->scenario = run->scenarios[index];
    return RT_FEED_SCENARIO;
}

/* Finds why the scenario of a trace does not always come out so. */
RT_MUST_USE static bool find_cause(rt_doctor_run *run, rt_pool *pool, const rt_trace *trace,
                                   rt_flaky_cause *cause)
{
    const rt_observations others = {
        .get = get_chosen, .context = run, .count = (int64_t)run->count};
    const rt_observation subject = rt_observe(&others.options, trace);
    return rt_find_flaky_cause(&(rt_runner){.pools = {pool}}, &subject, &others, run->arena, cause,
                               run->err) == RT_WORK_DONE;
}

/* Blames a fault on `check`, unless it does not happen alone in a fresh process. */
RT_MUST_USE static bool blame_fault(rt_doctor_run *run, rt_pool *pool, rt_doctor_check check,
                                    const char *prefix, const rt_trace *fault)
{
    const rt_trace trace = rt_trace_copy(run->arena, fault);
    rt_flaky_cause cause = {.kind = RT_CAUSE_OWN_CRASH};
    if (trace.status == RT_CRASHED && trace.fault_cause != RT_WRONG_DICE &&
        !find_cause(run, pool, &trace, &cause))
        return false;
    if (cause.kind != RT_CAUSE_OWN_CRASH) {
        check = cause.kind == RT_CAUSE_PROCESS ? RT_REPEATS : RT_FORGETS;
        prefix = "";
    }
    rt_doctor_note(run, check, RT_CHECK_FAILED, "%s%s: %.*s%s", prefix,
                   rt_scenario_name(run->arena, &trace.scenario), RT_FMT(trace.message),
                   rt_flaky_cause_text(run->arena, &cause));
    run->answers[check].log = trace.log;
    return true;
}

static bool is_flaky(const rt_doctor_run *run)
{
    return rt_doctor_has_failed(run, RT_REPEATS) || rt_doctor_has_failed(run, RT_FORGETS) ||
           rt_doctor_has_failed(run, RT_BOTS_DECIDE);
}

typedef struct {
    rt_doctor_run *run;
    rt_trace *traces;
    size_t sent, received;
} batch;

static rt_feed next_of_batch(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    batch *self = context;
    (void)tag, (void)err;
    if (self->sent == self->run->count)
        return RT_FEED_NOTHING;
    *scenario = self->run->scenarios[self->sent++];
    return RT_FEED_SCENARIO;
}

static bool take_of_batch(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    batch *self = context;
    (void)tag, (void)err;
    self->traces[self->received++] = rt_trace_copy(self->run->arena, traces[0]);
    return true;
}

/* Bots take most of the time, so the scenarios from `first` on are shared among processes. */
RT_MUST_USE static bool play_side_by_side(rt_doctor_run *run, size_t first, rt_trace *traces)
{
    rt_engine engine = run->engine;
    engine.jobs = run->jobs;
    rt_runner runner = {.pools = {rt_pool_open(&engine, run->err)}};
    const rt_task task = {next_of_batch, take_of_batch, &(batch){run, traces, first, first}};
    bool ok = runner.pools[0] && rt_runner_play(&runner, task, run->err) == RT_WORK_DONE;
    rt_pool_free(runner.pools[0]);
    return ok;
}

/* Plays each scenario once, up to the first fault, and keeps the traces. */
static bool test_replies(rt_doctor_run *run, rt_pool *pool, rt_trace *traces)
{
    size_t rejected = 0;
    bool are_played = false;
    for (size_t i = 0; i < run->count; i++) {
        if (!are_played && run->jobs > 1 && rt_pool_has_bots(pool)) {
            if (!play_side_by_side(run, i, traces))
                return false;
            are_played = true;
        }
        rt_arena_reset(&run->scratch);
        const rt_trace *trace =
            are_played ? &traces[i] : rt_doctor_play_one(run, pool, &run->scenarios[i]);
        if (!trace)
            return false;
        if (rt_trace_is_fault(trace))
            return blame_fault(run, pool,
                               trace->chose_wrongly                  ? RT_CHOOSES
                               : trace->fault_cause == RT_WRONG_DICE ? RT_ROLLS
                                                                     : RT_REPLIES,
                               "", trace);
        traces[run->answered++] = are_played ? *trace : rt_trace_copy(run->arena, trace);
        rejected += trace->status == RT_REJECTED;
    }
    if (rt_pool_has_printed_nothing(pool))
        rt_doctor_note(run, RT_REPLIES, RT_CHECK_FAILED, "it printed nothing in any scenario");
    else if (rejected < run->count)
        rt_doctor_note(run, RT_REPLIES, RT_CHECK_PASSED, "%zu scenarios, of which %zu rejected",
                       run->count, rejected);
    for (rt_doctor_check check = RT_REPLIES; rejected == run->count && check < RT_CHOOSES; check++)
        rt_doctor_note(run, check, RT_CHECK_UNTESTED,
                       "every scenario was rejected (%.*s); give doctor a corpus",
                       RT_FMT(traces[0].message));
    return true;
}

/* Forces a draw to another value, and then past each end of its range. The pool checks them. */
static bool force_draw(rt_doctor_run *run, rt_pool *pool, rt_scenario scenario, uint32_t step,
                       const rt_draw *draw)
{
    const int64_t values[] = {draw->value == draw->lo ? draw->hi : draw->lo,
                              draw->lo > INT32_MIN ? draw->lo - 1 : draw->lo,
                              draw->hi < INT32_MAX ? draw->hi + 1 : draw->hi};
    rt_arena_reset(&run->scratch);
    if (scenario.step_count > step + STEPS_AFTER_FORCED)
        scenario = rt_scenario_part(&run->scratch, &scenario, 0, step + STEPS_AFTER_FORCED);
    for (size_t i = 0;
         i < RT_COUNT(values) && !rt_doctor_has_failed(run, RT_OBEYS) && !is_flaky(run); i++) {
        rt_script script = rt_script_of(&run->scratch, &scenario);
        rt_script_force(&script, step, (rt_script_die){draw->label, draw->n, values[i]});
        scenario = rt_script_write(&run->scratch, &script);
        const rt_trace *trace = rt_doctor_play_one(run, pool, &scenario);
        if (!trace)
            return false;
        if (rt_trace_is_fault(trace))
            return blame_fault(run, pool, RT_OBEYS,
                               rt_format(run->arena, "with %s forced, ", scenario.forced.at),
                               trace);
    }
    return true;
}

static bool test_dice(rt_doctor_run *run, rt_pool *pool, const rt_trace *traces)
{
    size_t draws = 0, forced = 0;
    rt_arena unpacked = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < run->count && !run->greeting.own_dice; i++) {
        rt_arena_reset(&unpacked);
        rt_steps steps = rt_trace_steps(&unpacked, &traces[i]);
        for (uint32_t step = 0; ok && step < steps.count; step++) {
            const rt_step *played = &steps.at[step];
            const rt_draw *last =
                played->draw_count ? &played->draws[played->draw_count - 1] : NULL;
            draws += played->draw_count;
            if (last && last->lo < last->hi && forced++ < MOST_FORCED)
                ok = force_draw(run, pool, traces[i].scenario, step, last);
        }
    }
    rt_arena_free(&unpacked);
    if (!ok)
        return false;
    const char *untested = run->greeting.own_dice
                               ? "it keeps its own dice, so its odds can only be sampled"
                               : "no scenario rolled; give doctor a corpus that does";
    rt_doctor_note(run, RT_ROLLS, draws ? RT_CHECK_PASSED : RT_CHECK_UNTESTED, "%s",
                   draws ? rt_format(run->arena, "%zu draws are right", draws) : untested);
    if (!rt_doctor_has_failed(run, RT_OBEYS) && !is_flaky(run))
        rt_doctor_note(run, RT_OBEYS, forced ? RT_CHECK_PASSED : RT_CHECK_UNTESTED, "%s",
                       forced ? "used when in range, and not otherwise" : untested);
    return true;
}

/* Plays the scenarios again in a fresh process: as before, or backwards and each twice. */
RT_MUST_USE static bool test_again(rt_doctor_run *run, rt_pool *pool, const rt_trace *traces,
                                   rt_doctor_check check)
{
    bool backwards = check == RT_FORGETS;
    const char *how = backwards ? "in another order" : "in a fresh process";
    size_t times_each = backwards ? 2 : 1;
    rt_observation *seen = RT_NEW(run->arena, rt_observation, run->count * times_each);
    for (size_t i = 0; i < run->count * times_each; i++)
        seen[i] = rt_observe(&(rt_compare_options){0}, &traces[i / times_each]);
    rt_error bad_exit;
    if (!rt_pool_finish(pool, &bad_exit) && run->answers[RT_EXITS].state != RT_CHECK_FAILED)
        rt_doctor_note(run, RT_EXITS, RT_CHECK_FAILED, "%s", bad_exit.text);
    rt_doctor_note(run, check, RT_CHECK_PASSED, "the same results %s", how);

    const rt_observations once_each = {
        .get = get_chosen, .context = run, .count = (int64_t)run->count};
    rt_recheck recheck = {.seen = rt_observations_of(seen, run->count * times_each),
                          .suspects = &once_each,
                          .fresh_rounds = 1,
                          .backwards = backwards,
                          .one_at_a_time = true};
    recheck.bot_games = backwards ? BOT_GAMES : 0;
    rt_flaky flaky = {0};
    if (!backwards) /* for a game that is seeded from the clock */
        rt_clock_await_change(time(NULL), INT64_MAX);
    /* Each is a test of its own, since more rounds of one test would change the order. */
    for (int i = 0; i < (backwards ? 1 : RT_FRESH_ROUNDS) && !flaky.again; i++)
        if (rt_runner_confirm(&(rt_runner){.pools = {pool}}, &recheck, run->arena, &flaky,
                              run->err) != RT_WORK_DONE)
            return false;
    if (backwards && !flaky.again && rt_pool_has_bots(pool))
        rt_doctor_note(run, RT_BOTS_DECIDE, RT_CHECK_PASSED,
                       "the same moves each time, and the same game without them");
    if (flaky.again && rt_flaky_is_by_bot(&flaky))
        rt_doctor_note(run, RT_BOTS_DECIDE, RT_CHECK_FAILED, "%s: %s",
                       rt_flaky_headline(run->arena, &flaky, "the engine"),
                       rt_flaky_text(run->arena, &flaky));
    else if (flaky.again)
        rt_doctor_note(run, flaky.cause.kind == RT_CAUSE_LEAK ? RT_FORGETS : check, RT_CHECK_FAILED,
                       "%s", rt_flaky_text(run->arena, &flaky));
    return true;
}

bool rt_doctor_play(rt_doctor_run *run)
{
    rt_trace *traces = RT_NEW(run->arena, rt_trace, run->count);
    rt_pool *pool = rt_pool_open(&run->engine, run->err);
    bool ok = pool && test_replies(run, pool, traces);
    if (ok && run->answers[RT_REPLIES].state == RT_CHECK_PASSED)
        ok = test_dice(run, pool, traces) &&
             (is_flaky(run) || test_again(run, pool, traces, RT_REPEATS)) &&
             (is_flaky(run) || test_again(run, pool, traces, RT_FORGETS));
    bool is_stable = run->answers[RT_FORGETS].state == RT_CHECK_PASSED && !is_flaky(run);
    if (ok && is_stable)
        ok = rt_doctor_choices(run, pool, traces) && rt_doctor_integers(run, pool, traces) &&
             (run->greeting.is_plain ||
              (rt_doctor_rounding(run, pool, traces) &&
               (rt_doctor_has_failed(run, RT_CHOOSES) || rt_doctor_states(run, pool, traces))));
    rt_pool_free(pool);
    if (ok && is_stable && !run->greeting.is_plain)
        ok = rt_doctor_lines(run, traces);
    rt_arena_free(&run->scratch);
    return ok;
}
