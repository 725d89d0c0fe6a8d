/* Of each leaf only a digest is kept, for the tests of soundness, so a step with thousands of
 * leaves and three results costs little memory. */
#include "search/odds/graph.h"

#include "core/dice.h"
#include "core/digest.h"
#include "core/json_scan.h"
#include "model/fields.h"
#include "model/refusal.h"
#include "model/replay.h"
#include "search/odds/witness.h"

enum { KEPT_WITNESSES = 6 }; /* of one edge: the faces of a common die */

void rt_state_graph_clear(rt_state_graph *graph)
{
    rt_arena_free(&graph->arena);
    rt_arena_free(&graph->scratch);
    rt_buf_free(&graph->key);
    rt_buf_free(&graph->text);
    rt_digest_set_free(&graph->digests);
    *graph = (rt_state_graph){.build = graph->build,
                              .question = graph->question,
                              .pools = graph->pools,
                              .lacks_states = graph->lacks_states,
                              .minds_order = graph->minds_order || graph->needs_order};
}

rt_state_node *rt_state_graph_root(rt_state_graph *graph, const rt_scenario *scenario)
{
    graph->by_key.arena = &graph->arena;
    graph->scenario = *scenario;
    rt_state_node *root = RT_NEW(&graph->arena, rt_state_node, 1);
    root->state = scenario->given;
    return root;
}

const rt_transition *rt_transition_of(const rt_state_node *node, rt_str input)
{
    const rt_transition *transition = node->transitions;
    while (transition && !rt_str_equal(transition->input, input))
        transition = transition->next;
    return transition;
}

static void write_reads(rt_state_graph *graph, rt_expr_source source, const rt_value *map)
{
    for (size_t i = 0; i < graph->question->expressions.count; i++)
        rt_expr_write_reads(&graph->key, graph->question->expressions.at[i], source, map);
}

static void write_state(rt_state_graph *graph, const rt_played_step *played)
{
    const rt_field_filter filter = {.only = graph->question->state};
    rt_json state = rt_json_reader(&graph->scratch, played->state);
    if (filter.only.count)
        rt_json_write(&graph->key, rt_fields_keep(&graph->scratch, played->step.outcome, &filter));
    else if (graph->minds_order)
        rt_buf_add(&graph->key, played->state);
    else if (played->state.len)
        rt_buf_add(&graph->key, rt_json_canonical(&state, &graph->text));
}

/* Writes to `key` the next node's key, and then the rest of what tells one edge from another.
 * Returns the length of the first part, which is 0 if there is no next node. */
static size_t write_key(rt_state_graph *graph, const rt_played_step *played)
{
    const rt_value *outcome = played->step.outcome;
    rt_buf *key = &graph->key;
    key->len = 0;
    if (outcome && !played->is_over) /* a game that is over needs no state */
        write_state(graph, played);
    if (key->len)
        write_reads(graph, RT_IN_BEFORE, outcome);
    size_t node_len = key->len;
    rt_buf_putc(key, outcome ? '+' : '-');
    if (outcome)
        write_reads(graph, RT_IN_OUTCOME, outcome);
    if (outcome && played->step.choices)
        write_reads(graph, RT_IN_INPUT, played->step.choices);
    for (size_t i = 0; outcome && i < graph->question->expressions.count; i++)
        rt_expr_write_options(key, graph->question->expressions.at[i], played->step.options);
    return node_len;
}

/* The key has been written. */
static uint64_t digest_of(rt_state_graph *graph, uint64_t id, const rt_played_step *played)
{
    uint64_t digest = rt_dice_mix(id + 1) + rt_digest(rt_buf_str(&graph->key));
    return rt_witness_digest(digest, &played->step, graph->question->ignored_draws, &graph->text);
}

static rt_state_node *reach(rt_state_graph *graph, const rt_state_edge *edge, rt_str saved,
                            size_t node_len)
{
    rt_table_entry *entry = rt_table_put(&graph->by_key, (rt_str){graph->key.at, node_len});
    rt_state_node *node = entry->value;
    if (!node) {
        rt_str key = entry->key, state = rt_str_take_line(&key);
        if (saved.len && !rt_str_equal(saved, state))
            state = rt_str_copy(&graph->arena, saved);
        node = entry->value = RT_NEW(&graph->arena, rt_state_node, 1);
        *node = (rt_state_node){
            .state = state, .first_in = edge, .depth = edge->transition->from->depth + 1};
        *RT_PUSH(&graph->arena, graph->nodes.at, graph->nodes.count) = node;
    } else if (rt_dice_scale(rt_dice_mix(graph->digests.count), ++node->in_count) == 0) {
        node->other_in = edge;
    }
    return node;
}

static rt_state_edge *new_edge(rt_state_graph *graph, rt_transition *transition,
                               const rt_played_step *played, size_t node_len)
{
    rt_arena *arena = &graph->arena;
    const rt_value *choices = played->step.choices;
    rt_value *input = rt_json_parse(arena, transition->input);
    for (size_t i = 0; choices && i < choices->count; i++)
        rt_map_put(arena, input, rt_str_copy(arena, choices->members[i].key),
                   rt_value_copy(arena, choices->members[i].value));
    rt_state_edge *edge = RT_NEW(arena, rt_state_edge, 1);
    *edge = (rt_state_edge){.transition = transition,
                            .outcome = rt_value_copy(arena, played->step.outcome),
                            .input = input};
    for (size_t i = 0; i < graph->question->expressions.count && !edge->options; i++)
        if (rt_expr_reads_options(graph->question->expressions.at[i]))
            edge->options = rt_value_copy(arena, played->step.options);
    edge->to = node_len ? reach(graph, edge, played->state, node_len) : NULL;
    return *RT_PUSH(arena, transition->edges.at, transition->edges.count) = edge;
}

