/* A game is planned from the graph alone, and judged by what it then really did. So no game waits
 * for another, and the games are the same whatever -j is. */
#include "search/odds/soundness.h"

#include "core/lookup.h"
#include "core/progress.h"
#include "model/replay.h"
#include "run/rounds.h"
#include "search/odds/longest.h"
#include "search/odds/mismatch.h"
#include "search/odds/tree.h"
#include "search/odds/witness.h"

#include <assert.h>

enum {
    FIRST_STEPS = 20000,  /* for the first scenario of a graph */
    LATER_STEPS = 100000, /* shared among the others, since a state may lack what they vary */
    FEWEST_GAMES = 4,     /* however long they are */
    /* Two that last long, four that are steered to a state, two by chance, and one streak. */
    KINDS_OF_GAME = 9,
    SHARE_OF_PLAYED = 8,   /* and one more for so many that the graph took */
    GAMES_IN_A_ROUND = 64, /* keeps every process busy */
};

typedef struct {
    rt_state_graph *graph;
    const rt_soundness_test *test;
    rt_arena *arena, scratch, plan;
    rt_str *inputs; /* as text */
    rt_state_mismatch mismatch;
    rt_runner runner; /* with no budget, since the last game may pass `max_steps` */
    int64_t max_steps, games;
    rt_buf text;
} tester;

static bool is_done(const tester *self)
{
    return self->mismatch.transition || rt_state_graph_is_stuck(self->graph);
}

static rt_str save_list(const tester *self, size_t steps, rt_arena *arena)
{
    return self->graph->question->state.count ? rt_save_steps(arena, steps - 1, 1)
                                              : rt_save_steps(arena, 0, steps);
}

/* A die that is forced to be rolled again goes on past the depth that the graph has. */
static bool may_be_unfollowed(const rt_transition *transition, const rt_step *step)
{
    return !rt_fraction_is_zero(&transition->unfollowed) &&
           (step->draw_count + (step->choices ? step->choices->count : 0) >= RT_DEEP_STEP ||
            rt_dice_are_remote(step, 0, step->draw_count));
}

/* `route` has the edges that the game was steered by, or is NULL for one of the scenario in hand.
 */
static void judge_game(tester *self, const rt_trace *trace, rt_steps steps,
                       const rt_state_edge *const *route)
{
    const rt_str *states = rt_trace_states(&self->scratch, trace);
    size_t finished = rt_steps_finished(steps), asked = trace->scenario.step_count;
    rt_state_node *node = route ? route[0]->transition->from : self->test->root;
    if (trace->unsaved.len) {
        self->graph->unsaved = rt_str_copy(self->arena, trace->unsaved).at;
        return;
    }
    const char *unsound =
        rt_dice_pools_read(self->graph->pools, trace, steps, NULL, &self->scratch).unsound;
    if (unsound) {
        self->graph->failure.unsound = rt_format(self->arena, "%s", unsound);
        return;
    }
    for (size_t at = 0; node && at < finished + (trace->status == RT_REJECTED); at++) {
        const rt_transition *transition =
            rt_transition_of(node, route ? route[at]->transition->input : self->inputs[at]);
        const rt_played_step played = {rt_steps_at(steps, at), states[at],
                                       at + 1 == finished && trace->is_over};
        if (!transition)
            return;
        bool is_reordered = at && !self->graph->minds_order &&
                            !self->graph->question->state.count &&
                            !rt_str_equal(states[at - 1], node->state);
        bool fits = rt_transition_has(self->graph, transition, &played, &node);
        if (!fits && may_be_unfollowed(transition, &played.step))
            return;
        self->graph->needs_order = !fits && is_reordered;
        if (self->graph->needs_order)
            return;
        if (!fits || (node && node->is_over && !played.is_over && at + 1 < asked)) {
            self->mismatch = (rt_state_mismatch){transition, rt_trace_copy(self->arena, trace), at};
            return;
        }
    }
}

static const rt_transition *transition_at(const tester *self, const rt_state_node *node,
                                          size_t step)
{
    const rt_transition *own = rt_transition_of(node, self->inputs[step]);
    return own ? own : node->transitions;
}

/* Among the edges after which the game can have so many more steps. */
static const rt_state_edge *least_tested(tester *self, const rt_transition *transition,
                                         size_t lasts)
{
    size_t count = transition->edges.count, start = rt_runner_random_below(&self->runner, count);
    rt_state_edge *best = NULL;
    for (size_t i = 0; i < count; i++) {
        rt_state_edge *edge = transition->edges.at[(start + i) % count];
        if (rt_edge_lasts(edge) >= lasts &&
            (!best || edge->tests * best->leaves < best->tests * edge->leaves))
            best = edge;
    }
    assert(best);
    best->tests++;
    return best;
}

/* The same, but whose moves and dice rank first by a key. With one key, a game does the same thing
 * over and over, which runs up whatever counts that thing. It is a copy, with that one witness. */
