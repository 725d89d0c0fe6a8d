/* Testing a condition before it is shown. In the sample, a field may merely go along with the
 * cause. So members' games are edited to make each clause false, and played again on both builds.
 */
#ifndef RT_JOBS_DIFF_REFUTE_H
#define RT_JOBS_DIFF_REFUTE_H

#include "jobs/diff/evidence.h"

/* Learns the group's condition anew, for as long as trials refute a clause of it and the runner
 * can go on. The trials count for nothing else, since they may lie outside the corpus. All that the
 * condition points to lives in the arena. */
RT_MUST_USE rt_work_end rt_refute(const rt_diff *diff, const rt_groups *groups, rt_group *group,
                                  rt_group_evidence *found, rt_runner *runner, rt_arena *arena,
                                  rt_error *err);

#endif
