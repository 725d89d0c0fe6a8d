/* The one way to run scenarios: a pool of processes of one engine.
 *
 * Submit while there is room, and take traces out in the same order. Many requests are in flight
 * on each process. A crash, a hang or a broken reply becomes the trace of the scenario that caused
 * it, and the rest still run. */
#ifndef RT_ENGINE_POOL_H
#define RT_ENGINE_POOL_H

#include "engine/protocol.h"
#include "os/process.h"

typedef struct {
    const char *label;      /* as the user names it */
    const char *definition; /* what that name stands for: a command, or ref:RULE */
    rt_command command;
    int jobs;
    int64_t timeout_ms, start_timeout_ms;
} rt_engine;

typedef struct rt_pool rt_pool;

/* Starts one process and waits for its greeting. The engine's text must outlive the pool. */
rt_pool *rt_pool_open(const rt_engine *engine, rt_error *err);

/* These two last as long as the pool. */
const rt_engine *rt_pool_engine(const rt_pool *pool);
const rt_greeting *rt_pool_greeting(const rt_pool *pool);

/* Always true when nothing is pending. */
bool rt_pool_has_room(const rt_pool *pool);
size_t rt_pool_pending(const rt_pool *pool);

/* Copies the scenario. There must be room. `tag` comes back with its trace. */
void rt_pool_submit(rt_pool *pool, const rt_scenario *scenario, void *tag);

/* Waits for the trace of the oldest pending scenario. It lasts until the next call of this
 * function. NULL if the engine could not be started again. `tag` may be NULL. */
const rt_trace *rt_pool_next(rt_pool *pool, void **tag, rt_error *err);

/* Submits one scenario to an idle pool, and waits for it. */
const rt_trace *rt_pool_run(rt_pool *pool, const rt_scenario *scenario, rt_error *err);

/* Pending scenarios with this tag need not run: they may come back as timed out. */
void rt_pool_cancel(rt_pool *pool, const void *tag);

/* The shortest time that a reply has taken. */
int64_t rt_pool_best_latency_us(const rt_pool *pool);

/* What the pool's first process has logged since the last call, in the arena. */
rt_str rt_pool_take_log(rt_pool *pool, rt_arena *arena);

/* Ends the input of every process. Fails, with RT_ERROR_ENGINE, if one crashed with no scenario in
 * hand or on its way out. The pool may be used again, and then starts fresh processes. */
bool rt_pool_finish(rt_pool *pool, rt_error *err);

/* Kills whatever still runs. Accepts NULL. */
void rt_pool_free(rt_pool *pool);

#endif
