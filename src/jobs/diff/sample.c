/* Engines are kept busy far ahead of the comparison. A stored trace is not held that long: its
 * digest is, and it is read again only if the engine's trace has another. */
#include "jobs/diff/sample.h"

#include "core/dice.h"
#include "core/digest.h"
#include "core/progress.h"
#include "model/moves.h"
#include "model/replay.h"
#include "search/lost_moves.h"

#include <stdlib.h>

enum { MAX_AHEAD = 16384 }; /* more than any pool holds */

#include <stdlib.h>

enum { KEPT_PASS_BYTES = 64 << 20 }; /* of games kept whole; it holds tens of 10,000 steps each */

typedef struct {
    const rt_diff *diff;
    rt_tally *tally;
    rt_sample *sample;
    rt_arena *arena;
    int64_t number, size;            /* of the next scenario, and of the shard */
    int64_t passed;                  /* scenarios before the next */
    rt_reader *ahead[2], *behind[2]; /* for the sides that are runs */
    const rt_stored *stored[2];      /* what they have for the last scenario given */
    int64_t last_number;
    uint64_t digests[MAX_AHEAD]; /* a ring: those of the stored traces still to be compared */
    int64_t given, taken;
    rt_run_sum read;             /* of the source, if it is a run */
    RT_ARRAY(int64_t) postponed; /* games that each side has played in its own way */
    RT_ARRAY(int64_t) lost;      /* those of them in which the old side's process died */
    bool plays_postponed;
    rt_buf scratch;
    rt_arena moves;
} sampler;

static void note_fields(sampler *self, const rt_trace *trace)
{
    rt_field_filter all = self->diff->compare_options.fields;
    rt_words *seen = &self->sample->seen_fields;
    for (size_t i = 0; i < all.only.count; i++) {
        if (rt_words_have(*seen, rt_str_of(all.only.at[i])))
            continue;
        const rt_field_filter one = {{all.only.at + i, 1}, all.ignored};
        rt_arena scratch = {0};
        rt_steps steps = rt_trace_steps(&scratch, trace);
        for (size_t k = 0; k < rt_steps_finished(steps); k++)
            if (rt_fields_keep(&scratch, steps.at[k].outcome, &one)->count)
                rt_words_add_once(self->arena, seen, rt_str_of(all.only.at[i]));
        rt_arena_free(&scratch);
    }
}

static bool has_scalar(const rt_value *value)
{
    for (size_t i = 0; value && value->type >= RT_LIST && i < value->count; i++)
        if (has_scalar(value->type == RT_LIST ? value->items[i] : value->members[i].value))
            return true;
    return value && value->type < RT_LIST;
}

static void note_substance(sampler *self, const rt_trace *trace)
{
    const rt_compare_options *options = &self->diff->compare_options;
    rt_sample *sample = self->sample;
    bool ignores = !options->fields.only.count &&
                   (options->fields.ignored.count || options->ignored_draws.count);
    if (sample->has_content && (sample->has_substance || !ignores))
        return;
    rt_arena scratch = {0};
    rt_steps steps = rt_trace_steps(&scratch, trace);
    for (size_t i = 0; i < steps.count; i++) {
        const rt_step *step = &steps.at[i];
        sample->has_content |=
            step->draw_count || step->options || (step->outcome && step->outcome->count);
        if (!ignores)
            continue;
        rt_step view = rt_compare_view(&scratch, options, *step);
        sample->has_substance |= view.draw_count || has_scalar(view.outcome);
        sample->hides_substance |= step->draw_count || has_scalar(step->outcome);
    }
    rt_arena_free(&scratch);
}

static void drop_last_pass(rt_sample *sample)
{
    rt_example *game = sample->passes[--sample->pass_count].game;
    if (game)
        rt_arena_free(&game->arena);
    free(game);
}

static void keep_game_of_pass(rt_sample *sample, rt_pass *pass, const rt_trace pair[2])
{
    pass->game = rt_alloc(1, sizeof *pass->game);
    rt_example_set(pass->game, (const rt_trace *const[2]){pair, pair + 1});
    size_t count = 0;
    for (size_t bytes = 0; count < sample->pass_count && bytes < KEPT_PASS_BYTES; count++) {
        const rt_trace *traces = sample->passes[count].game->traces;
        bytes += traces[RT_BEFORE].played.len + traces[RT_AFTER].played.len;
    }
    while (sample->pass_count > count)
        drop_last_pass(sample);
}

