/* Open addressing, at most two thirds full. A digest's lowest bit is given up to mark its slot. */
#include "core/digest_set.h"

#include "core/memory.h"

#include <stdlib.h>

enum { FEWEST_SLOTS = 16 };

static uint64_t *slot_of(const rt_digest_set *set, uint64_t digest)
{
    size_t mask = set->slot_count - 1, at = (size_t)(digest >> 1) & mask;
    while (set->slots[at] && set->slots[at] != (digest | 1))
        at = (at + 1) & mask;
    return &set->slots[at];
}

static void grow(rt_digest_set *set)
{
    const rt_digest_set old = *set;
    set->slot_count = RT_MAX(2 * old.slot_count, FEWEST_SLOTS);
    set->slots = rt_alloc(set->slot_count, sizeof *set->slots);
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i])
            *slot_of(set, old.slots[i]) = old.slots[i];
    free(old.slots);
}

void rt_digest_set_add(rt_digest_set *set, uint64_t digest)
{
    if (3 * set->count >= 2 * set->slot_count)
        grow(set);
    uint64_t *slot = slot_of(set, digest);
    set->count += *slot == 0;
    *slot = digest | 1;
}

bool rt_digest_set_has(const rt_digest_set *set, uint64_t digest)
{
    return set->count && *slot_of(set, digest);
}

void rt_digest_set_free(rt_digest_set *set)
{
    free(set->slots);
    *set = (rt_digest_set){0};
}
