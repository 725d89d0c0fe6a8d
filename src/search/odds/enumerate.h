/* Dice enumeration: visits every way that the dice can fall in a scenario, or a sample of them when
 * there are too many. It is the one mechanism under `check`, `odds` and the odds in `diff`. */
#ifndef RT_SEARCH_ODDS_ENUMERATE_H
#define RT_SEARCH_ODDS_ENUMERATE_H

#include "search/odds/enumeration.h"
#include "search/odds/enumeration_limits.h"

/* Works on many scenarios at once, so they end in no fixed order. `build` has one pool. */
RT_MUST_USE rt_work_end rt_enumerate(rt_runner *build, rt_enumeration_limits limits,
                                     const rt_enumeration *enumeration, rt_error *err);

#endif
