/* Sharing jobs among workers, and handing traces back in order.
 *
 * One thread does it all, in turns: assign, send, poll, attend. Workers start only when there is a
 * backlog. Memory is bounded by the size of the ring, and by the bytes that it holds. */
#include "engine/pool.h"

#include "engine/inner.h"
#include "engine/plain.h"
#include "os/clock.h"

#include <assert.h>
#include <stdlib.h>

enum {
    TICK_MS = 50,     /* how often silent processes are looked at */
    TURN_EVERY = 256, /* submissions, so that engines are fed while the caller is busy */
    MAX_RING = 16384,
    PENDING_PER_PROCESS = 32, /* where each scenario starts one, so that a search can stop soon */
    MAX_BYTES_HELD = 8 << 20,
    KEPT_JOB_BYTES = 2048,    /* a job that held more gives its memory back */
    STARTS_WORTH_SHARING = 2, /* a second process would end such work a quarter sooner */
};

static rt_job *job_at(const rt_pool *pool, int64_t id)
{
    return &pool->jobs[(size_t)id & (pool->ring_size - 1)];
}

static bool takes_a_job(const rt_pool *pool, const rt_worker *worker)
{
    if (pool->plain)
        return worker->queued == 0;
    return worker->greeted && !worker->is_leaving && worker->queued < worker->window;
}

/* Whether the work, done and waiting, is so short that more processes would mostly be starting. */
static bool is_too_short_to_share(const rt_pool *pool)
{
    if (!pool->engine.fits_jobs || pool->engine.isolates ||
        !rt_channel_is_open(&pool->workers[0].channel))
        return false;
    int64_t waiting = pool->work.replies ? pool->tail - pool->unassigned : 0;
    int64_t foreseen_us = waiting * pool->work.us / RT_MAX(pool->work.replies, 1);
    return pool->work.us + foreseen_us < STARTS_WORTH_SHARING * pool->start_us;
}

static void assign_jobs(rt_pool *pool)
{
    /* Jobs that are assigned will bring replies of any size, so a full pool takes on only the job
     * that is being waited for. */
    int64_t end = pool->bytes_held < 2 * (size_t)MAX_BYTES_HELD ? pool->tail : pool->head + 1;
    int64_t share = (end - pool->unassigned) / pool->jobs_in_use + 1, starting = 0;
    for (int i = 0; i < pool->jobs_in_use; i++) {
        rt_worker *worker = &pool->workers[i];
        for (int64_t given = 0;
             takes_a_job(pool, worker) && pool->unassigned < end && given < share;) {
            rt_job *job = job_at(pool, pool->unassigned++);
            if (job->cancelled || rt_pool_has_given_up(pool)) {
                rt_job_abandon(pool, job);
            } else {
                rt_worker_assign(worker, job);
                given++;
            }
        }
        starting += !worker->greeted && rt_channel_is_open(&worker->channel);
    }
    while (rt_pool_has_given_up(pool) && pool->unassigned < end)
        rt_job_abandon(pool, job_at(pool, pool->unassigned++));
    for (int i = 0; i < pool->jobs_in_use && !pool->plain && starting < end - pool->unassigned;
         i++) {
        if (!rt_channel_is_open(&pool->workers[i].channel) && !is_too_short_to_share(pool)) {
            rt_worker_start(pool, &pool->workers[i]);
            starting++;
        }
    }
}

bool rt_pool_is_ready(const rt_pool *pool)
{
    return pool->failed || (pool->head < pool->tail && job_at(pool, pool->head)->done);
}

void rt_pool_turn(rt_pool *pool, bool may_wait)
{
    size_t workers = (size_t)pool->engine.jobs;
    int64_t began_us = rt_clock_us();
    assign_jobs(pool);
    for (size_t i = 0; i < workers; i++) {
        (pool->plain ? rt_plain_send : rt_worker_send)(pool, &pool->workers[i]);
        rt_channel_send(&pool->workers[i].channel);
        pool->processes[i] = pool->workers[i].channel.process;
    }
    may_wait &= !rt_pool_is_ready(pool);
    bool ready = rt_process_wait(pool->processes, workers, may_wait ? TICK_MS : 0);
    for (size_t i = 0; i < workers && ready; i++)
        rt_channel_receive(&pool->workers[i].channel);

    /* A turn that took far longer than a tick was spent stopped or suspended, not waiting. */
    int64_t waited_us = may_wait ? RT_MIN(rt_clock_us() - began_us, (int64_t)TICK_MS * 4000) : 0;
    pool->clock_us += waited_us;
    pool->work.us += pool->workers[0].greeted ? waited_us : 0;
    for (size_t i = 0; i < workers && !pool->failed; i++) {
        if (pool->plain)
            rt_plain_attend(pool, &pool->workers[i]);
        else
            rt_worker_attend(pool, &pool->workers[i], may_wait && !ready);
    }
}

