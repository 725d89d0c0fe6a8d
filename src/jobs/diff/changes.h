/* The changes of an edit, as the result of a diff has them. All lives in the arena. */
#ifndef RT_JOBS_DIFF_CHANGES_H
#define RT_JOBS_DIFF_CHANGES_H

#include "jobs/diff/request.h"
#include "jobs/diff/result.h"
#include "jobs/diff/tracker.h"

/* Gives a group these as its causes. The edit is the user's, with nothing undone. */
void rt_diff_describe_causes(rt_arena *arena, const rt_code_edit *edit, rt_change_list causes,
                             rt_diff_group *group);

/* "data/items.js:549" */
const char *rt_change_place(rt_arena *arena, const rt_code_edit *edit, size_t change);

/* Gives the result each change with its status, and a problem if they had to be reached. */
void rt_diff_describe_changes(rt_arena *arena, const rt_tracker *tracker, const rt_side sides[2],
                              rt_diff_result *result);

#endif
