/* The property that two builds agree. */
#ifndef RT_SEARCH_DIFFERENCE_H
#define RT_SEARCH_DIFFERENCE_H

#include "model/parting.h"
#include "search/allowed.h"
#include "search/property.h"

/* The judgement lives in the arena, and points into the traces. */
void rt_difference_judge(const rt_difference_test *test, rt_arena *arena,
                         const rt_trace *const traces[2], rt_judgement *judgement);

/* Writes what two differences must share to be reported as one. */
void rt_difference_key(rt_buf *key, const rt_trace *const traces[2],
                       const rt_difference *difference);

/* Whether the key rests on a change of draws, and not on fields. */
static inline bool rt_difference_is_by_draw(const rt_difference *difference)
{
    return difference->has_cause || difference->kind == RT_DRAWS;
}

/* It borrows the test. Its key also tells one rejection from another. */
rt_property rt_difference_property(const rt_difference_test *test);

#endif
