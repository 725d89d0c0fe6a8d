/* Naming the fields of an outcome, and keeping only some.
 *
 * A FIELD from the user is a glob over paths such as `totals.gems` or `stacked[].fate`. It covers
 * all that lies below what it matches. The brackets may be left out, or hold one position. */
#ifndef RT_MODEL_FIELDS_H
#define RT_MODEL_FIELDS_H

#include "core/value.h"
#include "core/words.h"

/* Append one step to a path, and return its length before, for cutting it back. */
size_t rt_path_push_key(rt_buf *path, rt_str key);
size_t rt_path_push_index(rt_buf *path, size_t index);

/* The value at a path that those two made, or NULL. */
const rt_value *rt_path_get(const rt_value *value, rt_str path);

/* A path with what varies folded away: `stacked[2].fate` is `stacked[].fate`, `groups[0]` is
 * `groups`, and `units.17.hp` is `units.*.hp`. */
void rt_path_fold(rt_buf *out, rt_str path);

/* `path` may be folded or not. */
bool rt_field_covers(const char *field, rt_str path);

typedef struct {
    rt_words only; /* none means all */
    rt_words ignored;
} rt_field_filter;

/* The outcome, less what the filter leaves out. It shares the parts that stay whole. An empty
 * map holds the place of a list item that is left out before one that stays. */
const rt_value *rt_fields_keep(rt_arena *arena, const rt_value *outcome,
                               const rt_field_filter *filter);

#endif
