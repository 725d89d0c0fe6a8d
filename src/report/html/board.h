/* Boards: lists of equally long rows, which are texts or lists of short values. */
#ifndef RT_REPORT_HTML_BOARD_H
#define RT_REPORT_HTML_BOARD_H

#include "core/table.h"
#include "report/html/page.h"

/* A table in the arena, with the paths of the boards at the step that matters. Each is one
 * throughout the game, so a list of words whose lengths happen to agree for a time is none. */
rt_table rt_game_boards(rt_arena *arena, const rt_game_picture *game);

/* If the path is that of a row or a cell of one of the boards, the row's; and otherwise empty. */
rt_str rt_board_row_path(const rt_table *boards, rt_str path);

/* Writes a row, with marks on the cells that `other` does not share, unless that is NULL. Cells are
 * separated by tabs, unless the row is a text with one code point for each. */
void rt_page_board_row(rt_page *page, const rt_value *row, const rt_value *other);

#endif
