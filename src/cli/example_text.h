/* A game as the short JSON that --example takes:
 *
 *   {"given": {}, "seed": "000000000000002a", "steps": [["180x", {}]],
 *    "moves": [{"p1": "dig"}, {"p2": "wait"}, 0, 1, ["88x", {"p1": "rest"}, 1]],
 *    "dice": {"hit": [["179x", 0], [3, 5]]}}
 *
 * `steps`, `moves` and each label of `dice` have an item for each step. In any of them, ["88x", A,
 * B] stands for A and B, 88 times over. In `steps` and `moves`, a number stands for a map that the
 * list has spelt out before, counted from 0. In `dice`, an item is a roll or a list of rolls, in
 * which null is one that is not forced. Where `forced` is shorter, it stands in place of `dice`.
 * With `even`, no bot makes the choices that are left open. */
#ifndef RT_CLI_EXAMPLE_TEXT_H
#define RT_CLI_EXAMPLE_TEXT_H

#include "model/trace.h"

/* A map in the arena. */
rt_value *rt_example_write(rt_arena *arena, const rt_scenario *game, bool has_bots);

/* Replaces the scenario's input, moves and dice, and its seed if the map has one. Returns NULL, or
 * what is wrong. */
const char *rt_example_read(rt_arena *arena, const rt_value *map, rt_scenario *game);

#endif
