/* The calls of dice pools in a game: functions whose dice matter only through their result. */
#ifndef RT_MODEL_POOL_CALLS_H
#define RT_MODEL_POOL_CALLS_H

#include "core/json.h"

typedef struct {
    uint32_t step, first, end; /* its draws in that step, with those of the calls inside it */
    uint32_t after;            /* the index of the next call that is not inside it */
    uint64_t name;             /* a digest */
    uint64_t key;              /* a digest of its name, and of its arguments as they are spelt */
    uint64_t result;           /* a digest, or 0 if it ended with none */
    size_t marks[2];           /* where the marks of its start and end are in the text; or 0 */
} rt_pool_call;

typedef struct {
    rt_pool_call *at; /* in the order that they began */
    size_t count;
    rt_str text; /* the reply's `pools` */
} rt_pool_calls;

/* Reads a reply's `pools`. A call with no mark of its end has the `end` UINT32_MAX. */
rt_pool_calls rt_pool_calls_read(rt_json *json, rt_buf *scratch);

rt_pool_calls rt_pool_calls_copy(rt_arena *arena, rt_pool_calls calls);

rt_str rt_pool_call_name(rt_arena *arena, const rt_pool_calls *calls, size_t index);

/* `round(3,2)`, and then `1` or `no result`. */
const char *rt_pool_call_text(rt_arena *arena, const rt_pool_calls *calls, size_t index);
const char *rt_pool_result_text(rt_arena *arena, const rt_pool_calls *calls, size_t index);

#endif
