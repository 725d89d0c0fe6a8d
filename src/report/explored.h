/* What exploring came to, as `check`, `diff` and `record` all say it. */
#ifndef RT_REPORT_EXPLORED_H
#define RT_REPORT_EXPLORED_H

#include "search/explore/explore.h"

/* "explored 20,000 more steps, and reached 288 situations", in the arena. */
const char *rt_explored_text(rt_arena *arena, const rt_explored *explored);

#endif
