/* How long a game can go on from each state of a graph. */
#ifndef RT_SEARCH_ODDS_LONGEST_H
#define RT_SEARCH_ODDS_LONGEST_H

#include "search/odds/graph.h"

/* Sets `longest` in each node that the root leads to. It is SIZE_MAX where the game can go round.
 */
void rt_measure_longest_games(rt_state_graph *graph, rt_state_node *root);

/* The most steps that can follow the edge's own. */
static inline size_t rt_edge_lasts(const rt_state_edge *edge)
{
    return edge->to && !edge->to->is_over ? edge->to->longest : 0;
}

#endif
