/* `check --update`: bringing recorded cases up to date in their files. */
#ifndef RT_JOBS_CHECK_REFRESH_H
#define RT_JOBS_CHECK_REFRESH_H

#include "jobs/check/check.h"

/* Rewrites the expected values of the failing cases whose basis is `recorded`, and nothing else in
 * their files. A case is rewritten only if it then passes on every engine. Adds the names of those
 * that were to `refreshed`, and of those that could not be to `left`. */
RT_MUST_USE bool rt_check_refresh(const rt_check *check, rt_words *refreshed, rt_words *left,
                                  rt_error *err);

#endif
