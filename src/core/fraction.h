/* Exact fractions of any size, in lowest terms.
 *
 * A zeroed fraction is 0. Its digits live in the arena that it is changed with, which must be the
 * same one each time. Copying the struct shares them, so change only one of the copies. */
#ifndef RT_CORE_FRACTION_H
#define RT_CORE_FRACTION_H

#include "core/value.h"

typedef struct {
    void *limbs; /* the numerator's, and then the denominator's */
    size_t numerator_limbs, denominator_limbs, room;
    bool is_negative;
} rt_fraction;

/* A denominator is never 0. */
rt_fraction rt_fraction_of(rt_arena *arena, uint64_t numerator, uint64_t denominator);
void rt_fraction_scale(rt_arena *arena, rt_fraction *fraction, uint64_t numerator,
                       uint64_t denominator);
void rt_fraction_add(rt_arena *arena, rt_fraction *sum, const rt_fraction *term);

static inline bool rt_fraction_is_zero(const rt_fraction *fraction)
{
    return fraction->numerator_limbs == 0;
}

bool rt_fraction_equal(const rt_fraction *a, const rt_fraction *b);
/* -1, 0 or 1. */
int rt_fraction_compare_to_one(const rt_fraction *fraction);
/* The nearest double. */
double rt_fraction_real(const rt_fraction *fraction);

/* Reads "1/4", "25%", "12.5%", "0.25" or "2.5e-1", exactly. */
bool rt_fraction_read(rt_arena *arena, rt_str text, rt_fraction *fraction);
/* "3/4", "1" or "0". */
const char *rt_fraction_text(rt_arena *arena, const rt_fraction *fraction);
/* The reverse, for text that it gave. */
rt_fraction rt_fraction_of_text(rt_arena *arena, rt_str text);

/* A real counts as the decimal that it is written as, so that 0.1 is a tenth. */
rt_fraction rt_fraction_of_number(rt_arena *arena, const rt_value *number);

/* `sign` is one of + - * and /. A divisor is never 0. */
rt_fraction rt_fraction_combine(rt_arena *arena, const rt_fraction *a, char sign,
                                const rt_fraction *b);

/* Rounds down, or up. */
rt_fraction rt_fraction_round(rt_arena *arena, const rt_fraction *fraction, bool up);

/* -1, 0 or 1. */
int rt_fraction_compare(const rt_fraction *a, const rt_fraction *b);

/* Whether it is a whole number that fits. */
bool rt_fraction_to_int(const rt_fraction *fraction, int64_t *integer);

/* A fraction that need not be in lowest terms. Reducing a long sum costs far more than adding to
 * it, so a run of sums and products is reduced only at its end. */
typedef struct {
    rt_fraction terms;
} rt_unreduced;

void rt_unreduced_add(rt_arena *arena, rt_unreduced *sum, const rt_unreduced *term);
rt_unreduced rt_unreduced_product(rt_arena *arena, const rt_unreduced *a, const rt_fraction *b);
rt_fraction rt_unreduced_value(rt_arena *arena, const rt_unreduced *number);

#endif
