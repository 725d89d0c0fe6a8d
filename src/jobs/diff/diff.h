/* `diff` and `replay`: compare two sides over a source of scenarios, and say what differs. */
#ifndef RT_JOBS_DIFF_DIFF_H
#define RT_JOBS_DIFF_DIFF_H

#include "jobs/diff/request.h"
#include "jobs/diff/result.h"

/* Fills in the result, with all of it in the arena. Fails when nothing could be compared. At the
 * deadline, or after a Ctrl-C that was caught, the result holds what was found so far. */
RT_MUST_USE bool rt_diff_run(const rt_diff *diff, rt_arena *arena, rt_diff_result *result,
                             rt_error *err);

#endif
