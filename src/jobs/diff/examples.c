/* An example is confirmed twice: before steps are spent on it, and once it has been edited. */
#include "jobs/diff/examples.h"

#include "core/limits.h"
#include "jobs/diff/causes.h"
#include "jobs/diff/confirm.h"
#include "jobs/diff/explain.h"
#include "model/replay.h"
#include "run/budget.h"
#include "run/checkpoints.h"
#include "run/confirm.h"
#include "search/shrink/shrink.h"

/* An example that becomes its group's if it is confirmed. */
typedef struct {
    rt_group *group;
    rt_example example;
    bool is_edited; /* beyond a cut */
    bool is_refuted;
} candidate;

typedef struct {
    const rt_diff *diff;
    rt_example_work *work;
    candidate candidates[RT_MAX_SHRUNK_GROUPS];
    size_t count;

    candidate *current; /* being shrunk */
    rt_runner runner;   /* for that one */
    bool keeps_cause;   /* its example shows which change it comes of, and must go on doing so */
    rt_trace cuts[2];
    rt_arena scratch;
} batch;

static void copy_example(rt_example *to, const rt_example *from)
{
    rt_example_set(to, (const rt_trace *[]){from->traces, from->traces + 1});
}

static void add_candidate(batch *self, rt_group *group)
{
    candidate *c = &self->candidates[self->count++];
    *c = (candidate){.group = group};
    copy_example(&c->example, &group->example);
}

static void free_batch(batch *self)
{
    for (size_t i = 0; i < self->count; i++)
        rt_arena_free(&self->candidates[i].example.arena);
    rt_arena_free(&self->scratch);
}

/* Plays the edited candidates again, in one fresh process. */
RT_MUST_USE static rt_work_end test_candidates(batch *self, rt_error *err)
{
    rt_claim claims[RT_MAX_SHRUNK_GROUPS];
    candidate *owners[RT_MAX_SHRUNK_GROUPS];
    rt_confirmation test = {self->diff, self->work->runner, .claims = claims, .rounds = 1};
    for (candidate *c = self->candidates; c < self->candidates + self->count; c++) {
        if (c->is_edited) {
            owners[test.claim_count] = c;
            claims[test.claim_count++] = (rt_claim){.example = &c->example};
        }
    }
    size_t count = test.claim_count;
    rt_work_end end = rt_diff_confirm(&test, self->work->arena, self->work->problems, err);
    for (size_t i = 0; i < count; i++)
        owners[i]->is_refuted = claims[i].is_refuted;
    return end;
}

/* As many as the budget can spare, and at least one. */
static size_t affordable_passes(const rt_sample *sample, int64_t steps)
{
    size_t count = 0;
    while (count < sample->pass_count && (count == 0 || sample->passes[count].steps <= steps))
        steps -= sample->passes[count++].steps;
    return count;
}

/* A measure rests on the bots of both sides, and those of the new side play in nothing else. */
RT_MUST_USE static rt_work_end test_own_games(const rt_diff *diff, const rt_sample *sample,
                                              rt_example_work *work, rt_error *err)
{
    rt_claim claims[RT_KEPT_OWN_GAMES];
    for (size_t i = 0; i < sample->own_game_count; i++)
        claims[i] = (rt_claim){.example = &sample->own_games[i]};
    rt_confirmation test = {diff,
                            work->runner,
                            claims,
                            sample->own_game_count,
                            .rounds = 1,
                            .repeats_bots = {true, true},
                            .at_stake = "the measures"};
    return rt_diff_confirm(&test, work->arena, work->problems, err);
}

rt_work_end rt_examples_confirm(const rt_diff *diff, const rt_sample *sample, rt_groups *groups,
                                rt_example_work *work, rt_error *err)
{
    rt_claim claims[RT_MAX_SHRUNK_GROUPS];
    rt_group *owners[RT_MAX_SHRUNK_GROUPS];
    rt_confirmation test = {diff,
                            work->runner,
                            .claims = claims,
                            .passes = sample->passes,
                            .rounds = RT_FRESH_ROUNDS,
                            .repeats_bots = {!sample->own_game_count}};
    for (size_t i = 0; i < RT_MIN(groups->ranked_count, RT_MAX_SHRUNK_GROUPS); i++) {
        rt_group *group = owners[test.claim_count] = groups->ranked[i];
        if (group->kind != RT_TIMEOUT && !group->is_overflow && !group->is_followed)
            claims[test.claim_count++] = (rt_claim){
                .example = &group->example,
                .is_suspect = group->origin == RT_FROM_PROBE_AFTER_ERROR && group->count == 0};
    }
    test.pass_count = affordable_passes(sample, work->steps_for_passes / test.rounds);
    size_t count = test.claim_count;
    rt_work_end end = rt_diff_confirm(&test, work->arena, work->problems, err);
    for (size_t i = 0; i < count; i++) {
        owners[i]->is_confirmed = test.is_stable && !claims[i].is_refuted;
        if (claims[i].is_refuted &&
            claims[i].is_suspect) /* the error that did it has a group of its own */
            rt_groups_drop(groups, owners[i]);
    }
    work->is_stable = test.is_stable || end == RT_WORK_STOPPED;
    return end == RT_WORK_DONE && test.is_stable ? test_own_games(diff, sample, work, err) : end;
}

