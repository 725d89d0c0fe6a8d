/* A history as a graph, and the questions that can be answered from its shape alone.
 *
 * A commit is known by its index, which is above its parents'. Answers live in the arena. */
#ifndef RT_GIT_GRAPH_H
#define RT_GIT_GRAPH_H

#include "core/array.h"
#include "core/words.h"

typedef RT_ARRAY(size_t) rt_commits;

typedef struct {
    rt_words ids;
    rt_commits *parents; /* of each, the first parent first */
    bool is_shallow;     /* a commit with no parents here may have had some */
} rt_graph;

/* Keeps a list in rising order, with no commit twice. */
void rt_commits_insert(rt_arena *arena, rt_commits *list, size_t commit);

/* A straight history: each is the parent of the next. */
rt_graph rt_graph_straight(rt_arena *arena, rt_words ids);

/* For each commit of the graph, whether it is this one or among its ancestors. */
bool *rt_graph_ancestors(const rt_graph *graph, rt_arena *arena, size_t commit);

/* The common ancestors that are not ancestors of another, newest first. */
rt_commits rt_graph_merge_bases(const rt_graph *graph, rt_arena *arena, size_t a, size_t b);

/* A line of descent with both its ends, oldest first, that keeps to first parents where it can.
 * It is empty unless `to` is `from` or descends from it. */
rt_commits rt_graph_line(const rt_graph *graph, rt_arena *arena, size_t from, size_t to);

/* The commit without parents that first parents lead to. */
size_t rt_graph_root(const rt_graph *graph, size_t commit);

#endif
