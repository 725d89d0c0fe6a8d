/* The two sides of a change stand in two checkouts, so that `diff` can run both. */
#include "jobs/bisect/confirm.h"

#include "jobs/bisect/edit.h"
#include "jobs/diff/diff.h"
#include "jobs/record/record.h"

enum { SEEDS_PER_CASE = 32 }; /* so that most of its branches are played again */

/* A revision on a clean build. */
typedef struct {
    rt_revision *revision;
    rt_built built;
    rt_behaviour seen;
    rt_trials trials;  /* for the cases in which it shows what the other side lacks */
    rt_engine watcher; /* that the diff runs */
} side;

typedef struct {
    rt_bisect_oracle *oracle;
    rt_builder *builder;
    const rt_evidence *evidence;
    rt_arena scratch;
    side sides[2];
    bool *is_unsettled; /* for each case */
    bool was_lucky;
} confirmation;

/* A clean build has contradicted what the search saw. */
static rt_bisect_end disbelieve(const confirmation *self, const rt_revision *revision,
                                const char *how, rt_error *err)
{
    rt_error_set(err, RT_ERROR_ENGINE, "%s disagrees with itself: a second clean build of it %s",
                 revision->commit.id, how);
    return revision->is_certain || self->oracle->builds_clean ? RT_BISECT_NONDETERMINISTIC
                                                              : RT_BISECT_STALE;
}

static rt_bisect_end build(confirmation *self, side *it, int checkout, rt_error *err)
{
    rt_builder_announce(self->builder, "confirming", it->revision, 0);
    if (!rt_builder_build(self->builder, it->revision, checkout, true, &it->built, err))
        return RT_BISECT_FAILED;
    return it->revision->failure ? disbelieve(self, it->revision, "fails", err) : RT_BISECT_DONE;
}

static rt_bisect_end observe(confirmation *self, side *it, int checkout, rt_arena *arena,
                             rt_error *err)
{
    rt_revision *revision = it->revision;
    rt_bisect_end end = build(self, it, checkout, err);
    if (end != RT_BISECT_DONE)
        return end;
    if (!rt_behaviour_observe(self->evidence, &it->built.engine, NULL, arena, &it->seen, err))
        return err->kind == RT_ERROR_NO_GREETING || err->kind == RT_ERROR_UNFIT
                   ? disbelieve(self, revision, "does not run", err)
                   : RT_BISECT_FAILED;
    if (it->seen.summary.digest != self->oracle->behaviours.at[revision->behaviour].summary.digest)
        return disbelieve(self, revision, "behaves otherwise", err);
    revision->is_certain = true;
    return RT_BISECT_DONE;
}

/* A merge is blamed for what its branches lack, so what was seen of those must be right as well. */
static rt_bisect_end check_witnesses(confirmation *self, const rt_change *change, rt_error *err)
{
    rt_bisect_end end = RT_BISECT_DONE;
    for (size_t i = 0; i < change->witnesses.count && end == RT_BISECT_DONE; i++) {
        side witness = {.revision = rt_oracle_revision(self->oracle, change->witnesses.at[i])};
        if (witness.revision->behaviour >= 0 && !witness.revision->is_certain &&
            change->witnesses.at[i] != change->before)
            end = observe(self, &witness, RT_BEFORE, &self->scratch, err);
        rt_arena_reset(&self->scratch);
    }
    return end;
}

static rt_bisect_end repeat(confirmation *self, int at, rt_error *err)
{
    const side *it = &self->sides[at];
    return rt_oracle_repeat_often(self->oracle, it->revision, &it->built.engine, &it->seen,
                                  &self->sides[!at].seen, err);
}

/* The verdict on the same case on the other side, if that passes where this fails, or the reverse.
 */
