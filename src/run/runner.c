/* Engines are kept busy far ahead of whoever takes their traces. The loop waits only in short turns
 * of a pool, so it stops promptly however slow an engine is. */
#include "run/runner.h"

#include "core/dice.h"
#include "os/clock.h"
#include "os/interrupt.h"

/* A time-out takes ten seconds by default, so three of them are as bad as all the restarts. */
enum { FAULTS_PER_TIMEOUT = RT_MAX_FAULTS / 3 + 1 };

rt_runner rt_runner_share(rt_runner *whole, int64_t budget)
{
    return (rt_runner){.pools = {whole->pools[0], whole->pools[1]},
                       .deadline_us = whole->deadline_us,
                       .checkpoints = whole->checkpoints,
                       .whole = whole,
                       .has_budget = true,
                       .budget = budget};
}

rt_runner rt_runner_side(rt_runner *whole, int side)
{
    return (rt_runner){.pools = {whole->pools[side]},
                       .deadline_us = whole->deadline_us,
                       .whole = whole,
                       .has_budget = whole->has_budget,
                       .budget = rt_runner_steps_left(whole)};
}

void rt_runner_extend(rt_runner *runner, int64_t steps)
{
    for (; runner; runner = runner->whole)
        runner->budget += steps;
}

int64_t rt_runner_steps_left(const rt_runner *runner)
{
    return runner->has_budget ? RT_MAX(runner->budget - runner->steps, 0) : INT64_MAX / 4;
}

int64_t rt_runner_price(const rt_runner *runner, size_t steps)
{
    return (int64_t)steps * ((runner->pools[0] != NULL) + (runner->pools[1] != NULL));
}

bool rt_runner_has_given_up(const rt_runner *runner)
{
    return runner->has_budget && runner->faults >= RT_MAX_FAULTS;
}

const char *rt_runner_fault_words(const rt_runner *runner)
{
    return runner->has_timed_out ? "a time-out" : "too many crashes";
}

bool rt_runner_can_go_on(const rt_runner *runner)
{
    return rt_runner_steps_left(runner) > 0 && !rt_runner_has_given_up(runner);
}

static void charge(rt_runner *runner, const rt_pool *pool, const rt_trace *trace)
{
    bool has_restarted = rt_trace_ended_process(trace) ||
                         (trace->fault_cause == RT_ERROR_REPLY && !rt_pool_survives_errors(pool));
    int faults = trace->status == RT_TIMED_OUT ? FAULTS_PER_TIMEOUT : has_restarted;
    runner->has_timed_out |= trace->status == RT_TIMED_OUT;
    runner->faults = RT_MIN(runner->faults + faults, RT_MAX_FAULTS);
    for (; runner; runner = runner->whole) {
        runner->games++;
        runner->steps += rt_trace_cost(trace);
        runner->known_steps += (int64_t)RT_MAX(trace->steps_begun, 1);
        runner->longest_game = RT_MAX(runner->longest_game, (size_t)rt_trace_cost(trace));
    }
}

void rt_runner_refund(rt_runner *runner, const rt_trace *trace)
{
    for (; runner; runner = runner->whole) {
        runner->games--;
        runner->steps -= rt_trace_cost(trace);
        runner->known_steps -= (int64_t)RT_MAX(trace->steps_begun, 1);
    }
}

/* SplitMix64. */
uint64_t rt_runner_random(rt_runner *runner)
{
    return rt_dice_mix(runner->random += 0x9e3779b97f4a7c15);
}

size_t rt_runner_random_below(rt_runner *runner, size_t count)
{
    return (size_t)rt_dice_scale(rt_runner_random(runner), count);
}

double rt_runner_random_real(rt_runner *runner)
{
    return (double)(rt_runner_random(runner) >> 11) * 0x1p-53;
}

bool rt_runner_must_stop(const rt_runner *runner)
{
    return rt_interrupt_was_caught() ||
           (runner->deadline_us && rt_clock_us() >= runner->deadline_us);
}

bool rt_runner_forces_dice(const rt_runner *runner)
{
    for (size_t i = 0; i < 2; i++)
        if (runner->pools[i] && rt_pool_greeting(runner->pools[i])->own_dice)
            return false;
    return true;
}

bool rt_runner_starts_often(const rt_runner *runner)
{
    for (size_t i = 0; i < 2; i++)
        if (runner->pools[i] && rt_engine_starts_often(rt_pool_engine(runner->pools[i])))
            return true;
    return false;
}

bool rt_runner_check_output(const rt_runner *runner, rt_error *err)
{
    for (size_t i = 0; i < 2; i++)
        if (runner->pools[i] && rt_pool_has_printed_nothing(runner->pools[i]))
            return rt_unfit_engine(err,
                                   "the engine `%s` printed nothing in any scenario, so there is "
                                   "nothing to compare; only standard output counts",
                                   rt_pool_engine(runner->pools[i])->label);
    return true;
}

void rt_runner_survive_errors(const rt_runner *runner, bool survives)
{
    for (size_t i = 0; i < 2; i++)
        if (runner->pools[i])
            rt_pool_survive_errors(runner->pools[i], survives);
}

void rt_runner_restart(const rt_runner *runner)
{
    for (size_t i = 0; i < 2; i++)
        if (runner->pools[i])
            rt_pool_restart(runner->pools[i]);
}

/* The pools that there are, without gaps. Two builds play a scenario at the same time until the
 * first is seen to have bots. From then on, the second follows it. */
typedef struct {
    rt_pool *pools[2];
    size_t sides[2], count, pending;
    bool shares_moves, follows;
} running;

