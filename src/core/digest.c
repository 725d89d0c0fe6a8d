/* xxHash is compiled in from its header. XXH3 has given the same results since 0.8.0. */
#include "core/digest.h"

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

_Static_assert(XXH_VERSION_NUMBER >= 800, "xxHash 0.8.0 or later is needed");

uint64_t rt_digest(rt_str text)
{
    return XXH3_64bits(text.at ? text.at : "", text.len);
}
