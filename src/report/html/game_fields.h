/* Choosing which fields of a game to show, where there may be too many for a page. */
#ifndef RT_REPORT_HTML_GAME_FIELDS_H
#define RT_REPORT_HTML_GAME_FIELDS_H

#include "core/value.h"
#include "core/words.h"

typedef enum {
    RT_BY_INTEREST, /* those that differ between the sides, those that change, and the rest */
    RT_BY_PLACE,    /* as they stand in the outcomes */
} rt_field_order;

/* The paths of the `most` fields of greatest interest, in the arena. A field holds nothing else, at
 * least in some step. The sides are lists of outcomes, and `old` may be NULL. */
rt_words rt_game_fields(rt_arena *arena, const rt_value *old, const rt_value *new, size_t most,
                        rt_field_order order);

#endif
