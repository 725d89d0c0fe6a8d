/* A path to one value, as users write it: `units`, `p1.team[0].hp`. */
#ifndef RT_MODEL_FIELD_PATH_H
#define RT_MODEL_FIELD_PATH_H

#include "core/array.h"
#include "core/text.h"

typedef struct {
    rt_str key; /* empty for a position in a list */
    size_t index;
} rt_path_part;

typedef RT_ARRAY(rt_path_part) rt_field_path;

/* False if the text is no path. The first part is a key, and keys point into the text. */
bool rt_field_path_read(rt_arena *arena, rt_str text, rt_field_path *path);

#endif
