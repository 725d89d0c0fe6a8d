/* Attaching to each step the draws that it had, so that they can be edited like its values. */
#ifndef RT_SEARCH_SHRINK_DICE_H
#define RT_SEARCH_SHRINK_DICE_H

#include "search/input_tree.h"

/* Replaces the tree's dice with those of its traces, of which the second may be NULL. Labels and
 * cuts are kept in `texts`, once each. */
void rt_dice_attach(rt_input_tree *tree, rt_table *texts, const rt_trace *const traces[2]);

#endif
