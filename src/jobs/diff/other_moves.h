/* A bot never makes some legal moves, so its games alone would pass any change to those. */
#ifndef RT_JOBS_DIFF_OTHER_MOVES_H
#define RT_JOBS_DIFF_OTHER_MOVES_H

#include "jobs/diff/sample.h"

bool rt_other_moves_apply(const rt_diff *diff);

/* Follows games of the sample up to some step, and goes on with even choices. It needs no bot. */
RT_MUST_USE rt_work_end rt_other_moves_compare(const rt_diff *diff, rt_tally *tally,
                                               rt_sample *sample, rt_runner *runner, rt_error *err);

#endif
