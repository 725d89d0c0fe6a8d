/* The chances of one step live in one arena, and those of the next in another, so memory does not
 * grow with the steps.
 *
 * Games are merged if they are at the same node and have the same totals. A node's transitions
 * serve all its totals, so a `total` costs no step of the engine. */
#include "search/odds/merged.h"

#include "core/lookup.h"
#include "core/progress.h"
#include "search/odds/expand.h"
#include "search/odds/soundness.h"
#include "search/odds/tally.h"

#include <math.h>

/* Chances are reduced now and then, so that those whose terms cancel stay short in a long game. */
enum { STEPS_UNREDUCED = 16 };

/* The games that are merged. */
typedef struct {
    rt_state_node *node;
    const rt_value *totals; /* NULL if the question has none */
    rt_unreduced chance;
    double games;
} holding;

typedef struct {
    RT_ARRAY(holding) holdings;
    RT_ARRAY(rt_state_node *) nodes; /* each once */
    rt_table by_totals;              /* from a node and its totals to the index of their holding */
} frontier;

typedef struct {
    rt_state_graph *graph;
    rt_arena *arena;
    rt_odds_answer *answer;
    const rt_value *given;
    size_t step, step_count;
    rt_odds_tally ended, going_on; /* of all steps so far, and of this one */
    rt_unreduced unfollowed;
    rt_arena *layer; /* for the next step's chances */
    frontier next;
    bool has_totals;
    size_t most_held; /* in one step */
    rt_buf key;
    double whole_steps; /* that every whole game would take */
    rt_arena own, layers[2], scratch;
} advance;

static void count_values(advance *self, rt_odds_tally *tally, const rt_scope *scope,
                         const rt_unreduced *chance)
{
    const rt_expr_result *results = rt_odds_evaluate(self->graph->question, scope, &self->scratch,
                                                     self->arena, &self->answer->error);
    if (results)
        rt_odds_tally_add(tally, results, chance, &self->scratch);
}

static size_t add_holding(advance *self, rt_state_node *node, const rt_value *totals)
{
    frontier *next = &self->next;
    if (node->visit != self->graph->visits) {
        node->visit = self->graph->visits;
        node->holding = next->holdings.count;
        *RT_PUSH(self->layer, next->nodes.at, next->nodes.count) = node;
    }
    *RT_PUSH(self->layer, next->holdings.at, next->holdings.count) =
        (holding){node, .totals = rt_value_copy(self->layer, totals)};
    return next->holdings.count - 1;
}

/* The index of the holding that a step leads to. */
static size_t find_holding(advance *self, rt_state_node *node, const rt_scope *scope)
{
    if (!self->has_totals)
        return node->visit == self->graph->visits ? node->holding : add_holding(self, node, NULL);
    const rt_odds_question *question = self->graph->question;
    rt_value *totals = rt_value_new(&self->scratch, RT_MAP);
    for (size_t i = 0; i < question->expressions.count; i++)
        rt_expr_carry_totals(question->expressions.at[i], scope, &self->scratch, totals);
    const uintptr_t address = (uintptr_t)node;
    self->key.len = 0;
    rt_buf_add(&self->key, (rt_str){(const char *)&address, sizeof address});
    rt_json_write(&self->key, totals);
    rt_table_entry *entry = rt_table_put(&self->next.by_totals, rt_buf_str(&self->key));
    if (!entry->value) {
        size_t *index = entry->value = RT_NEW(self->layer, size_t, 1);
        *index = add_holding(self, node, totals);
    }
    return *(size_t *)entry->value;
}

static void arrive(advance *self, rt_state_node *node, const rt_scope *scope,
                   const rt_unreduced *chance, double games)
{
    size_t index = find_holding(self, node, scope);
    holding *held = &self->next.holdings.at[index];
    rt_unreduced_add(self->layer, &held->chance, chance);
    held->games += games;
    self->most_held = RT_MAX(self->most_held, index + 1);
    if (self->has_totals && index >= self->graph->node_limit && !self->graph->obstacle)
        self->graph->obstacle = rt_format(self->arena,
                                          "with its totals it has more than %zu states (--budget); "
                                          "ask for fewer totals at once, or give fewer steps",
                                          self->graph->node_limit);
}

