/* Routes: the ways into a game that exploring remembers, as a tree in which each node is one step
 * with its moves and dice. A plan is a route laid out for editing, and then for playing. */
#ifndef RT_SEARCH_EXPLORE_ROUTE_H
#define RT_SEARCH_EXPLORE_ROUTE_H

#include "core/array.h"
#include "core/dice.h"
#include "core/table.h"
#include "model/steps.h"

typedef struct rt_route {
    const struct rt_route *parent; /* NULL for the start of a game, which has no step */
    uint32_t length;               /* in steps */
    rt_str text;                   /* [input, choices, draws], or at the start [given, seed] */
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

typedef struct {
    const rt_value *input;
    rt_value *choices; /* to prefer; or NULL */
    RT_ARRAY(rt_forced) draws;
} rt_planned_step;

/* It lives in its arena. */
typedef struct {
    rt_arena *arena;
    const rt_value *given;
    uint64_t seed;
    RT_ARRAY(rt_planned_step) steps;
} rt_plan;

rt_plan rt_plan_of(rt_arena *arena, const rt_route *route);

/* These replace what the step had for that choice or draw. */
void rt_plan_prefer(rt_plan *plan, size_t step, rt_str name, const rt_value *value);
void rt_plan_force(rt_plan *plan, size_t step, rt_forced draw);

/* Sets all of the scenario but its identity. */
void rt_plan_write(const rt_plan *plan, bool forces_dice, rt_scenario *scenario);

#endif