static void keep_pass(sampler *self, const rt_trace pair[2])
{
    rt_sample *sample = self->sample;
    const rt_scenario *scenario = &pair->scenario;
    uint64_t rank =
        rt_dice_mix((uint64_t)scenario->number + 1) >> 1 | (uint64_t)(scenario->index > 0) << 63;
    if (sample->pass_count == RT_KEPT_PASSES) {
        if (rank >= sample->passes[RT_KEPT_PASSES - 1].rank)
            return;
        drop_last_pass(sample);
    }
    size_t at = sample->pass_count++;
    for (; at > 0 && sample->passes[at - 1].rank > rank; at--)
        sample->passes[at] = sample->passes[at - 1];
    rt_pass *pass = &sample->passes[at];
    *pass = (rt_pass){.number = scenario->number, .rank = rank};
    for (int side = 0; side < 2; side++) {
        pass->steps += self->diff->sides[side].pool ? rt_trace_cost(&pair[side]) : 0;
        pass->fingerprints[side] =
            rt_compare_fingerprint(&self->diff->compare_options, &pair[side]);
    }
    if (rt_tolerances_allow_any(self->diff->compare_options.tolerances))
        keep_game_of_pass(sample, pass, pair);
}

/* For a measure each side's bots play for themselves. What then differs says nothing of the rules,
 * so the game is compared later, with the moves of one side. A run does not say if it had bots. */
static bool is_to_be_postponed(const sampler *self, const rt_trace *const traces[2])
{
    const rt_side *sides = self->diff->sides;
    if (!self->sample->runner.plays_apart || (sides[RT_BEFORE].run && sides[RT_AFTER].run))
        return false;
    for (int side = 0; side < 2; side++)
        if (sides[side].run
                ? !rt_trace_same(traces[0], traces[1]) && rt_trace_may_have_moves(traces[side])
                : rt_trace_had_bots(traces[side]))
            return true;
    return false;
}

static bool has_lost_moves(const sampler *self, const rt_trace *const traces[2])
{
    const rt_pool *old = self->diff->sides[RT_BEFORE].pool;
    return rt_diff_has_two_engines(self->diff) && !self->diff->source->pins->is_complete &&
           rt_trace_may_have_lost_moves(traces[RT_BEFORE]) &&
           (rt_pool_has_bots(old) || rt_trace_had_bots(traces[RT_AFTER]));
}

static void keep_own_game(sampler *self, const rt_trace *const traces[2])
{
    rt_sample *sample = self->sample;
    size_t spacing = (size_t)self->size / RT_KEPT_OWN_GAMES + 1;
    if (self->postponed.count >= sample->own_game_count * spacing &&
        !rt_trace_is_fault(traces[RT_BEFORE]) && !rt_trace_is_fault(traces[RT_AFTER]))
        rt_example_set(&sample->own_games[sample->own_game_count++], traces);
}

RT_MUST_USE static bool postpone(sampler *self, const rt_trace pair[2], rt_error *err)
{
    const rt_side *sides = self->diff->sides;
    int leader = sides[RT_AFTER].run ? RT_AFTER : RT_BEFORE;
    const rt_trace *game = &pair[leader];
    rt_arena_reset(&self->moves);
    if (self->sample->runner.plays_apart && rt_trace_is_fault(&pair[!leader]) &&
        !self->sample->own_fault)
        self->sample->own_fault = rt_format(
            self->arena, "`%s` %s in %s, with its own bots\n%.*s", sides[!leader].label,
            pair[!leader].status == RT_CRASHED ? "crashed" : "timed out",
            rt_scenario_name(&self->moves, &game->scenario), RT_FMT(pair[!leader].message));
    *RT_PUSH(self->arena, self->postponed.at, self->postponed.count) = game->scenario.number;
    if (!sides[leader].run)
        return rt_pins_add(self->diff->source->pins, game, err);
    const rt_scenario stored = rt_trace_repeat(&self->moves, game, false);
    return rt_pins_keep(self->diff->source->pins, &stored, err);
}

/* Of two traces that agree. */
static bool needs_tolerance(const rt_diff *diff, const rt_trace *const traces[2])
{
    rt_compare_options exact = diff->compare_options;
    if (!rt_tolerances_allow_any(exact.tolerances))
        return false;
    exact.tolerances = (rt_tolerances){0};
    rt_arena arena = {0};
    rt_difference difference;
    rt_compare(&arena, &exact, traces[RT_BEFORE], traces[RT_AFTER], &difference);
    rt_arena_free(&arena);
    return difference.kind != RT_SAME;
}

