/* A first run may suggest far more leaves than the budget, as a shuffle does, but so does a long
 * chain whose other branches all end at once. Probing tells them apart in a few runs: it takes
 * another branch at the first fork, then at the second, and so on, and counts only the forks whose
 * other branch looks as wide. */
#ifndef RT_SEARCH_ODDS_PROBE_H
#define RT_SEARCH_ODDS_PROBE_H

#include "search/odds/tree.h"

typedef struct {
    rt_tree_path wide, next; /* the last run that looked wide, and the one to play */
    uint32_t depth;
    double width, next_width; /* of the forks so far that were counted; and with this one */
    int64_t budget;
} rt_probe;

typedef enum { RT_PROBE_FURTHER, RT_PROBE_TOO_WIDE, RT_PROBE_IN_VAIN } rt_probe_step;

/* From the leaf of a tree's first run. */
rt_probe_step rt_probe_begin(rt_probe *probe, rt_tree_path first, int64_t budget);

/* From the leaf that the run of `next` came to; or NULL if it did not keep to that path. */
rt_probe_step rt_probe_take(rt_probe *probe, const rt_tree_path *leaf);

#endif
