/* A step carries its dice. A draw's value depends on the number of its step, so dropping one step
 * would roll all later ones anew. Instead, the draws that a step had are attached to it, and are
 * forced wherever it moves. */
#ifndef RT_SEARCH_SHRINK_DICE_H
#define RT_SEARCH_SHRINK_DICE_H

#include "search/input_tree.h"

/* Replaces the tree's dice with those of its traces, of which the second may be NULL. Labels and
 * cuts are kept in `texts`, once each. */
void rt_dice_attach(rt_input_tree *tree, rt_table *texts, const rt_trace *const traces[2]);

/* Sets the scenario's forced draws, with their text in `text`, and its seed. */
void rt_dice_write(const rt_input_tree *tree, rt_buf *text, rt_scenario *scenario);

/* A seed under which a label rolls in step `to` what it rolled in step `from` under this one. */
uint64_t rt_dice_move_seed(uint64_t seed, rt_str label, uint32_t from, uint32_t to);

#endif
