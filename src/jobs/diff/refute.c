/* Trials are played one at a time, so that they are the same whatever -j is. */
#include "jobs/diff/refute.h"

#include "core/progress.h"
#include "search/explain/learn.h"
#include "search/explain/mutate.h"

enum {
    MOST_ROUNDS = 12,   /* of learning anew: as many as a condition can have clauses */
    TELLING_TRIALS = 4, /* for each clause: those that do make it false */
    MOST_TRIALS = 3 * TELLING_TRIALS, /* since an edit often fails to */
    DONORS_TRIED = 200, /* so a clause that is false for one step in 50 mostly finds one */
};

typedef struct {
    const rt_diff *diff;
    const rt_groups *groups;
    rt_group *group;
    rt_group_evidence *found;
    rt_runner *runner;
    rt_arena *arena, scratch;
    rt_buf key;
    rt_work_end end;
    rt_error *err;
} refuter;

static bool is_of_group(refuter *self, const rt_trace *const traces[2],
                        const rt_difference *difference)
{
    rt_difference_key(&self->key, traces, difference);
    return rt_groups_have(self->groups, rt_buf_str(&self->key), self->group);
}

/* A trial ends with the step in which its parent parted, and so before the tolerance is passed. */
static bool parts_in_step(refuter *self, const rt_compare_options *options,
                          const rt_trace *const traces[2], size_t step)
{
    rt_difference up_to = {.step = step};
    rt_steps_of_pair(&self->scratch, traces, up_to.steps);
    const rt_parting *parting = rt_parting_find(&self->scratch, options, &up_to);
    return parting && parting->cause == RT_BY_JUMP &&
           rt_parting_origin(parting)->step == (int64_t)step;
}

/* A game that differs in another way, or does not get to its last step, tells nothing. */
static void take_trial(refuter *self, const rt_point *parent, const rt_trace *const traces[2])
{
    const rt_difference_test test = rt_diff_test(self->diff);
    rt_evidence *evidence = &self->found->evidence;
    rt_arena *scratch = &self->scratch;
    rt_trial trial = {*parent, *parent, false};
    rt_judgement judgement;
    rt_differing_step step;
    rt_difference_judge(&test, scratch, traces, &judgement);
    if (judgement.difference.kind) {
        if (!is_of_group(self, traces, &judgement.difference) ||
            !rt_differing_step_of(&test, traces, scratch, &step))
            return;
        trial.mutant =
            rt_point_of_step(evidence->focus, &step.scope, rt_str_copy(self->arena, step.changed));
        trial.still_differs = true;
    } else {
        const rt_game game =
            rt_game_resumed(scratch, traces[RT_BEFORE], rt_trace_steps(scratch, traces[RT_BEFORE]),
                            (rt_resumption){0});
        size_t last = traces[RT_BEFORE]->scenario.step_count - 1;
        if (judgement.is_declared || rt_steps_finished(game.steps) <= last)
            return;
        trial.mutant.scope = rt_game_scope(&game, last);
        trial.still_differs =
            self->group->has_parted && parts_in_step(self, &test.options, traces, last);
    }
    trial.mutant.scope = rt_scope_copy(self->arena, &trial.mutant.scope);
    *RT_PUSH(self->arena, evidence->trials.at, evidence->trials.count) = trial;
}

static void play(refuter *self, const rt_point *parent, const rt_script *script)
{
    const rt_scenario scenario = rt_script_write(&self->scratch, script);
    const rt_trace *traces[2];
    if ((self->end = rt_runner_play_one(self->runner, &scenario, traces, self->err)) ==
        RT_WORK_DONE)
        take_trial(self, parent, traces);
}

/* One that can be played again, and that only this term holds for; or SIZE_MAX. */
static size_t choose_member(refuter *self, rt_condition *condition, size_t term)
{
    const rt_points members = self->found->evidence.members;
    size_t chosen = SIZE_MAX;
    for (size_t at = 0, seen = 0; at < members.count; at++) {
        bool is_own = self->found->scenarios.at[at] != NULL;
        for (size_t k = 0; k < condition->count && is_own; k++)
            is_own = rt_term_holds(condition->focus, &condition->terms[k], &members.at[at]) ==
                     (k == term);
        if (is_own && rt_runner_random_below(self->runner, ++seen) == 0)
            chosen = at;
    }
    return chosen;
}

static const rt_point *choose_donor(refuter *self, rt_clause clause)
{
    const rt_evidence *evidence = &self->found->evidence;
    for (int i = 0; i < DONORS_TRIED; i++) {
        const rt_point *donor =
            &evidence->others.at[rt_runner_random_below(self->runner, evidence->others.count)];
        if (!rt_clause_holds(evidence->focus, &clause, donor))
            return donor;
    }
    return NULL;
}

static bool can_play(const refuter *self)
{
    return self->end == RT_WORK_DONE && rt_runner_can_go_on(self->runner);
}

/* Returns whether the clause is refuted. */
static bool try_clause(refuter *self, size_t term, const rt_clause *clause)
{
    const rt_evidence *evidence = &self->found->evidence;
    rt_condition condition = self->group->condition;
    for (int i = 0; i < MOST_TRIALS && can_play(self) &&
                    rt_trials_of(evidence, clause).broken < TELLING_TRIALS;
         i++) {
        size_t member = choose_member(self, &condition, term);
        const rt_point *donor = choose_donor(self, *clause);
        if (member == SIZE_MAX || !donor)
            break;
        const rt_mutation mutation = {evidence->focus, clause, &evidence->members.at[member], donor,
                                      rt_runner_random(self->runner)};
        rt_arena_reset(&self->scratch);
        rt_script script = rt_script_of(&self->scratch, self->found->scenarios.at[member]);
        if (rt_mutate(&mutation, &script))
            play(self, mutation.member, &script);
    }
    return rt_trials_refute(rt_trials_of(evidence, clause));
}

static bool is_refuted(refuter *self)
{
    const rt_condition *condition = &self->group->condition;
    bool refuted = false;
    for (size_t term = 0; term < condition->count; term++)
        for (size_t i = 0; i < condition->terms[term].count; i++)
            refuted |= try_clause(self, term, &condition->terms[term].clauses[i]);
    return refuted;
}

static bool is_confirmed(const rt_evidence *evidence, const rt_term *term)
{
    for (size_t i = 0; i < term->count; i++)
        if (!rt_trials_confirm(rt_trials_of(evidence, &term->clauses[i])))
            return false;
    return true;
}

rt_work_end rt_refute(const rt_diff *diff, const rt_groups *groups, rt_group *group,
                      rt_group_evidence *found, rt_runner *runner, rt_arena *arena, rt_error *err)
{
    refuter self = {.diff = diff,
                    .groups = groups,
                    .group = group,
                    .found = found,
                    .runner = runner,
                    .arena = arena,
                    .end = RT_WORK_DONE,
                    .err = err};
    for (int round = 0; is_refuted(&self); round++) {
        rt_progress("testing conditions", round, MOST_ROUNDS);
        group->condition =
            round < MOST_ROUNDS ? rt_condition_learn(&found->evidence, arena) : (rt_condition){0};
    }
    if (found->evidence.is_tentative && !is_confirmed(&found->evidence, group->condition.terms))
        group->condition.count = 0;
    rt_arena_free(&self.scratch);
    rt_buf_free(&self.key);
    return self.end;
}
