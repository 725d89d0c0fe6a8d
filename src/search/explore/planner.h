/* Deciding on the next game of an exploration: where to go back to, and how to play on. */
#ifndef RT_SEARCH_EXPLORE_PLANNER_H
#define RT_SEARCH_EXPLORE_PLANNER_H

#include "search/explore/archive.h"

typedef struct {
    rt_goal_archive *archive;
    const rt_entry *entry;
    rt_runner *runner;
    int64_t new_steps; /* planned beyond a route, so far */
} rt_planner;

/* Gives a plan in the arena, and the goal that it goes back to. NULL stands for a new game of the
 * entry instead. */
rt_goal *rt_planner_next(rt_planner *planner, rt_arena *arena, rt_script *plan);

#endif
