/* A set of digests, for when there are millions. A zeroed one is empty. */
#ifndef RT_CORE_DIGEST_SET_H
#define RT_CORE_DIGEST_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t *slots;
    size_t count, slot_count;
} rt_digest_set;

void rt_digest_set_add(rt_digest_set *set, uint64_t digest);
bool rt_digest_set_has(const rt_digest_set *set, uint64_t digest);

/* It is then empty. */
void rt_digest_set_free(rt_digest_set *set);

#endif
