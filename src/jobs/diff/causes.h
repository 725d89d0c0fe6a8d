/* Putting each group down to a change.
 *
 * That a line ran does not show that it made the difference. So where the new side can be built
 * anew, the likeliest change is undone, and is the cause if the example then plays as on the old
 * side. Otherwise a group gets all the changes that the sample does not tell apart. */
#ifndef RT_JOBS_DIFF_CAUSES_H
#define RT_JOBS_DIFF_CAUSES_H

#include "jobs/diff/tally.h"
#include "jobs/diff/undo.h"

/* Sets the causes of the tally's groups, which are not ranked yet, and marks those changes as ones
 * that differ. So it does for the declared differences. */
RT_MUST_USE rt_work_end rt_find_causes(rt_tally *tally, rt_undoer *undoer, rt_runner *runner,
                                       rt_error *err);

/* A group whose games do not show which change they come of may now have an example that comes of
 * another. It then gets back the one with which its cause was proved. */
RT_MUST_USE rt_work_end rt_recheck_causes(rt_tally *tally, rt_undoer *undoer, rt_runner *runner,
                                          rt_error *err);

/* Whether these traces of a shrunk example may still differ for one of the group's causes. */
bool rt_causes_admit(rt_tracker *tracker, const rt_group *group, const rt_difference_test *test,
                     const rt_trace *const traces[2]);

#endif
