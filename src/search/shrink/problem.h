/* What the shrinker is asked to do. Everything here is borrowed for the call. */
#ifndef RT_SEARCH_SHRINK_PROBLEM_H
#define RT_SEARCH_SHRINK_PROBLEM_H

#include "input/corpus.h"
#include "run/runner.h"
#include "search/property.h"

typedef struct {
    rt_property property;
    rt_runner *runner; /* whose budget it is. Cutting is done even past that */
    /* If it is not NULL, it gives the traces of a scenario in place of the runner, which it
     * charges. They last until the next call. */
    rt_work_end (*play)(void *context, const rt_scenario *scenario, const rt_trace *traces[2],
                        rt_error *err);
    /* Whether a candidate that fails may take the place of the best so far. It may be NULL. */
    bool (*allows)(void *context, const rt_trace *const candidate[2],
                   const rt_trace *const best[2]);
    void *context;

    const rt_entry *entry; /* candidates are what it could make, less some steps; or NULL */
    bool only_cuts;        /* nothing is to be tried but cutting steps off the end */
    bool asks_ending;      /* a trace is to tell whether its game ended at the very last step */
    size_t steps_to_beat;  /* or 0. A long game that is not shortened below it is left at that */
    size_t rank;           /* its place in the report, from 0; see rt_spare_steps() */
    double effort;         /* or 0, for 1 */
} rt_shrink_problem;

static inline double rt_shrink_effort(const rt_shrink_problem *problem)
{
    return problem->effort > 0 ? problem->effort : 1;
}

typedef struct {
    bool is_edited; /* beyond a cut */
    enum { RT_SHRUNK_FULLY, RT_SHRUNK_TO_BUDGET, RT_SHRUNK_UNTIL_STOPPED } extent;
    const char *gave_up; /* NULL, or what ended it before its budget did */
} rt_shrink_result;

#endif
