/* One engine process, and the blame for its faults.
 *
 * A crash loses replies that were still buffered, so the first unanswered request need not be the
 * culprit. A fault is therefore pinned on a scenario only when that scenario ran alone, and for a
 * crash, first in a fresh process. Any other fault begins a retry: the process is started again
 * and the unanswered requests are sent one at a time. If none of them fails, the fault is not
 * forgiven. It goes to the first of them, marked as not repeatable.
 *
 * A match of --fail-on-log is such a crash, with one difference. A buffer may have held it back
 * until its scenario was handed on, so one that does not come again is a stray fault. For the same
 * reason, a process whose log is searched is always given time to exit. */
#include "engine/worker.h"

#include "model/compare.h"

#include <stdlib.h>

enum {
    EXIT_PATIENCE_MS = 2000,
    MATCH_PATIENCE_MS = 100, /* for the rest of a report that has matched, such as its stack */
    WINDOW_WORTH_US = 20000, /* keep about this much work in flight, so that jobs share evenly */
    WINDOW_BYTES = 4 << 20,  /* and about this much of replies, which wait in memory */
};

rt_job *rt_worker_first_job(const rt_worker *worker)
{
    return worker->queue[worker->first];
}

rt_job *rt_worker_take_job(rt_worker *worker)
{
    rt_job *job = rt_worker_first_job(worker);
    worker->first = (worker->first + 1) % RT_WORKER_MAX_WINDOW;
    worker->queued--;
    worker->sent -= worker->sent > 0;
    return job;
}

void rt_worker_assign(rt_worker *worker, rt_job *job)
{
    worker->queue[(worker->first + worker->queued++) % RT_WORKER_MAX_WINDOW] = job;
}

void rt_job_complete(rt_pool *pool, rt_job *job)
{
    const rt_trace *trace = &job->trace;
    size_t bytes = trace->played.len + trace->cuts.len + trace->message.len + trace->log.len +
                   trace->lines.count * sizeof *trace->lines.at;
    job->bytes += bytes;
    pool->bytes_held += bytes;
    job->done = true;
}

void rt_job_blame(rt_job *job, rt_status status, rt_str message, rt_str log)
{
    job->trace = (rt_trace){.scenario = job->trace.scenario,
                            .status = status,
                            .played = RT_STR("[]"),
                            .message = rt_str_copy(&job->arena, message),
                            .log = rt_str_copy(&job->arena, log)};
}

void rt_job_abandon(rt_pool *pool, rt_job *job)
{
    rt_job_blame(
        job, RT_TIMED_OUT,
        pool->plain
            ? RT_STR("not run: the program was given up after timing out again and again")
            : RT_STR("not run: the engine was given up after timing out again and again\n"
                     "it may loop for ever, or it may not flush its output after each reply"),
        (rt_str){0});
    job->trace.fault_cause = RT_NOT_RUN;
    rt_job_complete(pool, job);
}

static void forget_match(rt_retry *retry)
{
    free(retry->match);
    retry->match = NULL;
}

static void end_retry(rt_pool *pool, rt_worker *worker)
{
    if (worker->retry.match)
        rt_match_note_stray(pool, worker->retry.match);
    forget_match(&worker->retry);
    if (worker->retry.first)
        rt_job_complete(pool, worker->retry.first);
    worker->retry.first = NULL;
}

static void count_retried(rt_pool *pool, rt_worker *worker, int64_t spent_us)
{
    rt_retry *retry = &worker->retry;
    retry->spent_us += spent_us;
    if (--retry->left > 0)
        return;
    /* Slow scenarios whose replies wait in one buffer look like a hang, and are none. */
    bool only_slow =
        retry->status == RT_TIMED_OUT && retry->spent_us >= pool->engine.timeout_ms * 1000 / 2;
    if (!only_slow && !retry->match) {
        rt_buf_puts(&retry->message, "\nit did not do so again in a fresh process, so it is not "
                                     "deterministic; this was the first scenario unanswered");
        rt_job_blame(retry->first, retry->status, rt_buf_str(&retry->message),
                     rt_buf_str(&retry->log));
        retry->first->trace.fault_cause = RT_NOT_REPEATABLE;
    }
    end_retry(pool, worker);
}

