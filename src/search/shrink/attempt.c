/* The cache holds a digest of each scenario played. It needs no verdicts: one that failed became
 * the best, and so is no longer simpler than it. */
#include "search/shrink/attempt.h"

#include "core/digest.h"
#include "core/progress.h"
#include "model/moves.h"
#include "model/replay.h"
#include "run/budget.h"
#include "run/checkpoints.h"
#include "run/rounds.h"
#include "search/shrink/crash.h"
#include "search/shrink/dice.h"
#include "search/shrink/moves.h"
#include "search/shrink/order.h"

/* These bound the costs that steps do not measure. */
enum {
    MAX_TRIES = 20000,
    MAX_NODES_DRAFTED = 50000000,
    NODES_FOR_A_STEP = 16,       /* of a whole game that is tried, and then read */
    MAX_KEPT_BYTES = 8 << 20,    /* of traces that may be watched again */
    MAX_CARRIED_BYTES = 4 << 20, /* of a trace whose dice are forced */
};

static int64_t with_effort(const rt_shrinker *self, int64_t amount)
{
    return rt_with_effort(amount, rt_shrink_effort(self->problem));
}

static bool fails(void *context, const rt_trace *const traces[2])
{
    const rt_property *property = context;
    rt_arena arena = {0};
    bool has_key = property->judge(property->context, &arena, traces).key.len > 0;
    rt_arena_free(&arena);
    return has_key;
}

rt_work_end rt_shrink_play(const rt_shrink_problem *problem, rt_scenario scenario,
                           const rt_trace *traces[2], rt_error *err)
{
    rt_arena arena = {0};
    if (problem->asks_ending)
        scenario.save = rt_save_steps(&arena, scenario.step_count - 1, 1);
    rt_work_end end = problem->play ? problem->play(problem->context, &scenario, traces, err)
                                    : rt_runner_try(problem->runner, &scenario, fails,
                                                    (void *)&problem->property, traces, err);
    rt_arena_free(&arena);
    rt_progress("shrinking", 0, 0);
    return end;
}

bool rt_shrinker_is_over(const rt_shrinker *self)
{
    return self->has_failed || self->result.extent != RT_SHRUNK_FULLY;
}

static void count_drafted(rt_shrinker *self, size_t nodes)
{
    self->nodes_drafted += (int64_t)nodes;
    if (self->nodes_drafted > with_effort(self, MAX_NODES_DRAFTED) && !rt_shrinker_is_over(self))
        self->result.extent = RT_SHRUNK_TO_BUDGET;
}

rt_input_tree *rt_shrinker_draft(rt_shrinker *self, const rt_input_tree *base)
{
    count_drafted(self, base->count);
    rt_input_tree_copy(&self->draft, base);
    return &self->draft;
}

static bool write_draft(rt_shrinker *self, rt_scenario *scenario)
{
    return rt_input_tree_write(&self->draft, &self->scratch, scenario);
}

static uint64_t digest_of(const rt_scenario *scenario)
{
    return scenario->seed + rt_digest(scenario->given) + 3 * rt_digest(scenario->steps) +
           5 * rt_digest(scenario->forced) + 7 * rt_digest(scenario->preferred);
}

static bool was_tried(const rt_shrinker *self, uint64_t digest)
{
    return rt_table_get(&self->tried, rt_key_of(&digest)) != NULL;
}

/* Both return whether there are traces. */
static bool note_play(rt_shrinker *self, rt_work_end end, const rt_trace *const traces[2])
{
    self->has_failed = end == RT_WORK_FAILED;
    if (end == RT_WORK_DONE && !rt_traces_were_run(traces[0], traces[1]))
        end = RT_WORK_STOPPED;
    if (end == RT_WORK_STOPPED)
        self->result.extent = RT_SHRUNK_UNTIL_STOPPED;
    if (end != RT_WORK_DONE)
        return false;

    self->tries++;
    for (size_t i = 0; i < 2 && traces[i]; i++)
        self->has_seen_error |= traces[i]->fault_cause == RT_ERROR_REPLY;
    return true;
}

