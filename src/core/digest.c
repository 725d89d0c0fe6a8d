/* xxHash is compiled in from its header. XXH3 has given the same results since 0.8.0. */
#include "core/digest.h"

#ifdef __clang_analyzer__
#define XXH_STATIC_LINKING_ONLY
#else
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

_Static_assert(XXH_VERSION_NUMBER >= 800, "xxHash 0.8.0 or later is needed");

uint64_t rt_digest(rt_str text)
{
    return XXH3_64bits(text.at ? text.at : "", text.len);
}

uint64_t rt_digest_parts(const rt_str *parts, size_t count)
{
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    for (size_t i = 0; i < count; i++)
        XXH3_64bits_update(&state, parts[i].at, parts[i].len);
    return XXH3_64bits_digest(&state);
}