static const rt_verdict *opposite_of(const confirmation *self, int at, const rt_verdict *own)
{
    const rt_verdict *other = rt_verdict_on(self->sides[!at].seen.check, own->golden);
    return other && own->status != RT_SKIPPED && other->status != RT_SKIPPED &&
                   (own->status == RT_PASSED) != (other->status == RT_PASSED)
               ? other
               : NULL;
}

/* Of two opposite verdicts, the one that luck could not have given makes the trial. A property that
 * was never put to the test has shown no failure. */
static rt_bisect_end plan_trials(confirmation *self, int at, rt_error *err)
{
    side *it = &self->sides[at];
    const rt_check *check = it->seen.check;
    for (size_t i = 0; check && i < check->row_count; i++) {
        const rt_verdict *own = &check->rows[i].verdict, *other = opposite_of(self, at, own);
        if (other && rt_trial_goal_for(other) && rt_trial_goal_for(own) != RT_SHOWS_HOLDING &&
            !rt_trial_plan(check, &it->built.engine, own, other,
                           RT_APPEND(self->builder->arena, it->trials), err))
            return RT_BISECT_FAILED;
    }
    return RT_BISECT_DONE;
}

static size_t number_of(const confirmation *self, const rt_case *golden)
{
    return (size_t)(golden - self->evidence->check->suite->cases);
}

/* A trial that overturns a verdict joins the evidence, with no more games than that took. */
static void keep_trial(confirmation *self, const side *it, rt_trial trial, rt_trial_end end)
{
    rt_arena *arena = self->builder->arena;
    rt_trials *kept = self->evidence->trials;
    trial.games = end == RT_OVERTURNED_BY_EXAMPLE ? 0 : trial.games;
    trial.reason =
        rt_format(arena,
                  "%s %s at %s too, though its sample did not show that; the search was "
                  "made again with the games that do",
                  trial.golden->name.at, trial.goal == RT_SHOWS_FAILURE ? "fails" : "holds",
                  rt_builder_name(self->builder, it->revision));
    *RT_PUSH(arena, kept->at, kept->count) = trial;
    self->was_lucky = true;
}

static rt_bisect_end run_trials(confirmation *self, const side *it, rt_trials trials, rt_error *err)
{
    RT_FOR_EACH (rt_trial, trial, trials) {
        const rt_verdict *seen = rt_verdict_on(it->seen.check, trial->golden);
        if (!seen)
            continue;
        rt_verdict verdict = *seen;
        rt_trial_end end;
        if (!rt_trial_run(it->seen.check, &it->built.engine, trial, &verdict, &end, err))
            return RT_BISECT_FAILED;
        if (end == RT_TRIAL_UNDECIDED)
            self->is_unsettled[number_of(self, trial->golden)] = true;
        else if (end != RT_TRIAL_UPHELD)
            keep_trial(self, it, *trial, end);
    }
    return RT_BISECT_DONE;
}

/* A branch may have had the fault that its merge is blamed for, and have passed by luck. */
static rt_bisect_end try_witness(confirmation *self, size_t commit, rt_error *err)
{
    side witness = {.revision = rt_oracle_revision(self->oracle, commit)};
    if (witness.revision->behaviour < 0 || witness.revision == self->sides[RT_BEFORE].revision)
        return RT_BISECT_DONE;
    rt_bisect_end end = observe(self, &witness, RT_SEARCH_CHECKOUT, &self->scratch, err);
    for (int at = RT_BEFORE; at <= RT_AFTER && end == RT_BISECT_DONE; at++)
        end = run_trials(self, &witness, self->sides[at].trials, err);
    rt_arena_reset(&self->scratch);
    return end;
}

/* The new side's trials are planned already. If the sides share a folder, the old one is in place
 * before and after. */
