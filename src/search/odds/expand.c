/* All the transitions of one step are enumerated together, so the engine is kept busy. */
#include "search/odds/expand.h"

#include "core/lookup.h"
#include "model/fields.h"
#include "model/replay.h"
#include "search/odds/advice.h"
#include "search/odds/tree.h"

enum { SHARE_OF_REMOTE_ROLLS = 20 }; /* since each of many states has a tree of its own */

typedef struct {
    rt_state_graph *graph;
    RT_ARRAY(rt_transition *) transitions;
    rt_str input;
    size_t next_node; /* to be asked whether it is over */
    rt_arena arena;
} expansion;

typedef struct {
    rt_state_graph *graph;
    rt_transition *transition;
    rt_table edges;
} open_transition;

static rt_scenario scenario_of(void *context, size_t index, rt_arena *arena, bool *one_seed)
{
    const expansion *self = context;
    *one_seed = false;
    const rt_script script =
        rt_state_graph_go_on(self->graph, self->transitions.at[index]->from, self->input, arena);
    return rt_state_graph_request(&script);
}

static void *begin(void *context, size_t index, rt_arena *arena)
{
    const expansion *self = context;
    open_transition *open = RT_NEW(arena, open_transition, 1);
    *open = (open_transition){self->graph, self->transitions.at[index], {.arena = arena}};
    return open;
}

static void check_state_fields(rt_state_graph *graph, const rt_value *outcome)
{
    rt_words fields = graph->question->state;
    for (size_t i = 0; i < fields.count && !graph->error; i++)
        if (rt_fields_keep(&graph->scratch, outcome, &(rt_field_filter){.only = {fields.at + i, 1}})
                ->count == 0)
            graph->error = rt_format(&graph->arena,
                                     "the state's field \"%s\" is not in the first outcome, %.300s",
                                     fields.at[i], rt_value_json(&graph->scratch, outcome).at);
}

static const char *advise(rt_state_graph *graph)
{
    const char *pool =
        graph->widest && graph->widest->leaves > 1
            ? rt_pool_advice(&graph->arena, (rt_steps){graph->widest->witnesses.at, 1},
                             (rt_pool_calls){0}, graph->question->ignored_draws)
            : NULL;
    return rt_format(&graph->arena,
                     "%s%sraise --budget, or use %sa chance or a pick in place of several rolls",
                     pool ? pool : "", pool ? "; or " : "",
                     graph->question->state.count ? "play.state, and " : "");
}

static void check_budget(rt_state_graph *graph, int64_t more_steps)
{
    if (graph->obstacle)
        return;
    if (graph->nodes.count > graph->node_limit)
        graph->obstacle =
            rt_format(&graph->arena,
                      "it has more than %zu states (--budget); leave out of the state "
                      "what does not decide the rest, or give fewer steps",
                      graph->node_limit);
    else if (graph->runner.steps + more_steps > graph->runner.budget)
        graph->obstacle =
            rt_format(&graph->arena, "its states take too many steps to follow; %s", advise(graph));
}

/* What a brief run of the step costs, as a share of one that lists all of its options. */
static double brief_share(const rt_step *step)
{
    size_t longest = RT_LONG_CHOICE;
    for (size_t i = 0; step->options && i < step->options->count; i++)
        longest = RT_MAX(longest, step->options->members[i].value->count);
    return (double)RT_LONG_CHOICE / (double)longest;
}

static rt_visit visit(void *state, const rt_leaf *leaf)
{
    open_transition *open = state;
    rt_state_graph *graph = open->graph;
    const rt_trace *trace = leaf->trace;
    size_t last = trace->scenario.step_count - 1, finished = rt_steps_finished(leaf->steps);
    rt_arena_reset(&graph->scratch);
    rt_played_step played = {rt_steps_at(leaf->steps, last), {0}, trace->is_over};
    if (trace->states.len && graph->question->state.count == 0)
        played.state = rt_trace_states(&graph->scratch, trace)[last];
    graph->leaves++;
    if (trace->scenario.is_brief)
        graph->steps_spared += 1 - brief_share(&played.step);
    if (trace->unsaved.len && !graph->unsaved)
        graph->unsaved = rt_str_copy(&graph->arena, trace->unsaved).at;
    if (played.step.outcome && graph->nodes.count == 0)
        check_state_fields(graph, played.step.outcome);
    if (finished < last || (finished == last && trace->status == RT_OK))
        graph->failure.unstable =
            "a game that it had gone on with was over when it was played again";
    graph->lacks_states |= played.step.outcome && !played.is_over && !played.state.len &&
                           graph->question->state.count == 0;
    check_budget(graph, 0);
    if (rt_state_graph_is_stuck(graph))
        return RT_VISIT_NO_MORE;
    rt_transition_add(graph, open->transition, &open->edges, &played, leaf);
    return RT_VISIT_MORE;
}