/* A side that is a run gives the start of the trace that it has. */
static rt_work_end play_beside_run(void *context, const rt_scenario *scenario,
                                   const rt_trace *traces[2], rt_error *err)
{
    batch *self = context;
    rt_work_end end = rt_runner_play_one(&self->runner, scenario, traces, err);
    rt_arena_reset(&self->scratch);
    for (int side = 0; side < 2 && end == RT_WORK_DONE; side++) {
        if (!traces[side]) {
            self->cuts[side] = rt_trace_cut(
                &self->scratch, &self->current->group->example.traces[side], scenario->step_count);
            traces[side] = &self->cuts[side];
        }
    }
    return end;
}

static bool shows_cause(const batch *self, const rt_trace *const traces[2])
{
    const rt_group *group = self->current->group;
    const rt_difference_test test = rt_group_test(self->diff, group);
    return rt_causes_admit(self->work->tracker, group, &test, traces);
}

static bool stays_in_group(void *context, const rt_trace *const next[2],
                           const rt_trace *const best[2])
{
    const batch *self = context;
    const rt_group *group = self->current->group;
    return (!self->keeps_cause || shows_cause(self, next)) &&
           (!group->condition.count || rt_explain_allows(self->diff, group, next, best));
}

/* Plays a member up to the step at which it differs. */
RT_MUST_USE static rt_work_end play_member(batch *self, rt_early_member member, rt_example *example,
                                           rt_error *err)
{
    rt_arena arena = {0};
    rt_scenario scenario;
    const rt_trace *traces[2];
    if (!rt_diff_scenario(self->diff, member.number, &scenario, err))
        return RT_WORK_FAILED;
    scenario = rt_scenario_part(&arena, &scenario, 0, member.step + 1);
    rt_work_end end = rt_runner_play_one(&self->runner, &scenario, traces, err);
    if (end == RT_WORK_DONE)
        rt_example_set(example, traces);
    rt_arena_free(&arena);
    return end;
}

static bool is_typical(const batch *self, const rt_shrink_problem *problem,
                       const rt_example *example)
{
    const rt_trace *traces[2] = {example->traces, example->traces + 1};
    const rt_trace *best = self->current->example.traces;
    rt_arena arena = {0};
    bool fails = problem->property.judge(problem->property.context, &arena, traces).key.len > 0;
    rt_arena_free(&arena);
    return fails && problem->allows(problem->context, traces, (const rt_trace *[]){best, best + 1});
}

/* Where each move depends on those before it, no edit of one game may lead to a shorter one, though
 * another game does. */
RT_MUST_USE static bool shrink_other_members(batch *self, rt_shrink_problem problem,
                                             rt_shrink_result *total, rt_error *err)
{
    candidate *c = self->current;
    const rt_group *group = c->group;
    rt_example other = {0};
    problem.rank = RT_NO_RANK;
    rt_work_end end = RT_WORK_DONE;
    for (size_t i = 0; i < group->early_count && end == RT_WORK_DONE &&
                       c->example.traces->scenario.step_count > 1;
         i++) {
        rt_early_member member = group->earliest[i];
        rt_shrink_result result;
        if (rt_runner_steps_left(&self->runner) <=
                2 * rt_runner_price(&self->runner, member.step + 1) ||
            member.number == group->example.traces->scenario.number)
            continue;
        if ((end = play_member(self, member, &other, err)) != RT_WORK_DONE ||
            !is_typical(self, &problem, &other))
            continue;
        problem.entry = rt_corpus_entry_of(self->diff->ranges, &other.traces->scenario);
        problem.steps_to_beat = c->example.traces->scenario.step_count;
        if (!rt_shrink(&problem, &other, &result, err))
            end = RT_WORK_FAILED;
        if (end == RT_WORK_DONE && result.extent != RT_SHRUNK_UNTIL_STOPPED &&
            other.traces->scenario.step_count < c->example.traces->scenario.step_count) {
            copy_example(&c->example, &other);
            total->is_edited = true;
        }
    }
    rt_arena_free(&other.arena);
    return end != RT_WORK_FAILED;
}