static void follow_edge(advance *self, const holding *from, const rt_state_edge *edge)
{
    rt_arena_reset(&self->scratch);
    const rt_unreduced chance = rt_unreduced_product(&self->scratch, &from->chance, &edge->chance);
    bool goes_on = edge->to && !edge->to->is_over, is_last = self->step + 1 == self->step_count;
    double games = from->games * edge->ways;
    const rt_state_edge *in = from->node->first_in;
    rt_expr_history history = {(int64_t)self->step, .carried = from->totals};
    const rt_scope scope = {{[RT_IN_OUTCOME] = edge->outcome,
                             [RT_IN_BEFORE] = in ? in->outcome : NULL,
                             [RT_IN_GIVEN] = self->given,
                             [RT_IN_INPUT] = edge->input},
                            (int64_t)self->step,
                            edge->options,
                            &history};
    if (!edge->outcome) {
        rt_unreduced_add(self->ended.arena, &self->ended.rejected, &chance);
        if (!self->answer->rejection.at)
            self->answer->rejection = rt_str_copy(self->arena, edge->rejection);
    } else if (!goes_on) {
        if (is_last || !self->graph->question->drops_early_ends)
            count_values(self, &self->ended, &scope, &chance);
    } else if (is_last || self->graph->question->by_step) {
        count_values(self, &self->going_on, &scope, &chance);
        rt_unreduced_add(self->layer, &self->going_on.not_ended, &chance);
    }
    if (goes_on && !is_last)
        arrive(self, edge->to, &scope, &chance, games);
    else
        self->whole_steps += games * (double)(self->step + 1);
}

static void take_step(advance *self, rt_str input)
{
    holding *held = self->next.holdings.at;
    size_t count = self->next.holdings.count;
    self->layer = &self->layers[(self->step + 1) % 2];
    rt_arena_reset(self->layer);
    for (size_t i = 0; i < count && self->step % STEPS_UNREDUCED == 0; i++)
        held[i].chance = (rt_unreduced){rt_unreduced_value(self->layer, &held[i].chance)};
    self->graph->visits++;
    self->next = (frontier){.by_totals.arena = self->layer};
    self->going_on = rt_odds_tally_of(self->graph->question, self->layer);
    for (size_t i = 0; i < count && !self->answer->error && !self->graph->obstacle; i++) {
        const rt_transition *transition = rt_transition_of(held[i].node, input);
        for (size_t k = 0; k < transition->edges.count; k++)
            follow_edge(self, &held[i], transition->edges.at[k]);
        if (!rt_fraction_is_zero(&transition->unfollowed)) {
            const rt_unreduced lost =
                rt_unreduced_product(&self->scratch, &held[i].chance, &transition->unfollowed);
            rt_unreduced_add(&self->own, &self->unfollowed, &lost);
        }
    }
    if (self->graph->question->by_step || self->step + 1 == self->step_count) {
        rt_odds_answer *answer = self->answer;
        rt_odds_tally_merge(&self->going_on, &self->ended);
        *RT_PUSH(self->arena, answer->steps.at, answer->steps.count) =
            rt_odds_tally_finish(&self->going_on, self->arena);
    }
}

RT_MUST_USE static rt_work_end take_steps(advance *self, rt_state_node *root,
                                          const rt_value *inputs, rt_error *err)
{
    rt_state_graph *graph = self->graph;
    *RT_PUSH(&self->own, self->next.nodes.at, self->next.nodes.count) = root;
    *RT_PUSH(&self->own, self->next.holdings.at, self->next.holdings.count) =
        (holding){root, NULL, {rt_fraction_of(&self->own, 1, 1)}, 1};
    for (; self->step < self->step_count && !self->answer->error && !graph->obstacle;
         self->step++) {
        rt_str input = rt_value_json(&self->own, inputs->items[self->step]);
        rt_progress("working out odds", (int64_t)self->step, (int64_t)self->step_count);
        rt_work_end end = rt_runner_must_stop(graph->build)
                              ? RT_WORK_STOPPED
                              : rt_state_graph_expand(graph, self->next.nodes.at,
                                                      self->next.nodes.count, input, err);
        if (end != RT_WORK_DONE || rt_state_graph_is_stuck(graph))
            return end;
        take_step(self, input);
    }
    return RT_WORK_DONE;
}

