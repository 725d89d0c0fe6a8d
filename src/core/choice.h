/* How a player's decision is made. The kit chooses with this code and the harness checks with it.
 * It is frozen, as the dice function is. */
#ifndef RT_CORE_CHOICE_H
#define RT_CORE_CHOICE_H

#include "core/value.h"

/* A list of the distinct options, in order. It shares them with `options`. */
rt_value *rt_choice_sort(rt_arena *arena, const rt_value *options);

/* The position of a value in a list, or the list's length if it is not there. */
size_t rt_choice_find(const rt_value *options, const rt_value *value);

/* The position of a value that is among sorted options. */
size_t rt_choice_search(const rt_value *sorted, const rt_value *value);

typedef struct {
    uint64_t seed;
    uint32_t step;
    rt_str name;
    const rt_value *options;   /* sorted, and not empty */
    const rt_value *supplied;  /* by the step's input, or NULL */
    const rt_value *preferred; /* by the request, or NULL */
    const rt_value *weights;   /* one for each option, or NULL for an even pick */
} rt_choice;

/* The sum of a list of weights. It is 0 unless they are `count` whole numbers, none is negative,
 * and the sum is at most 2^53. A choice takes only weights whose sum is not 0. */
int64_t rt_choice_total(const rt_value *weights, size_t count);

/* The position of the first weight whose running sum is above `value`, which is below the total. */
size_t rt_choice_locate(const rt_value *weights, int64_t value);

/* One of the options. NULL if the one that was supplied is not among them. */
const rt_value *rt_choice_make(const rt_choice *choice);

/* A request's list of `[step, name, value]`, as a map from the step and the name to the value. */
const rt_value *rt_preferred_index(rt_arena *arena, const rt_value *list);
const rt_value *rt_preferred_find(rt_arena *arena, const rt_value *index, uint32_t step,
                                  rt_str name);

#endif
