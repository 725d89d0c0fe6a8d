/* The inside of a pool: jobs in a ring, and workers that each look after one process.
 * pool.c moves jobs along; worker.c deals with what one process says, and with its faults;
 * match.c with what --fail-on-log finds. */
#ifndef RT_ENGINE_WORKER_H
#define RT_ENGINE_WORKER_H

#include "engine/channel.h"
#include "engine/engine.h"
#include "engine/protocol.h"
#include "engine/seed_test.h"

#include <time.h>

enum { RT_WORKER_MAX_WINDOW = 1024 };

typedef struct {
    int64_t id;
    void *tag;
    rt_trace trace;
    rt_arena arena; /* the trace's text */
    size_t bytes;   /* of that text */
    int64_t sent_at_us;
    bool done, cancelled;
    rt_seed_probe probe; /* of a plain program, which has the job until the probe is over */
} rt_job;

/* The search for the scenario behind a fault that struck with several in flight. */
typedef struct {
    rt_job *first; /* the first that was unanswered; NULL when there is no retry */
    size_t left;   /* how many are yet to be run again, one at a time */
    rt_status status;
    rt_error
        *match; /* or NULL; the stray fault to note if a match in the log does not come again */
    rt_buf message, log;
    int64_t spent_us; /* by those that have been run again */
} rt_retry;

typedef struct {
    rt_channel channel;
    bool greeted;
    bool has_erred;                      /* the present process has replied with an error */
    bool is_leaving;                     /* it is isolated, and has given its one reply */
    int64_t replies;                     /* from the present process */
    int64_t heard_at_us;                 /* when its present silence began */
    rt_job *queue[RT_WORKER_MAX_WINDOW]; /* a ring */
    size_t first, queued, sent;          /* the first `sent` of the `queued` are in flight */
    size_t window;                       /* how many it may have queued */
    rt_retry retry;
} rt_worker;

struct rt_pool {
    rt_engine engine;
    rt_arena arena;
    rt_greeting greeting; /* its `value` is NULL until the first has come */
    rt_reply_reader reader;
    const rt_exec_line *plain; /* NULL unless the engine is a plain program */
    bool has_bots;
    bool has_printed;   /* that program, in some scenario that it finished */
    rt_seed_test seeds; /* of that program */
    bool lingers;       /* an isolated process did not exit, so none is waited for again */
    rt_buf past_log;    /* the end of what processes for one scenario have logged */

    rt_worker *workers;
    rt_process **processes; /* of the workers, to wait for */
    rt_job *jobs;           /* a ring: head <= unassigned <= tail, all counting up for ever */
    size_t ring_size, most_pending;
    int64_t head, unassigned, tail;
    size_t bytes_held;

    /* This clock runs only while we wait for the engine. Time that we spend elsewhere, while it may
     * be blocked on a full pipe, is not held against it. */
    int64_t clock_us;
    int64_t best_latency_us;    /* negative until the first reply */
    int64_t began_us, start_us; /* when the first process was started, and how long that took */
    time_t greeted_at;
    struct {
        int64_t us, replies;
    } work; /* since the last restart, without the time of starting */
    int timeouts_in_a_row;

    int jobs_in_use;      /* of the engine's */
    bool survives_errors; /* see rt_pool_survive_errors() */
    bool failed, has_stray_fault;
    rt_error error, stray_fault;
};

static inline bool rt_pool_has_given_up(const rt_pool *pool)
{
    return pool->timeouts_in_a_row >=
           (pool->best_latency_us < 0 ? RT_MAX_TIMEOUTS_AT_FIRST : RT_MAX_TIMEOUTS_IN_A_ROW);
}

static inline void rt_pool_keep_log(rt_pool *pool, rt_str log)
{
    rt_buf_add(&pool->past_log, log);
    if (pool->past_log.len > RT_MAX_LOG_BYTES)
        rt_buf_consume(&pool->past_log, pool->past_log.len - RT_MAX_LOG_BYTES);
}

/* Gives a job a trace in which nothing was played. */
void rt_job_blame(rt_job *job, rt_status status, rt_str message, rt_str log);
/* Makes its trace ready to be handed back. */
void rt_job_complete(rt_pool *pool, rt_job *job);
/* Gives a job that will never run its trace. */
void rt_job_abandon(rt_pool *pool, rt_job *job);

/* A program that exits or aborts most often says why in the last line of its log. */
rt_str rt_site_of_death(rt_arena *arena, rt_ending ending, rt_str log);

/* What becomes of a match of --fail-on-log. Each function that takes a worker uses up the match of
 * its process, which has been closed. */

/* Makes it the job's crash. */
void rt_match_blame(rt_pool *pool, rt_worker *worker, rt_job *job);
/* Returns the stray fault to note, should it prove to be no scenario's crash. */
rt_error rt_match_take(rt_pool *pool, rt_worker *worker);
void rt_match_note_stray(rt_pool *pool, const rt_error *match);
/* Both of those, if there is a match. */
void rt_match_take_as_stray(rt_pool *pool, rt_worker *worker);

/* The oldest of its jobs. The second also removes it from the queue. */
rt_job *rt_worker_first_job(const rt_worker *worker);
rt_job *rt_worker_take_job(rt_worker *worker);

void rt_worker_start(rt_pool *pool, rt_worker *worker);
void rt_worker_assign(rt_worker *worker, rt_job *job);

/* Puts queued jobs into the outbox, starting the process again if need be. */
void rt_worker_send(rt_pool *pool, rt_worker *worker);

/* Acts on what has been received, on the end of the process, and on too long a silence. */
void rt_worker_attend(rt_pool *pool, rt_worker *worker, bool quiet);

/* Lets an idle process exit, and notes a stray fault if it does so badly. */
void rt_worker_dismiss(rt_pool *pool, rt_worker *worker);
/* Ends the process, and forgets its jobs. It is killed at once, unless its log is searched. */
void rt_worker_reset(rt_pool *pool, rt_worker *worker);
void rt_worker_free(rt_worker *worker);

#endif
