/* The graph of the positions that games have passed through, and the shortest paths in it.
 *
 * It suits a game that comes back to its positions, as a walk in a maze does. The outcomes may not
 * tell all of a position, so a path is only a guess, and playing it corrects the graph. */
#ifndef RT_SEARCH_SHORTEN_GRAPH_H
#define RT_SEARCH_SHORTEN_GRAPH_H

#include "search/shorten/search.h"

/* Start with `{.search = search}`. It lives in the search's arena. */
typedef struct {
    rt_shortener *search;
    rt_table nodes, edges;
    size_t passes; /* of the search for paths */
} rt_position_graph;

/* Takes a shorter path to a position of the best game, and goes on as that does. If none is known,
 * it tries a move that the graph lacks. Returns whether a game has failed. */
bool rt_take_shortcut(rt_position_graph *graph);

#endif
