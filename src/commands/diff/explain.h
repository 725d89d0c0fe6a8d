/* Finding each group's condition. */
#ifndef RT_COMMANDS_DIFF_EXPLAIN_H
#define RT_COMMANDS_DIFF_EXPLAIN_H

#include "commands/diff/sample.h"

/* Gives the largest groups a condition, where one stands up. It lives in the arena. */
RT_MUST_USE bool rt_explain_groups(const rt_diff *diff, rt_sample *sample, rt_groups *groups,
                                   rt_arena *arena, rt_error *err);

/* After shrinking. An example that has left its group's condition has shown it to be too narrow,
 * so the condition is made to admit it, and must then stand up anew. */
RT_MUST_USE bool rt_explain_examples(const rt_diff *diff, rt_sample *sample, rt_groups *groups,
                                     rt_error *err);

#endif
