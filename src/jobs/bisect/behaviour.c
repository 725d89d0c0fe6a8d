/* Observing a build, and holding it to what was observed. */
#include "jobs/bisect/behaviour.h"

#include "core/dice.h"
#include "core/digest.h"
#include "core/progress.h"
#include "run/confirm.h"
#include "search/lost_moves.h"

enum { PLAYED_THROUGH = 1 }; /* a fingerprint; 0 is that of a scenario which was not played */

typedef struct {
    const rt_evidence *evidence;
    rt_behaviour *behaviour;
    rt_field_writer *fields;
    rt_pool *pool;
    int64_t number;
    rt_arena *arena, scratch;
    RT_ARRAY(int64_t) lost; /* games in which the old end's process died */
    uint64_t values_digest; /* since --ignore may keep what is measured out of a fingerprint */
    bool has_accepted, has_rejected; /* which of the two it does may be all that a rule tells */
} observer;

/* Whether the trace shows anything that is compared. */
static bool has_substance(const rt_compare_options *options, const rt_trace *trace)
{
    if (rt_trace_is_fault(trace))
        return false;
    rt_arena arena = {0};
    rt_steps steps = rt_trace_steps(&arena, trace);
    bool found = false;
    for (size_t i = 0; i < steps.count && !found; i++) {
        const rt_step view = rt_compare_view(&arena, options, steps.at[i]);
        found = (view.outcome && view.outcome->count) || view.draw_count ||
                (view.options && !options->fields.only.count);
    }
    rt_arena_free(&arena);
    return found;
}

static rt_feed next_scenario(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    observer *self = context;
    (void)tag;
    while (self->number < self->evidence->source->total) {
        if (!rt_source_get(self->evidence->source, self->number++, scenario, err))
            return RT_FEED_FAILED;
        /* A rule that is not there yet is behaviour too. */
        if (rt_greeting_has_rule(rt_pool_greeting(self->pool), scenario->rule))
            return rt_pool_can_run(self->pool, scenario, err) ? RT_FEED_SCENARIO : RT_FEED_FAILED;
    }
    return RT_FEED_NOTHING;
}

/* A mean that left out the games that crash would say nothing of them. */
static void measure(observer *self, const rt_trace *trace)
{
    rt_measures measures = self->evidence->measures;
    rt_behaviour *behaviour = self->behaviour;
    if (measures.count == 0 || behaviour->unmeasurable ||
        !rt_measures_apply(self->evidence->ranges, &trace->scenario))
        return;
    rt_game_value *values = &behaviour->values[(size_t)trace->scenario.number * measures.count];
    rt_error problem;
    rt_arena_reset(&self->scratch);
    if (rt_trace_is_fault(trace))
        behaviour->unmeasurable = rt_format(self->arena, "its engine %s on %s",
                                            trace->status == RT_CRASHED ? "crashes" : "hangs",
                                            rt_scenario_name(&self->scratch, &trace->scenario));
    else if (!rt_measures_evaluate(measures, trace, &self->scratch, values, &problem))
        behaviour->unmeasurable = rt_format(self->arena, "%s", problem.text);
    for (size_t i = 0; i < measures.count; i++) {
        const char *text =
            rt_format(&self->scratch, "%d %a", (int)values[i].kind, values[i].number);
        self->values_digest = rt_dice_mix(self->values_digest + rt_digest(rt_str_of(text)));
    }
}

/* The old end has failed in this game, and its moves are not known, so each revision plays it in
 * its own way. All that can be compared is whether it fails. */
static bool has_own_moves(const rt_pins *pins, const rt_trace *trace)
{
    return pins && pins->is_complete && !rt_trace_is_fault(trace) &&
           (rt_trace_had_bots(trace) ||
            (pins->digest && trace->moves.len && trace->scenario.choosing == RT_AS_RULE_SAYS));
}