static rt_bisect_end rule_out_luck(confirmation *self, const rt_change *change, bool is_old_intact,
                                   rt_error *err)
{
    side *old = &self->sides[RT_BEFORE], *new = &self->sides[RT_AFTER];
    rt_bisect_end end;
    if ((end = plan_trials(self, RT_BEFORE, err)) != RT_BISECT_DONE ||
        (end = run_trials(self, old, new->trials, err)) != RT_BISECT_DONE)
        return end;
    bool swaps = !is_old_intact && old->trials.count;
    if ((swaps && (end = build(self, new, RT_AFTER, err)) != RT_BISECT_DONE) ||
        (end = run_trials(self, new, old->trials, err)) != RT_BISECT_DONE ||
        (swaps && (end = build(self, old, RT_BEFORE, err)) != RT_BISECT_DONE))
        return end;
    RT_FOR_EACH (size_t, witness, change->witnesses)
        if (end == RT_BISECT_DONE && !self->was_lucky && (old->trials.count || new->trials.count))
            end = try_witness(self, *witness, err);
    return end == RT_BISECT_DONE && self->was_lucky ? RT_BISECT_LUCKY : end;
}

/* Lists the cases that broke or were fixed, and gives scenarios that should show how. */
static rt_source describe_cases(const confirmation *self, rt_bisect_effect *effect)
{
    rt_arena *arena = self->builder->arena;
    const rt_check *after = self->sides[RT_AFTER].seen.check;
    RT_ARRAY(rt_scenario) scenarios = {0};
    effect->has_cases = true;
    for (size_t i = 0; i < after->row_count; i++) {
        const rt_verdict *new = &after->rows[i].verdict,
                         *old = rt_verdict_on(self->sides[RT_BEFORE].seen.check, new->golden);
        if (!old || old->status == new->status ||
            (rt_case_status_fails(old->status) && rt_case_status_fails(new->status)))
            continue;
        const rt_verdict *failure = rt_case_status_fails(new->status) ? new : old;
        const char *how = failure->status == RT_FAILED ? failure->message : failure->failure;
        bool is_unsettled = self->is_unsettled[number_of(self, new->golden)];
        rt_bisect_cases *list = is_unsettled ? &effect->unsettled : &effect->cases;
        *RT_PUSH(arena, list->at, list->count) =
            (rt_bisect_case){new->golden->name, {old->status, new->status}, how};
        if (is_unsettled)
            continue;
        int64_t count = failure->example ? 1 : new->golden->stated ? 0 : SEEDS_PER_CASE;
        for (int64_t k = 0; k < count; k++) {
            rt_scenario *scenario = RT_APPEND(arena, scenarios);
            *scenario = failure->example ? failure->example->scenario
                                         : rt_case_scenario(arena, new->golden);
            scenario->index = k;
            scenario->save = (rt_str){0};
            scenario->seed += (uint64_t)k;
        }
    }
    return rt_source_of_list(scenarios.at, scenarios.count);
}

/* Released builds share one folder, so making the new one may have unmade the old. */
static bool is_old_side_intact(const confirmation *self)
{
    if (self->builder->git || !self->builder->request->build.line)
        return true;
    const side *old = &self->sides[RT_BEFORE];
    rt_arena arena = {0};
    rt_behaviour now;
    rt_error unmade;
    bool is_intact =
        rt_behaviour_observe(self->evidence, &old->built.engine, NULL, &arena, &now, &unmade) &&
        now.summary.digest == old->seen.summary.digest;
    rt_arena_free(&arena);
    return is_intact;
}

/* Puts a run of the old side in the place of its engine. */
RT_MUST_USE static bool record_old_side(confirmation *self, rt_diff *diff, rt_run *run,
                                        rt_error *err)
{
    rt_arena *arena = self->builder->arena;
    rt_side *old = &diff->sides[RT_BEFORE];
    const char *path = rt_builder_scratch_file(self->builder, "old.db", err);
    rt_record record = {.source = diff->source, .name = "old", .replace = true};
    bool ok = path && (old->store = record.store = rt_store_open(path, RT_STORE_CREATE, err)) &&
              (record.pool = rt_pool_open(&self->sides[RT_BEFORE].built.engine, err)) &&
              rt_record_run(&record, arena, &(rt_record_result){0}, err);
    rt_pool_free(record.pool);
    old->run = run;
    return ok && rt_store_find_run(old->store, arena, "old", run, err) &&
           rt_run_require_complete(run, err);
}

