/* --save-cases: the example of a group as a golden case that passes on OLD and fails on NEW. */
#ifndef RT_JOBS_DIFF_SAVE_H
#define RT_JOBS_DIFF_SAVE_H

#include "jobs/diff/groups.h"
#include "jobs/diff/request.h"
#include "jobs/diff/result.h"

/* Adds the case to the diff's casebook, if any can express the group, and says so in `described`.
 */
RT_MUST_USE rt_work_end rt_diff_save_case(const rt_diff *diff, const rt_group *group,
                                          rt_arena *arena, rt_diff_group *described, rt_error *err);

#endif
