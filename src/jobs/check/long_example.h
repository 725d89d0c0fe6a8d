/* Telling what matters in a long game that breaks a property. */
#ifndef RT_JOBS_CHECK_LONG_EXAMPLE_H
#define RT_JOBS_CHECK_LONG_EXAMPLE_H

#include "jobs/check/games.h"

/* Gives the verdict of a failed property its position and, for `finally`, the step at which the
 * game was lost, where those can be found. */
RT_MUST_USE bool rt_long_example_study(rt_games *games, const rt_property_tally *tally,
                                       rt_error *err);

#endif
