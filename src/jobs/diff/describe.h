/* A group and its example, as the result has them. */
#ifndef RT_JOBS_DIFF_DESCRIBE_H
#define RT_JOBS_DIFF_DESCRIBE_H

#include "jobs/diff/groups.h"
#include "jobs/diff/request.h"
#include "jobs/diff/result.h"

/* All but its odds and its saved case. It lives in the arena, and borrows nothing of the example.
 */
rt_diff_group rt_diff_describe_group(const rt_diff *diff, const rt_groups *groups,
                                     const rt_group *group, int64_t compared, rt_arena *arena);

#endif