static bool play(rt_shrinker *self, const rt_scenario *scenario, const rt_trace *traces[2])
{
    uint64_t digest = digest_of(scenario);
    rt_table_put(&self->tried, rt_key_of(&digest))->value = self;
    return note_play(self, rt_shrink_play(self->problem, *scenario, traces, self->err), traces);
}

static bool is_allowed(const rt_shrinker *self, const rt_trace *const traces[2])
{
    const rt_shrink_problem *problem = self->problem;
    const rt_trace *best = self->example->traces;
    return !problem->allows ||
           problem->allows(problem->context, traces, (const rt_trace *[]){best, best + 1});
}

static void forget(rt_shrinker *self, const rt_scenario *scenario)
{
    uint64_t digest = digest_of(scenario);
    rt_table_put(&self->tried, rt_key_of(&digest))->value = NULL;
}

static void attach(rt_shrinker *self, rt_input_tree *tree, const rt_trace *const traces[2])
{
    if (self->carries_moves)
        rt_moves_attach(tree, &self->texts, self->idle_moves, traces);
    if (self->forces_dice)
        rt_dice_attach(tree, &self->texts, traces);
}

/* Returns the step of the failure, through `step`. */
static bool fails_alike(rt_shrinker *self, const rt_scenario *scenario,
                        const rt_trace *const traces[2], size_t *step)
{
    const rt_property *property = &self->problem->property;
    rt_failure failure = property->judge(property->context, &self->scratch, traces);
    *step = failure.step;
    if (!rt_str_equal(failure.key, self->key))
        return false;
    if (is_allowed(self, traces))
        return true;
    forget(self, scenario); /* it may be, once the best has come nearer */
    return false;
}

static void adopt(rt_shrinker *self, const rt_trace *const traces[2], size_t step)
{
    rt_example_set(self->example, traces);
    self->failed_at = step;
    self->improvements++;
    if (traces[0]->status != RT_TIMED_OUT && !(traces[1] && traces[1]->status == RT_TIMED_OUT))
        self->problem->runner->faults = 0; /* the crashes so far have been worth their restarts */
}

/* Plays the draft, and makes it the best if it fails in the same way. */
static bool adopt_if_failing(rt_shrinker *self, const rt_scenario *scenario)
{
    const rt_trace *traces[2] = {0};
    size_t step;
    if (was_tried(self, digest_of(scenario)) || !play(self, scenario, traces) ||
        !fails_alike(self, scenario, traces, &step))
        return false;
    attach(self, &self->draft, traces);
    if (rt_order_trees(&self->draft, &self->best) >= 0)
        return false; /* a simpler die led to more dice, or an illegal move to a later option */
    rt_input_tree_copy(&self->best, &self->draft);
    adopt(self, traces, step);
    return true;
}

static bool attempt_cut(rt_shrinker *self, size_t steps)
{
    rt_scenario scenario;
    if (self->has_failed || self->result.extent == RT_SHRUNK_UNTIL_STOPPED ||
        steps >= self->example->traces->scenario.step_count)
        return false;
    rt_arena_reset(&self->scratch);
    rt_input_tree_cut(rt_shrinker_draft(self, &self->best), steps);
    return write_draft(self, &scenario) && adopt_if_failing(self, &scenario);
}

/* A cut is played like any edit, since a rule may look ahead at its steps. */
static void cut_after_failure(rt_shrinker *self)
{
    if (self->failed_at != RT_STEP_UNKNOWN)
        attempt_cut(self, self->failed_at + 1);
}

static void search_for_cut(rt_shrinker *self)
{
    for (size_t passes = 0, fails = self->example->traces->scenario.step_count;
         fails - passes > 1;) {
        size_t middle = passes + (fails - passes) / 2;
        *(attempt_cut(self, middle) ? &fails : &passes) = middle;
    }
}

static bool is_affordable(const rt_shrinker *self, size_t steps)
{
    const rt_runner *runner = self->problem->runner;
    return rt_runner_price(runner, steps) <= rt_runner_steps_left(runner) &&
           !rt_runner_has_given_up(runner) && self->tries < with_effort(self, MAX_TRIES);
}

