/* A game may part again at its very next step, so to play all the rest each time would be
 * quadratic. Each round plays a window of steps instead, which grows until the games part or end.
 * A larger window starts from the same state, since a fresh one would wipe out whatever the new
 * build has got wrong and not yet shown. */
#include "jobs/diff/resume.h"

#include "core/lookup.h"
#include "core/progress.h"
#include "jobs/diff/result.h"
#include "model/replay.h"
#include "model/state_drift.h"
#include "run/rounds.h"
#include "search/reload.h"

#include <stdlib.h>

enum {
    BATCH_GAMES = 256, /* keeps every process busy */
    BATCH_BYTES = 8 << 20,
    GROWTH = 3, /* of a window, so that a game costs a few times its length */
};
enum { FIRST_RELOAD_STEPS = 2000 }; /* enough for a few games; later ones add their length */

static const char UNSAVED[] = "no state can hold the game, which seeds its generator as it did in "
                              "an earlier step";

typedef struct {
    rt_arena arena, window_arena;
    rt_played_game original; /* on the old side */
    size_t finished, length; /* its steps with an outcome, and those to be played again */
    rt_group_origin origin;
    const rt_declaration *declaration; /* by which it last parted */
    rt_resumption resumption;
    rt_str state; /* to start from */
    size_t window, first_saved;
    bool is_open, is_unjudged;
    bool is_restored; /* so far, the old build has played it again as it did at first */
    bool is_foreign;  /* `state` may not be one that the new build could have saved */
} parted_game;

typedef struct {
    rt_tally *tally;
    rt_sample *sample;
    rt_runner runner, *for_probes; /* the sample's games are followed whatever they cost */
    rt_arena *arena;
    rt_unjudged *unjudged;
    parted_game batch[BATCH_GAMES];
    size_t count;
    int64_t done;
    rt_reload_test reloads; /* of the new build */
    rt_arena scratch;
} resumer;

static rt_unjudged *unjudged_of(const resumer *self, const parted_game *game)
{
    return &self->unjudged[game->declaration - self->tally->diff->allowance->at];
}

static void count_unjudged(resumer *self, parted_game *game, const char *obstacle)
{
    rt_unjudged *known = unjudged_of(self, game);
    if (game->is_unjudged && known->first)
        return;
    if (known->games + known->probes == 0) {
        known->first = rt_scenario_name(self->arena, &game->original.script.start);
        known->obstacle = rt_str_copy(self->arena, rt_str_of(obstacle)).at;
    }
    ++*(game->origin == RT_FROM_SAMPLE ? &known->games : &known->probes);
    game->is_unjudged = true;
}

static void give_up(resumer *self, parted_game *game, const char *obstacle)
{
    count_unjudged(self, game, obstacle);
    game->is_open = false;
}

static void open_game(resumer *self, const rt_kept_game *kept)
{
    const rt_diff *diff = self->tally->diff;
    parted_game *game = &self->batch[self->count++];
    rt_arena_reset(&game->arena);
    const rt_trace trace = rt_trace_copy(&game->arena, &kept->trace);
    game->original = rt_played_game_of(&game->arena, &trace);
    game->finished = rt_steps_finished(game->original.steps);
    /* One step more shows whether the new build ends the game there too. */
    game->length = RT_MIN(game->finished + 1, trace.scenario.step_count);
    game->origin = (rt_group_origin)kept->tag;
    game->declaration = kept->declaration;
    game->resumption = (rt_resumption){.given = trace.scenario.given};
    game->state = trace.scenario.given;
    game->window = kept->step + 1;
    game->first_saved = kept->step - (kept->step > 0);
    game->is_open = game->is_restored = true;
    game->is_unjudged = game->is_foreign = false;
    if (kept->is_unsaved)
        give_up(self, game, UNSAVED);
    if (rt_diff_has_two_engines(diff))
        return;
    game->is_open = false;
    if (kept->step + 1 < game->finished || kept->trace.status != RT_OK ||
        kept->declaration->moves.count)
        give_up(self, game, "a side is a run, which cannot go on from a state");
}

