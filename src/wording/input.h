/* A step's input and moves, in words. */
#ifndef RT_WORDING_INPUT_H
#define RT_WORDING_INPUT_H

#include "core/value.h"

/* "p1: move splash   p2: move willowisp" */
const char *rt_step_input_text(rt_arena *arena, const rt_value *input);

#endif
