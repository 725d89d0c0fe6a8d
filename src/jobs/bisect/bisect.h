/* `bisect`: find every revision between two that changed behaviour, and say what it changed. */
#ifndef RT_JOBS_BISECT_BISECT_H
#define RT_JOBS_BISECT_BISECT_H

#include "jobs/bisect/request.h"
#include "jobs/bisect/result.h"

/* Fills in the result, with all of it in the arena. Fails when nothing could be judged. */
RT_MUST_USE bool rt_bisect_run(const rt_bisect *bisect, rt_arena *arena, rt_bisect_result *result,
                               rt_error *err);

#endif
