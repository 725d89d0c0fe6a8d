/* The shrinker: finds a simpler scenario that fails a property with the same key.
 *
 * order.h says what simpler means. The result is a scenario that none of the edits in passes.h
 * improves, which is not always the simplest there is. The same problem gives the same result. */
#ifndef RT_SEARCH_SHRINK_SHRINK_H
#define RT_SEARCH_SHRINK_SHRINK_H

#include "search/shrink/problem.h"

/* Replaces the example. If dice are forced, its scenario comes back with all its draws forced. */
RT_MUST_USE bool rt_shrink(const rt_shrink_problem *problem, rt_example *example,
                           rt_shrink_result *result, rt_error *err);

#endif
