/* Making each group's example trustworthy and small. */
#ifndef RT_COMMANDS_DIFF_EXAMPLES_H
#define RT_COMMANDS_DIFF_EXAMPLES_H

#include "commands/diff/groups.h"
#include "commands/diff/request.h"
#include "report/result.h"

typedef struct {
    int64_t steps_left; /* of the budget; it is spent here */
    rt_arena *arena;
    rt_problems *problems;
    size_t out_of_budget; /* examples that were shrunk only until it ran out */
} rt_example_work;

/* Plays the examples again in fresh processes. An engine that disagrees with itself has not changed
 * a rule, and must not be said to: that becomes a problem, and no example is confirmed. */
RT_MUST_USE rt_work_end rt_examples_confirm(const rt_diff *diff, rt_groups *groups,
                                            rt_example_work *work, rt_error *err);

/* Shrinks those that were confirmed, and confirms the result. The others are cut after the step
 * that differs with nothing played, so this is worth calling even after a stop. */
RT_MUST_USE rt_work_end rt_examples_shrink(const rt_diff *diff, rt_groups *groups,
                                           rt_example_work *work, rt_error *err);

#endif