RT_MUST_USE static bool take_pair(sampler *self, const rt_trace *const traces[2],
                                  const rt_scenario *scenario, rt_error *err)
{
    rt_sample *sample = self->sample;
    rt_trace pair[2] = {*traces[RT_BEFORE], *traces[RT_AFTER]};
    bool logged = pair[RT_BEFORE].scenario.logged || pair[RT_AFTER].scenario.logged;
    for (int side = 0; side < 2; side++) {
        pair[side].scenario = *scenario; /* a run may number its traces otherwise than the source */
        if (scenario->choosing == RT_AS_RULE_SAYS && self->diff->sides[side].pool) {
            pair[side].scenario.choosing = traces[side]->scenario.choosing;
            pair[side].scenario.preferred = traces[side]->scenario.preferred;
        }
        pair[side].scenario.logged = logged;
        note_fields(self, &pair[side]);
        rt_tolerances_note_trace(self->diff->compare_options.tolerances, &pair[side]);
        note_substance(self, &pair[side]);
    }
    if (!self->plays_postponed && !rt_measuring_add(&sample->measuring, pair, err))
        return false;
    bool is_lost = has_lost_moves(self, traces);
    if (is_lost)
        *RT_PUSH(self->arena, self->lost.at, self->lost.count) = scenario->number;
    if (is_lost || is_to_be_postponed(self, traces)) {
        keep_own_game(self, traces);
        return postpone(self, pair, err);
    }
    if (!rt_pins_add(self->diff->source->pins, pair, err))
        return false;
    sample->compared++;

    rt_words_add_once(self->arena, &sample->rules, scenario->rule);
    if (pair[RT_BEFORE].status == RT_REJECTED && pair[RT_AFTER].status == RT_REJECTED)
        rt_status_counts_add(&sample->rejected, &pair[RT_AFTER]);

    const rt_trace *const both[2] = {pair, pair + 1};
    rt_tallied tallied = rt_tally_add(self->tally, both, RT_FROM_SAMPLE);
    if (!tallied.group || rt_group_is_tolerated(self->diff, tallied.group))
        keep_pass(self, pair);
    if (!tallied.group && !tallied.is_excused_by_draw)
        rt_changed_cuts_add(&sample->cuts, both, RT_FROM_SAMPLE, (rt_resumption){0});
    sample->declared += tallied.is_declared;
    if (!tallied.group && !tallied.is_declared && !tallied.is_excused_by_draw)
        sample->within_tolerance += needs_tolerance(self->diff, both);

    if (tallied.is_excused_by_draw)
        rt_excused_add(&sample->excused, &pair->scenario);
    return true;
}

/* Sets whether a side has the scenario. */
RT_MUST_USE static bool look_for(sampler *self, int side, const rt_scenario *scenario, bool *has,
                                 rt_error *err)
{
    const rt_source *source = self->diff->source;
    const rt_pool *pool = self->diff->sides[side].pool;
    if (pool) {
        *has = rt_greeting_has_rule(rt_pool_greeting(pool), scenario->rule);
        bool must = *has ? scenario->logged : source->run != NULL;
        return !must || rt_pool_can_run(pool, scenario, err);
    }
    self->stored[side] = source->stored;
    if (source->run != self->diff->sides[side].run &&
        !rt_reader_find(self->ahead[side], scenario, &self->stored[side], err))
        return false;
    *has = self->stored[side] != NULL;
    return true;
}

RT_MUST_USE static bool note_absence(sampler *self, const rt_scenario *scenario, const bool has[2],
                                     rt_error *err)
{
    rt_pool *new_engine = self->diff->sides[RT_AFTER].pool;
    self->sample->only[RT_BEFORE] += has[RT_BEFORE];
    self->sample->only[RT_AFTER] += has[RT_AFTER];
    const rt_greeting *made_run = self->diff->sides[RT_AFTER].greeting;
    if (has[RT_BEFORE] &&
        (new_engine || (made_run && !rt_greeting_has_rule(made_run, scenario->rule))))
        rt_words_add_once(self->arena, &self->sample->lost_rules, scenario->rule);
    if (has[RT_BEFORE] || has[RT_AFTER] || !rt_diff_has_two_engines(self->diff))
        return true;
    return rt_pool_can_run(new_engine, scenario, err); /* for its error */
}

