/* Finding what repeats in a sequence: one item many times over, or a round of several. */
#ifndef RT_CORE_REPEATS_H
#define RT_CORE_REPEATS_H

#include "core/table.h"

typedef struct {
    size_t period, times; /* so many items stand so many times in a row */
} rt_repeat;

/* The repeat that starts at the first item and covers the most, with the shortest period that does.
 * It is {1, 1} if nothing repeats. Equal items have equal numbers, and there is at least one. */
rt_repeat rt_repeat_at(const size_t *numbers, size_t count);

/* Numbers texts from 0, in the order in which the table first sees them. */
static inline size_t rt_number_of(rt_table *seen, rt_str text)
{
    const rt_table_entry *entry = rt_table_put(seen, text);
    return (size_t)(entry - seen->entries);
}

#endif
