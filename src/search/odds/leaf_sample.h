/* Choosing the leaves of a scenario that recheck.h plays again. */
#ifndef RT_SEARCH_ODDS_LEAF_SAMPLE_H
#define RT_SEARCH_ODDS_LEAF_SAMPLE_H

#include "search/odds/recheck.h"
#include "search/odds/tree.h"

typedef struct {
    rt_tree_path path;
    rt_kept_leaf leaf; /* but for its dice and moves, which are those of the path */
} rt_sampled_leaf;

/* A fixed, even sample. A zeroed one is empty. */
typedef RT_ARRAY(rt_sampled_leaf) rt_leaf_sample;

/* The leaf is the `seen`-th, from 1. */
void rt_leaf_sample_offer(rt_leaf_sample *sample, int64_t seen, rt_tree_path path,
                          const rt_leaf *leaf, rt_arena *arena, rt_arena *scratch, rt_buf *text);

/* These live in the arena, and outlast the tree or the trace. */
rt_kept_leaves rt_leaf_sample_keep(rt_leaf_sample sample, const rt_tree *tree, int64_t runs,
                                   rt_arena *arena);
rt_kept_leaves rt_keep_crash(const rt_trace *crash, rt_arena *arena);

#endif
