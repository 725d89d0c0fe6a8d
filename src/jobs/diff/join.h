/* Making one group of those that are one bug, seen in the fields of different players. */
#ifndef RT_JOBS_DIFF_JOIN_H
#define RT_JOBS_DIFF_JOIN_H

#include "jobs/diff/evidence.h"

/* The players that a group's fields name, if several. They point into those fields. */
rt_players rt_players_of(const rt_group *group);

/* Joins such groups among the ranked ones. One that `is_joined` then needs a new condition. */
void rt_join_players(const rt_diff *diff, const rt_step_sample *steps, rt_groups *groups);

#endif