bool rt_shrinker_attempt(rt_shrinker *self)
{
    rt_scenario scenario;
    rt_arena_reset(&self->scratch);
    if (rt_shrinker_is_over(self) || rt_order_trees(&self->draft, &self->best) >= 0 ||
        !write_draft(self, &scenario) || was_tried(self, digest_of(&scenario)))
        return false;
    if (!is_affordable(self, scenario.step_count)) {
        self->result.extent = RT_SHRUNK_TO_BUDGET;
        return false;
    }
    if (!adopt_if_failing(self, &scenario))
        return false;
    self->result.is_edited = true;
    cut_after_failure(self);
    return true;
}

static rt_work_end watch(rt_shrinker *self, const rt_scenario *scenario, const rt_trace *traces[2])
{
    rt_runner *runner = self->problem->runner, *watcher = &self->watcher;
    if (self->problem->play || self->problem->property.builds == 1)
        return rt_shrink_play(self->problem, *scenario, traces, self->err);
    if (!watcher->whole) {
        *watcher = rt_runner_side(runner, 0);
        watcher->checkpoints = runner->checkpoints ? rt_checkpoints_open(watcher) : NULL;
    }
    watcher->faults = runner->faults;
    rt_work_end end = rt_runner_try(watcher, scenario, NULL, NULL, traces, self->err);
    runner->faults = watcher->faults;
    runner->has_timed_out |= watcher->has_timed_out;
    return end;
}

static void keep_trace(rt_shrinker *self, uint64_t digest, const rt_trace *trace)
{
    if (self->kept_bytes > MAX_KEPT_BYTES || rt_trace_is_fault(trace))
        return;
    rt_trace *kept = RT_NEW(&self->arena, rt_trace, 1);
    *kept = (rt_trace){.played = rt_str_copy(&self->arena, trace->played),
                       .cuts = rt_str_copy(&self->arena, trace->cuts)};
    self->kept_bytes += trace->played.len + trace->cuts.len;
    rt_table_put(&self->kept_traces, rt_key_of(&digest))->value = kept;
}

rt_try_end rt_shrinker_try(rt_shrinker *self, const rt_scenario *scenario, rt_try_kind kind,
                           const rt_trace *traces[2])
{
    size_t step;
    uint64_t digest = digest_of(scenario);
    rt_arena_reset(&self->scratch);
    count_drafted(self, NODES_FOR_A_STEP * scenario->step_count);
    if (rt_shrinker_is_over(self) || (kind == RT_JUDGE && was_tried(self, digest)))
        return RT_TRY_SKIPPED;
    if (kind == RT_ONLY_WATCH && (traces[0] = rt_table_get(&self->kept_traces, rt_key_of(&digest))))
        return RT_TRY_PASSES;
    if (!is_affordable(self, scenario->step_count * (kind == RT_JUDGE ? 2 : 1))) {
        self->result.extent = RT_SHRUNK_TO_BUDGET;
        return RT_TRY_SKIPPED;
    }
    if (!(kind == RT_JUDGE ? play(self, scenario, traces)
                           : note_play(self, watch(self, scenario, traces), traces)))
        return RT_TRY_SKIPPED;
    keep_trace(self, digest, traces[0]);
    if (kind == RT_ONLY_WATCH) {
        if (!self->watcher.whole && !fails_alike(self, scenario, traces, &step))
            rt_table_put(&self->tried, rt_key_of(&digest))->value = self;
        return RT_TRY_PASSES;
    }
    if (!fails_alike(self, scenario, traces, &step))
        return RT_TRY_PASSES;
    adopt(self, traces, step);
    self->result.is_edited = true;
    if (step != RT_STEP_UNKNOWN && step + 1 < scenario->step_count) {
        const rt_scenario cut =
            rt_scenario_part(&self->scratch, &self->example->traces->scenario, 0, step + 1);
        if (play(self, &cut, traces) && fails_alike(self, &cut, traces, &step))
            adopt(self, traces, step);
    }
    return RT_TRY_FAILS;
}

static const rt_trace *play_around_crash(void *context, const rt_scenario *scenario)
{
    rt_shrinker *self = context;
    const rt_trace *traces[2] = {0};
    bool may_play = !self->has_failed && self->result.extent != RT_SHRUNK_UNTIL_STOPPED;
    return may_play && play(self, scenario, traces) ? traces[0] : NULL;
}

