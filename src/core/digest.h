/* Digests: 64-bit XXH3, with no seed. */
#ifndef RT_CORE_DIGEST_H
#define RT_CORE_DIGEST_H

#include "core/text.h"

uint64_t rt_digest(rt_str text);

/* The digest of these texts, joined. It is quicker than joining them only if they are long. */
uint64_t rt_digest_parts(const rt_str *parts, size_t count);

#endif