static const rt_state_edge *favourite(tester *self, const rt_transition *transition, size_t lasts,
                                      uint64_t key)
{
    rt_state_edge *best = RT_NEW(&self->plan, rt_state_edge, 1);
    uint64_t best_rank = 0;
    for (size_t i = 0; i < transition->edges.count; i++) {
        const rt_state_edge *edge = transition->edges.at[i];
        for (size_t k = 0; k < edge->witnesses.count && rt_edge_lasts(edge) >= lasts; k++) {
            rt_step witness = edge->witnesses.at[k];
            witness.options = witness.choices; /* so that these count, whatever else is offered */
            uint64_t rank = rt_witness_digest(key, &witness, (rt_words){0}, &self->text);
            if (rank < best_rank)
                continue;
            *best = *edge;
            best->witnesses.at += k;
            best->witnesses.count = 1;
            best_rank = rank;
        }
    }
    return best;
}

/* A game that lasts as long as any can, since a state often lacks a counter that ends it. Returns
 * its length. */
static size_t plan_long_route(tester *self, const rt_state_edge **route, bool has_favourite)
{
    size_t most = self->test->inputs->count, count = 0;
    uint64_t key = rt_runner_random(&self->runner);
    for (const rt_state_node *node = self->test->root; node && node->transitions && count < most;
         node = route[count++]->to) {
        const rt_transition *transition = transition_at(self, node, count);
        size_t lasts = 0;
        for (size_t i = 0; i < transition->edges.count; i++)
            lasts = RT_MAX(lasts, rt_edge_lasts(transition->edges.at[i]));
        lasts = RT_MIN(lasts, most - count - 1);
        route[count] = has_favourite ? favourite(self, transition, lasts, key)
                                     : least_tested(self, transition, lasts);
    }
    return count;
}

/* Back from a node by any of its histories that fits the steps, and on from it. Returns its length.
 */
static size_t plan_route(tester *self, const rt_state_edge **route)
{
    const rt_state_graph *graph = self->graph;
    size_t most = self->test->inputs->count, first = self->test->first_node, count = 0;
    const rt_state_node *target =
        graph->nodes.count > first
            ? graph->nodes
                  .at[first + rt_runner_random_below(&self->runner, graph->nodes.count - first)]
            : self->test->root;
    if (target->depth > most)
        target = self->test->root;
    for (const rt_state_node *node = target; node->first_in;
         node = route[count++]->transition->from) {
        const rt_state_edge *other = node->other_in;
        bool takes_other = other && rt_runner_random(&self->runner) % 4 > 0 &&
                           count + other->transition->from->depth + 2 <= most;
        route[count] = takes_other ? other : node->first_in;
    }
    for (size_t i = 0; i < count / 2; i++) {
        const rt_state_edge *last = route[count - 1 - i];
        route[count - 1 - i] = route[i];
        route[i] = last;
    }
    for (const rt_state_node *node = target; node && node->transitions && count < most;
         node = route[count++]->to)
        route[count] = least_tested(self, transition_at(self, node, count), 0);
    return count;
}

/* Every die falls the same way in each step, since a state often lacks the length of a streak, and
 * an edge keeps too few witnesses to have each face. The first such game takes the last branches,
 * the second the first, and the others are spread evenly by the golden ratio. */
static rt_scenario plan_streak(tester *self, uint64_t number)
{
    const rt_state_edge **route =
        RT_NEW(&self->plan, const rt_state_edge *, self->test->inputs->count);
    size_t count = plan_long_route(self, route, true);
    uint64_t share = number ? (number - 1) * UINT64_C(0x9e3779b97f4a7c15) : UINT64_MAX;
    rt_script script = rt_script_of(&self->plan, &self->graph->scenario);
    for (size_t at = 0; at < count; at++) {
        rt_witness_pin_alike(route[at]->witnesses.at, share, &script, at);
        if (rt_pool_has_bots(
                self->runner.pools[0])) /* they may not make that move with these dice */
            script.steps.at[at].moves = NULL;
    }
    return rt_script_write(&self->plan, &script);
}

static void add_game(tester *self, rt_round *round)
{
    rt_scenario scenario = self->graph->scenario;
    const rt_state_edge **route = NULL;
    int64_t kind = self->games++ % KINDS_OF_GAME;
    if (kind == KINDS_OF_GAME - 1) {
        scenario = plan_streak(self, (uint64_t)(self->games / KINDS_OF_GAME - 1));
    } else if (kind % 4 != 3) { /* or else it is left to the dice */
        route = RT_NEW(&self->plan, const rt_state_edge *, self->test->inputs->count);
        size_t count = kind % 4 ? plan_route(self, route) : plan_long_route(self, route, kind > 0);
        const rt_script script =
            rt_state_graph_history(self->graph, route, count, &self->runner, &self->plan);
        scenario = rt_script_write(&self->plan, &script);
    }
    scenario.seed = rt_runner_random(&self->runner);
    scenario.save = save_list(self, scenario.step_count, &self->plan);
    scenario.marks_pools = self->graph->has_pools;
    rt_round_add(round, &scenario, route);
}

