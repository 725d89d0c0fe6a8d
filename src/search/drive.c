/* Engines are kept busy far ahead of whoever takes their traces. The loop waits only in short turns
 * of a pool, so it stops promptly however slow an engine is. */
#include "search/drive.h"

#include "os/clock.h"
#include "os/interrupt.h"

bool rt_builds_must_stop(const rt_builds *builds)
{
    return rt_interrupt_was_caught() ||
           (builds->deadline_us && rt_clock_us() >= builds->deadline_us);
}

bool rt_builds_force_dice(const rt_builds *builds)
{
    for (size_t i = 0; i < 2; i++)
        if (builds->pools[i] && rt_pool_greeting(builds->pools[i])->own_dice)
            return false;
    return true;
}

bool rt_builds_start_often(const rt_builds *builds)
{
    for (size_t i = 0; i < 2; i++)
        if (builds->pools[i] && rt_engine_starts_often(rt_pool_engine(builds->pools[i])))
            return true;
    return false;
}

bool rt_builds_check_output(const rt_builds *builds, rt_error *err)
{
    for (size_t i = 0; i < 2; i++)
        if (builds->pools[i] && rt_pool_has_printed_nothing(builds->pools[i]))
            return rt_unfit_engine(err,
                                   "the engine `%s` printed nothing in any scenario, so there is "
                                   "nothing to compare; only standard output counts",
                                   rt_pool_engine(builds->pools[i])->label);
    return true;
}

void rt_builds_survive_errors(const rt_builds *builds, bool survives)
{
    for (size_t i = 0; i < 2; i++)
        if (builds->pools[i])
            rt_pool_survive_errors(builds->pools[i], survives);
}

/* The pools that there are, without gaps. */
typedef struct {
    rt_pool *pools[2];
    size_t sides[2], count, pending;
} running;

static bool has_room(const running *run)
{
    for (size_t i = 0; i < run->count; i++)
        if (!rt_pool_has_room(run->pools[i]))
            return false;
    return run->count > 0 || run->pending == 0;
}

/* Returns whether every pool has its next trace. If not, has waited a turn for one. */
static bool await_traces(const running *run)
{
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

RT_MUST_USE static bool hand_over(running *run, rt_task task, rt_error *err)
{
    const rt_trace *traces[2] = {0};
    void *tag = NULL;
    for (size_t i = 0; i < run->count; i++)
        if (!(traces[run->sides[i]] = rt_pool_next(run->pools[i], &tag, err)))
            return false;
    run->pending--;
    return task.take(task.context, traces, tag, err);
}

RT_MUST_USE static rt_work_end run_task(const rt_builds *builds, running *run, rt_task task,
                                        rt_error *err)
{
    if (rt_builds_must_stop(builds))
        return RT_WORK_STOPPED;
    for (rt_feed feed = RT_FEED_SCENARIO; feed == RT_FEED_SCENARIO || run->pending;) {
        if (feed == RT_FEED_SCENARIO && has_room(run)) {
            rt_scenario scenario;
            void *tag = NULL;
            if ((feed = task.next(task.context, &scenario, &tag, err)) == RT_FEED_FAILED)
                return RT_WORK_FAILED;
            for (size_t i = 0; i < run->count && feed == RT_FEED_SCENARIO; i++)
                rt_pool_submit(run->pools[i], &scenario, tag);
            run->pending += feed == RT_FEED_SCENARIO;
        } else if (rt_builds_must_stop(builds)) {
            return RT_WORK_STOPPED;
        } else if (await_traces(run)) {
            if (!hand_over(run, task, err))
                return RT_WORK_FAILED;
            feed = RT_FEED_SCENARIO;
        }
    }
    return RT_WORK_DONE;
}

rt_work_end rt_drive(const rt_builds *builds, rt_task task, rt_error *err)
{
    running run = {0};
    for (size_t side = 0; side < 2; side++) {
        if (builds->pools[side]) {
            run.pools[run.count] = builds->pools[side];
            run.sides[run.count++] = side;
        }
    }
    rt_work_end end = run_task(builds, &run, task, err);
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

rt_work_end rt_drive_one(const rt_builds *builds, const rt_scenario *scenario,
                         const rt_trace *traces[2], rt_error *err)
{
    return rt_drive(builds, (rt_task){next_single, take_single, &(single){scenario, traces}}, err);
}
