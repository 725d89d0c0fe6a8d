/* A chance as a golden case states it: `chance`, and perhaps `within`. */
#ifndef RT_INPUT_STATED_CHANCE_H
#define RT_INPUT_STATED_CHANCE_H

#include "core/fraction.h"
#include "input/node.h"

typedef struct {
    const rt_node *node;   /* of `chance` */
    rt_fraction low, high; /* both included; the same if it is to be met exactly */
    const char *text;      /* "1/4", or "33.3% within 0.05%" */
} rt_stated_chance;

/* Sets `stated` to NULL if the entry has no `chance`. One that every chance meets is refused. */
RT_MUST_USE bool rt_stated_chance_read(rt_reading *in, const rt_node *entry, bool may_be_zero,
                                       const rt_stated_chance **stated);

static inline bool rt_stated_chance_is_met(const rt_stated_chance *stated,
                                           const rt_fraction *chance)
{
    return rt_fraction_compare(&stated->low, chance) <= 0 &&
           rt_fraction_compare(chance, &stated->high) <= 0;
}

static inline bool rt_stated_chance_is_rounded(const rt_stated_chance *stated)
{
    return !rt_fraction_equal(&stated->low, &stated->high);
}

#endif
