/* The items of an outcome, such as its units and cards, and the fields that a failure names. */
#ifndef RT_REPORT_GAME_ITEMS_H
#define RT_REPORT_GAME_ITEMS_H

#include "core/table.h"
#include "core/value.h"
#include "core/words.h"

/* The start of the path that leads to the outermost small map that has a name or is in a list; or
 * else to the innermost map; or empty. Each map is `judged` once, so that all its fields have the
 * same item however it grows. */
rt_str rt_game_item_of(rt_table *judged, const rt_value *outcome, rt_str path);

/* The names of the item and of those that hold it, such as "Red › Ingrid"; or "". */
const char *rt_game_item_name(rt_arena *arena, const rt_value *outcome, rt_str item);

/* The outcome's paths that the failure has as `PATH = VALUE`. Either may be NULL. */
rt_words rt_game_blamed_fields(rt_arena *arena, const char *failure, const rt_value *outcome);

#endif