/* A process that died has not told whether it had bots. That matters only if the second build has
 * made choices in that game. */
static bool may_have_had_bots(const rt_trace *first, const rt_trace *second)
{
    return rt_trace_had_bots(first) ||
           (rt_trace_is_open_fault(first) && second && second->moves.len);
}

/* In an open fault each build uses its own bots, since the second may have the same fault. */
static void follow(running *run)
{
    rt_pool *first = run->pools[0], *second = run->pools[1];
    void *tag;
    const rt_trace *trace = rt_pool_peek(first, 0, &tag);
    if (!run->follows && trace && may_have_had_bots(trace, rt_pool_peek(second, 0, &tag))) {
        run->follows = true;
        rt_pool_abandon(second);
    }
    while (run->follows && rt_pool_has_room(second) &&
           (trace = rt_pool_peek(first, rt_pool_pending(second), &tag))) {
        rt_scenario scenario = trace->scenario;
        if (!rt_trace_is_open_fault(trace))
            scenario.choosing = RT_EVENLY;
        rt_pool_submit(second, &scenario, tag);
    }
}

static void submit(running *run, rt_scenario scenario, void *tag)
{
    for (size_t i = 0; i < (run->follows ? 1 : run->count); i++) {
        rt_pool_submit(run->pools[i], &scenario, tag);
        scenario.choosing = run->shares_moves ? RT_EVENLY : scenario.choosing;
    }
    run->pending++;
}

static bool has_room(const running *run)
{
    for (size_t i = 0; i < run->count; i++)
        if (!rt_pool_has_room(run->pools[i]))
            return false;
    return run->count > 0 || run->pending == 0;
}

/* Returns whether every pool has its next trace. If not, has waited a turn for one. */
static bool await_traces(running *run)
{
    if (run->shares_moves)
        follow(run);
    for (size_t i = 0; i < run->count; i++) {
        if (rt_pool_is_ready(run->pools[i]))
            continue;
        if (run->count == 2)
            rt_pool_turn(run->pools[!i], false); /* so that both play at the same time */
        rt_pool_turn(run->pools[i], true);
        return false;
    }
    return true;
}

RT_MUST_USE static bool hand_over(rt_runner *runner, running *run, rt_task task, rt_error *err)
{
    const rt_trace *traces[2] = {0};
    void *tag = NULL;
    rt_trace *first = run->shares_moves ? rt_pool_peek(run->pools[0], 0, &tag) : NULL;
    if (first && first->scenario.choosing == RT_AS_RULE_SAYS && !rt_trace_is_fault(first))
        first->scenario.choosing = RT_EVENLY; /* so that it repeats the game on either build */
    for (size_t i = 0; i < run->count; i++) {
        if (!(traces[run->sides[i]] = rt_pool_next(run->pools[i], &tag, err)))
            return false;
        charge(runner, run->pools[i], traces[run->sides[i]]);
    }
    run->pending--;
    return task.take(task.context, traces, tag, err);
}

RT_MUST_USE static rt_work_end run_task(rt_runner *runner, running *run, rt_task task,
                                        rt_error *err)
{
    if (rt_runner_must_stop(runner))
        return RT_WORK_STOPPED;
    for (rt_feed feed = RT_FEED_SCENARIO; feed == RT_FEED_SCENARIO || run->pending;) {
        if (feed == RT_FEED_SCENARIO && has_room(run)) {
            rt_scenario scenario;
            void *tag = NULL;
            if ((feed = task.next(task.context, &scenario, &tag, err)) == RT_FEED_FAILED)
                return RT_WORK_FAILED;
            if (feed == RT_FEED_SCENARIO)
                submit(run, scenario, tag);
        } else if (rt_runner_must_stop(runner)) {
            return RT_WORK_STOPPED;
        } else if (await_traces(run)) {
            if (!hand_over(runner, run, task, err))
                return RT_WORK_FAILED;
            feed = RT_FEED_SCENARIO;
        }
    }
    return RT_WORK_DONE;
}

rt_work_end rt_runner_play(rt_runner *runner, rt_task task, rt_error *err)
{
    running run = {0};
    for (size_t side = 0; side < 2; side++) {
        if (runner->pools[side]) {
            run.pools[run.count] = runner->pools[side];
            run.sides[run.count++] = side;
        }
    }
    run.shares_moves = run.count == 2 && !runner->plays_apart;
    run.follows = run.shares_moves && rt_pool_has_bots(run.pools[0]);
    rt_work_end end = run_task(runner, &run, task, err);
    for (size_t i = 0; i < run.count; i++)
        if (rt_pool_pending(run.pools[i]))
            rt_pool_abandon(run.pools[i]);
    return end;
}

typedef struct {
    const rt_scenario *scenario; /* NULL once it has been given */
    const rt_trace **traces;
} single;

static rt_feed next_single(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    single *self = context;
    (void)tag;
    (void)err;
    if (!self->scenario)
        return RT_FEED_NOTHING;
    *scenario = *self->scenario;
    self->scenario = NULL;
    return RT_FEED_SCENARIO;
}

static bool take_single(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    const single *self = context;
    (void)tag;
    (void)err;
    self->traces[0] = traces[0];
    self->traces[1] = traces[1];
    return true;
}

rt_work_end rt_runner_play_one(rt_runner *runner, const rt_scenario *scenario,
                               const rt_trace *traces[2], rt_error *err)
{
    return rt_runner_play(runner, (rt_task){next_single, take_single, &(single){scenario, traces}},
                          err);
}
