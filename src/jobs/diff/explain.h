/* Finding each group's condition. Testing one by trials spends the runner's budget. */
#ifndef RT_JOBS_DIFF_EXPLAIN_H
#define RT_JOBS_DIFF_EXPLAIN_H

#include "jobs/diff/tally.h"

/* It lives in the arena, and so do the conditions that it finds. */
typedef struct rt_explainer rt_explainer;
rt_explainer *rt_explainer_of(rt_tally *tally, rt_arena *arena);

/* Gives the largest groups a condition, where one stands up, and joins the groups that are one bug.
 */
RT_MUST_USE rt_work_end rt_explain_groups(rt_explainer *explainer, rt_runner *runner,
                                          rt_error *err);

/* Whether the traces of a shrunk example are still true to the group's condition. */
bool rt_explain_allows(const rt_diff *diff, const rt_group *group,
                       const rt_trace *const candidate[2], const rt_trace *const best[2]);

/* After shrinking. An example that has left its group's condition has shown it to be too narrow, so
 * the condition is made to admit it, and must then stand up anew. A small group that has none gets
 * another try, with the help of its example. */
RT_MUST_USE rt_work_end rt_explain_examples(rt_explainer *explainer, rt_runner *runner,
                                            rt_error *err);

#endif
