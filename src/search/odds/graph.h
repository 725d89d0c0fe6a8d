/* The graph of a game's states. What can follow a state under one input is worked out once, by
 * following the dice of a single step.
 *
 * With play.state, that step is played from the saved state. Otherwise it is played after the
 * history that first led there. A node stands for the state together with the fields that the
 * question reads through `before.`. Totals are no part of it, since the engine's steps do not
 * depend on them; see merged.c. */
#ifndef RT_SEARCH_ODDS_GRAPH_H
#define RT_SEARCH_ODDS_GRAPH_H

#include "core/table.h"
#include "model/script.h"
#include "search/odds/question.h"

typedef struct rt_state_node rt_state_node;
typedef struct rt_transition rt_transition;

/* The leaves of one step that are alike in all that counts. */
typedef struct {
    const rt_transition *transition;
    rt_state_node *to;       /* NULL if the game is over, or is rejected */
    const rt_value *outcome; /* of its first leaf; NULL if it is rejected */
    const rt_value *input;   /* the same, with its choices */
    const rt_value *options; /* the same, if the question reads any */
    rt_str rejection;
    rt_fraction chance;
    int64_t leaves, tests;
    double ways;                 /* of single dice */
    RT_ARRAY(rt_step) witnesses; /* a few of its leaves */
} rt_state_edge;

struct rt_transition {
    rt_state_node *from;
    rt_str input; /* as written */
    uint64_t id;
    RT_ARRAY(rt_state_edge *) edges;
    rt_fraction unfollowed;
    rt_transition *next; /* of the same node */
};

struct rt_state_node {
    rt_str state; /* as it was first saved; for a root, the scenario's `given` */
    const rt_state_edge *first_in, *other_in; /* NULL for a root */
    uint64_t in_count;
    size_t depth; /* of its first history */
    bool is_over; /* though the engine did not say so when it got there */
    rt_transition *transitions;

    /* For testing the states: the most steps that a game can have from here, once it is known. */
    size_t longest;
    int64_t measured;

    /* For advancing the chances: its first holding, in the step of this visit. */
    int64_t visit;
    size_t holding;
};

/* Start with its build, question and pools. */
typedef struct {
    rt_runner *build;
    const rt_odds_question *question;
    rt_dice_pools *pools;
    rt_scenario scenario; /* in hand: the rule, and a name for messages */

    bool minds_order; /* states whose keys are in another order are other states */

    /* Any of these ends the work. */
    const char *unsaved;  /* why no state can hold the game */
    bool needs_order;     /* it must start again, and mind the order */
    bool lacks_states;    /* the rule saves none, and the question names none */
    const char *obstacle; /* the budget ran out: completes "sampled, because ..." */
    rt_enumerated failure;
    const char *error;

    bool has_open_choices, has_unfollowed, has_pools;
    const rt_state_edge *widest; /* the one with the most leaves */
    rt_runner runner;      /* for the scenario in hand, with the budget for following its states */
    int64_t leaves, steps; /* that the graph took */
    double steps_spared;   /* by brief replies, counted in steps that list every option */
    size_t node_limit;
    int64_t visits;
    RT_ARRAY(rt_state_node *) nodes;

    /* The rest is for graph.c alone. */
    rt_arena arena, scratch;
    rt_table by_key;
    uint64_t transition_count;
    rt_digest_set digests; /* of every leaf */
    rt_buf key, text;
} rt_state_graph;

static inline bool rt_state_graph_is_stuck(const rt_state_graph *graph)
{
    return graph->lacks_states || graph->unsaved || graph->needs_order || graph->obstacle ||
           rt_enumerated_is_spoilt(&graph->failure) || graph->error;
}

/* Frees all that it holds, and keeps only what it started with and what it has learnt of the rule.
 */
void rt_state_graph_clear(rt_state_graph *graph);

/* Takes a scenario in hand, and gives the node where it starts. */
rt_state_node *rt_state_graph_root(rt_state_graph *graph, const rt_scenario *scenario);

/* NULL if it has not been worked out. */
const rt_transition *rt_transition_of(const rt_state_node *node, rt_str input);

/* The game that plays these edges, from the root where the first starts. With `varying`, the draws
 * are varied as rt_witness_pin() has it. */
rt_script rt_state_graph_history(rt_state_graph *graph, const rt_state_edge *const *edges,
                                 size_t count, rt_runner *varying, rt_arena *arena);

/* The game whose last step goes on from the node. */
rt_script rt_state_graph_go_on(rt_state_graph *graph, const rt_state_node *node, rt_str input,
                               rt_arena *arena);

/* The scenario of such a game, which saves the state after its last step. */
rt_scenario rt_state_graph_request(const rt_script *script);

/* One step of a trace, as the graph sees it. */
typedef struct {
    rt_step step;
    rt_str state; /* that was saved after it, or empty */
    bool is_over;
} rt_played_step;

/* Adds a leaf, and the node that it leads to if that is new. `edges` is the transition's own index.
 */
void rt_transition_add(rt_state_graph *graph, rt_transition *transition, rt_table *edges,
                       const rt_played_step *played, const rt_leaf *leaf);

/* Whether the transition has such a leaf. If so, and the game goes on, sets the node that it leads
 * to. */
bool rt_transition_has(rt_state_graph *graph, const rt_transition *transition,
                       const rt_played_step *played, rt_state_node **to);

/* Whether two steps are the same leaf. */
bool rt_state_graph_same_leaf(rt_state_graph *graph, const rt_played_step *a,
                              const rt_played_step *b);

#endif