/* The number of the scenario that comes after so many, or the total if none does. */
static int64_t number_after(const sampler *self, int64_t count)
{
    const rt_diff *diff = self->diff;
    if (self->plays_postponed)
        return (size_t)count < self->postponed.count ? self->postponed.at[count]
                                                     : diff->source->total;
    if (!diff->is_behind)
        return rt_shard_first(diff->shard) + count * rt_shard_stride(diff->shard);
    return (size_t)count < diff->hidden.count ? diff->hidden.at[count] : diff->source->total;
}

/* An engine is given the moves of a run that it is compared with, whatever the source is. */
RT_MUST_USE static bool add_stored_moves(sampler *self, rt_scenario *scenario, rt_error *err)
{
    const rt_stored *stored = self->stored[self->stored[RT_BEFORE] ? RT_BEFORE : RT_AFTER];
    if (!stored || self->diff->source->run || self->sample->runner.plays_apart ||
        scenario->preferred.len || !rt_trace_may_have_moves(&stored->trace))
        return true;
    rt_arena_reset(&self->moves);
    scenario->preferred = rt_trace_repeat(&self->moves, &stored->trace, false).preferred;
    scenario->choosing = RT_EVENLY;
    return rt_pins_keep(self->diff->source->pins, scenario, err);
}

static rt_feed next_shared(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    sampler *self = context;
    const rt_source *source = self->diff->source;
    (void)tag;
    for (bool has[2] = {0}; !has[RT_BEFORE] || !has[RT_AFTER];) {
        if (self->number >= source->total || self->given - self->taken == MAX_AHEAD)
            return RT_FEED_NOTHING;
        if (!rt_diff_scenario(self->diff, self->number, scenario, err) ||
            !look_for(self, RT_BEFORE, scenario, &has[RT_BEFORE], err) ||
            !look_for(self, RT_AFTER, scenario, &has[RT_AFTER], err) ||
            !((has[RT_BEFORE] && has[RT_AFTER]) || note_absence(self, scenario, has, err)))
            return RT_FEED_FAILED;
        self->number = number_after(self, ++self->passed);
        if (source->run && !self->plays_postponed) {
            self->read.traces++;
            self->read.sum += source->stored->digest;
        }
    }
    for (int side = 0; side < 2; side++)
        if (self->stored[side])
            self->digests[self->given % MAX_AHEAD] =
                self->stored[side]->digest + rt_digest(self->stored[side]->trace.cuts);
    if (!add_stored_moves(self, scenario, err))
        return RT_FEED_FAILED;
    self->last_number = scenario->number;
    self->given++;
    return RT_FEED_SCENARIO;
}

/* The stored twin of an engine's trace, or that trace itself if they are the same. */
RT_MUST_USE static const rt_trace *stored_twin(sampler *self, int side, const rt_trace *live,
                                               rt_error *err)
{
    if (!rt_trace_is_fault(live) && rt_trace_digest(live, &self->scratch) + rt_digest(live->cuts) ==
                                        self->digests[self->taken % MAX_AHEAD])
        return live;
    const rt_stored *stored;
    if (!rt_reader_find(self->behind[side], &live->scenario, &stored, err))
        return NULL;
    if (!stored)
        rt_error_set(err, RT_ERROR_INPUT, "`%s` was deleted while it was being read",
                     self->diff->sides[side].label);
    return stored ? &stored->trace : NULL;
}

static bool take_traces(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    sampler *self = context;
    const rt_trace *live = traces[traces[RT_BEFORE] ? RT_BEFORE : RT_AFTER];
    (void)tag;
    for (int side = 0; side < 2; side++) {
        if (traces[side])
            continue;
        if (!live) /* with no engine to wait for, it is the last scenario given */
            traces[side] = &self->stored[side]->trace;
        else if (!(traces[side] = stored_twin(self, side, live, err)))
            return false;
    }
    rt_scenario scenario = (live ? live : traces[RT_BEFORE])->scenario;
    scenario.number = live ? scenario.number : self->last_number;
    if (!take_pair(self, traces, &scenario, err))
        return false;
    rt_progress("comparing", ++self->taken, self->size + (int64_t)self->postponed.count);
    if (self->tally->has_failed)
        *err = self->tally->failure;
    return !self->tally->has_failed;
}