static void kill_process(rt_worker *worker)
{
    rt_channel_close(&worker->channel, 0);
    worker->greeted = worker->has_erred = worker->is_leaving = false;
    worker->sent = 0;
    worker->window = 1;
}

static void fail_to_greet(rt_pool *pool, rt_worker *worker, const char *cause)
{
    if (worker->channel.search.match)
        cause = rt_format(&pool->arena, "had not yet greeted when it %s",
                          rt_log_search_describe(&worker->channel.search, &pool->arena));
    pool->failed = true;
    rt_error_set(&pool->error, RT_ERROR_NO_GREETING, "the engine `%s` %s%s", pool->engine.label,
                 cause,
                 pool->greeting.value ? "\nan earlier process of it did greet; if only one can "
                                        "run at a time, use -j 1"
                                      : "");
    rt_error_attach_log(&pool->error, rt_channel_log(&worker->channel));
}

static void note_stray_fault(rt_pool *pool, rt_worker *worker, const char *cause)
{
    if (pool->has_stray_fault)
        return;
    pool->has_stray_fault = true;
    rt_error_set(&pool->stray_fault, RT_ERROR_ENGINE,
                 worker->greeted ? "after answering all that it was asked, the engine `%s` %s"
                                 : "a spare process of the engine `%s` %s before it greeted",
                 pool->engine.label, cause);
    rt_error_attach_log(&pool->stray_fault, rt_channel_log(&worker->channel));
}

rt_str rt_site_of_death(rt_arena *arena, rt_ending ending, rt_str log)
{
    rt_buf site = {0};
    rt_str last = {0};
    while (log.len && rt_ending_is_deliberate(ending)) {
        rt_str line = rt_str_take_line(&log);
        last = line.len > 1 ? line : last;
    }
    rt_buf_printf(&site, "%s\n", rt_ending_describe(arena, ending));
    rt_message_fold(&site, last);
    return rt_buf_finish(&site, arena);
}

/* Ends a process that has no request in flight. `only_job` is NULL, or all that it has played. */
static void let_exit(rt_pool *pool, rt_worker *worker, rt_job *only_job)
{
    rt_arena scratch = {0};
    bool is_searched = pool->engine.fail_on_log.count > 0;
    bool waits = worker->greeted && !pool->lingers;
    int64_t patience_ms = RT_MAX(EXIT_PATIENCE_MS, is_searched ? pool->engine.timeout_ms : 0);
    rt_ending ending = rt_channel_close(&worker->channel, waits ? patience_ms : 0);
    if (worker->channel.search.match && only_job) {
        rt_match_blame(pool, worker, only_job);
    } else if (worker->channel.search.match) {
        rt_match_take_as_stray(pool, worker);
    } else if (rt_ending_is_failure(ending)) {
        note_stray_fault(pool, worker, rt_ending_describe(&scratch, ending));
    } else if (waits && is_searched && ending.how == RT_STILL_RUNNING) {
        note_stray_fault(pool, worker,
                         "did not exit in time (--timeout), so --fail-on-log could not search "
                         "all of its log");
        pool->lingers = true;
    }
    kill_process(worker);
    rt_arena_free(&scratch);
}

static void begin_retry(rt_pool *pool, rt_worker *worker, rt_status status, size_t unanswered)
{
    rt_retry *retry = &worker->retry;
    retry->first = rt_worker_first_job(worker);
    retry->left = unanswered;
    retry->status = status;
    retry->spent_us = 0;
    if (!worker->channel.search.match)
        return;
    retry->match = rt_alloc(1, sizeof *retry->match);
    *retry->match = rt_match_take(pool, worker);
}

/* Ends a process whose further replies, and whose way of ending, are of no interest. Returns
 * whether it printed a match. */