static void note_long_examples(rt_arena *arena, const rt_diff *diff, const rt_diff_result *result,
                               rt_bisect_effect *effect)
{
    bool is_long = false;
    RT_FOR_EACH (rt_diff_group, group, result->groups)
        is_long |= group->example.step > 0;
    if (is_long && !rt_diff_has_two_engines(diff))
        *(rt_diff_cut *)RT_APPEND(arena, effect->cut_short) = (rt_diff_cut){
            .phase = rt_shrinking_phase,
            .cause =
                "--build, which overwrites one version with the other; give each its own folder"};
    RT_FOR_EACH (rt_diff_cut, cut, result->cut_short)
        if (cut->phase == rt_shrinking_phase)
            *(rt_diff_cut *)RT_APPEND(arena, effect->cut_short) = *cut;
}

/* Other dice bring a fault that was always there into other games. */
static const char *doubt_about_odds(const confirmation *self, const rt_diff_result *result)
{
    const rt_behaviour_summary *old = &self->sides[RT_BEFORE].seen.summary,
                               *new = &self->sides[RT_AFTER].seen.summary;
    RT_FOR_EACH (rt_diff_group, group, result->groups)
        if (group->has_odds)
            return NULL;
    if (old->crashes + old->timeouts && new->crashes + new->timeouts)
        return "the engine crashes or hangs both before and after it";
    return !result->groups.count && result->problems.count ? result->problems.at->message : NULL;
}

RT_MUST_USE static bool run_diff(confirmation *self, rt_diff *diff, rt_bisect_effect *effect,
                                 rt_error *err)
{
    for (int at = RT_BEFORE; at <= RT_AFTER; at++)
        if (!diff->sides[at].run &&
            !(diff->sides[at].pool = rt_bisect_open_side(diff->known, at, &self->sides[at].built,
                                                         &self->sides[at].watcher, err)))
            return false;
    /* Lines leave few suspects to undo. Without them it takes many builds, which are not spent
     * unasked. */
    const rt_side *new = &diff->sides[RT_AFTER];
    if (diff->known && !self->evidence->check &&
        (rt_pool_greeting(new->pool)->tells_lines || diff->effort > 1))
        rt_bisect_allow_undoing(self->builder, new->label, diff->known);
    rt_diff_result *result = RT_NEW(self->builder->arena, rt_diff_result, 1);
    if (!rt_diff_run(diff, self->builder->arena, result, err))
        return false;
    effect->counts = &result->counts;
    effect->groups = result->groups;
    note_long_examples(self->builder->arena, diff, result, effect);
    if (diff->by_odds)
        effect->doubt = doubt_about_odds(self, result);
    if (!result->groups.count && result->is_partial)
        effect->note = "the diff of its two sides was cut short";
    else if (!result->groups.count && result->has_untried_cuts)
        effect->note = "it changes chances or weights, and not all of those could be tried for an "
                       "effect on what is compared";
    return true;
}

