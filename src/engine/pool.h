/* A pool of processes of one engine. run/runner.h has the loop that feeds it.
 *
 * Submit while there is room, and take traces out in the same order. Many requests are in flight
 * on each process. A crash, a hang or a broken reply becomes the trace of the scenario that caused
 * it, and the rest still run. */
#ifndef RT_ENGINE_POOL_H
#define RT_ENGINE_POOL_H

#include "engine/engine.h"
#include "engine/protocol.h"

/* Starts one process and waits for its greeting. The engine's text must outlive the pool. */
RT_MUST_USE rt_pool *rt_pool_open(const rt_engine *engine, rt_error *err);
/* The same in two halves, so that engines can start side by side. The pool is always to be freed.
 */
RT_MUST_USE rt_pool *rt_pool_start(const rt_engine *engine);
RT_MUST_USE bool rt_pool_await_greeting(rt_pool *pool, rt_error *err);

/* These two last as long as the pool. */
const rt_engine *rt_pool_engine(const rt_pool *pool);
const rt_greeting *rt_pool_greeting(const rt_pool *pool);

/* False for a plain program that is not told the seed, and so plays the same under each. */
bool rt_pool_is_given_seeds(const rt_pool *pool);
/* Whether it is a plain program that has finished scenarios, and printed nothing in any. */
bool rt_pool_has_printed_nothing(const rt_pool *pool);

/* Always true when nothing is pending. */
bool rt_pool_has_room(const rt_pool *pool);
size_t rt_pool_pending(const rt_pool *pool);

/* Copies the scenario. There must be room. `tag` comes back with its trace. */
void rt_pool_submit(rt_pool *pool, const rt_scenario *scenario, void *tag);

/* Sends and receives what it can. With `may_wait`, waits a moment for the oldest pending trace. */
void rt_pool_turn(rt_pool *pool, bool may_wait);
/* Whether rt_pool_next() can be called. Something must be pending. */
bool rt_pool_is_ready(const rt_pool *pool);
/* The trace of the oldest pending scenario. It lasts until the next call of this function. NULL if
 * the engine could not be started again. */
RT_MUST_USE const rt_trace *rt_pool_next(rt_pool *pool, void **tag, rt_error *err);

/* The trace of the pending scenario that has so many before it, with its tag; or NULL if it has not
 * come back. It stays pending. */
rt_trace *rt_pool_peek(rt_pool *pool, size_t place, void **tag);
/* Whether bots have played in any trace that has been taken out. */
bool rt_pool_has_bots(const rt_pool *pool);

/* Pending scenarios with this tag need not run: they may come back as timed out. */
void rt_pool_cancel(rt_pool *pool, const void *tag);

/* Ends every process, and forgets all that is pending. */
void rt_pool_abandon(rt_pool *pool);

/* While this is on, scenarios follow each other in one process. Nothing may be pending. */
void rt_pool_use_one_process(rt_pool *pool, bool only_one);

/* A process that replies with an error is started anew, since its state may be broken. While this
 * is on it is kept, which is far cheaper; whatever is found meanwhile must then be confirmed in a
 * fresh process. A scenario that a plain program cannot be given is then rejected, and is no error.
 * Nothing may be pending. */
void rt_pool_survive_errors(rt_pool *pool, bool survives);
bool rt_pool_survives_errors(const rt_pool *pool);

/* What the pool's first process has logged since the last call, in the arena. Where each scenario
 * has a process, what they all have. */
rt_str rt_pool_take_log(rt_pool *pool, rt_arena *arena);

/* Lets every process exit, so that the next scenarios get fresh ones. Nothing may be pending. */
void rt_pool_restart(rt_pool *pool);
/* The first of so many restarts. The processes for the later ones start now too, as far as -j
 * allows, and wait for their turn. */
void rt_pool_restart_ahead(rt_pool *pool, int restarts);
/* A restart that keeps no process that was started ahead, and lets time pass, to expose a game that
 * is seeded from the clock or from a file that the last process wrote. It waits until the clock's
 * second has changed since the greeting, or until so many starts could have followed it. */
void rt_pool_restart_later(rt_pool *pool, int starts);
/* A restart that fails with RT_ERROR_ENGINE if any process so far crashed with no scenario in hand,
 * or on its way out, or printed a match of --fail-on-log that is no scenario's crash. */
RT_MUST_USE bool rt_pool_finish(rt_pool *pool, rt_error *err);

/* Ends whatever still runs. Accepts NULL. */
void rt_pool_free(rt_pool *pool);

#endif