static void set_limits(rt_state_graph *graph)
{
    const rt_enumeration_limits *limits = &graph->question->limits;
    bool is_slow = rt_runner_starts_often(graph->build) && !limits->is_budget_chosen;
    int64_t steps =
        RT_MIN(limits->budget, INT64_MAX / 2 / RT_STEPS_FOR_A_LEAF) * RT_STEPS_FOR_A_LEAF;
    graph->node_limit = graph->nodes.count + (size_t)limits->budget;
    graph->runner = rt_runner_share(graph->build, limits->max_steps ? limits->max_steps / 2
                                                  : is_slow         ? limits->budget / 10
                                                                    : steps);
}

/* Pinned draws belong to their steps, and so could not be remembered by state. */
bool rt_can_merge(rt_runner *build, const rt_scenario *scenario)
{
    return scenario->step_count > 1 && scenario->forced.len == 0 && rt_runner_forces_dice(build);
}

rt_work_end rt_merged_odds(rt_state_graph *graph, const rt_scenario *scenario, size_t among,
                           rt_arena *arena, rt_odds_answer *answer, rt_error *err)
{
    advance self = {
        .graph = graph, .arena = arena, .answer = answer, .step_count = scenario->step_count};
    self.given = rt_json_parse(&self.own, scenario->given);
    for (size_t i = 0; i < graph->question->expressions.count; i++)
        self.has_totals |= rt_expr_has_totals(graph->question->expressions.at[i]);
    self.ended = rt_odds_tally_of(graph->question, &self.own);
    rt_soundness_test test = {.root = rt_state_graph_root(graph, scenario),
                              .inputs = rt_json_parse(&self.own, scenario->steps),
                              .first_node = graph->nodes.count,
                              .among = among};
    double spared_before = graph->steps_spared;
    set_limits(graph);
    rt_work_end end = take_steps(&self, test.root, test.inputs, err);
    test.steps_played = graph->runner.steps - (int64_t)(graph->steps_spared - spared_before);
    graph->steps += graph->runner.steps;
    /* An expression may have failed in a game that only a bad state leads to. */
    test.whole_steps = answer->error || graph->has_unfollowed ? HUGE_VAL : self.whole_steps;
    if (end == RT_WORK_DONE && !rt_state_graph_is_stuck(graph))
        end = rt_test_soundness(graph, &test, arena, err);

    answer->enumerated = rt_enumerated_copy(arena, &graph->failure);
    answer->enumerated.unfollowed = rt_unreduced_value(arena, &self.unfollowed);
    answer->enumerated.exact = rt_fraction_is_zero(&answer->enumerated.unfollowed);
    answer->enumerated.has_open_choices = graph->has_open_choices;
    answer->enumerated.has_pools = graph->has_pools;
    answer->enumerated.leaves = graph->leaves;
    answer->states = (int64_t)RT_MAX(graph->nodes.count, self.most_held) + 1;
    answer->tells_ending = true;
    if (graph->error)
        answer->error = rt_format(arena, "%s", graph->error);
    if (end != RT_WORK_DONE ||
        (rt_state_graph_is_stuck(graph) && !rt_odds_answer_is_spoilt(answer)))
        *answer = (rt_odds_answer){0};
    rt_arena_free(&self.own);
    rt_arena_free(&self.layers[0]);
    rt_arena_free(&self.layers[1]);
    rt_arena_free(&self.scratch);
    rt_buf_free(&self.key);
    return end;
}
