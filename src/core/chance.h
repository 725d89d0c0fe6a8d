/* A chance as results carry it: exact to show, and approximate to draw. */
#ifndef RT_CORE_CHANCE_H
#define RT_CORE_CHANCE_H

#include "core/fraction.h"
#include "core/schema.h"

typedef struct {
    const char *text; /* in lowest terms, such as "3/4" */
    double probability;
} rt_chance;

rt_chance rt_chance_of(rt_arena *arena, const rt_fraction *fraction);

/* NULL for 0. */
const rt_chance *rt_chance_unless_zero(rt_arena *arena, const rt_fraction *fraction);

/* Its text alone. Reading works the probability out from that. */
extern const rt_schema rt_chance_schema;

#endif
