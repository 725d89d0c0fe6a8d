/* Growing the graph of states, by playing. */
#ifndef RT_SEARCH_ODDS_EXPAND_H
#define RT_SEARCH_ODDS_EXPAND_H

#include "search/odds/graph.h"

/* Works out what follows each of the nodes under the input, where that is not known yet. The graph
 * may get stuck instead. */
RT_MUST_USE rt_work_end rt_state_graph_expand(rt_state_graph *graph, rt_state_node *const *nodes,
                                              size_t count, rt_str input, rt_error *err);

#endif
