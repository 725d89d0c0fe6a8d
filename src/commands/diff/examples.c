/* While an example is shrunk, an engine that replies with an error keeps running. If the result
 * then comes out otherwise in a fresh process, it is shrunk once more, with a restart after each
 * error. */
#include "commands/diff/examples.h"

#include "core/progress.h"
#include "search/budget.h"
#include "search/determinism.h"
#include "search/shrink/shrink.h"

enum { MOST_SHRUNK = 40 };

/* An example that becomes its group's if it is confirmed. */
typedef struct {
    rt_group *group;
    rt_example example;
    bool is_wanted;  /* in the next test of determinism */
    bool is_edited;  /* beyond a cut */
    bool is_suspect; /* it was played by a process that had replied with an error */
    bool is_refuted;
} candidate;

typedef struct {
    const rt_diff *diff;
    rt_example_work *work;
    candidate candidates[MOST_SHRUNK];
    size_t count;
    int side;            /* being tested */
    bool is_unstable[2]; /* has been reported as not deterministic */
    candidate *current;  /* being shrunk */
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
    *c = (candidate){.group = group, .is_wanted = true};
    copy_example(&c->example, &group->example);
}

static void free_batch(batch *self)
{
    for (size_t i = 0; i < self->count; i++)
        rt_arena_free(&self->candidates[i].example.arena);
    rt_arena_free(&self->scratch);
}

static rt_feed get_example(void *context, int64_t index, rt_observation *observation, rt_error *err)
{
    batch *self = context;
    const candidate *c = &self->candidates[index];
    const rt_trace *trace = &c->example.traces[self->side];
    (void)err;
    if (!c->is_wanted)
        return RT_FEED_NOTHING;
    *observation = (rt_observation){trace->scenario,
                                    rt_compare_fingerprint(&self->diff->compare_options, trace)};
    self->work->steps_left -= rt_trace_cost(trace);
    return RT_FEED_SCENARIO;
}

static bool refute(void *context, int64_t index, const rt_trace *again, rt_error *err)
{
    batch *self = context;
    candidate *c = &self->candidates[index];
    rt_difference difference;
    (void)err;
    rt_compare(&self->scratch, &self->diff->compare_options, &c->example.traces[self->side], again,
               &difference);
    c->is_refuted |= difference.kind != RT_SAME; /* it may be within the tolerance */
    if (!difference.kind || c->is_suspect || self->is_unstable[self->side])
        return true;
    self->is_unstable[self->side] = true;
    rt_problems_add(self->work->arena, self->work->problems,
                    "`%s` is not deterministic, so these differences may mean nothing\n%s was run "
                    "again, and %s",
                    self->diff->sides[self->side].label,
                    rt_scenario_name(&self->scratch, &again->scenario),
                    rt_difference_describe(&self->scratch, &difference));
    return true;
}

RT_MUST_USE static rt_work_end test_candidates(batch *self, rt_error *err)
{
    const rt_recheck recheck = {.get = get_example,
                                .mismatch = refute,
                                .context = self,
                                .count = (int64_t)self->count,
                                .options = self->diff->compare_options,
                                .fresh_rounds = 1};
    rt_work_end end = RT_WORK_DONE;
    for (self->side = 0; self->side < 2 && end == RT_WORK_DONE; self->side++) {
        const rt_builds build = rt_diff_build(self->diff, self->side);
        if (build.pools[0])
            end = rt_determinism_test(&build, &recheck, err);
    }
    return end;
}

static void drop_group(rt_groups *groups, const rt_group *dropped)
{
    size_t kept = 0;
    for (size_t i = 0; i < groups->ranked_count; i++)
        if (groups->ranked[i] != dropped)
            groups->ranked[kept++] = groups->ranked[i];
    groups->ranked_count = kept;
}

rt_work_end rt_examples_confirm(const rt_diff *diff, rt_groups *groups, rt_example_work *work,
                                rt_error *err)
{
    batch self = {.diff = diff, .work = work};
    for (size_t i = 0; i < RT_MIN(groups->ranked_count, MOST_SHRUNK); i++) {
        rt_group *group = groups->ranked[i];
        if (group->kind == RT_TIMEOUT || group->is_overflow)
            continue;
        add_candidate(&self, group);
        self.candidates[self.count - 1].is_suspect =
            group->origin == RT_FROM_PROBE_AFTER_ERROR && group->count == 0;
    }
    rt_work_end end = test_candidates(&self, err);
    bool are_stable =
        end == RT_WORK_DONE && !self.is_unstable[RT_BEFORE] && !self.is_unstable[RT_AFTER];
    for (const candidate *c = self.candidates; c < self.candidates + self.count; c++) {
        c->group->is_confirmed = are_stable && !c->is_refuted;
        if (c->is_refuted && c->is_suspect) /* the error that did it has a group of its own */
            drop_group(groups, c->group);
    }
    free_batch(&self);
    return end;
}

