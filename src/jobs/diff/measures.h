/* The measures of a diff. Only the sample's games come here: those of a search are no fair draw. */
#ifndef RT_JOBS_DIFF_MEASURES_H
#define RT_JOBS_DIFF_MEASURES_H

#include "jobs/diff/request.h"
#include "jobs/diff/result.h"
#include "search/measure/sample.h"

/* It lives in the arena, but for `scratch`, which its owner frees. */
typedef struct {
    const rt_diff *diff;
    rt_arena *arena;
    rt_measure_sample sample;
    const char **one_sided; /* for each measure, the first game with a value on one side only */
    rt_arena scratch;
} rt_measuring;

rt_measuring rt_measuring_of(const rt_diff *diff, rt_arena *arena);

/* Fails if an expression cannot be evaluated. */
RT_MUST_USE bool rt_measuring_add(rt_measuring *measuring, const rt_trace pair[2], rt_error *err);

/* Adds the measures to a result that has its groups, and a problem for any that cannot be trusted.
 */
void rt_measuring_describe(const rt_measuring *measuring, rt_diff_result *result);

#endif