rt_pool *rt_pool_start(const rt_engine *engine)
{
    assert(engine->jobs >= 1 && engine->jobs <= RT_MAX_JOBS);
    size_t workers = (size_t)engine->jobs;
    rt_pool *pool = rt_alloc(1, sizeof *pool);
    pool->engine = *engine;
    pool->jobs_in_use = engine->jobs;
    pool->best_latency_us = -1;
    pool->began_us = rt_clock_us();
    pool->workers = rt_alloc(workers, sizeof *pool->workers);
    for (size_t i = 0; i < workers; i++)
        pool->workers[i].channel.search.texts = engine->fail_on_log;
    pool->processes = rt_alloc(workers, sizeof *pool->processes);
    pool->ring_size = 2 * (size_t)RT_WORKER_MAX_WINDOW;
    while (pool->ring_size < MAX_RING && pool->ring_size < workers * RT_WORKER_MAX_WINDOW)
        pool->ring_size *= 2;
    pool->most_pending = pool->ring_size - 1; /* the caller may still be reading the last slot */
    if (rt_engine_starts_often(engine))
        pool->most_pending = RT_MIN(pool->most_pending, workers * PENDING_PER_PROCESS);
    pool->jobs = rt_alloc(pool->ring_size, sizeof *pool->jobs);

    const char *plain = engine->inner ? NULL : rt_exec_line_text(engine->command.line);
    if (engine->inner)
        pool->failed = !rt_inner_open(pool, &pool->error);
    else if (plain)
        pool->failed = !rt_plain_open(pool, plain, &pool->error);
    else if (engine->watch && !rt_watch_install(engine->watch, &pool->engine.command, &pool->error))
        pool->failed = true;
    else
        rt_worker_start(pool, &pool->workers[0]);
    return pool;
}

bool rt_pool_await_greeting(rt_pool *pool, rt_error *err)
{
    while (!pool->failed && !pool->greeting.value) {
        rt_pool_turn(pool, true);
        pool->start_us = rt_clock_us() - pool->began_us;
        pool->greeted_at = time(NULL);
    }
    if (pool->failed)
        *err = pool->error;
    return !pool->failed;
}

rt_pool *rt_pool_open(const rt_engine *engine, rt_error *err)
{
    rt_pool *pool = rt_pool_start(engine);
    if (rt_pool_await_greeting(pool, err))
        return pool;
    rt_pool_free(pool);
    return NULL;
}

const rt_engine *rt_pool_engine(const rt_pool *pool)
{
    return &pool->engine;
}

const rt_greeting *rt_pool_greeting(const rt_pool *pool)
{
    return &pool->greeting;
}

bool rt_pool_is_given_seeds(const rt_pool *pool)
{
    return !pool->plain || rt_exec_line_has_seed(pool->plain);
}

bool rt_pool_has_printed_nothing(const rt_pool *pool)
{
    return pool->plain && pool->best_latency_us >= 0 && !pool->has_printed;
}

size_t rt_pool_pending(const rt_pool *pool)
{
    return (size_t)(pool->tail - pool->head);
}

bool rt_pool_has_room(const rt_pool *pool)
{
    size_t pending = rt_pool_pending(pool);
    return pending == 0 || (pending < pool->most_pending && pool->bytes_held < MAX_BYTES_HELD);
}

void rt_pool_submit(rt_pool *pool, const rt_scenario *scenario, void *tag)
{
    assert(rt_pool_pending(pool) + 1 < pool->ring_size);
    rt_job *job = job_at(pool, pool->tail);
    rt_arena_reset(&job->arena);
    job->id = pool->tail++;
    job->tag = tag;
    job->done = job->cancelled = false;
    job->probe = (rt_seed_probe){0};
    job->trace.scenario = rt_scenario_copy(&job->arena, scenario);
    job->bytes =
        scenario->given.len + scenario->steps.len + scenario->forced.len + scenario->preferred.len;
    pool->bytes_held += job->bytes;
    if (pool->engine.inner)
        rt_inner_play(pool, job);
    else if (pool->tail % TURN_EVERY == 0)
        rt_pool_turn(pool, false);
}

const rt_trace *rt_pool_next(rt_pool *pool, void **tag, rt_error *err)
{
    assert(rt_pool_is_ready(pool));
    rt_job *previous = job_at(pool, pool->head - 1), *job = job_at(pool, pool->head);
    if (previous->bytes > KEPT_JOB_BYTES)
        rt_arena_free(&previous->arena);

    if (pool->failed) {
        *err = pool->error;
        return NULL;
    }
    pool->head++;
    pool->bytes_held -= job->bytes;
    pool->has_bots |= rt_trace_had_bots(&job->trace);
    *tag = job->tag;
    return &job->trace;
}

