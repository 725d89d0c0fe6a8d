/* How far two texts agree. */
#ifndef RT_CORE_COMMON_LENGTH_H
#define RT_CORE_COMMON_LENGTH_H

#include "core/text.h"

/* The bits in which the eight bytes at this place differ. */
static inline uint64_t rt_differing_bits(const char *a, const char *b, size_t at)
{
    uint64_t x, y;
    memcpy(&x, a + at, sizeof x);
    memcpy(&y, b + at, sizeof y);
    return x ^ y;
}

/* How many bytes are the same at the start of both, up to `most`. */
static inline size_t rt_common_length(const char *a, const char *b, size_t most)
{
    size_t len = 0;
    while (most - len >= 32 &&
           !(rt_differing_bits(a, b, len) | rt_differing_bits(a, b, len + 8) |
             rt_differing_bits(a, b, len + 16) | rt_differing_bits(a, b, len + 24)))
        len += 32;
    while (most - len >= 8 && !rt_differing_bits(a, b, len))
        len += 8;
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    if (most - len >= 8)
        return len + (size_t)__builtin_ctzll(rt_differing_bits(a, b, len)) / 8;
#endif
    while (len < most && a[len] == b[len])
        len++;
    return len;
}

#endif
