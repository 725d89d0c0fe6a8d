/* Choosing which fields of a game to show, where there may be too many for a page. A field holds
 * nothing else, at least in some step; or else it is a row of a board. */
#ifndef RT_REPORT_HTML_GAME_FIELDS_H
#define RT_REPORT_HTML_GAME_FIELDS_H

#include "core/table.h"
#include "core/words.h"
#include "report/game_items.h"
#include "report/pictures.h"

typedef struct {
    rt_str path;
    rt_str item; /* the start of the path, which leads to the unit or card that has it; or empty */
    bool is_board_row;
    bool is_blamed; /* the game's failure names it */
} rt_game_field;

typedef struct {
    RT_ARRAY(rt_game_field) fields; /* as they stand in the outcomes */
    size_t left_out;
    rt_table boards;         /* see rt_game_boards() */
    rt_game_side counted[2]; /* their outcomes have only the fields that are compared */
} rt_game_layout;

/* The `most` fields of greatest interest, in the arena. First come the whole items that differ in
 * the step that matters, or with one side those that its failure names or that change in it. */
rt_game_layout rt_game_lay_out(rt_arena *arena, const rt_game_picture *game, size_t most);

/* The paths of `most` fields: those that differ between the sides, those that change, and the rest.
 * The sides are lists of outcomes, and `old` may be NULL. */
rt_words rt_game_fields(rt_arena *arena, const rt_value *old, const rt_value *new, size_t most);

#endif
