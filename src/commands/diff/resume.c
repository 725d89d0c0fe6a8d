/* A game may part again at its very next step, so to play all the rest each time would be
 * quadratic. Each round plays a window of steps instead, which grows until the games part or end.
 * A larger window starts from the same state, since a fresh one would wipe out whatever the new
 * build has got wrong and not yet shown. */
#include "commands/diff/resume.h"

#include "commands/diff/result.h"
#include "core/digest.h"
#include "core/lookup.h"
#include "core/progress.h"
#include "model/replay.h"

#include <stdlib.h>

enum { BATCH_GAMES = 256, BATCH_BYTES = 16 << 20, GROWTH = 3 };

typedef struct {
    rt_arena arena, window_arena;
    rt_scenario whole; /* the original, with the old side's dice and moves */
    size_t finished;   /* steps of the original */
    uint64_t *digests; /* of their outcomes; NULL if the dice cannot be made to fall alike */
    rt_group_origin origin;
    const rt_declaration *declaration; /* by which it last parted */
    rt_resumption resumption;
    rt_str state; /* to start from */
    size_t window, first_saved;
    bool is_open, is_unjudged, was_ended;
} parted_game;

typedef struct {
    rt_tally *tally;
    rt_sample *sample;
    int64_t *probe_steps;
    rt_arena *arena;
    rt_unjudged *unjudged;
    parted_game batch[BATCH_GAMES];
    size_t count, cursor;
    int64_t done;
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
        known->first = rt_scenario_name(self->arena, &game->whole);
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

static uint64_t digest_of_step(const rt_diff *diff, rt_arena *scratch, rt_step step)
{
    const rt_value *outcome = rt_compare_view(scratch, &diff->compare_options, step).outcome;
    return outcome ? rt_digest(rt_value_json(scratch, outcome)) : 0;
}

static void open_game(resumer *self, const rt_kept_game *kept)
{
    const rt_diff *diff = self->tally->diff;
    const rt_builds builds = rt_diff_builds(diff);
    parted_game *game = &self->batch[self->count++];
    rt_arena_reset(&game->arena);
    rt_arena_reset(&self->scratch);
    rt_scenario whole =
        rt_trace_repeat(&self->scratch, &kept->trace, rt_builds_force_dice(&builds));
    const rt_steps steps = rt_trace_steps(&self->scratch, &kept->trace);
    game->finished = rt_steps_finished(steps);
    game->digests =
        rt_builds_force_dice(&builds) ? RT_NEW(&game->arena, uint64_t, game->finished) : NULL;
    for (size_t at = 0; game->digests && at < game->finished; at++)
        game->digests[at] = digest_of_step(diff, &self->scratch, steps.at[at]);
    /* One step more shows whether the new build ends the game there too. */
    whole = rt_scenario_part(&self->scratch, &whole, 0, game->finished + 1);
    game->whole = rt_scenario_copy(&game->arena, &whole);
    game->origin = (rt_group_origin)kept->tag;
    game->declaration = kept->declaration;
    game->resumption = (rt_resumption){.given = game->whole.given};
    game->state = game->whole.given;
    game->window = kept->step + 1;
    game->first_saved = kept->step;
    game->is_open = true;
    game->is_unjudged = game->was_ended = false;
    if (rt_diff_has_two_engines(diff))
        return;
    game->is_open = false;
    if (kept->step + 1 < game->finished || kept->trace.status != RT_OK ||
        kept->declaration->moves.count)
        give_up(self, game, "a side is a run, which cannot go on from a state");
}

static rt_feed next_window(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    resumer *self = context;
    (void)err;
    while (self->cursor < self->count) {
        parted_game *game = *tag = &self->batch[self->cursor++];
        if (!game->is_open)
            continue;
        rt_arena_reset(&self->scratch);
        *scenario = rt_scenario_part(&self->scratch, &game->whole, game->resumption.first_step,
                                     game->window);
        scenario->given = game->state;
        scenario->save = rt_save_steps(&self->scratch, game->first_saved,
                                       scenario->step_count - game->first_saved);
        return RT_FEED_SCENARIO;
    }
    return RT_FEED_NOTHING;
}

typedef struct {
    rt_arena *arena;
    rt_words declared;
    RT_ARRAY(rt_field_change) shown; /* by the outcomes; only their values are kept */
    const char *found;
} state_search;

static void note_shown(void *context, const rt_field_change *change)
{
    state_search *search = context;
    *RT_PUSH(search->arena, search->shown.at, search->shown.count) = *change;
}

/* A state need not use the outcome's names, so a change is known by its values too. */
static void look_for_unshown(void *context, const rt_field_change *change)
{
    state_search *search = context;
    bool is_known = search->found || !change->values[RT_BEFORE] || !change->values[RT_AFTER];
    for (size_t i = 0; i < search->declared.count; i++)
        is_known |= rt_field_covers(search->declared.at[i], rt_str_of(change->path));
    RT_FOR_EACH (rt_field_change, shown, search->shown)
        is_known |= rt_value_equal(shown->values[RT_BEFORE], change->values[RT_BEFORE]) &&
                    rt_value_equal(shown->values[RT_AFTER], change->values[RT_AFTER]);
    if (!is_known)
        search->found = rt_str_copy(search->arena, rt_str_of(change->path)).at;
}

static void note_dropped(resumer *self, parted_game *game, const rt_trace *traces[2],
                         const rt_steps steps[2], size_t step, const rt_value *old_state)
{
    rt_arena *scratch = &self->tally->scratch;
    rt_unjudged *known = unjudged_of(self, game);
    const rt_step old = steps[RT_BEFORE].at[step], new = rt_steps_at(steps[RT_AFTER], step);
    if (!new.outcome || !rt_value_equal(old.choices, new.choices))
        return;
    if (traces[RT_AFTER]->is_over && rt_steps_finished(steps[RT_AFTER]) == step + 1) {
        known->endings += !game->was_ended && game->origin == RT_FROM_SAMPLE;
        game->was_ended = true;
    }
    const rt_value *new_state =
        known->state_field ? NULL : rt_trace_states(scratch, traces[RT_AFTER])[step];
    if (!new_state)
        return;
    state_search search = {.arena = scratch, .declared = game->declaration->fields};
    rt_compare_each_field(scratch, &(rt_compare_options){0}, old.outcome, new.outcome, note_shown,
                          &search);
    rt_compare_each_field(scratch, &self->tally->diff->compare_options, old_state, new_state,
                          look_for_unshown, &search);
    if (search.found)
        known->state_field = rt_str_copy(self->arena, rt_str_of(search.found)).at;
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

/* The games part after `step` of the window. */
static void go_on_from_state(resumer *self, parted_game *game, const rt_trace *traces[2],
                             const rt_steps steps[2], size_t step)
{
    const rt_trace *old = traces[RT_BEFORE];
    size_t next = game->resumption.first_step + step + 1;
    bool is_over = old->is_over && rt_steps_finished(*steps) == step + 1;
    if (is_over || next >= game->whole.step_count || !steps->at[step].outcome) {
        keep_agreeing(self, game, old, step);
        game->is_open = false;
        return;
    }
    const rt_value *state = rt_trace_states(&self->tally->scratch, old)[step];
    if (!state && step < game->first_saved) {
        game->first_saved = step;
    } else if (!state) {
        give_up(self, game, "the old build saved no state, which takes play.state");
    } else {
        keep_agreeing(self, game, old, step);
        note_dropped(self, game, traces, steps, step, state);
        rt_arena_reset(&game->window_arena);
        game->state = rt_value_json(&game->window_arena, state);
        game->resumption.before = rt_value_json(&game->window_arena, steps->at[step].outcome);
        game->resumption.first_step = next;
        game->window = RT_MIN(step + 1, game->window);
        game->first_saved = 0;
    }
}

/* The side that refuses to start from the state, or -1. */
static int refusing_side(const parted_game *game, const rt_trace *traces[2],
                         const rt_judgement *judgement)
{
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
    if (!game->digests || first == 0)
        return;
    rt_arena *scratch = &self->tally->scratch;
    const rt_steps steps = rt_trace_steps(scratch, old);
    for (size_t at = first; at < RT_MIN(first + old->scenario.step_count, game->finished); at++) {
        if (digest_of_step(self->tally->diff, scratch, rt_steps_at(steps, at - first)) ==
            game->digests[at])
            continue;
        count_unjudged(self, game,
                       rt_format(scratch,
                                 "the old build's saved state lacks something: going on after "
                                 "step %zu, it plays step %zu otherwise than before",
                                 first - 1, at));
        game->digests = NULL;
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
    if (game->origin != RT_FROM_SAMPLE)
        *self->probe_steps -= rt_trace_cost(old) + rt_trace_cost(traces[RT_AFTER]);
    int refusing = refusing_side(game, traces, &judgement);
    if (refusing < 0 && !judgement.difference.kind)
        check_restored(self, game, old);
    bool is_new_ground = game->resumption.first_step || game->declaration->moves.count;
    if (refusing < 0 && !judgement.difference.kind && !judgement.excused_by_draw && is_new_ground)
        rt_changed_cuts_add(&self->sample->cuts, traces, RT_FROM_PROBE, game->resumption);

    size_t played = old->scenario.step_count;
    bool is_whole = (old->is_over && traces[RT_AFTER]->is_over) || old->status != RT_OK ||
                    game->resumption.first_step + played == game->whole.step_count;
    if (refusing >= 0) {
        give_up(self, game,
                rt_format(scratch, "the %s build refuses the state: %.200s",
                          rt_diff_side_names[refusing], traces[refusing]->message.at));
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

RT_MUST_USE static rt_work_end finish_batch(resumer *self, rt_error *err)
{
    const rt_builds builds = rt_diff_builds(self->tally->diff);
    for (;;) {
        size_t open = 0;
        for (size_t i = 0; i < self->count; i++)
            open += self->batch[i].is_open;
        rt_progress("going on from saved states", self->done + (int64_t)(self->count - open),
                    self->tally->parted.count);
        self->cursor = 0;
        rt_work_end end =
            open ? rt_drive(&builds, (rt_task){next_window, take_window, self}, err) : RT_WORK_DONE;
        if (end != RT_WORK_DONE || open == 0)
            return end;
    }
}

/* Leaves the batch empty after the last. */
static void fill_batch(resumer *self)
{
    rt_kept_game kept;
    size_t bytes = 0;
    int64_t probe_steps = *self->probe_steps;
    self->done += (int64_t)self->count;
    self->count = 0;
    while (self->count < BATCH_GAMES && bytes < BATCH_BYTES &&
           rt_game_file_next(&self->tally->parted, &kept)) {
        if (kept.tag != RT_FROM_SAMPLE && probe_steps <= 0)
            continue;
        open_game(self, &kept);
        const rt_scenario *whole = &self->batch[self->count - 1].whole;
        probe_steps -= kept.tag == RT_FROM_SAMPLE ? 0 : (int64_t)whole->step_count * 2 * GROWTH;
        bytes += whole->given.len + whole->steps.len + whole->forced.len + whole->preferred.len;
    }
}

rt_work_end rt_resume_parted(rt_tally *tally, rt_sample *sample, int64_t *probe_steps,
                             rt_arena *arena, rt_unjudged *unjudged, rt_error *err)
{
    if (tally->parted.count == 0)
        return RT_WORK_DONE;
    resumer *self = rt_alloc(1, sizeof *self);
    self->tally = tally;
    self->sample = sample;
    self->probe_steps = probe_steps;
    self->arena = arena;
    self->unjudged = unjudged;
    rt_game_file_rewind(&tally->parted);
    rt_work_end end;
    do {
        fill_batch(self);
        end = rt_game_file_check(&tally->parted, err) ? finish_batch(self, err) : RT_WORK_FAILED;
    } while (end == RT_WORK_DONE && self->count > 0);
    for (parted_game *game = self->batch; game < self->batch + BATCH_GAMES; game++) {
        rt_arena_free(&game->arena);
        rt_arena_free(&game->window_arena);
    }
    rt_arena_free(&self->scratch);
    free(self);
    rt_game_file_free(&tally->parted);
    return end;
}
