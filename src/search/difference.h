/* The property that two builds agree. */
#ifndef RT_SEARCH_DIFFERENCE_H
#define RT_SEARCH_DIFFERENCE_H

#include "search/allowed.h"
#include "search/property.h"

typedef struct {
    rt_compare_options options;
    const rt_allowance *allowance; /* or NULL */
} rt_difference_test;

typedef struct {
    rt_difference difference; /* less what is declared, so it may be RT_SAME */
    bool is_declared;         /* the traces differ, but only as declared */
    /* If that is so only because all that follows a declared draw is let pass: the declaration.
     * The difference's `draw` is then that draw. */
    const rt_declaration *excused_by_draw;
} rt_judgement;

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
