/* Exact fractions of up to RT_MAX_FRACTION_BITS above and below the line. None is negative.
 * An operation that would pass that size returns false, and its result is then of no use. */
#ifndef RT_CORE_FRACTION_H
#define RT_CORE_FRACTION_H

#include "core/limits.h"
#include "core/text.h"

typedef struct {
    uint32_t count; /* limbs in use; the top one is not 0 */
    uint32_t limbs[RT_MAX_FRACTION_BITS / 32];
} rt_natural;

/* Not kept in lowest terms. */
typedef struct {
    rt_natural above, below;
} rt_fraction;

/* `below` is not 0. */
rt_fraction rt_fraction_of(uint64_t above, uint64_t below);
bool rt_fraction_scale(rt_fraction *fraction, uint64_t above, uint64_t below);
bool rt_fraction_add(rt_fraction *sum, const rt_fraction *term);

bool rt_fraction_equal(const rt_fraction *a, const rt_fraction *b);
int rt_fraction_compare_to_one(const rt_fraction *fraction);
double rt_fraction_real(const rt_fraction *fraction);

/* Reads "1/4", "25%", "12.5%", "0.25" or "2.5e-1", exactly. */
bool rt_fraction_read(rt_str text, rt_fraction *fraction);

/* In lowest terms: "3/4", "1" or "0". */
const char *rt_fraction_text(rt_arena *arena, const rt_fraction *fraction);

#endif
