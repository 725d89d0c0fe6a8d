/* Choosing the rows in which a game is listed, so that a long one is short and keeps what matters.
 */
#ifndef RT_REPORT_TERMINAL_FOLD_H
#define RT_REPORT_TERMINAL_FOLD_H

#include "core/repeats.h"
#include "report/pictures.h"

/* The steps from `first` on: one step, or a round of them that repeats. */
typedef struct {
    size_t first;
    rt_repeat repeat;
    bool is_left_out;
} rt_game_row;

typedef RT_ARRAY(rt_game_row) rt_game_rows;

static inline size_t rt_game_row_steps(const rt_game_row *row)
{
    return row->repeat.period * row->repeat.times;
}

/* Those of the old side, or else of the new; or NULL. */
static inline const rt_value *rt_game_notes(const rt_game_picture *game)
{
    return game->sides[game->sides[0].notes ? 0 : 1].notes;
}

/* They cover every step, in order, and live in the arena. */
rt_game_rows rt_game_fold(rt_arena *arena, const rt_game_picture *game, bool is_verbose);

#endif
