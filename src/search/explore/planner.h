/* Deciding on the next game of an exploration: where to go back to, and how to play on. */
#ifndef RT_SEARCH_EXPLORE_PLANNER_H
#define RT_SEARCH_EXPLORE_PLANNER_H

#include "run/runner.h"
#include "search/explore/archive.h"

typedef struct {
    rt_cell_archive *archive;
    const rt_entry *entry;
    rt_runner *runner;
    bool forces_dice;
    int64_t new_steps; /* planned beyond a route, so far */
} rt_planner;

/* The most steps that an entry's template for them gives a game. */
size_t rt_longest_game(const rt_template *steps);

/* Whether the template lets any step stand at any place. */
bool rt_steps_are_alike(const rt_template *steps);

/* Gives a plan in the arena, and the cell that it goes back to. NULL stands for a new game of the
 * entry instead. */
rt_cell *rt_planner_next(rt_planner *planner, rt_arena *arena, rt_script *plan);

#endif
