/* Since parents come before their children, each question takes one sweep over the commits. */
#include "git/graph.h"

#include <stdlib.h>

void rt_commits_insert(rt_arena *arena, rt_commits *list, size_t commit)
{
    size_t place = list->count;
    while (place > 0 && list->at[place - 1] > commit)
        place--;
    if (place > 0 && list->at[place - 1] == commit)
        return;
    RT_APPEND(arena, *list);
    memmove(&list->at[place + 1], &list->at[place], (list->count - 1 - place) * sizeof commit);
    list->at[place] = commit;
}

rt_graph rt_graph_straight(rt_arena *arena, rt_words ids)
{
    rt_graph graph = {.ids = ids, .parents = RT_NEW(arena, rt_commits, ids.count)};
    for (size_t commit = 1; commit < ids.count; commit++)
        rt_commits_insert(arena, &graph.parents[commit], commit - 1);
    return graph;
}

bool *rt_graph_ancestors(const rt_graph *graph, rt_arena *arena, size_t commit)
{
    bool *reached = RT_NEW(arena, bool, graph->ids.count);
    reached[commit] = true;
    for (size_t child = commit; child > 0; child--)
        RT_FOR_EACH (size_t, parent, graph->parents[child])
            reached[*parent] |= reached[child];
    return reached;
}

rt_commits rt_graph_merge_bases(const rt_graph *graph, rt_arena *arena, size_t a, size_t b)
{
    enum { FROM_A = 1, FROM_B = 2, FROM_A_BASE = 4 };
    rt_commits bases = {0};
    uint8_t *reached = rt_alloc(graph->ids.count, sizeof *reached);
    reached[a] |= FROM_A;
    reached[b] |= FROM_B;
    for (size_t commit = RT_MAX(a, b) + 1; commit-- > 0;) {
        if (reached[commit] == (FROM_A | FROM_B)) {
            *RT_PUSH(arena, bases.at, bases.count) = commit;
            reached[commit] |= FROM_A_BASE;
        }
        RT_FOR_EACH (size_t, parent, graph->parents[commit])
            reached[*parent] |= reached[commit];
    }
    free(reached);
    return bases;
}

rt_commits rt_graph_line(const rt_graph *graph, rt_arena *arena, size_t from, size_t to)
{
    /* For each descendant of `from`, the length of its line and the commit before it there. */
    struct {
        size_t length, previous;
    } *ways = rt_alloc(RT_MAX(from, to) + 1, sizeof *ways);
    ways[from].length = 1;
    for (size_t commit = from + 1; commit <= to; commit++) {
        RT_FOR_EACH (size_t, parent, graph->parents[commit]) {
            if (ways[*parent].length && !ways[commit].length) {
                ways[commit].length = ways[*parent].length + 1;
                ways[commit].previous = *parent;
            }
        }
    }
    rt_commits line = {RT_NEW(arena, size_t, ways[to].length), ways[to].length};
    for (size_t place = line.count, commit = to; place-- > 0; commit = ways[commit].previous)
        line.at[place] = commit;
    free(ways);
    return line;
}

size_t rt_graph_root(const rt_graph *graph, size_t commit)
{
    while (graph->parents[commit].count)
        commit = graph->parents[commit].at[0];
    return commit;
}
