/* Digests: 64-bit XXH3, with no seed. */
#ifndef RT_BASE_DIGEST_H
#define RT_BASE_DIGEST_H

#include "value/text.h"

uint64_t rt_digest(rt_str text);

#endif