static bool end_process(rt_pool *pool, rt_worker *worker)
{
    bool was_open = rt_channel_is_open(&worker->channel);
    if (pool->engine.fail_on_log.count && worker->greeted)
        rt_channel_close(&worker->channel, EXIT_PATIENCE_MS);
    kill_process(worker);
    return was_open && worker->channel.search.match;
}

/* The state of a process that has replied with an error cannot be trusted. */
static void end_after_error(rt_pool *pool, rt_worker *worker, rt_job *job)
{
    size_t unanswered = worker->sent;
    if (!end_process(pool, worker))
        return;
    if (unanswered)
        begin_retry(pool, worker, RT_CRASHED, unanswered);
    else if (worker->replies == 1)
        rt_match_blame(pool, worker, job);
    else
        rt_match_take_as_stray(pool, worker);
}

/* `cause` completes "the engine ...". `ending` is that of its process, if it ended by itself. */
static void handle_fault(rt_pool *pool, rt_worker *worker, rt_status status, const char *cause,
                         const rt_ending *ending)
{
    size_t unanswered = worker->sent;
    bool greeted = worker->greeted;
    kill_process(worker);
    bool has_match = worker->channel.search.match != NULL;
    bool conclusive =
        unanswered == 1 && (worker->replies == 0 || (status == RT_TIMED_OUT && !has_match));
    if (!greeted) {
        fail_to_greet(pool, worker, cause);
        return;
    }
    if (unanswered == 0) {
        rt_match_take_as_stray(pool, worker);
        note_stray_fault(pool, worker, cause);
        return;
    }
    rt_retry *retry = &worker->retry;
    if (has_match)
        forget_match(retry); /* it has come again */
    end_retry(pool, worker);
    retry->message.len = retry->log.len = 0;
    rt_buf_printf(&retry->message, "the engine %s", cause);
    rt_buf_add(&retry->log, rt_channel_log(&worker->channel));
    if (!conclusive) {
        begin_retry(pool, worker, status, unanswered);
        return;
    }
    rt_job *job = rt_worker_take_job(worker);
    rt_job_blame(job, status, rt_buf_str(&retry->message), rt_buf_str(&retry->log));
    if (has_match)
        rt_match_blame(pool, worker, job);
    else if (ending)
        job->trace.site = rt_site_of_death(&job->arena, *ending, job->trace.log);
    rt_job_complete(pool, job);
    pool->timeouts_in_a_row = job->trace.status == RT_TIMED_OUT ? pool->timeouts_in_a_row + 1 : 0;
}

void rt_worker_start(rt_pool *pool, rt_worker *worker)
{
    worker->replies = 0;
    worker->window = 1;
    worker->heard_at_us = pool->clock_us;
    if (!pool->failed && !rt_channel_open(&worker->channel, &pool->engine.command, &pool->error))
        pool->failed = true;
}

void rt_worker_send(rt_pool *pool, rt_worker *worker)
{
    while (worker->queued && worker->sent == 0 && !worker->retry.first &&
           (rt_worker_first_job(worker)->cancelled || rt_pool_has_given_up(pool)))
        rt_job_abandon(pool, rt_worker_take_job(worker));
    if (worker->queued && !rt_channel_is_open(&worker->channel))
        rt_worker_start(pool, worker);
    if (!worker->greeted || worker->is_leaving)
        return;
    size_t allowed = RT_MIN(worker->queued, worker->retry.first ? 1 : worker->window);
    if (worker->sent == 0)
        worker->heard_at_us = pool->clock_us;
    for (; worker->sent < allowed; worker->sent++) {
        rt_job *job = worker->queue[(worker->first + worker->sent) % RT_WORKER_MAX_WINDOW];
        job->sent_at_us = pool->clock_us;
        rt_request_write(&worker->channel.outbox, job->id, &job->trace.scenario,
                         pool->reader.watch);
    }
}

