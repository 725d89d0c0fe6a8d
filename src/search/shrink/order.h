/* The order of simplicity. Of two scenarios, the simpler has:
 *
 *   1. fewer steps; or else
 *   2. fewer values in its input; or else
 *   3. the simpler value at the first place where they part; or else
 *   4. fewer moves, or at the first place where they part, a move that does nothing, such as
 *      "pass", or else the earlier option; or else
 *   5. fewer dice, or the simpler die at the first place where they part.
 *
 * Among values, a list that ends is simpler than one that goes on, an earlier choice than a later,
 * and false than true. Numbers go by their decimals, and then as 0, 1, -1, 2, -2.
 *
 * The shrinker only ever moves down this order, so it cannot go round in circles. */
#ifndef RT_SEARCH_SHRINK_ORDER_H
#define RT_SEARCH_SHRINK_ORDER_H

#include "search/input_tree.h"

enum { RT_MANY_DECIMALS = 16 }; /* all that a double has */

/* Negative if `a` is the simpler, and 0 if they are alike. */
int rt_order_trees(const rt_input_tree *a, const rt_input_tree *b);
/* By rules 3 to 5 alone: which of two subtrees is better placed first. */
int rt_order_nodes(const rt_input_node *a, size_t a_count, const rt_input_node *b, size_t b_count);

/* How many decimals a number needs, up to RT_MANY_DECIMALS. */
int rt_decimals_of(const rt_value *number);

#endif