static bool plan_games(void *context, rt_round *round, rt_error *err)
{
    tester *self = context;
    int64_t left = self->max_steps - self->runner.steps;
    int64_t count = RT_MIN(RT_MAX(left / (int64_t)self->test->inputs->count, 1), GAMES_IN_A_ROUND);
    (void)err;
    rt_arena_reset(&self->plan);
    while (!is_done(self) && (left > 0 || self->games < FEWEST_GAMES) && count-- > 0)
        add_game(self, round);
    return true;
}

static bool take_game(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    tester *self = context;
    (void)err;
    rt_arena_reset(&self->scratch);
    if (is_done(self))
        return true;
    if (rt_trace_is_fault(traces[0]))
        self->graph->failure =
            rt_enumerated_copy(self->arena, &(rt_enumerated){.fault = traces[0]});
    else
        judge_game(self, traces[0], rt_trace_steps(&self->scratch, traces[0]), tag);
    return true;
}

static rt_scenario whole_scenario(void *context, size_t index, rt_arena *arena, bool *one_seed)
{
    const tester *self = context;
    rt_scenario scenario = self->graph->scenario;
    (void)index;
    *one_seed = false;
    scenario.save = save_list(self, scenario.step_count, arena);
    scenario.marks_pools = self->graph->has_pools;
    return scenario;
}

static void *begin(void *context, size_t index, rt_arena *arena)
{
    (void)index;
    (void)arena;
    return context;
}

static rt_visit visit(void *state, const rt_leaf *leaf)
{
    tester *self = state;
    rt_arena_reset(&self->scratch);
    judge_game(self, leaf->trace, leaf->steps, NULL);
    return is_done(self) ? RT_VISIT_NO_MORE : RT_VISIT_MORE;
}

static void restart(void *state)
{
    (void)state;
}

static void overturn(void *context, size_t index, const rt_enumerated *result)
{
    const tester *self = context;
    (void)index;
    if (result->fault || result->unstable)
        self->graph->failure = rt_enumerated_copy(self->arena, result);
}

static void end(void *state, const rt_enumerated *result)
{
    overturn(state, 0, result);
}

/* With `samples`, only so many. An enumeration also tests that the engine is deterministic. */
RT_MUST_USE static rt_work_end enumerate_games(tester *self, int64_t samples, rt_error *err)
{
    const rt_enumeration every = {.scenario = whole_scenario,
                                  .begin = begin,
                                  .visit = visit,
                                  .restart = restart,
                                  .end = end,
                                  .overturn = overturn,
                                  .context = self,
                                  .count = 1,
                                  .skips_rechecks = self->test->first_node > 0 ||
                                                    self->graph->question->limits.max_steps};
    const rt_enumeration_limits limits = {.budget = samples ? 0 : INT32_MAX,
                                          .samples = samples,
                                          .is_budget_chosen = true,
                                          .rechecks = self->graph->question->limits.rechecks};
    return rt_enumerate(self->graph->build, limits, &every, err);
}

static int64_t steps_for(const rt_state_graph *graph, const rt_soundness_test *test)
{
    if (graph->question->limits.max_steps || rt_runner_starts_often(graph->build))
        return test->steps_played;
    if (test->first_node == 0)
        return FIRST_STEPS + test->steps_played / SHARE_OF_PLAYED;
    return RT_MAX(test->steps_played, RT_MIN(LATER_STEPS / (int64_t)test->among, FIRST_STEPS));
}

rt_work_end rt_test_soundness(rt_state_graph *graph, const rt_soundness_test *test, rt_arena *arena,
                              rt_error *err)
{
    const rt_odds_question *question = graph->question;
    rt_arena own = {0};
    tester self = {.graph = graph,
                   .test = test,
                   .arena = arena,
                   .inputs = RT_NEW(&own, rt_str, test->inputs->count),
                   .runner = {.pools = {graph->build->pools[0]},
                              .deadline_us = graph->build->deadline_us,
                              .random = (uint64_t)graph->visits << 32,
                              .whole = graph->build}};
    RT_EACH (input, test->inputs)
        self.inputs[input_at] = rt_value_json(&own, input);
    self.max_steps = steps_for(graph, test);

    rt_progress("testing the states", 0, 1);
    bool plays_all =
        test->whole_steps <= (double)self.max_steps && question->ignored_draws.count == 0;
    rt_work_end ending = enumerate_games(&self, plays_all ? 0 : FEWEST_GAMES, err);
    if (ending == RT_WORK_DONE && !plays_all) {
        rt_measure_longest_games(graph, test->root);
        ending = rt_runner_search(&self.runner,
                                  (rt_search){plan_games, take_game, .context = &self}, err);
    }
    if (ending == RT_WORK_DONE && self.mismatch.transition)
        ending = rt_explain_mismatch(graph, &self.mismatch, arena, &graph->failure.unsound, err);
    rt_arena_free(&self.scratch);
    rt_arena_free(&self.plan);
    rt_arena_free(&own);
    rt_buf_free(&self.text);
    return ending;
}
