/* Who changed one field across a hop: the hop's own commits, or those of a branch that it merged.
 * docs/bisect.md states the rules. */
#ifndef RT_JOBS_BISECT_BLAME_H
#define RT_JOBS_BISECT_BLAME_H

#include "jobs/bisect/hop.h"
#include "search/measure/measure.h"

/* Behaviour differs between two commits. A sole candidate is `after`, and is to blame. */
typedef struct {
    size_t before, after;
    rt_commits candidates;
    rt_commits witnesses;      /* of a merge: the tips and bases that it was judged by */
    rt_measured_list measures; /* if the search was for those */
} rt_change;

typedef RT_ARRAY(rt_change) rt_changes;

/* It gathers over all fields. */
typedef struct {
    rt_arena *arena;
    rt_changes changes; /* no two have the same `after` */
    rt_commits
        combining; /* merges of several changes to one field, which would hide an edit to it */
    rt_commits unrelated; /* tips that were followed and share no history with their merge's side */
} rt_blame;

/* Adds to `blame`. If something is needed, what was added stands; repeat the call later. */
rt_need rt_blame_hop(rt_blame *blame, rt_ancestry *ancestry, rt_known known, const rt_hop *hop);

#endif