static bool plan_windows(void *context, rt_round *round, rt_error *err)
{
    resumer *self = context;
    (void)err;
    for (parted_game *game = self->batch; game < self->batch + self->count; game++) {
        if (!game->is_open)
            continue;
        rt_arena_reset(&self->scratch);
        size_t first = game->resumption.first_step;
        rt_scenario window = rt_played_game_from(&self->scratch, &game->original, game->state,
                                                 first, RT_MIN(game->window, game->length - first));
        window.save =
            rt_save_steps(&self->scratch, game->first_saved, window.step_count - game->first_saved);
        rt_round_add(round, &window, game);
    }
    rt_progress("going on from saved states",
                self->done + (int64_t)(self->count - rt_round_size(round)),
                self->tally->parted.count);
    return true;
}

/* Going on from the old state drops whatever else the new build has saved. So that must be
 * declared, or be shown by the outcomes, where it has been judged. */
static void check_dropped(resumer *self, parted_game *game, const rt_trace *traces[2],
                          const rt_steps steps[2], size_t step)
{
    rt_arena *scratch = &self->tally->scratch;
    rt_difference_test test = rt_diff_test(self->tally->diff);
    test.resumption = game->resumption;
    const rt_compare_options options =
        rt_allowance_narrow(&test, scratch, &traces[RT_BEFORE]->scenario);
    const rt_state_drift drift =
        rt_states_compare(scratch, &options, game->declaration->fields, traces, steps, step);
    game->is_foreign = drift.is_foreign;
    if (drift.is_missing)
        count_unjudged(self, game, "the new build saved no state, which takes play.state");
    else if (drift.undeclared)
        count_unjudged(self, game,
                       rt_format(scratch,
                                 "the saved states also differ in \"%s\", which going on from the "
                                 "old one drops\nif that is part of this change, add it to the "
                                 "entry's fields",
                                 drift.undeclared));
}

/* Without these, the condition of a second bug would have few steps to be told from. */
static void keep_agreeing(resumer *self, const parted_game *game, const rt_trace *old, size_t steps)
{
    if (game->origin == RT_FROM_SAMPLE && steps > 0)
        rt_tally_agreeing(self->tally, &(rt_kept_game){.trace = *old,
                                                       .resumption = game->resumption,
                                                       .step = steps,
                                                       .declaration = game->declaration});
}

/* Of the declarations' conditions, after `step` of the window. */
static const rt_value *totals_after(const resumer *self, const parted_game *game,
                                    const rt_trace *old, size_t step)
{
    rt_arena *scratch = &self->tally->scratch;
    rt_value *totals = rt_value_new(scratch, RT_MAP);
    rt_game played = {0};
    RT_FOR_EACH (rt_declaration, declaration, *self->tally->diff->allowance) {
        if (!declaration->condition || !rt_expr_has_totals(declaration->condition))
            continue;
        if (!played.trace)
            played = rt_game_resumed(scratch, old, rt_trace_steps(scratch, old), game->resumption);
        const rt_scope scope = rt_game_scope(&played, step);
        rt_expr_carry_totals(declaration->condition, &scope, scratch, totals);
    }
    return totals;
}

/* The games part after `step` of the window. */
static void go_on_from_state(resumer *self, parted_game *game, const rt_trace *traces[2],
                             const rt_steps steps[2], size_t step)
{
    const rt_trace *old = traces[RT_BEFORE];
    size_t next = game->resumption.first_step + step + 1;
    bool ends[2];
    for (int side = 0; side < 2; side++)
        ends[side] = traces[side]->is_over && rt_steps_finished(steps[side]) == step + 1;
    if (ends[RT_BEFORE] != ends[RT_AFTER] && step + 1 == old->scenario.step_count &&
        next < game->length) {
        game->window++; /* so that the ending shows, and is judged */
        return;
    }
    if (ends[RT_BEFORE] || next >= game->length || !steps->at[step].outcome) {
        keep_agreeing(self, game, old, step);
        game->is_open = false;
        return;
    }
    const rt_str state = rt_trace_states(&self->tally->scratch, old)[step];
    if (game->first_saved && step <= game->first_saved) {
        game->first_saved = step - (step > 0);
    } else if (old->unsaved.len || traces[RT_AFTER]->unsaved.len) {
        give_up(self, game, UNSAVED);
    } else if (state.len == 0) {
        give_up(self, game, "the old build saved no state, which takes play.state");
    } else {
        keep_agreeing(self, game, old, step);
        check_dropped(self, game, traces, steps, step);
        const rt_value *totals = totals_after(self, game, old, step);
        rt_arena_reset(&game->window_arena);
        game->resumption.totals = rt_value_json(&game->window_arena, totals);
        game->state = rt_str_copy(&game->window_arena, state);
        game->resumption.before = rt_value_json(&game->window_arena, steps->at[step].outcome);
        game->resumption.first_step = next;
        game->window = RT_MIN(step + 1, game->window);
        game->first_saved = 0;
    }
}

