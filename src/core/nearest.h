/* "Did you mean": the known word that is closest to a wrong one. */
#ifndef RT_CORE_NEAREST_H
#define RT_CORE_NEAREST_H

#include "core/text.h"

/* Start with `{.wrong = word}`, and offer each known word. */
typedef struct {
    rt_str wrong;
    rt_str best; /* borrowed; `at` is NULL until a word is offered */
    size_t distance;
} rt_nearest;

void rt_nearest_offer(rt_nearest *nearest, rt_str known);

/* Whether the best word is close enough to be a likely slip. */
bool rt_nearest_is_close(const rt_nearest *nearest);

/* ` (did you mean "WORD"?)` when it is, and otherwise "". The text lives in the arena. */
const char *rt_nearest_hint(const rt_nearest *nearest, rt_arena *arena);

#endif
