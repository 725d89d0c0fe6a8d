/* `check`: which cases run on which engines, and what came of them. */
#ifndef RT_JOBS_CHECK_CHECK_H
#define RT_JOBS_CHECK_CHECK_H

#include "jobs/check/state.h"

/* Fails when nothing could be judged. What the engines got wrong is in the rows. */
RT_MUST_USE bool rt_check_run(rt_check *check, rt_error *err);

/* Whether the --only globs let this RULE/ID through. */
bool rt_check_selects(const rt_check *check, rt_str name);

/* Whether the engine, which has greeted, adds its lines to the check's watch. */
bool rt_check_has_lines_of(const rt_check *check, size_t engine);

/* All but the `again` of each failure. */
void rt_check_describe(const rt_check *check, rt_check_result *result);

#endif
