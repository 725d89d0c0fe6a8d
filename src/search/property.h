/* A property: a pure function from the traces of one scenario, on one build or two, to a failure
 * key. It is all that the shrinker needs to know of what is being looked for. */
#ifndef RT_SEARCH_PROPERTY_H
#define RT_SEARCH_PROPERTY_H

#include "model/trace.h"

#define RT_STEP_UNKNOWN SIZE_MAX

typedef struct {
    rt_str key;  /* empty if the property holds. Two failures are the same fault if it is equal */
    size_t step; /* the last one that the failure needs, or RT_STEP_UNKNOWN */
} rt_failure;

typedef struct {
    size_t builds; /* 1 or 2: how many traces it is given */
    /* The key lives in the arena. */
    rt_failure (*judge)(const void *context, rt_arena *arena, const rt_trace *const traces[2]);
    const void *context;
} rt_property;

/* The traces of a scenario that fails a property. It owns their text. A zeroed one is empty. */
typedef struct {
    rt_arena arena;
    rt_trace traces[2];
} rt_example;

/* Copies the traces, which may be the example's own. The second may be NULL. */
static inline void rt_example_set(rt_example *example, const rt_trace *const traces[2])
{
    rt_example fresh = {0};
    for (size_t i = 0; i < 2 && traces[i]; i++)
        fresh.traces[i] = rt_trace_copy(&fresh.arena, traces[i]);
    rt_arena_free(&example->arena);
    *example = fresh;
}

#endif
