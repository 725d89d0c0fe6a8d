/* What changed from one outcome to another. To judge two builds, see compare.h. */
#ifndef RT_MODEL_CHANGES_H
#define RT_MODEL_CHANGES_H

#include "model/compare.h"

typedef RT_ARRAY(rt_field_change) rt_field_changes;

/* In the order of keys and positions. Lists are paired by position, and what only one value has is
 * one change, however much it holds. Paths live in the arena, and values are borrowed. */
rt_field_changes rt_value_changes(rt_arena *arena, const rt_value *before, const rt_value *after);

#endif