static bool take_trace(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    observer *self = context;
    const rt_compare_options *options = &self->evidence->compare_options;
    const rt_trace *trace = traces[0];
    rt_behaviour_summary *summary = &self->behaviour->summary;
    size_t number = (size_t)trace->scenario.number;
    rt_pins *pins = self->evidence->source->pins;
    bool is_own = has_own_moves(pins, trace);
    uint64_t compared = rt_compare_fingerprint(options, trace),
             fingerprint = is_own ? PLAYED_THROUGH : compared + rt_disregarded_cuts(options, trace);
    (void)tag;
    self->behaviour->fingerprints[number] = fingerprint;
    self->behaviour->disregarded[number] = fingerprint - compared;
    self->behaviour->timed_out[number] = trace->status == RT_TIMED_OUT;
    self->has_accepted |= trace->status == RT_OK;
    self->has_rejected |= trace->status == RT_REJECTED;
    summary->has_substance =
        summary->has_substance || has_substance(options, trace) ||
        (self->has_accepted && self->has_rejected && !options->fields.only.count);
    summary->crashes += trace->status == RT_CRASHED;
    summary->timeouts += trace->status == RT_TIMED_OUT;
    summary->is_nondeterministic |= trace->fault_cause == RT_NOT_REPEATABLE;
    measure(self, trace);
    rt_tolerances_note_trace(options->tolerances, trace);
    rt_progress("running", trace->scenario.number, self->evidence->source->total);
    if (pins && !pins->is_complete && rt_trace_may_have_lost_moves(trace))
        *RT_PUSH(self->arena, self->lost.at, self->lost.count) = trace->scenario.number;
    return (!pins || rt_pins_add(pins, trace, err)) &&
           (!self->fields || rt_field_writer_add(self->fields, number, fingerprint, options,
                                                 is_own ? NULL : trace, err));
}

/* If every game has died, the first shows whether there are bots. */
RT_MUST_USE static bool find_lost_moves(observer *self, rt_error *err)
{
    rt_runner build = {.pools = {self->pool}};
    rt_source *source = self->evidence->source;
    rt_scenario game;
    for (size_t i = 0; i < self->lost.count && (i == 0 || rt_pool_has_bots(self->pool)); i++)
        if (!rt_source_get(source, self->lost.at[i], &game, err) ||
            rt_lost_moves_find(&build, &game, source->pins, err) != RT_WORK_DONE)
            return false;
    return true;
}

/* The first build to be observed is the old end, whose bots make the moves for all. */
RT_MUST_USE static bool observe_scenarios(observer *self, const rt_engine *engine, rt_error *err)
{
    self->pool = rt_pool_open(engine, err);
    bool ok = self->pool &&
              rt_runner_play(&(rt_runner){.pools = {self->pool}},
                             (rt_task){next_scenario, take_trace, self}, err) == RT_WORK_DONE;
    if (ok && rt_pool_has_printed_nothing(self->pool))
        self->behaviour->summary.has_substance = false;
    rt_pins *pins = self->evidence->source->pins;
    if (pins && !pins->is_complete) {
        pins->is_complete = ok = ok && find_lost_moves(self, err);
        if (!ok)
            rt_pins_free(pins);
    }
    rt_pool_free(self->pool);
    return ok;
}

static rt_check *plan_check(const rt_evidence *evidence, const rt_engine *engine, rt_arena *arena)
{
    rt_check *check = RT_NEW(arena, rt_check, 1);
    *check = *evidence->check;
    check->arena = arena;
    check->engines = memcpy(RT_NEW(arena, rt_engine, 1), engine, sizeof *engine);
    check->engine_count = 1;
    return check;
}

