/* Arrays that grow in an arena. A zeroed one is empty. */
#ifndef RT_CORE_ARRAY_H
#define RT_CORE_ARRAY_H

#include "core/memory.h"

#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` and `item` are part of declarations */
#define RT_ARRAY(type) \
    struct {           \
        type *at;      \
        size_t count;  \
    }

/* Loops with `item` pointing at each item. */
#define RT_FOR_EACH(type, item, array)                                                    \
    for (const type *item = (array).at, *item##_end = item ? item + (array).count : NULL; \
         item != item##_end; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Appends a zeroed item and gives its address, which is good until the array next grows. */
#define RT_APPEND(arena, array) \
    memset(RT_PUSH(arena, (array).at, (array).count), 0, sizeof *(array).at)

#endif
