/* Traces that wait, in their order, while a pool that the first of them calls is followed. */
#ifndef RT_SEARCH_ODDS_HELD_H
#define RT_SEARCH_ODDS_HELD_H

#include "core/array.h"
#include "model/trace.h"

/* A zeroed one is empty. */
typedef struct {
    RT_ARRAY(rt_trace) traces;
    size_t next;
    rt_arena arena;
} rt_held_traces;

static inline void rt_held_add(rt_held_traces *held, const rt_trace *trace)
{
    *RT_PUSH(&held->arena, held->traces.at, held->traces.count) =
        rt_trace_copy(&held->arena, trace);
}

/* NULL if there is none. */
static inline const rt_trace *rt_held_first(const rt_held_traces *held)
{
    return held->next < held->traces.count ? &held->traces.at[held->next] : NULL;
}

static inline void rt_held_free(rt_held_traces *held)
{
    rt_arena_free(&held->arena);
    *held = (rt_held_traces){0};
}

static inline void rt_held_drop_first(rt_held_traces *held)
{
    if (++held->next == held->traces.count)
        rt_held_free(held);
}

#endif
