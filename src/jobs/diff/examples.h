/* Making each group's example trustworthy and small. */
#ifndef RT_JOBS_DIFF_EXAMPLES_H
#define RT_JOBS_DIFF_EXAMPLES_H

#include "jobs/diff/sample.h"

typedef struct {
    rt_runner *runner;
    rt_tracker *tracker;      /* or NULL */
    int64_t steps_for_passes; /* in the test of determinism, which --effort never lowers */
    rt_arena *arena;
    rt_problems *problems;
    size_t out_of_budget; /* examples that were shrunk only until it ran out */
    const char *gave_up;  /* NULL, or what ended the shrinking of one before that */
    bool is_stable;       /* no engine has been seen to disagree with itself */
} rt_example_work;

/* Plays the examples, and some of the scenarios that agree, in several fresh processes. If an
 * engine disagrees with itself, that becomes a problem, and no example is confirmed. */
RT_MUST_USE rt_work_end rt_examples_confirm(const rt_diff *diff, const rt_sample *sample,
                                            rt_groups *groups, rt_example_work *work,
                                            rt_error *err);

/* Shrinks those that were confirmed, and confirms the result. The others are cut after the step
 * that differs with nothing played, so this is worth calling even after a stop. */
RT_MUST_USE rt_work_end rt_examples_shrink(const rt_diff *diff, rt_groups *groups,
                                           rt_example_work *work, rt_error *err);

/* Cuts an example after the step that differs. Takes for granted that a rule does not look ahead at
 * its steps. */
void rt_example_cut_unplayed(const rt_diff *diff, rt_group *group);

#endif
