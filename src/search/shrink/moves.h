/* A step carries its moves, by name. They are sent as preferred choices, so one that an edit has
 * made illegal gives way to the first legal option, and the game goes on. */
#ifndef RT_SEARCH_SHRINK_MOVES_H
#define RT_SEARCH_SHRINK_MOVES_H

#include "core/table.h"
#include "search/input_tree.h"

/* The build that got furthest, or NULL. The second trace may be NULL. */
const rt_trace *rt_furthest_trace(const rt_trace *const traces[2]);

/* Replaces the tree's moves with those of its traces, of which the second may be NULL. Names and
 * options are kept in `texts`, once each. `idle_moves` is NULL, or a map with the move that does
 * nothing for some choices, which is then the first of their options. */
void rt_moves_attach(rt_input_tree *tree, rt_table *texts, const rt_value *idle_moves,
                     const rt_trace *const traces[2]);

#endif
