/* Routes: the ways into a game that exploring remembers, as a tree in which each node is one step
 * with its moves and dice. */
#ifndef RT_SEARCH_EXPLORE_ROUTE_H
#define RT_SEARCH_EXPLORE_ROUTE_H

#include "core/table.h"
#include "model/script.h"

typedef struct rt_route {
    const struct rt_route *parent; /* NULL for the start of a game, which has no step */
    uint32_t length;               /* in steps */
    rt_str text; /* [input, choices, label, n, value, label...], or at first [given, seed] */
} rt_route;

/* Start with `{.nodes.arena = arena}`. Equal routes are one node. */
typedef struct {
    rt_table nodes;
    size_t bytes; /* about what the arena holds */
    rt_buf key;   /* the caller frees it */
} rt_routes;

const rt_route *rt_route_start(rt_routes *routes, const rt_scenario *scenario);
const rt_route *rt_route_extend(rt_routes *routes, const rt_route *route, const rt_value *input,
                                const rt_step *step);

/* With its moves, and with its dice if they can be forced. */
rt_script rt_route_script(rt_arena *arena, const rt_route *route, bool forces_dice);

#endif