/* A side that is a run gives the start of the trace that it has. */
static rt_work_end play(void *context, const rt_scenario *scenario, const rt_trace *traces[2],
                        rt_error *err)
{
    batch *self = context;
    const rt_builds builds = rt_diff_builds(self->diff);
    rt_work_end end = rt_drive_one(&builds, scenario, traces, err);
    rt_arena_reset(&self->scratch);
    for (int side = 0; side < 2 && end == RT_WORK_DONE; side++) {
        if (!traces[side]) {
            self->cuts[side] = rt_trace_cut(
                &self->scratch, &self->current->group->example.traces[side], scenario->step_count);
            traces[side] = &self->cuts[side];
        }
        self->current->is_suspect |= traces[side]->fault_cause == RT_ERROR_REPLY;
    }
    rt_progress("shrinking", self->current - self->candidates, (int64_t)self->count);
    return end;
}

static bool keeps_condition(void *context, const rt_scenario *next, const rt_scenario *best)
{
    batch *self = context;
    rt_arena_reset(&self->scratch);
    return rt_condition_allows(&self->current->group->condition,
                               rt_scenario_input(&self->scratch, next),
                               rt_scenario_input(&self->scratch, best));
}

RT_MUST_USE static rt_work_end shrink_one(batch *self, candidate *c, int64_t max_steps,
                                          bool survives_errors, rt_error *err)
{
    const rt_diff *diff = self->diff;
    const rt_builds builds = rt_diff_builds(diff);
    const rt_difference_test test = rt_diff_test(diff);
    const rt_scenario *found = &c->group->example.traces->scenario;
    const rt_shrink_problem problem = {
        .property = rt_difference_property(&test),
        .play = play,
        .allows = c->group->condition.count ? keeps_condition : NULL,
        .context = self,
        .entry = diff->ranges ? rt_corpus_entry_of(diff->ranges, found) : NULL,
        .forces_dice = rt_builds_force_dice(&builds),
        .only_cuts = !rt_diff_has_two_engines(diff),
        .max_steps = max_steps};
    rt_shrink_result result;
    self->current = c;
    copy_example(&c->example, &c->group->example);
    rt_builds_survive_errors(&builds, survives_errors);
    bool ok = rt_shrink(&problem, &c->example, &result, err);
    rt_builds_survive_errors(&builds, false);

    c->is_suspect &= survives_errors;
    c->is_wanted = c->is_edited = result.is_edited;
    c->is_refuted = false;
    self->work->steps_left -= result.steps;
    self->work->out_of_budget += result.extent == RT_SHRUNK_TO_BUDGET;
    return !ok                                        ? RT_WORK_FAILED
           : result.extent == RT_SHRUNK_UNTIL_STOPPED ? RT_WORK_STOPPED
                                                      : RT_WORK_DONE;
}

/* Shrinks the wanted candidates and tests them. Those that deserve another try stay wanted. */
RT_MUST_USE static rt_work_end shrink_wanted(batch *self, bool survives_errors, rt_error *err)
{
    int64_t reserved = 0; /* for a cut and a test of each, on both sides */
    for (size_t i = 0; i < self->count; i++)
        reserved += 4 * rt_trace_cost(self->candidates[i].example.traces);

    rt_work_end end = RT_WORK_DONE;
    for (size_t i = 0; i < self->count && end == RT_WORK_DONE; i++)
        if (self->candidates[i].is_wanted)
            end = shrink_one(self, &self->candidates[i],
                             rt_share_of_steps(self->work->steps_left - reserved, self->count - i),
                             survives_errors, err);
    if (end == RT_WORK_DONE)
        end = test_candidates(self, err);
    for (candidate *c = self->candidates; c < self->candidates + self->count; c++)
        c->is_wanted = c->is_refuted && c->is_suspect;
    return end;
}

/* Takes for granted that a rule does not look ahead at its steps. */
static void cut_unplayed(const rt_diff *diff, rt_group *group)
{
    const rt_difference_test test = rt_diff_test(diff);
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
        else if (!has_stored_crash(diff, group))
            cut_unplayed(diff, group);
    }
    rt_work_end end = shrink_wanted(&self, true, err);
    if (end == RT_WORK_DONE)
        end = shrink_wanted(&self, false, err);
    for (const candidate *c = self.candidates; c < self.candidates + self.count; c++) {
        if (!c->is_refuted) {
            copy_example(&c->group->example, &c->example);
            c->group->is_shrunk = c->is_edited;
        }
        if (c->is_refuted || end == RT_WORK_STOPPED)
            cut_unplayed(diff, c->group);
    }
    free_batch(&self);
    return end;
}
