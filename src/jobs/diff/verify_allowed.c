/* Scenarios are verified a batch at a time, in rounds: each side plays those whose forced draws
 * have changed, and then all are judged. */
#include "jobs/diff/verify_allowed.h"

#include "core/progress.h"
#include "jobs/diff/align.h"
#include "wording/difference.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    BATCH_SCENARIOS = 512, /* keeps every process busy */
    BATCH_STEPS = 20000,   /* bounds memory */
    MOST_ROUNDS = 10000,   /* each aligns a draw; past them the scenario is not verified */
    MOST_REPORTED = 8,
    MOST_PROBE_BYTES = 32 << 20,
    GIVEN_BYTES = 300,
};

typedef struct {
    rt_arena arena, trace_arenas[2];
    rt_scenario scenario;
    rt_alignment alignment;
    rt_trace traces[2];
    const rt_declaration *excuse; /* NULL until it has been judged once */
    bool is_open;
} excused_scenario;

/* The scenarios of one declaration that could not be verified. */
typedef struct {
    int64_t count;
    const char *first, *obstacle;
} unverified;

typedef struct {
    const rt_diff *diff;
    rt_excused *excused;
    const rt_groups *groups;
    rt_problems *problems;
    rt_reader *readers[2]; /* for the sides that are runs */
    bool can_force[2];
    rt_table reported;      /* keys of groups */
    unverified *unverified; /* for each declaration */

    int64_t done;
    bool is_unstable; /* a scenario was not excused when it was first run again */

    excused_scenario batch[BATCH_SCENARIOS];
    size_t count, cursor;
    int side; /* that is playing */
    rt_arena scratch;
    rt_buf text;
} verifier;

void rt_excused_add(rt_excused *excused, const rt_scenario *scenario)
{
    excused->count++;
    rt_game_file_add(&excused->scenarios, &(rt_kept_game){.trace.scenario = *scenario});
}

void rt_excused_add_probe(rt_excused *excused, const rt_scenario *probe)
{
    if (excused->probe_bytes >= MOST_PROBE_BYTES)
        return;
    excused->probe_bytes += sizeof *probe + probe->given.len + probe->steps.len;
    rt_game_file_add(&excused->scenarios, &(rt_kept_game){.trace.scenario = *probe});
}

static void keep_trace(excused_scenario *s, int side, const rt_trace *trace)
{
    rt_arena_reset(&s->trace_arenas[side]);
    s->traces[side] = rt_trace_copy(&s->trace_arenas[side], trace);
}

RT_MUST_USE static bool add_to_batch(verifier *self, const rt_scenario *scenario, rt_error *err)
{
    excused_scenario *s = &self->batch[self->count++];
    rt_arena_reset(&s->arena);
    s->scenario = rt_scenario_copy(&s->arena, scenario);
    s->alignment = rt_alignment_of(&s->arena, &s->scenario, self->can_force);
    s->excuse = NULL;
    s->is_open = true;
    for (int side = 0; side < 2; side++) {
        const rt_stored *stored;
        if (!self->readers[side])
            continue;
        if (!rt_reader_find(self->readers[side], &s->scenario, &stored, err))
            return false;
        if (!stored)
            return rt_bad_input(err, "a run was deleted while it was being read");
        keep_trace(s, side, &stored->trace);
    }
    return true;
}

/* Leaves the batch empty after the last. */
RT_MUST_USE static bool fill_batch(verifier *self, rt_error *err)
{
    rt_kept_game game;
    self->count = 0;
    for (size_t steps = 0; self->count < BATCH_SCENARIOS && steps < BATCH_STEPS &&
                           rt_game_file_next(&self->excused->scenarios, &game);
         steps += game.trace.scenario.step_count)
        if (!add_to_batch(self, &game.trace.scenario, err))
            return false;
    return rt_game_file_check(&self->excused->scenarios, err);
}