static const char too_wide[] = "the dice of one step can fall in too many ways (--budget)";

static void restart(void *state)
{
    rt_state_graph *graph = ((open_transition *)state)->graph;
    if (!rt_state_graph_is_stuck(graph))
        graph->obstacle = too_wide;
}

static void end(void *state, const rt_enumerated *result)
{
    rt_state_graph *graph = ((open_transition *)state)->graph;
    if (result->why_sampled == rt_bot_rolls)
        graph->obstacle = rt_bot_rolls;
    else if (result->why_sampled && graph->obstacle == too_wide)
        graph->obstacle =
            rt_format(&graph->arena, "%s; %s%s%s", too_wide, result->advice ? result->advice : "",
                      result->advice ? "; " : "", rt_fewer_branches);
    graph->has_pools |= result->has_pools;
    graph->has_open_choices |= result->has_open_choices;
    graph->has_unfollowed |= !rt_fraction_is_zero(&result->unfollowed);
    rt_fraction_add(&graph->arena, &((open_transition *)state)->transition->unfollowed,
                    &result->unfollowed);
    if (result->fault
            ? !graph->failure.fault
            : rt_enumerated_is_spoilt(result) && !rt_enumerated_is_spoilt(&graph->failure))
        graph->failure = rt_enumerated_copy(&graph->arena, result);
}

static rt_feed next_probe(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    expansion *self = context;
    (void)err;
    if (self->next_node == self->graph->nodes.count)
        return RT_FEED_NOTHING;
    rt_arena_reset(&self->arena);
    rt_state_node *node = *tag = self->graph->nodes.at[self->next_node++];
    const rt_script script = rt_state_graph_go_on(self->graph, node, self->input, &self->arena);
    *scenario = rt_state_graph_request(&script);
    return RT_FEED_SCENARIO;
}

static bool take_probe(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    rt_state_node *node = tag;
    (void)context;
    (void)err;
    node->is_over = traces[0]->status == RT_OK && traces[0]->steps_begun == node->depth;
    return true;
}

rt_work_end rt_state_graph_expand(rt_state_graph *graph, rt_state_node *const *nodes, size_t count,
                                  rt_str input, rt_error *err)
{
    expansion self = {.graph = graph, .input = input, .next_node = graph->nodes.count};
    int64_t steps_each =
        (graph->steps + graph->runner.steps) / (int64_t)RT_MAX(graph->transition_count, 1);
    for (size_t i = 0; i < count; i++) {
        if (rt_transition_of(nodes[i], input))
            continue;
        rt_transition *fresh = RT_NEW(&graph->arena, rt_transition, 1);
        *fresh = (rt_transition){.from = nodes[i],
                                 .input = rt_str_copy(&graph->arena, input),
                                 .id = ++graph->transition_count,
                                 .next = nodes[i]->transitions};
        *RT_PUSH(&self.arena, self.transitions.at, self.transitions.count) = nodes[i]->transitions =
            fresh;
    }
    check_budget(graph, steps_each * (int64_t)self.transitions.count);
    rt_enumeration_limits limits = graph->question->limits;
    limits.samples = limits.max_steps = 0;
    limits.remote_rolls = limits.budget / SHARE_OF_REMOTE_ROLLS + 1;
    const rt_enumeration enumeration = {.scenario = scenario_of,
                                        .begin = begin,
                                        .visit = visit,
                                        .restart = restart,
                                        .end = end,
                                        .context = &self,
                                        .count = self.transitions.count,
                                        .ignored_draws = graph->question->ignored_draws,
                                        .pools = graph->pools,
                                        .pool_testing = RT_TEST_IF_CHEAP,
                                        .skips_rechecks = true};
    rt_work_end ending = self.transitions.count && !rt_state_graph_is_stuck(graph)
                             ? rt_enumerate(&graph->runner, limits, &enumeration, err)
                             : RT_WORK_DONE;

    /* An engine may tell that a game is over only when it is asked for more. */
    if (ending == RT_WORK_DONE && graph->question->state.count && !rt_state_graph_is_stuck(graph))
        ending = rt_runner_play(&graph->runner, (rt_task){next_probe, take_probe, &self}, err);
    rt_arena_free(&self.arena);
    return ending;
}
