/* A depth-first search, with a stack of its own since a game may have 100,000 steps. A node counts
 * as endless while it is on the stack, so whatever leads back to it is endless too. */
#include "search/odds/longest.h"

#include <stdlib.h>

typedef struct {
    rt_state_node *node;
    const rt_transition *transition;
    size_t edge, longest;
} frame;

static frame enter(const rt_state_graph *graph, rt_state_node *node)
{
    node->measured = graph->visits;
    node->longest = SIZE_MAX;
    /* A node with no transition was reached only in the last step, and so is far enough. */
    return (frame){node, node->transitions, 0, node->transitions ? 0 : SIZE_MAX};
}

void rt_measure_longest_games(rt_state_graph *graph, rt_state_node *root)
{
    frame *stack = rt_alloc(graph->nodes.count + 1, sizeof *stack), *top = stack;
    for (*top = enter(graph, root);;) {
        if (!top->transition) {
            top->node->longest = top->longest;
            if (top == stack)
                break;
            top--;
        } else if (top->edge == top->transition->edges.count) {
            top->transition = top->transition->next;
            top->edge = 0;
        } else {
            const rt_state_edge *edge = top->transition->edges.at[top->edge];
            if (edge->to && edge->to->measured != graph->visits) {
                *++top = enter(graph, edge->to);
                continue;
            }
            size_t lasts = rt_edge_lasts(edge);
            top->longest = RT_MAX(top->longest, lasts + (lasts < SIZE_MAX));
            top->edge++;
        }
    }
    free(stack);
}
