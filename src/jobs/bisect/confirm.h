/* Confirming a change, and saying what it is. This never rests on the cache. */
#ifndef RT_JOBS_BISECT_CONFIRM_H
#define RT_JOBS_BISECT_CONFIRM_H

#include "jobs/bisect/oracle.h"
#include "jobs/bisect/result.h"

/* Builds both sides from clean. They must behave as the search saw them, and keep doing so in many
 * fresh processes, and a case must not differ by luck. Then they are diffed. The effect lives in
 * the builder's arena. */
RT_MUST_USE rt_bisect_end rt_bisect_confirm(rt_bisect_oracle *oracle, const rt_change *change,
                                            rt_bisect_effect *effect, rt_error *err);

#endif