static rt_feed next_changed(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    verifier *self = context;
    (void)err;
    while (self->cursor < self->count) {
        excused_scenario *s = *tag = &self->batch[self->cursor++];
        if (s->is_open && s->alignment.has_changed[self->side]) {
            rt_arena_reset(&self->scratch);
            *scenario = rt_script_write(&self->scratch, &s->alignment.scripts[self->side]);
            return RT_FEED_SCENARIO;
        }
    }
    return RT_FEED_NOTHING;
}

static bool take_changed(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    const verifier *self = context;
    (void)err;
    keep_trace(tag, self->side, traces[0]);
    return true;
}

static void place_problem(rt_problem *problem, const rt_declaration *declaration)
{
    problem->file = declaration->node->file->path;
    problem->line = declaration->node->line;
}

static void report_hidden(verifier *self, const excused_scenario *s, const rt_difference *found)
{
    rt_arena *scratch = &self->scratch;
    rt_difference_key(&self->text, (const rt_trace *[]){s->traces, s->traces + 1}, found);
    rt_str key = rt_buf_str(&self->text);
    if (self->reported.count == MOST_REPORTED || rt_groups_have(self->groups, key, NULL) ||
        rt_table_get(&self->reported, key))
        return;
    rt_table_put(&self->reported, key)->value = self;
    place_problem(
        rt_problems_add(
            self->reported.arena, self->problems,
            "more has changed than this draw accounts for\n%s (number %" PRId64
            ") was run again with the draw falling alike on both sides\ngiven %s\n%s\n"
            "if that is intended too, declare it",
            rt_scenario_name(scratch, &s->scenario), s->scenario.number,
            rt_yaml_brief(scratch, rt_json_parse(scratch, s->scenario.given), GIVEN_BYTES),
            rt_difference_describe(scratch, found)),
        s->excuse);
}

static void note_unverified(verifier *self, const excused_scenario *s, const char *obstacle)
{
    unverified *known = &self->unverified[s->excuse - self->diff->allowance->at];
    if (known->count++ == 0)
        *known = (unverified){1, rt_scenario_name(self->excused->arena, &s->scenario), obstacle};
}

/* Once all else agrees, a changed chance is still a change that nobody declared. */
static void find_other_cuts(void *context, const rt_draw_change *change)
{
    rt_difference *rest = context;
    if (!rest->kind && change->kind == RT_OTHER_CUTS && change->draws[RT_BEFORE]->cuts &&
        change->draws[RT_AFTER]->cuts)
        *rest = (rt_difference){.kind = RT_DRAWS, .step = change->step, .draw = *change};
}

static void judge_rest(verifier *self, const excused_scenario *s, rt_judgement *rest)
{
    const rt_difference_test test = rt_diff_test(self->diff);
    rt_arena *scratch = &self->scratch;
    rt_difference_judge(&test, scratch, (const rt_trace *[]){s->traces, s->traces + 1}, rest);
    if (rest->difference.kind || rest->excused_by_draw || rest->parted_by ||
        rt_str_equal(s->traces[0].cuts, s->traces[1].cuts))
        return;
    const rt_compare_options counted = rt_allowance_narrow(&test, scratch, &s->scenario);
    const rt_set_aside aside =
        rt_allowance_set_aside(test.allowance, scratch, &counted,
                               (const rt_trace *[]){s->traces, s->traces + 1}, test.resumption);
    const rt_steps old = aside.steps[RT_BEFORE], new = aside.steps[RT_AFTER];
    for (size_t at = 0; at < RT_MIN(old.count, new.count); at++)
        rt_compare_each_draw(scratch, &counted, (rt_step[]){old.at[at], new.at[at]}, at,
                             find_other_cuts, &rest->difference);
}

