/* The entries of a corpus that no property is about. A check plays them only for their lines. */
#ifndef RT_JOBS_CHECK_UNJUDGED_H
#define RT_JOBS_CHECK_UNJUDGED_H

#include "jobs/check/state.h"

/* Plays none if --only or --basis has selected cases. Adds to the check's `unjudged_faults`. */
RT_MUST_USE bool rt_check_play_unjudged(rt_check *check, rt_pool *pool, size_t engine,
                                        rt_error *err);

#endif
