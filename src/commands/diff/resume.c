/* A game may part again at its very next step, so to play all the rest each time would be
 * quadratic. Each round plays a window of steps instead, which grows until the games part or end.
 * A larger window starts from the same state, since a fresh one would wipe out whatever the new
 * build has got wrong and not yet shown. */
#include "commands/diff/resume.h"

#include "commands/diff/result.h"
#include "core/lookup.h"
#include "core/progress.h"
#include "model/replay.h"

#include <stdlib.h>

enum { BATCH_GAMES = 256, BATCH_BYTES = 16 << 20, GROWTH = 3 };

typedef struct {
    rt_arena arena, window_arena;
    rt_scenario whole; /* the original, with the old side's dice and moves */
    size_t finished;   /* steps of the original */
    rt_group_origin origin;
    const rt_declaration *declaration; /* by which it last parted */
    rt_resumption resumption;
    rt_str state; /* to start from */
    size_t window, first_saved;
    bool is_open;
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

static void give_up(resumer *self, parted_game *game, const char *obstacle)
{
    rt_unjudged *known = &self->unjudged[game->declaration - self->tally->diff->allowance->at];
    if (known->games + known->probes == 0) {
        known->first = rt_scenario_name(self->arena, &game->whole);
        known->obstacle = rt_str_copy(self->arena, rt_str_of(obstacle)).at;
    }
    ++*(game->origin == RT_FROM_SAMPLE ? &known->games : &known->probes);
    game->is_open = false;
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
    game->finished = rt_steps_finished(rt_trace_steps(&self->scratch, &kept->trace));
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

/* The games part after `step` of the window. */
static void go_on_from_state(resumer *self, parted_game *game, const rt_trace *old,
                             const rt_steps *steps, size_t step)
{
    size_t next = game->resumption.first_step + step + 1;
    bool is_over = old->is_over && rt_steps_finished(*steps) == step + 1;
    if (is_over || next >= game->whole.step_count || !steps->at[step].outcome) {
        game->is_open = false;
        return;
    }
    const rt_value *state = rt_trace_states(&self->tally->scratch, old)[step];
    if (!state && step < game->first_saved) {
        game->first_saved = step;
    } else if (!state) {
        give_up(self, game, "the old build saved no state, which takes play.state");
    } else {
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
    if (refusing < 0 && !judgement.difference.kind && !judgement.excused_by_draw &&
        game->resumption.first_step)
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
        go_on_from_state(self, game, old, judgement.difference.steps, judgement.difference.step);
    } else {
        game->is_open = !is_whole;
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