RT_MUST_USE static rt_work_end shrink_one(batch *self, candidate *c, int64_t max_steps,
                                          rt_error *err)
{
    const rt_diff *diff = self->diff;
    const rt_difference_test test = rt_group_test(diff, c->group);
    const rt_scenario *found = &c->group->example.traces->scenario;
    const rt_shrink_problem problem = {.property = rt_difference_property(&test),
                                       .runner = &self->runner,
                                       .play =
                                           rt_diff_has_two_engines(diff) ? NULL : play_beside_run,
                                       .allows = stays_in_group,
                                       .context = self,
                                       .entry = diff->ranges && !c->group->resumption.first_step
                                                    ? rt_corpus_entry_of(diff->ranges, found)
                                                    : NULL,
                                       .only_cuts = !rt_diff_has_two_engines(diff),
                                       .rank = (size_t)(c - self->candidates),
                                       .effort = diff->effort};
    rt_shrink_result result = {0};
    self->current = c;
    self->keeps_cause =
        c->group->causes.count && diff->known->edit.changes.count > 1 &&
        shows_cause(self, (const rt_trace *[]){c->example.traces, c->example.traces + 1});
    self->runner = rt_runner_share(self->work->runner, max_steps);
    self->runner.checkpoints = rt_checkpoints_open(&self->runner);
    bool ok = rt_shrink(&problem, &c->example, &result, err);
    if (ok && result.extent == RT_SHRUNK_FULLY && problem.entry && !problem.only_cuts &&
        c->example.traces->moves.len)
        ok = shrink_other_members(self, problem, &result, err);
    rt_checkpoints_free(self->runner.checkpoints);

    c->is_edited = result.is_edited;
    c->group->is_out_of_budget = result.extent != RT_SHRUNK_FULLY;
    self->work->out_of_budget += result.extent == RT_SHRUNK_TO_BUDGET && !result.gave_up;
    self->work->gave_up = result.gave_up ? result.gave_up : self->work->gave_up;
    return !ok                                        ? RT_WORK_FAILED
           : result.extent == RT_SHRUNK_UNTIL_STOPPED ? RT_WORK_STOPPED
                                                      : RT_WORK_DONE;
}

RT_MUST_USE static rt_work_end shrink_candidates(batch *self, rt_error *err)
{
    rt_runner *runner = self->work->runner;
    int64_t reserved = 0; /* for a cut and a test of each */
    for (size_t i = 0; i < self->count; i++)
        reserved +=
            2 * rt_runner_price(runner, (size_t)rt_trace_cost(self->candidates[i].example.traces));

    rt_work_end end = RT_WORK_DONE;
    for (size_t i = 0; i < self->count && end == RT_WORK_DONE; i++)
        end = shrink_one(
            self, &self->candidates[i],
            rt_share_of_steps(rt_runner_steps_left(runner) - reserved, self->count - i), err);
    return end == RT_WORK_DONE ? test_candidates(self, err) : end;
}

void rt_example_cut_unplayed(const rt_diff *diff, rt_group *group)
{
    const rt_difference_test test = rt_group_test(diff, group);
    const rt_property property = rt_difference_property(&test);
    const rt_trace *traces = group->example.traces;
    rt_arena arena = {0};
    rt_failure failure = property.judge(&test, &arena, (const rt_trace *[]){traces, traces + 1});
    if (failure.step != RT_STEP_UNKNOWN) {
        rt_trace old = rt_trace_cut(&arena, &traces[RT_BEFORE], failure.step + 1);
        rt_trace new = rt_trace_cut(&arena, &traces[RT_AFTER], failure.step + 1);
        const rt_trace *cut[2] = {&old, &new};
        if (rt_str_equal(property.judge(&test, &arena, cut).key, failure.key))
            rt_example_set(&group->example, cut);
    }
    rt_arena_free(&arena);
}

/* A stored crash has no steps, so nothing is known of its start. */
static bool has_stored_crash(const rt_diff *diff, const rt_group *group)
{
    for (int side = 0; side < 2; side++)
        if (diff->sides[side].run && rt_trace_is_fault(&group->example.traces[side]))
            return true;
    return false;
}

rt_work_end rt_examples_shrink(const rt_diff *diff, rt_groups *groups, rt_example_work *work,
                               rt_error *err)
{
    batch self = {.diff = diff, .work = work};
    for (size_t i = 0; i < groups->ranked_count; i++) {
        rt_group *group = groups->ranked[i];
        if (group->is_confirmed && !has_stored_crash(diff, group))
            add_candidate(&self, group);
        else if (!has_stored_crash(diff, group) && !group->is_followed)
            rt_example_cut_unplayed(diff, group);
    }
    rt_work_end end = shrink_candidates(&self, err);
    for (const candidate *c = self.candidates; c < self.candidates + self.count; c++) {
        if (!c->is_refuted) {
            copy_example(&c->group->example, &c->example);
            c->group->is_shrunk = c->is_edited;
        }
        if (c->is_refuted || end == RT_WORK_STOPPED)
            rt_example_cut_unplayed(diff, c->group);
    }
    free_batch(&self);
    return end;
}