rt_verdict *rt_verdict_on(const rt_check *check, const rt_case *golden)
{
    size_t low = 0, high = check->row_count;
    while (low < high) { /* the rows of one engine are in the suite's order */
        size_t middle = low + (high - low) / 2;
        rt_verdict *verdict = &check->rows[middle].verdict;
        if (verdict->golden == golden)
            return verdict;
        if (verdict->golden < golden)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/* A property that is found to hold may yet be found to fail, so the trials go in that order. */
RT_MUST_USE static bool run_check(const rt_evidence *evidence, rt_check *check, rt_error *err)
{
    if (!rt_check_run(check, err))
        return false;
    for (rt_showing goal = RT_SHOWS_HOLDING; goal <= RT_SHOWS_FAILURE; goal++) {
        RT_FOR_EACH (rt_trial, trial, *evidence->trials) {
            rt_verdict *verdict = rt_verdict_on(check, trial->golden);
            rt_trial_end end;
            if (verdict && trial->goal == goal &&
                !rt_trial_run(check, check->engines, trial, verdict, &end, err))
                return false;
        }
    }
    return true;
}

static size_t number_of(const rt_check *check, const rt_verdict *verdict)
{
    return (size_t)(verdict->golden - check->suite->cases);
}

static uint64_t fingerprint_of(const rt_verdict *verdict)
{
    return verdict->status == RT_SKIPPED ? 0 : verdict->status == RT_PASSED ? 1 : 2;
}

RT_MUST_USE static bool observe_cases(observer *self, rt_check *check, rt_error *err)
{
    rt_behaviour_summary *summary = &self->behaviour->summary;
    self->behaviour->check = check;
    if (!run_check(self->evidence, check, err))
        return false;
    for (size_t i = 0; i < check->row_count; i++) {
        const rt_verdict *verdict = &check->rows[i].verdict;
        size_t number = number_of(check, verdict);
        self->behaviour->fingerprints[number] = fingerprint_of(verdict);
        self->behaviour->timed_out[number] = verdict->status == RT_CASE_TIMED_OUT;
        summary->has_substance |= verdict->status == RT_PASSED || verdict->status == RT_FAILED;
        summary->crashes += verdict->status == RT_CASE_CRASHED;
        summary->timeouts += verdict->status == RT_CASE_TIMED_OUT;
        summary->is_nondeterministic |= verdict->nondeterministic;
        if (self->fields &&
            !rt_field_writer_add(self->fields, number, fingerprint_of(verdict), NULL, NULL, err))
            return false;
    }
    return true;
}

bool rt_behaviour_observe(const rt_evidence *evidence, const rt_engine *engine,
                          rt_field_writer *fields, rt_arena *arena, rt_behaviour *behaviour,
                          rt_error *err)
{
    size_t count = rt_evidence_size(evidence);
    observer self = {
        .evidence = evidence, .behaviour = behaviour, .fields = fields, .arena = arena};
    *behaviour =
        (rt_behaviour){.fingerprints = RT_NEW(arena, uint64_t, count),
                       .disregarded = RT_NEW(arena, uint64_t, count),
                       .timed_out = RT_NEW(arena, bool, count),
                       .values = RT_NEW(arena, rt_game_value, count * evidence->measures.count)};
    rt_engine searched = *engine;
    searched.log_matches = RT_NEW(arena, rt_log_matches, 1);
    bool ok = evidence->check ? observe_cases(&self, plan_check(evidence, &searched, arena), err)
                              : observe_scenarios(&self, &searched, err);
    if (ok && searched.log_matches->stray.text[0]) { /* which no fingerprint would show */
        *err = searched.log_matches->stray;
        err->kind = RT_ERROR_UNFIT;
        ok = false;
    }
    behaviour->summary.digest =
        self.values_digest + rt_digest((rt_str){(const char *)behaviour->fingerprints,
                                                count * sizeof *behaviour->fingerprints});
    rt_arena_free(&self.scratch);
    return ok;
}

typedef struct {
    const rt_evidence *evidence;
    const rt_behaviour *seen;
    rt_arena arena;
    RT_ARRAY(size_t) numbers;
    const char *mismatch; /* the name of the first that came out otherwise, or NULL */
    const char *by_bot;   /* what is wrong with a bot, if that is the cause */
} repeater;

static bool is_eligible(const rt_behaviour *seen, rt_repeat repeat, size_t number)
{
    return seen->fingerprints[number] && seen->timed_out[number] == repeat.timed_out &&
           (!repeat.other || repeat.other->fingerprints[number] != seen->fingerprints[number]);
}

static void choose(repeater *self, rt_repeat repeat)
{
    size_t total = rt_evidence_size(self->evidence);
    uint64_t eligible = 0, passed = 0;
    for (size_t number = 0; number < total; number++)
        eligible += is_eligible(self->seen, repeat, number);
    for (size_t number = 0; number < total; number++)
        if (is_eligible(self->seen, repeat, number) && self->numbers.count < repeat.most &&
            passed++ * repeat.most >= self->numbers.count * eligible)
            *RT_PUSH(&self->arena, self->numbers.at, self->numbers.count) = number;
}

static rt_feed get_observation(void *context, int64_t index, rt_observation *observation,
                               rt_error *err)
{
    const repeater *self = context;
    size_t number = self->numbers.at[index];
    observation->fingerprint = self->seen->fingerprints[number] - self->seen->disregarded[number];
    return rt_source_get(self->evidence->source, (int64_t)number, &observation->scenario, err)
               ? RT_FEED_SCENARIO
               : RT_FEED_FAILED;
}

RT_MUST_USE static bool repeat_scenarios(repeater *self, const rt_engine *engine, int rounds,
                                         rt_error *err)
{
    rt_recheck recheck = {.seen = {get_observation, self, (int64_t)self->numbers.count,
                                   self->evidence->compare_options},
                          .skips_cause = true,
                          .fresh_rounds = rounds > 1 ? rounds : 0, /* a new pool is fresh once */
                          .backwards = true};
    rt_pool *pool = rt_pool_open(engine, err);
    rt_flaky flaky = {0};
    bool ok = pool && rt_runner_confirm(&(rt_runner){.pools = {pool}}, &recheck, &self->arena,
                                        &flaky, err) == RT_WORK_DONE;
    if (flaky.again)
        self->mismatch = rt_scenario_name(&self->arena, &flaky.again->scenario);
    if (flaky.again && rt_flaky_is_by_bot(&flaky))
        self->by_bot = rt_format(&self->arena, "%s, so %s comes out otherwise without it",
                                 rt_flaky_headline(&self->arena, &flaky, "it"), self->mismatch);
    else if (flaky.again && rt_trace_had_bots(flaky.again))
        self->by_bot = rt_format(&self->arena,
                                 "its bots played %s otherwise in a fresh process, and `ruletrace "
                                 "doctor` tells whether they or the rules vary",
                                 self->mismatch);
    rt_pool_free(pool);
    return ok;
}

RT_MUST_USE static bool repeat_cases(repeater *self, const rt_engine *engine, int rounds,
                                     rt_error *err)
{
    rt_check *check = plan_check(self->evidence, engine, &self->arena);
    check->limits.fresh_rounds = rounds - 1;
    check->only = (rt_words){0};
    RT_FOR_EACH (size_t, number, self->numbers)
        rt_words_add(&self->arena, &check->only, check->suite->cases[*number].name.at);
    if (!run_check(self->evidence, check, err))
        return false;
    for (size_t i = 0; i < check->row_count && !self->mismatch; i++) {
        const rt_verdict *verdict = &check->rows[i].verdict;
        uint64_t seen = self->seen->fingerprints[number_of(check, verdict)];
        /* A name with a `*` in it may have let in a case that the evidence does not select. */
        if (seen && (verdict->nondeterministic || fingerprint_of(verdict) != seen))
            self->mismatch = verdict->golden->name.at;
    }
    return true;
}

rt_bisect_end rt_behaviour_repeat(const rt_evidence *evidence, const rt_engine *engine,
                                  const rt_behaviour *seen, rt_repeat repeat, rt_error *err)
{
    if (seen->summary.is_nondeterministic) {
        rt_error_set(err, RT_ERROR_ENGINE, "a scenario gave another result when it was run again");
        return RT_BISECT_NONDETERMINISTIC;
    }
    repeater self = {.evidence = evidence, .seen = seen};
    choose(&self, repeat);
    bool ran = self.numbers.count == 0 ||
               (evidence->check ? repeat_cases(&self, engine, repeat.rounds, err)
                                : repeat_scenarios(&self, engine, repeat.rounds, err));
    rt_bisect_end end = RT_BISECT_NONDETERMINISTIC;
    if (self.by_bot)
        rt_error_set(err, RT_ERROR_ENGINE, "%s", self.by_bot);
    else if (self.mismatch)
        rt_error_set(err, RT_ERROR_ENGINE,
                     "%s gave another result in a fresh process and another order", self.mismatch);
    else if (!ran && (err->kind == RT_ERROR_NO_GREETING || err->kind == RT_ERROR_UNFIT))
        rt_error_set(err, RT_ERROR_ENGINE, "it does not start in the same way each time");
    else
        end = ran ? RT_BISECT_DONE : RT_BISECT_FAILED;
    rt_arena_free(&self.arena);
    return end;
}
