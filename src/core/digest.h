/* Digests: 64-bit XXH3, with no seed. */
#ifndef RT_CORE_DIGEST_H
#define RT_CORE_DIGEST_H

#include "core/text.h"

uint64_t rt_digest(rt_str text);

#endif
