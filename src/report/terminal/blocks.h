/* Blocks as text, which is also how the formats for CI give their details. Each line starts at the
 * column `indent`, or goes on from where the present one has got to. */
#ifndef RT_REPORT_TERMINAL_BLOCKS_H
#define RT_REPORT_TERMINAL_BLOCKS_H

#include "report/terminal/text.h"

void rt_text_block(rt_text *text, size_t indent, const rt_block *block);

/* The details of the section's finding. */
void rt_text_details(rt_text *text, const rt_block *section);

/* A row for each step, with its moves and its narration. The middle of a long game is left out.
 *
 *     0  p1: move splash   p2: move willowisp   Blissey was burned
 *     1  p1: move splash   p2: move splash      p1.team[0].hp  old 571, new 574 */
void rt_text_game(rt_text *text, size_t indent, const rt_game_picture *game, bool is_verbose);

#endif
