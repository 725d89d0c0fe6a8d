/* Looking into values of unknown shape: a user's own, or an engine's message. It never fails: what
 * is absent or of another type reads as NULL, false, 0 or empty. Our own documents are read into
 * structs instead, through core/schema.h. */
#ifndef RT_CORE_LOOKUP_H
#define RT_CORE_LOOKUP_H

#include "core/value.h"

const rt_value *rt_get(const rt_value *map, const char *key);
bool rt_get_bool(const rt_value *map, const char *key);
int64_t rt_get_int(const rt_value *map, const char *key);
rt_str rt_get_str(const rt_value *map, const char *key);

bool rt_value_is_true(const rt_value *value);
size_t rt_length(const rt_value *list);
const rt_value *rt_item(const rt_value *list, size_t index);

/* Loops with `item` as each item of the list, and `item##_at` as its index. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name that is being declared */
#define RT_EACH(item, list)                                                   \
    for (size_t item##_at = 0, item##_once = 1; item##_once; item##_once = 0) \
        for (const rt_value *item##_list = (list), *item;                     \
             (item = rt_item(item##_list, item##_at)); item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Canonical text in the arena, NUL-terminated. */
rt_str rt_value_json(rt_arena *arena, const rt_value *value);

#endif
