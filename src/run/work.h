/* What all long work shares: how it ends, and what it costs.
 *
 * Cost is counted in the steps that engines play. That is fair to a slow engine, and the same on
 * every machine, so a budget never makes a result depend on timing. */
#ifndef RT_RUN_WORK_H
#define RT_RUN_WORK_H

#include "core/error.h"
#include "model/trace.h"

typedef enum {
    RT_WORK_FAILED,  /* the error is set */
    RT_WORK_STOPPED, /* by the time limit or by Ctrl-C; what was done so far stands */
    RT_WORK_DONE,
} rt_work_end;

/* At least 1. A fault that does not name its step counts as a whole game. */
static inline int64_t rt_trace_cost(const rt_trace *trace)
{
    size_t steps = rt_trace_is_fault(trace) && !trace->steps_begun ? trace->scenario.step_count
                                                                   : trace->steps_begun;
    return (int64_t)RT_MAX(steps, 1);
}

#endif