/* The side that refuses to start from the state, or -1. A build that crashes on a state unlike its
 * own has refused it too, since no game of its own would have gone there. */
static int refusing_side(const parted_game *game, const rt_trace *traces[2],
                         const rt_judgement *judgement)
{
    if (game->is_foreign && rt_trace_is_fault(traces[RT_AFTER]) &&
        !rt_trace_is_fault(traces[RT_BEFORE]))
        return RT_AFTER;
    bool was_played = game->resumption.first_step && game->resumption.first_step < game->finished;
    for (int side = 0; side < 2 && was_played && judgement->difference.kind != RT_MOVES; side++)
        if (traces[side]->status == RT_REJECTED && traces[side]->steps_begun == 1 &&
            !judgement->is_declared)
            return side;
    return -1;
}

/* A state that lacks something starts another game, which may never reach what the original did.
 * That game is still compared, since a difference in it is a real one. */
static void check_restored(resumer *self, parted_game *game, const rt_trace *old)
{
    size_t first = game->resumption.first_step;
    if (!game->is_restored || first == 0)
        return;
    rt_arena *scratch = &self->tally->scratch;
    const rt_compare_options *options = &self->tally->diff->compare_options;
    const rt_steps steps = rt_trace_steps(scratch, old);
    for (size_t at = first; at < RT_MIN(first + old->scenario.step_count, game->finished); at++) {
        if (rt_value_equal(
                rt_compare_view(scratch, options, rt_steps_at(steps, at - first)).outcome,
                rt_compare_view(scratch, options, game->original.steps.at[at]).outcome))
            continue;
        count_unjudged(self, game,
                       rt_format(scratch,
                                 "the old build's saved state lacks something: going on after "
                                 "step %zu, it plays step %zu otherwise than before",
                                 first - 1, at));
        game->is_restored = false;
        return;
    }
}

static void add_difference(resumer *self, parted_game *game, const rt_trace *traces[2],
                           const rt_difference *difference)
{
    rt_trace pair[2] = {*traces[RT_BEFORE], *traces[RT_AFTER]};
    /* A crash may come of saving, and then repeats only with it. */
    if (!rt_trace_is_fault(pair) && !rt_trace_is_fault(pair + 1))
        pair[RT_BEFORE].scenario.save = pair[RT_AFTER].scenario.save = (rt_str){0};
    rt_tally_difference(self->tally, (const rt_trace *[]){pair, pair + 1}, difference, game->origin,
                        game->resumption);
    self->sample->declared -= game->origin == RT_FROM_SAMPLE;
    game->is_open = false;
}

static bool take_window(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    resumer *self = context;
    parted_game *game = tag;
    const rt_trace *old = traces[RT_BEFORE];
    rt_arena *scratch = &self->tally->scratch;
    rt_judgement judgement;
    rt_tally_judge(self->tally, traces, game->resumption, &judgement);
    for (int side = 0; side < 2 && game->origin == RT_FROM_SAMPLE; side++)
        rt_runner_refund(&self->runner, traces[side]);
    int refusing = refusing_side(game, traces, &judgement);
    if (refusing < 0 && !judgement.difference.kind)
        check_restored(self, game, old);
    bool is_new_ground = game->resumption.first_step || game->declaration->moves.count;
    if (refusing < 0 && !judgement.difference.kind && !judgement.excused_by_draw && is_new_ground)
        rt_changed_cuts_add(&self->sample->cuts, traces, RT_FROM_PROBE, game->resumption);

    size_t played = old->scenario.step_count;
    bool is_whole = (old->is_over && traces[RT_AFTER]->is_over) || old->status != RT_OK ||
                    game->resumption.first_step + played == game->length;
    if (refusing >= 0) {
        rt_str message = traces[refusing]->message;
        const char *reason = rt_str_copy(scratch, rt_str_take_line(&message)).at;
        give_up(self, game,
                rt_format(
                    scratch, "the %s build %s the old state: %.200s", rt_diff_side_names[refusing],
                    rt_trace_is_fault(traces[refusing]) ? "cannot go on from" : "refuses", reason));
    } else if (judgement.difference.kind) {
        add_difference(self, game, traces, &judgement.difference);
    } else if (judgement.excused_by_draw) {
        give_up(self, game, "a draw that is declared with no fields then fell differently");
    } else if (judgement.parted_by || (judgement.parts_at_step && !is_whole)) {
        game->declaration = judgement.parts_at_step;
        go_on_from_state(self, game, traces, judgement.difference.steps, judgement.difference.step);
    } else if (is_whole) {
        keep_agreeing(self, game, old,
                      judgement.parts_at_step ? judgement.difference.step
                                              : rt_steps_finished(rt_trace_steps(scratch, old)));
        game->is_open = false;
    } else {
        game->window *= GROWTH;
    }
    if (self->tally->has_failed)
        *err = self->tally->failure;
    return !self->tally->has_failed;
}