/* These two return NULL, or a cause for handle_fault(), in `scratch`. */
static const char *take_greeting(rt_pool *pool, rt_worker *worker, rt_str message,
                                 rt_arena *scratch)
{
    rt_greeting greeting;
    bool first = !pool->greeting.value;
    const char *problem = rt_greeting_read(first ? &pool->arena : scratch, message, &greeting);
    if (problem)
        return rt_format(scratch, "sent a bad greeting: %s", problem);
    if (first)
        pool->greeting = greeting;
    else if (!rt_value_equal(greeting.editions, pool->greeting.editions) ||
             greeting.own_dice != pool->greeting.own_dice)
        return "announced other rules this time; was it rebuilt meanwhile?";
    pool->reader.own_dice = greeting.own_dice;
    pool->reader.watch = pool->greeting.tells_lines ? pool->engine.watch : NULL;
    worker->greeted = true;
    return NULL;
}

static void adapt_window(rt_pool *pool, rt_worker *worker, int64_t latency_us, size_t reply_bytes)
{
    if (pool->best_latency_us < 0 || latency_us < pool->best_latency_us)
        pool->best_latency_us = latency_us;
    if (pool->engine.isolates)
        return;
    if (latency_us < WINDOW_WORTH_US + 2 * pool->best_latency_us &&
        (worker->window <= 2 || reply_bytes < WINDOW_BYTES / worker->window))
        worker->window += worker->window < RT_WORKER_MAX_WINDOW;
    else
        worker->window -= worker->window > 1;
}

/* An isolated process is left to exit while others play, since it may yet crash on its way out.
 * If its log is searched, its job waits for that. */
static void send_away(rt_pool *pool, rt_worker *worker, rt_job *job)
{
    if (pool->engine.fail_on_log.count)
        let_exit(pool, worker, job);
    rt_pool_keep_log(pool, rt_channel_log(&worker->channel));
    if (!rt_channel_is_open(&worker->channel))
        return;
    rt_process_close_input(worker->channel.process);
    worker->is_leaving = true;
}

static const char *take_reply(rt_pool *pool, rt_worker *worker, rt_str message, rt_arena *scratch)
{
    if (worker->sent == 0)
        return "sent a message that nobody asked for";
    rt_job *job = rt_worker_first_job(worker);
    const char *problem = rt_reply_read(&pool->reader, message, job->id, &job->trace, &job->arena);
    if (problem)
        return rt_format(scratch, "sent a broken reply: %s", problem);

    rt_worker_take_job(worker);
    bool is_retried = worker->retry.first != NULL;
    worker->replies++;
    pool->work.replies++;
    pool->timeouts_in_a_row = 0;
    int64_t latency_us = pool->clock_us - job->sent_at_us;
    adapt_window(pool, worker, latency_us, message.len);
    if (job->trace.fault_cause == RT_ERROR_REPLY) {
        worker->has_erred = true;
        if (!pool->survives_errors)
            end_after_error(pool, worker, job);
        job->trace.log = rt_str_copy(&job->arena, rt_channel_log(&worker->channel));
        worker->channel.log.len = 0;
    }
    if (pool->engine.isolates && rt_channel_is_open(&worker->channel))
        send_away(pool, worker, job);
    if (job != worker->retry.first)
        rt_job_complete(pool, job);
    if (is_retried)
        count_retried(pool, worker, latency_us);
    return NULL;
}

static const char *take_messages(rt_pool *pool, rt_worker *worker, rt_arena *scratch)
{
    const char *cause = NULL;
    while (!cause && rt_channel_is_open(&worker->channel)) {
        rt_str message;
        rt_arrival arrival = rt_channel_next(&worker->channel, &message);
        if (arrival == RT_NO_MESSAGE || worker->channel.search.match)
            break;
        if (arrival == RT_MESSAGE_TOO_LONG)
            return rt_format(scratch, "sent a message longer than the limit of %d MiB",
                             RT_MAX_REPLY_BYTES >> 20);
        worker->heard_at_us = pool->clock_us;
        cause = (worker->greeted ? take_reply : take_greeting)(pool, worker, message, scratch);
    }
    return cause;
}