rt_trace *rt_pool_peek(rt_pool *pool, size_t place, void **tag)
{
    rt_job *job = job_at(pool, pool->head + (int64_t)place);
    if (place >= rt_pool_pending(pool) || !job->done)
        return NULL;
    *tag = job->tag;
    return &job->trace;
}

bool rt_pool_has_bots(const rt_pool *pool)
{
    return pool->has_bots;
}

void rt_pool_cancel(rt_pool *pool, const void *tag)
{
    for (int64_t id = pool->head; id < pool->tail; id++)
        job_at(pool, id)->cancelled |= job_at(pool, id)->tag == tag;
}

void rt_pool_abandon(rt_pool *pool)
{
    for (int i = 0; i < pool->engine.jobs; i++)
        rt_worker_reset(pool, &pool->workers[i]);
    pool->head = pool->unassigned = pool->tail;
    pool->bytes_held = 0;
}

void rt_pool_use_one_process(rt_pool *pool, bool only_one)
{
    assert(rt_pool_pending(pool) == 0);
    pool->jobs_in_use = only_one ? 1 : pool->engine.jobs;
}

void rt_pool_survive_errors(rt_pool *pool, bool survives)
{
    assert(rt_pool_pending(pool) == 0);
    pool->survives_errors = survives;
    for (int i = 0; i < pool->engine.jobs && !survives; i++)
        if (pool->workers[i].has_erred)
            rt_worker_reset(pool, &pool->workers[i]);
}

bool rt_pool_survives_errors(const rt_pool *pool)
{
    return pool->survives_errors;
}

rt_str rt_pool_take_log(rt_pool *pool, rt_arena *arena)
{
    rt_channel *channel = &pool->workers[0].channel;
    bool is_past = rt_engine_starts_often(&pool->engine);
    rt_str log =
        rt_str_copy(arena, is_past ? rt_buf_str(&pool->past_log) : rt_channel_log(channel));
    (is_past ? &pool->past_log : &channel->log)->len = 0;
    return log;
}

static bool is_fresh(const rt_worker *worker)
{
    return rt_channel_is_open(&worker->channel) && worker->replies == 0;
}

static void dismiss_workers(rt_pool *pool, bool keeps_fresh)
{
    assert(rt_pool_pending(pool) == 0);
    if (pool->engine.inner)
        rt_inner_restart(pool);
    rt_worker *end = pool->workers + pool->engine.jobs;
    for (rt_worker *worker = pool->workers; worker < end; worker++)
        if (rt_channel_is_open(&worker->channel) && worker->greeted &&
            !(keeps_fresh && is_fresh(worker)))
            rt_process_close_input(worker->channel.process); /* all exit side by side */
    for (rt_worker *worker = pool->workers; worker < end; worker++)
        if (!(keeps_fresh && is_fresh(worker)))
            rt_worker_dismiss(pool, worker);
    pool->work.us = pool->work.replies = 0;
}

void rt_pool_restart(rt_pool *pool)
{
    dismiss_workers(pool, false);
}

void rt_pool_restart_ahead(rt_pool *pool, int restarts)
{
    bool starts_ahead = !pool->engine.inner && !pool->plain;
    dismiss_workers(pool, starts_ahead);
    /* The line of fresh processes moves up, so the one that began first plays next. */
    int fresh = 0;
    for (int i = 0; i < pool->engine.jobs && starts_ahead; i++) {
        if (is_fresh(&pool->workers[i])) {
            rt_worker moved = pool->workers[i];
            pool->workers[i] = pool->workers[fresh];
            pool->workers[fresh++] = moved;
        }
    }
    while (starts_ahead && fresh < RT_MIN(restarts, pool->engine.jobs))
        rt_worker_start(pool, &pool->workers[fresh++]);
}

void rt_pool_restart_later(rt_pool *pool, int starts)
{
    rt_pool_restart(pool);
    rt_clock_await_change(pool->greeted_at, pool->began_us + (1 + starts) * pool->start_us);
}

bool rt_pool_finish(rt_pool *pool, rt_error *err)
{
    rt_pool_restart(pool);
    if (pool->has_stray_fault)
        *err = pool->stray_fault;
    return !pool->has_stray_fault;
}

void rt_pool_free(rt_pool *pool)
{
    if (!pool)
        return;
    rt_pool_abandon(pool);
    for (int i = 0; i < pool->engine.jobs; i++)
        rt_worker_free(&pool->workers[i]);
    for (size_t i = 0; i < pool->ring_size; i++)
        rt_arena_free(&pool->jobs[i].arena);
    rt_buf_free(&pool->past_log);
    rt_reply_reader_free(&pool->reader);
    rt_arena_free(&pool->arena);
    free(pool->workers);
    free(pool->processes);
    free(pool->jobs);
    free(pool);
}
