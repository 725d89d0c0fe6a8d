/* A difference between two traces, for a message. */
#ifndef RT_WORDING_DIFFERENCE_H
#define RT_WORDING_DIFFERENCE_H

#include "model/compare.h"

/* One line: "step 2: hp: 3 -> 4". */
const char *rt_difference_describe(rt_arena *arena, const rt_difference *difference);

#endif