/* Going on also drops whatever the new build keeps and does not save, which no state shows. So its
 * own games must go on from its own states. */
RT_MUST_USE static rt_work_end test_new_states(resumer *self, rt_error *err)
{
    rt_reload_test *test = &self->reloads;
    rt_work_end end = RT_WORK_DONE;
    for (parted_game *game = self->batch; game < self->batch + self->count; game++) {
        if (end != RT_WORK_DONE || test->failures || game->resumption.first_step == 0 ||
            (test->runner->budget += (int64_t)game->length) <= test->runner->steps)
            continue;
        rt_arena_reset(&self->scratch);
        const rt_scenario scenario = rt_played_game_from(
            &self->scratch, &game->original, game->original.script.start.given, 0, game->length);
        end = rt_reload_game(test, &scenario, err);
    }
    for (size_t i = 0; i < self->count && test->failures; i++)
        if (self->batch[i].resumption.first_step)
            count_unjudged(self, &self->batch[i],
                           "the new build's saved state lacks something, which going on drops; "
                           "`ruletrace check` on this corpus shows what");
    return end;
}

/* Leaves the batch empty after the last. */
static void fill_batch(resumer *self)
{
    rt_kept_game kept;
    size_t bytes = 0;
    int64_t probe_steps = rt_runner_steps_left(self->for_probes);
    self->done += (int64_t)self->count;
    self->count = 0;
    while (self->count < BATCH_GAMES && bytes < BATCH_BYTES &&
           rt_game_file_next(&self->tally->parted, &kept)) {
        if (kept.tag != RT_FROM_SAMPLE && probe_steps <= 0)
            continue;
        open_game(self, &kept);
        int64_t length = (int64_t)self->batch[self->count - 1].length;
        probe_steps -= kept.tag == RT_FROM_SAMPLE ? 0 : length * 2 * GROWTH;
        bytes +=
            kept.trace.scenario.given.len + kept.trace.scenario.steps.len + kept.trace.played.len;
    }
}

rt_work_end rt_resume_parted(rt_tally *tally, rt_sample *sample, rt_runner *for_probes,
                             rt_arena *arena, rt_unjudged *unjudged, rt_error *err)
{
    if (tally->parted.count == 0)
        return RT_WORK_DONE;
    resumer *self = rt_alloc(1, sizeof *self);
    self->tally = tally;
    self->sample = sample;
    self->for_probes = for_probes;
    self->runner = rt_diff_runner(tally->diff);
    self->runner.whole = for_probes;
    self->arena = arena;
    self->unjudged = unjudged;
    rt_runner new_build = {.pools = {self->runner.pools[RT_AFTER]},
                           .deadline_us = self->runner.deadline_us,
                           .has_budget = true,
                           .budget = FIRST_RELOAD_STEPS};
    self->reloads = (rt_reload_test){&new_build, new_build.pools[0], arena,
                                     .compare_options = tally->diff->compare_options};
    rt_game_file_rewind(&tally->parted);
    rt_work_end end;
    do {
        fill_batch(self);
        end = rt_game_file_check(&tally->parted, err)
                  ? rt_runner_search(&self->runner,
                                     (rt_search){plan_windows, take_window, .context = self}, err)
                  : RT_WORK_FAILED;
        if (end == RT_WORK_DONE)
            end = test_new_states(self, err);
    } while (end == RT_WORK_DONE && self->count > 0);
    for (parted_game *game = self->batch; game < self->batch + BATCH_GAMES; game++) {
        rt_arena_free(&game->arena);
        rt_arena_free(&game->window_arena);
    }
    rt_arena_free(&self->reloads.example.arena);
    rt_arena_free(&self->scratch);
    free(self);
    rt_game_file_free(&tally->parted);
    return end;
}
