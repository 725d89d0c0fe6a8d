/* --explore: games that go where the sample did not, played on both sides. */
#ifndef RT_JOBS_DIFF_EXPLORE_H
#define RT_JOBS_DIFF_EXPLORE_H

#include "jobs/diff/sample.h"
#include "search/explore/explore.h"

/* Their differences join the groups, and count for no share. Both sides are engines, and the source
 * is a corpus. */
RT_MUST_USE rt_work_end rt_diff_explore(const rt_diff *diff, rt_tally *tally, rt_sample *sample,
                                        rt_explored *explored, rt_error *err);

#endif