/* Returns whether the scenario needs another round. */
static bool advance(verifier *self, excused_scenario *s, int round)
{
    rt_judgement rest;
    rt_arena_reset(&self->scratch);
    judge_rest(self, s, &rest);
    if (!rest.excused_by_draw) {
        if (!s->excuse)
            self->is_unstable = true;
        else if (rest.difference.kind)
            report_hidden(self, s, &rest.difference);
        else if (rest.parted_by)
            note_unverified(self, s, "another declared change then makes the games part");
        return false;
    }
    s->excuse = rest.excused_by_draw;
    const char *obstacle = round == MOST_ROUNDS
                               ? "too many of its draws fell differently"
                               : rt_alignment_advance(&s->alignment, &rest, &self->scratch);
    if (obstacle)
        note_unverified(self, s, obstacle);
    return !obstacle;
}

RT_MUST_USE static rt_work_end verify_batch(verifier *self, rt_error *err)
{
    for (int round = 0, open = 1; open; round++) {
        for (self->side = 0; self->side < 2; self->side++) {
            rt_runner both = rt_diff_runner(self->diff), build = rt_runner_side(&both, self->side);
            self->cursor = 0;
            rt_work_end end =
                build.pools[0]
                    ? rt_runner_play(&build, (rt_task){next_changed, take_changed, self}, err)
                    : RT_WORK_DONE;
            if (end != RT_WORK_DONE)
                return end;
        }
        open = 0;
        for (excused_scenario *s = self->batch; s < self->batch + self->count; s++)
            open += s->is_open = s->is_open && advance(self, s, round);
    }
    self->done += (int64_t)self->count;
    rt_progress("verifying what is allowed", self->done, self->excused->scenarios.count);
    return RT_WORK_DONE;
}

static void report_unverified(const verifier *self)
{
    const rt_allowance *allowance = self->diff->allowance;
    rt_arena *arena = self->excused->arena;
    for (size_t i = 0; i < allowance->count; i++) {
        const unverified *known = &self->unverified[i];
        if (known->count)
            place_problem(
                rt_problems_add(
                    arena, self->problems,
                    "what follows this draw could not be verified in %" PRId64 " scenario%s, so "
                    "another change could hide there\nin %s, %s\n"
                    "name the `fields` that may change: the declaration then covers only those",
                    known->count, rt_plural(known->count), known->first, known->obstacle),
                &allowance->at[i]);
    }
    if (self->is_unstable)
        rt_problems_add(arena, self->problems,
                        "an engine is not deterministic: a scenario that a declared draw had "
                        "excused came out otherwise when it was run again");
}

RT_MUST_USE static rt_work_end verify_all(verifier *self, rt_error *err)
{
    rt_work_end end = RT_WORK_DONE;
    rt_game_file_rewind(&self->excused->scenarios);
    do
        end = fill_batch(self, err) ? verify_batch(self, err) : RT_WORK_FAILED;
    while (end == RT_WORK_DONE && self->count > 0);
    report_unverified(self);
    return end;
}

rt_work_end rt_verify_allowed(const rt_diff *diff, rt_excused *excused, const rt_groups *groups,
                              rt_problems *problems, rt_error *err)
{
    if (excused->scenarios.count == 0)
        return RT_WORK_DONE;
    verifier *self = rt_alloc(1, sizeof *self);
    self->diff = diff;
    self->excused = excused;
    self->groups = groups;
    self->problems = problems;
    self->reported.arena = excused->arena;
    self->unverified = RT_NEW(excused->arena, unverified, diff->allowance->count);
    for (int side = 0; side < 2; side++) {
        const rt_side *it = &diff->sides[side];
        self->readers[side] = it->run ? rt_reader_open(it->store, it->run) : NULL;
        self->can_force[side] = it->pool && !rt_pool_greeting(it->pool)->own_dice;
    }
    rt_work_end end = verify_all(self, err);

    for (excused_scenario *s = self->batch; s < self->batch + BATCH_SCENARIOS; s++) {
        rt_arena_free(&s->arena);
        rt_arena_free(&s->trace_arenas[RT_BEFORE]);
        rt_arena_free(&s->trace_arenas[RT_AFTER]);
    }
    rt_reader_close(self->readers[RT_BEFORE]);
    rt_reader_close(self->readers[RT_AFTER]);
    rt_arena_free(&self->scratch);
    rt_buf_free(&self->text);
    free(self);
    return end;
}