/* If the scenarios are the new run's, none of a lost rule is among them. */
static void find_rules_not_recorded(sampler *self)
{
    const rt_side *old = &self->diff->sides[RT_BEFORE], *new = &self->diff->sides[RT_AFTER];
    if (!old->pool || !new->greeting || self->diff->source->run != new->run)
        return;
    const rt_value *rules = rt_pool_greeting(old->pool)->editions;
    for (size_t i = 0; i < rules->count; i++)
        if (!rt_greeting_has_rule(new->greeting, rules->members[i].key))
            rt_words_add_once(self->arena, &self->sample->lost_rules, rules->members[i].key);
}

/* For when the whole source has been read. */
RT_MUST_USE static bool close_counts(sampler *self, rt_error *err)
{
    const rt_diff *diff = self->diff;
    for (int side = 0; side < 2; side++) /* a run may have more than the source asked about */
        if (diff->sides[side].run)
            self->sample->only[side] = diff->sides[side].run->sum.traces - self->sample->compared;
    return !diff->source->run || rt_reader_check_sum(diff->source->reader, self->read, err);
}

RT_MUST_USE static rt_work_end play_sample(sampler *self, rt_error *err)
{
    const rt_task task = {next_shared, take_traces, self};
    rt_runner *runner = &self->sample->runner;
    rt_pins *pins = self->diff->source->pins;
    runner->plays_apart = self->diff->measures.count && !pins->is_complete;
    rt_work_end end = rt_runner_play(runner, task, err);
    runner->plays_apart = false;
    pins->is_complete = true;
    for (size_t i = 0; i < self->lost.count && end == RT_WORK_DONE; i++) {
        rt_scenario game;
        end = rt_diff_scenario(self->diff, self->lost.at[i], &game, err)
                  ? rt_lost_moves_find(runner, &game, pins, err)
                  : RT_WORK_FAILED;
    }
    if (end != RT_WORK_DONE || self->postponed.count == 0)
        return end;
    self->plays_postponed = true;
    self->number = number_after(self, self->passed = 0);
    return rt_runner_play(runner, task, err);
}

rt_work_end rt_sample_compare(const rt_diff *diff, rt_tally *tally, rt_arena *arena,
                              rt_sample *sample, rt_error *err)
{
    *sample = (rt_sample){.rejected = rt_status_counts_of(arena, diff->source->corpus),
                          .measuring = rt_measuring_of(diff, arena),
                          .excused.arena = arena,
                          .cuts = {.diff = diff, .by_label.arena = arena}};
    sampler *self = rt_alloc(1, sizeof *self);
    self->diff = diff;
    self->tally = tally;
    self->sample = sample;
    self->arena = arena;
    self->number = number_after(self, 0);
    self->size = diff->is_behind ? (int64_t)diff->hidden.count
                                 : rt_shard_size(diff->shard, diff->source->total);
    for (int side = 0; side < 2; side++) {
        if (diff->sides[side].run) {
            self->ahead[side] = rt_reader_open(diff->sides[side].store, diff->sides[side].run);
            self->behind[side] = rt_reader_open(diff->sides[side].store, diff->sides[side].run);
        }
    }

    find_rules_not_recorded(self);
    sample->runner = rt_diff_runner(diff);
    rt_work_end end = play_sample(self, err);
    if (end == RT_WORK_DONE && self->size == diff->source->total && !close_counts(self, err))
        end = RT_WORK_FAILED;

    for (int side = 0; side < 2; side++) {
        rt_reader_close(self->ahead[side]);
        rt_reader_close(self->behind[side]);
    }
    rt_buf_free(&self->scratch);
    rt_arena_free(&self->moves);
    free(self);
    return end;
}

rt_tallied rt_sample_add_probe(rt_sample *sample, rt_tally *tally, const rt_trace *const traces[2],
                               rt_group_origin origin)
{
    rt_tallied tallied = rt_tally_add(tally, traces, origin);
    if (tallied.is_excused_by_draw)
        rt_excused_add_probe(&sample->excused, &traces[RT_BEFORE]->scenario);
    else if (!tallied.group)
        rt_changed_cuts_add(&sample->cuts, traces, origin, (rt_resumption){0});
    return tallied;
}

void rt_sample_free(rt_sample *sample)
{
    rt_arena_free(&sample->measuring.scratch);
    rt_game_file_free(&sample->excused.scenarios);
    rt_changed_cuts_free(&sample->cuts);
    while (sample->pass_count)
        drop_last_pass(sample);
    for (size_t i = 0; i < sample->own_game_count; i++)
        rt_arena_free(&sample->own_games[i].arena);
}
