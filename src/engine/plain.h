/* The workers of a plain program: one that knows nothing of the protocol, and is run once for each
 * scenario. These stand in for their namesakes in worker.h. */
#ifndef RT_ENGINE_PLAIN_H
#define RT_ENGINE_PLAIN_H

#include "engine/worker.h"

/* Reads the text after `exec:`, makes sure that the program is there, and greets on its behalf. */
RT_MUST_USE bool rt_plain_open(rt_pool *pool, const char *text, rt_error *err);

void rt_plain_send(rt_pool *pool, rt_worker *worker);
void rt_plain_attend(rt_pool *pool, rt_worker *worker);

#endif