static void handle_death(rt_pool *pool, rt_worker *worker, rt_arena *scratch)
{
    rt_ending ending = rt_channel_close(&worker->channel, EXIT_PATIENCE_MS);
    const char *cause =
        ending.how == RT_STILL_RUNNING ? "closed its output" : rt_ending_describe(scratch, ending);
    const char *advice = rt_channel_advise_connecting(&worker->channel, scratch);
    if (advice)
        handle_fault(pool, worker, RT_CRASHED,
                     rt_format(scratch, "%s before it connected%s", cause, advice), NULL);
    else if (!worker->greeted)
        handle_fault(pool, worker, RT_CRASHED, rt_format(scratch, "%s before it greeted", cause),
                     NULL);
    else if (worker->sent || rt_ending_is_failure(ending) || worker->channel.search.match)
        handle_fault(pool, worker, RT_CRASHED, cause, &ending);
    else
        kill_process(worker);
}

static void handle_match(rt_pool *pool, rt_worker *worker, rt_arena *scratch)
{
    rt_channel_close(&worker->channel, MATCH_PATIENCE_MS);
    handle_fault(pool, worker, RT_CRASHED, rt_log_search_describe(&worker->channel.search, scratch),
                 NULL);
}

static void handle_silence(rt_pool *pool, rt_worker *worker, rt_arena *scratch)
{
    if (worker->is_leaving &&
        (pool->lingers || pool->clock_us - worker->heard_at_us >= EXIT_PATIENCE_MS * 1000L)) {
        pool->lingers = true;
        kill_process(worker);
        return;
    }
    int64_t limit_ms = worker->greeted ? pool->engine.timeout_ms : pool->engine.start_timeout_ms;
    if ((worker->greeted && worker->sent == 0) ||
        pool->clock_us - worker->heard_at_us < limit_ms * 1000)
        return;
    double seconds = (double)limit_ms / 1000;
    const char *advice = rt_channel_advise_connecting(&worker->channel, scratch);
    const char *cause =
        advice
            ? rt_format(scratch, "did not connect within %g s (--start-timeout)%s", seconds, advice)
        : worker->greeted
            ? rt_format(scratch,
                        "did not answer in time\nit had %g s (--timeout); it may loop for "
                        "ever, or it may not flush its output after each reply",
                        seconds)
            : rt_format(scratch,
                        "did not greet within %g s (--start-timeout)\nit must speak "
                        "first: the byte 0x1E, its greeting and a newline, and then flush",
                        seconds);
    handle_fault(pool, worker, RT_TIMED_OUT, cause, NULL);
}

void rt_worker_attend(rt_pool *pool, rt_worker *worker, bool quiet)
{
    rt_arena scratch = {0};
    const char *cause = take_messages(pool, worker, &scratch);
    if (cause)
        handle_fault(pool, worker, RT_CRASHED, cause, NULL);
    else if (rt_channel_is_open(&worker->channel) && worker->channel.search.match)
        handle_match(pool, worker, &scratch);
    else if (rt_channel_is_open(&worker->channel) && rt_channel_is_dead(&worker->channel, quiet))
        handle_death(pool, worker, &scratch);
    else if (rt_channel_is_open(&worker->channel))
        handle_silence(pool, worker, &scratch);
    rt_arena_free(&scratch);
}

void rt_worker_dismiss(rt_pool *pool, rt_worker *worker)
{
    let_exit(pool, worker, NULL);
}

void rt_worker_reset(rt_pool *pool, rt_worker *worker)
{
    bool was_idle = worker->sent == 0;
    if (end_process(pool, worker)) {
        const rt_error match = rt_match_take(pool, worker);
        if (was_idle) /* otherwise, it may be from a job that is forgotten */
            rt_match_note_stray(pool, &match);
    }
    forget_match(&worker->retry);
    worker->queued = 0;
    worker->retry.first = NULL;
}

void rt_worker_free(rt_worker *worker)
{
    rt_channel_free(&worker->channel);
    rt_buf_free(&worker->retry.message);
    rt_buf_free(&worker->retry.log);
}