/* With a second build, the moves and dice are taken from that one. */
static bool is_lone_crash(const rt_shrinker *self)
{
    return self->problem->property.builds == 1 && !self->problem->only_cuts &&
           self->example->traces->status == RT_CRASHED;
}

/* Gives the best the moves and dice that led to its crash, and returns the moves. */
static rt_moves attach_before_crash(rt_shrinker *self, bool is_final)
{
    const rt_trace likeness = rt_crash_reconstruct(
        &self->arena, &self->example->traces->scenario,
        (rt_crash_player){play_around_crash, self, self->forces_dice, is_final});
    rt_moves moves = rt_trace_moves(&self->arena, &likeness);
    self->carries_moves |= moves.count > 0;
    if (!self->has_failed && self->result.extent != RT_SHRUNK_UNTIL_STOPPED)
        attach(self, &self->best, (const rt_trace *[]){&likeness, NULL});
    return moves;
}

void rt_shrinker_begin(rt_shrinker *self, const rt_shrink_problem *problem, rt_example *example,
                       rt_error *err)
{
    const rt_property *property = &problem->property;
    const rt_trace *traces[2] = {example->traces,
                                 property->builds > 1 ? example->traces + 1 : NULL};
    *self = (rt_shrinker){.problem = problem,
                          .example = example,
                          .tried.arena = &self->arena,
                          .kept_traces.arena = &self->arena,
                          .texts.arena = &self->arena,
                          .err = err};
    rt_failure failure = property->judge(property->context, &self->scratch, traces);
    self->key = rt_str_copy(&self->arena, failure.key);
    self->failed_at = failure.step;
    self->best = rt_input_tree_of(&self->arena, &traces[0]->scenario, problem->entry);

    if (failure.step == RT_STEP_UNKNOWN)
        search_for_cut(self);
    else
        cut_after_failure(self);
    self->forces_dice = rt_runner_forces_dice(problem->runner) && !problem->only_cuts &&
                        example->traces->played.len <= MAX_CARRIED_BYTES;
    self->carries_moves =
        !problem->only_cuts && (traces[0]->moves.len || (traces[1] && traces[1]->moves.len));
    if (is_lone_crash(self))
        attach_before_crash(self, false);
    attach(self, &self->best, traces);
}

void rt_shrinker_resume(rt_shrinker *self, const rt_value *idle_moves)
{
    const rt_trace *own = self->example->traces;
    self->idle_moves = rt_value_copy(&self->arena, idle_moves);
    if (self->result.is_edited)
        rt_input_tree_narrow(&self->best, &self->arena, &own->scenario);
    if (is_lone_crash(self))
        attach_before_crash(self, false);
    attach(self, &self->best,
           (const rt_trace *[]){own, self->problem->property.builds > 1 ? own + 1 : NULL});
}

/* The best was played with the dice of its parent, some unused and others missing. Forcing just
 * those that it rolled changes nothing, and frees it from its seed. */
static void force_own_dice(rt_shrinker *self)
{
    rt_example *example = self->example;
    rt_scenario scenario;
    rt_input_tree_write(&self->best, &self->scratch, &scenario);
    example->traces[0].scenario.forced = example->traces[1].scenario.forced =
        rt_str_copy(&example->arena, scenario.forced);
}

bool rt_shrinker_end(rt_shrinker *self, rt_shrink_result *result)
{
    if (is_lone_crash(self)) {
        rt_trace *crash = self->example->traces;
        rt_moves moves = attach_before_crash(self, true);
        if (crash->moves.len == 0)
            crash->moves = rt_moves_text(&self->example->arena, moves);
    }
    if (self->best.has_dice)
        force_own_dice(self);
    *result = self->result;
    if (self->has_left_work && result->extent == RT_SHRUNK_FULLY)
        result->extent = RT_SHRUNK_TO_BUDGET;
    if (result->extent == RT_SHRUNK_TO_BUDGET && rt_runner_has_given_up(self->problem->runner))
        result->gave_up = rt_runner_fault_words(self->problem->runner);
    rt_input_tree_free(&self->best);
    rt_input_tree_free(&self->draft);
    rt_checkpoints_free(self->watcher.checkpoints);
    rt_arena_free(&self->arena);
    rt_arena_free(&self->scratch);
    return !self->has_failed;
}
