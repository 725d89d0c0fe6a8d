/* The part of a pool that plays an engine in this process. Each job is done as it is submitted, by
 * way of the protocol's text, so that all the checks of a reply still apply. */
#ifndef RT_ENGINE_INNER_H
#define RT_ENGINE_INNER_H

#include "engine/worker.h"

RT_MUST_USE bool rt_inner_open(rt_pool *pool, rt_error *err);
void rt_inner_play(rt_pool *pool, rt_job *job);
void rt_inner_restart(rt_pool *pool);

#endif