void rt_transition_add(rt_state_graph *graph, rt_transition *transition, rt_table *edges,
                       const rt_played_step *played, const rt_leaf *leaf)
{
    size_t node_len = write_key(graph, played);
    rt_table_entry *entry = rt_table_put(edges, rt_buf_str(&graph->key));
    if (!entry->value)
        entry->value = new_edge(graph, transition, played, node_len);
    rt_state_edge *edge = entry->value;
    if (!edge->outcome && !edge->rejection.at)
        edge->rejection = rt_trace_explained_message(&graph->arena, leaf->trace);
    rt_digest_set_add(&graph->digests, digest_of(graph, transition->id, played));
    rt_fraction_add(&graph->arena, &edge->chance, leaf->weight);
    edge->ways += leaf->ways;
    if (!graph->widest || edge->leaves >= graph->widest->leaves)
        graph->widest = edge;

    uint64_t seen = (uint64_t)++edge->leaves,
             slot = rt_dice_scale(rt_dice_mix(graph->digests.count), seen);
    if (edge->witnesses.count < KEPT_WITNESSES)
        *RT_PUSH(&graph->arena, edge->witnesses.at, edge->witnesses.count) =
            rt_witness_of(&graph->arena, &played->step);
    else if (slot > 0 && slot < KEPT_WITNESSES)
        edge->witnesses.at[slot] = rt_witness_of(&graph->arena, &played->step);
}

static bool has_leaf(rt_state_graph *graph, const rt_transition *transition,
                     const rt_played_step *played, rt_state_node **to)
{
    size_t node_len = write_key(graph, played);
    *to = node_len ? rt_table_get(&graph->by_key, (rt_str){graph->key.at, node_len}) : NULL;
    return rt_digest_set_has(&graph->digests, digest_of(graph, transition->id, played));
}

bool rt_transition_has(rt_state_graph *graph, const rt_transition *transition,
                       const rt_played_step *played, rt_state_node **to)
{
    rt_played_step untold = *played;
    untold.is_over = false;
    rt_arena_reset(&graph->scratch);
    return has_leaf(graph, transition, played, to) ||
           (played->is_over && has_leaf(graph, transition, &untold, to) && *to && (*to)->is_over);
}

bool rt_state_graph_same_leaf(rt_state_graph *graph, const rt_played_step *a,
                              const rt_played_step *b)
{
    write_key(graph, a);
    uint64_t first = digest_of(graph, 0, a);
    write_key(graph, b);
    return first == digest_of(graph, 0, b);
}

rt_script rt_state_graph_history(rt_state_graph *graph, const rt_state_edge *const *edges,
                                 size_t count, rt_runner *varying, rt_arena *arena)
{
    rt_script script = rt_script_begin(arena, &graph->scenario);
    if (count)
        script.start.given = edges[0]->transition->from->state;
    /* A bot may go by something that the state lacks, which shows only if it is asked. */
    bool asks_bots =
        varying && rt_pool_has_bots(varying->pools[0]) && rt_runner_random_below(varying, 2);
    for (size_t i = 0; i < count; i++) {
        const rt_state_edge *edge = edges[i];
        rt_value *input = rt_json_parse(arena, edge->transition->input);
        rt_script_add_step(&script, input);
        rt_witness_pin(
            &edge->witnesses
                 .at[varying ? rt_runner_random_below(varying, edge->witnesses.count) : 0],
            graph->question->ignored_draws, varying, &script, i);
        /* The tree follows every choice that the input leaves open. */
        const rt_value *moves = asks_bots ? NULL : script.steps.at[i].moves;
        for (size_t k = 0; moves && k < moves->count; k++)
            rt_map_put(arena, input, moves->members[k].key, moves->members[k].value);
        script.steps.at[i].moves = NULL;
    }
    return script;
}

rt_script rt_state_graph_go_on(rt_state_graph *graph, const rt_state_node *node, rt_str input,
                               rt_arena *arena)
{
    size_t depth = graph->question->state.count ? node->depth : 0;
    const rt_state_edge **edges = RT_NEW(arena, const rt_state_edge *, depth);
    const rt_state_node *at = node;
    for (size_t i = depth; i-- > 0; at = edges[i]->transition->from)
        edges[i] = at->first_in;
    rt_script script = rt_state_graph_history(graph, edges, depth, NULL, arena);
    script.start.given = at->state;
    rt_script_add_step(&script, rt_json_parse(arena, input));
    return script;
}

rt_scenario rt_state_graph_request(const rt_script *script)
{
    rt_scenario scenario = rt_script_write(script->arena, script);
    scenario.save = rt_save_steps(script->arena, scenario.step_count - 1, 1);
    return scenario;
}
