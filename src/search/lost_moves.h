/* A process that dies takes the moves of its bots with it. Without them, no other build can be
 * given that game, and a changed bot would look like a crash that has come or gone. */
#ifndef RT_SEARCH_LOST_MOVES_H
#define RT_SEARCH_LOST_MOVES_H

#include "run/runner.h"
#include "search/pins.h"

/* A time-out is left as it is, since each try would take as long. */
static inline bool rt_trace_may_have_lost_moves(const rt_trace *trace)
{
    return rt_trace_is_open_fault(trace) && trace->status == RT_CRASHED &&
           trace->fault_cause == RT_PROCESS_LOST;
}

/* Pins a game to moves with which the runner's first build dies in the same step. It
 * stays open if there are none, as when a bot is what dies. */
RT_MUST_USE rt_work_end rt_lost_moves_find(rt_runner *runner, const rt_scenario *game,
                                           rt_pins *pins, rt_error *err);

#endif