/* If the sides cannot be diffed the change stands, with a note. */
static rt_bisect_end compare_sides(confirmation *self, rt_source *source, bool is_old_intact,
                                   rt_bisect_effect *effect, rt_error *err)
{
    rt_diff diff = {.sides = {{.label = self->sides[RT_BEFORE].revision->commit.id},
                              {.label = self->sides[RT_AFTER].revision->commit.id}},
                    .source = source,
                    .effort = self->evidence->effort,
                    .compare_options = self->evidence->compare_options,
                    .ranges = self->evidence->ranges,
                    .by_odds = self->evidence->by_odds,
                    .earlier = *self->evidence->examples};
    const char *ids[2] = {diff.sides[RT_BEFORE].label, diff.sides[RT_AFTER].label};
    if (!rt_bisect_read_edit(self->builder, ids, &diff.known, err))
        return RT_BISECT_FAILED;
    rt_run run;
    rt_bisect_end end = RT_BISECT_DONE;
    bool is_shown = true;
    if (diff.by_odds && !is_old_intact) {
        rt_error_set(err, RT_ERROR_INPUT,
                     "--by-odds runs two versions at once, and --build overwrites one with the "
                     "other; give each its own folder");
        return RT_BISECT_FAILED;
    }
    if (!is_old_intact) { /* it is built and in place: see confirm_sides() */
        is_shown = record_old_side(self, &diff, &run, err);
        if (is_shown)
            end = build(self, &self->sides[RT_AFTER], RT_AFTER, err);
    }
    is_shown = is_shown && (end != RT_BISECT_DONE || run_diff(self, &diff, effect, err));
    rt_pool_free(diff.sides[RT_BEFORE].pool);
    rt_pool_free(diff.sides[RT_AFTER].pool);
    rt_store_close(diff.sides[RT_BEFORE].store);
    if (is_shown)
        return end;
    if (diff.known && !rt_known_edit_check(diff.known, ids, err))
        return RT_BISECT_FAILED;
    effect->note = rt_format(self->builder->arena, "%s", err->text);
    if (diff.by_odds) /* other dice alone would have made it look like a change */
        return RT_BISECT_FAILED;
    return err->kind == RT_ERROR_SYSTEM ? RT_BISECT_FAILED : RT_BISECT_DONE;
}

static rt_bisect_end confirm_sides(confirmation *self, const rt_change *change,
                                   rt_bisect_effect *effect, rt_error *err)
{
    /* The effect points into the verdicts of cases, but into nothing that scenarios leave. */
    rt_arena *arena = self->evidence->check ? self->builder->arena : &self->scratch;
    rt_bisect_end end;
    if ((end = observe(self, &self->sides[RT_BEFORE], RT_BEFORE, arena, err)) != RT_BISECT_DONE ||
        (end = observe(self, &self->sides[RT_AFTER], RT_AFTER, arena, err)) != RT_BISECT_DONE ||
        (end = repeat(self, RT_AFTER, err)) != RT_BISECT_DONE ||
        (end = plan_trials(self, RT_AFTER, err)) != RT_BISECT_DONE)
        return end;
    bool is_old_intact = is_old_side_intact(self);
    if (!is_old_intact)
        end = build(self, &self->sides[RT_BEFORE], RT_BEFORE, err);
    if (end != RT_BISECT_DONE || (end = repeat(self, RT_BEFORE, err)) != RT_BISECT_DONE ||
        (end = rule_out_luck(self, change, is_old_intact, err)) != RT_BISECT_DONE)
        return end;
    rt_source own =
        self->evidence->check ? describe_cases(self, effect) : rt_evidence_corpus(self->evidence);
    rt_source *source = self->evidence->check || own.corpus ? &own : self->evidence->source;
    if (source->total)
        end = compare_sides(self, source, is_old_intact, effect, err);
    rt_source_free(&own);
    return end;
}

rt_bisect_end rt_bisect_confirm(rt_bisect_oracle *oracle, const rt_change *change,
                                rt_bisect_effect *effect, rt_error *err)
{
    confirmation self = {.oracle = oracle,
                         .builder = oracle->builder,
                         .evidence = &oracle->builder->request->evidence,
                         .sides = {{.revision = rt_oracle_revision(oracle, change->before)},
                                   {.revision = rt_oracle_revision(oracle, change->after)}}};
    if (self.evidence->check)
        self.is_unsettled = RT_NEW(self.builder->arena, bool, rt_evidence_size(self.evidence));
    rt_bisect_end end = check_witnesses(&self, change, err);
    if (end == RT_BISECT_DONE)
        end = confirm_sides(&self, change, effect, err);
    rt_arena_free(&self.scratch);
    return end;
}
