/* A game is compared only up to its first difference, so one change may hide another. A further
 * pass then goes over those games, with the changes that were found undone. */
#ifndef RT_JOBS_DIFF_BEHIND_H
#define RT_JOBS_DIFF_BEHIND_H

#include "jobs/diff/pass.h"

/* Makes as many such passes after this one as find something, and adds their groups to `result`. */
RT_MUST_USE bool rt_look_behind(rt_diff_pass *self, rt_diff_result *result);

#endif
