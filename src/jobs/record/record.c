/* Recording streams: scenarios are made as the pool has room, and traces go to the writer as they
 * come. A run is marked complete only after a sample of it has come out the same from fresh
 * processes, in the opposite order. */
#include "jobs/record/record.h"

#include "core/dice.h"
#include "core/progress.h"
#include "git/commit.h"

#include "input/status_counts.h"
#include "model/moves.h"
#include "os/clock.h"
#include "run/bots.h"
#include "run/confirm.h"
#include "store/writer.h"

#include <inttypes.h>

enum {
    SHOWN_FAULTS = 5,
    FEWEST_RECHECKS = 256, /* shows a fault of 1 scenario in 100 nine times in ten */
    MOST_RECHECKS = 4096,  /* and one of 1 in 1,000 all but surely */
};
enum { FEWEST_SLOW_RECHECKS = 32 }; /* where each starts a process */

typedef struct {
    const rt_record *request;
    rt_arena *arena;
    rt_writer *writer;
    rt_reader *reader;
    rt_status_counts statuses;
    rt_record_result *result;
    int64_t size;
    int64_t number; /* of the next scenario */
    int64_t rechecks_wanted;
    rt_arena moves; /* of the game that is being rechecked */
} recording;

RT_MUST_USE static bool refuse(const recording *self, const rt_trace *trace, const char *why,
                               const char *detail, rt_error *err)
{
    rt_error_set(err, RT_ERROR_ENGINE,
                 "%s, so no run was stored\nscenario %s (number %" PRId64 ", seed 0x%016" PRIx64
                 "):\n%s",
                 why, rt_scenario_name(self->arena, &trace->scenario), trace->scenario.number,
                 trace->scenario.seed, detail);
    return rt_error_attach_log(err, trace->log);
}

/* The run can hold a fault that exploring met only if its game fails again. `again` may be NULL. */
RT_MUST_USE static bool check_explored_faults(const recording *self, const rt_trace *again,
                                              rt_error *err)
{
    RT_FOR_EACH (rt_trace, fault, self->request->explored_faults)
        if (fault->fault_cause == RT_NOT_REPEATABLE ||
            (again && again->scenario.number == fault->scenario.number &&
             !rt_trace_is_fault(again)))
            return refuse(
                self, fault, "the engine is not deterministic",
                rt_format(
                    self->arena,
                    "%s\nthat was while exploring, and the game went well when it was played again",
                    fault->message.at),
                err);
    return true;
}

RT_MUST_USE static bool count_trace(recording *self, const rt_trace *trace, rt_error *err)
{
    if (!check_explored_faults(self, trace, err))
        return false;
    if (trace->status == RT_CRASHED &&
        (trace->fault_cause == RT_WRONG_DICE || trace->fault_cause == RT_NOT_REPEATABLE))
        return refuse(self, trace,
                      trace->fault_cause == RT_WRONG_DICE ? "the engine's dice are wrong"
                                                          : "the engine is not deterministic",
                      trace->message.at, err);
    rt_status_counts_add(&self->statuses, trace);
    if (rt_trace_is_fault(trace) && self->result->faults.count < SHOWN_FAULTS)
        *(rt_record_fault *)RT_APPEND(self->arena, self->result->faults) = (rt_record_fault){
            rt_scenario_name(self->arena, &trace->scenario), trace->scenario.number, trace->status,
            rt_str_copy(self->arena, trace->message), rt_str_copy(self->arena, trace->log)};
    return true;
}

RT_MUST_USE static bool get_scenario(const recording *self, int64_t number, rt_scenario *scenario,
                                     rt_error *err)
{
    return rt_source_get(self->request->source, number, scenario, err) &&
           rt_pool_can_run(self->request->pool, scenario, err);
}

/* Scenarios that the run has from before are only counted. */
RT_MUST_USE static rt_feed next_missing(void *context, rt_scenario *scenario, void **tag,
                                        rt_error *err)
{
    recording *self = context;
    const rt_record *request = self->request;
    (void)tag;
    while (self->number < request->source->total) {
        int64_t number = self->number;
        const rt_stored *stored = NULL;
        self->number += rt_shard_stride(request->shard);
        if (request->resumed && !rt_reader_seek(self->reader, number, &stored, err))
            return RT_FEED_FAILED;
        if (!stored || stored->trace.scenario.number != number)
            return get_scenario(self, number, scenario, err) ? RT_FEED_SCENARIO : RT_FEED_FAILED;
        if (!count_trace(self, &stored->trace, err))
            return RT_FEED_FAILED;
    }
    return RT_FEED_NOTHING;
}

RT_MUST_USE static bool store_trace(void *context, const rt_trace *traces[2], void *tag,
                                    rt_error *err)
{
    recording *self = context;
    (void)tag;
    rt_progress("recording", rt_writer_run(self->writer)->sum.traces, self->size);
    return count_trace(self, traces[0], err) &&
           (traces[0]->status == RT_TIMED_OUT || rt_writer_add(self->writer, traces[0], err));
}

static int64_t number_at(const recording *self, int64_t index)
{
    return rt_shard_first(self->request->shard) + index * rt_shard_stride(self->request->shard);
}

/* An even sample, both ends, every explored game, and the start of every entry, however small. */
static bool is_rechecked(const recording *self, int64_t index)
{
    const rt_corpus *corpus = self->request->source->corpus;
    int64_t number = number_at(self, index);
    int64_t entry_start = corpus ? rt_corpus_entry_at(corpus, number)->first : 0;
    return (int64_t)rt_dice_scale(rt_dice_mix((uint64_t)number), (uint64_t)self->size) <
               self->rechecks_wanted ||
           index == 0 || index == self->size - 1 || (corpus && number >= corpus->total) ||
           number - entry_start < rt_shard_stride(self->request->shard);
}

RT_MUST_USE static rt_feed get_stored(void *context, int64_t index, rt_observation *observation,
                                      rt_error *err)
{
    recording *self = context;
    if (!is_rechecked(self, index))
        return RT_FEED_NOTHING;
    const rt_stored *stored = rt_reader_get(self->reader, number_at(self, index), err);
    if (!stored || !get_scenario(self, number_at(self, index), &observation->scenario, err))
        return RT_FEED_FAILED;
    if (rt_pool_has_bots(self->request->pool) && !rt_trace_is_fault(&stored->trace) &&
        observation->scenario.choosing == RT_AS_RULE_SAYS) {
        rt_arena_reset(&self->moves);
        rt_scenario_pin(&observation->scenario, &self->moves,
                        rt_trace_moves(&self->moves, &stored->trace));
    }
    observation->fingerprint = rt_compare_fingerprint(&(rt_compare_options){0}, &stored->trace);
    observation->trace = &stored->trace;
    return RT_FEED_SCENARIO;
}

/* A time-out leaves the run incomplete, as it would have done at first. */
static rt_mismatch_verdict judge_mismatch(void *context, int64_t index, const rt_trace *again,
                                          rt_error *err)
{
    (void)index;
    return again->status != RT_TIMED_OUT      ? RT_MISMATCH_COUNTS
           : count_trace(context, again, err) ? RT_MISMATCH_EXCUSED
                                              : RT_MISMATCH_FAILED;
}

RT_MUST_USE static bool recheck(recording *self, rt_runner *build, rt_error *err)
{
    const rt_record *request = self->request;
    const rt_recheck test = {.seen = {get_stored, self, .count = self->size},
                             .judge = judge_mismatch,
                             .bot_games = rt_bot_games_to_repeat(self->size),
                             .fresh_rounds = RT_FRESH_ROUNDS,
                             .whole_rounds = 1,
                             .starts_in_pool = true,
                             .backwards = true};
    int64_t fewest = rt_runner_starts_often(build) ? FEWEST_SLOW_RECHECKS : FEWEST_RECHECKS;
    self->rechecks_wanted = request->recheck
                                ? request->recheck
                                : RT_MIN(RT_MAX(self->size / 100, fewest), MOST_RECHECKS);
    rt_reader_close(self->reader); /* what it has read is from before the new traces */
    self->reader = rt_reader_open(request->store, rt_writer_run(self->writer));
    for (int64_t index = 0; index < self->size; index++)
        self->result->rechecked += is_rechecked(self, index);
    rt_flaky flaky;
    rt_work_end end = rt_runner_confirm(build, &test, self->arena, &flaky, err);
    rt_arena_free(&self->moves);
    if (end != RT_WORK_DONE || !flaky.again)
        return end == RT_WORK_DONE && rt_pool_finish(request->pool, err);
    const char *why =
        rt_format(self->arena, "%s%s", rt_flaky_headline(self->arena, &flaky, "the engine"),
                  request->resumed ? ", or is not the one that began this run" : "");
    return refuse(self, flaky.again, why, rt_flaky_text(self->arena, &flaky), err);
}

RT_MUST_USE static rt_writer *open_writer(const rt_record *request, rt_arena *arena, rt_error *err)
{
    const rt_engine *engine = rt_pool_engine(request->pool);
    rt_origin origin = {.command = engine->definition,
                        .greeting = rt_pool_greeting(request->pool),
                        .commit = rt_current_commit(arena, engine->command.folder)};
    if (!rt_source_corpus(request->source, arena, &origin.corpus, err))
        return NULL;
    const rt_run *resumed = request->resumed;
    if (!resumed) {
        rt_run plan = {.name = request->name,
                       .engine = rt_pool_engine(request->pool)->label,
                       .created = rt_clock_date(arena),
                       .logged = request->source->run && request->source->run->logged,
                       .shard = request->shard,
                       .total = request->source->total};
        return rt_writer_begin(request->store, &plan, &origin, request->replace, err);
    }
    const rt_origin *begun = rt_store_origin(request->store, arena, resumed, err);
    if (!begun)
        return NULL;
    const char *other = rt_origins_differ(begun, &origin, false);
    if (rt_shard_stride(resumed->shard) != rt_shard_stride(request->shard) ||
        rt_shard_first(resumed->shard) != rt_shard_first(request->shard))
        other = "shard";
    if (!other)
        return rt_writer_resume(request->store, resumed, request->replace || resumed->is_draft,
                                err);
    rt_error_set(err, RT_ERROR_INPUT,
                 "the run \"%s\" was begun with another %s, so it cannot be resumed with this "
                 "one; use the same, or start again with --replace",
                 resumed->name, other);
    return NULL;
}

static bool has_timed_out(const recording *self)
{
    return self->statuses.by_status[RT_TIMED_OUT] > 0;
}

RT_MUST_USE static bool record_and_recheck(recording *self, rt_error *err)
{
    rt_runner build = {.pools = {self->request->pool}};
    bool recorded =
        check_explored_faults(self, NULL, err) &&
        rt_runner_play(&build, (rt_task){next_missing, store_trace, self}, err) == RT_WORK_DONE &&
        rt_writer_flush(self->writer, err) && rt_pool_finish(self->request->pool, err);
    bool useless =
        recorded && !(rt_status_counts_check(&self->statuses, err) &&
                      (self->request->shard.count > 1 || rt_runner_check_output(&build, err)));
    bool ok = recorded && !useless && (has_timed_out(self) || recheck(self, &build, err));
    if (ok && (has_timed_out(self) || rt_writer_complete(self->writer, err)))
        return true;
    if (ok && err->kind != RT_ERROR_ENGINE)
        return false;
    if (ok && self->result->faults.count) /* it crashed throughout */
        rt_error_attach_log(err, self->result->faults.at[0].log);
    /* What a full disk or a lost engine cut short can be resumed. */
    bool bad_request = err->kind == RT_ERROR_INPUT || err->kind == RT_ERROR_UNFIT;
    if (useless || err->kind == RT_ERROR_ENGINE || (bad_request && !self->request->resumed))
        rt_writer_discard(self->writer);
    return false;
}

static rt_record_counts counts_of(const int64_t by_status[4])
{
    return (rt_record_counts){by_status[RT_REJECTED], by_status[RT_CRASHED],
                              by_status[RT_TIMED_OUT]};
}

static void describe(const recording *self, rt_record_result *result)
{
    const rt_corpus *corpus = self->statuses.corpus;
    result->head.ok = result->faults.count == 0;
    result->run = *rt_writer_run(self->writer);
    result->counts = counts_of(self->statuses.by_status);
    for (size_t i = 0; i < corpus->entry_count; i++) {
        const rt_entry_counts *counts = &self->statuses.entries[i];
        const int64_t *by_status = counts->by_status;
        *(rt_record_entry *)RT_APPEND(self->arena, result->entries) = (rt_record_entry){
            .rule = corpus->entries[i].rule,
            .id = corpus->entries[i].id,
            .traces = by_status[RT_OK] + by_status[RT_REJECTED] + by_status[RT_CRASHED],
            .counts = counts_of(by_status),
            .has_rejection = by_status[RT_REJECTED] > 0,
            .rejection = counts->rejection};
    }
}

bool rt_record_run(const rt_record *record, rt_arena *arena, rt_record_result *result,
                   rt_error *err)
{
    recording self = {.request = record,
                      .arena = arena,
                      .writer = open_writer(record, arena, err),
                      .statuses = rt_status_counts_of(arena, record->source->corpus),
                      .result = result,
                      .size = rt_shard_size(record->shard, record->source->total),
                      .number = rt_shard_first(record->shard)};
    if (!self.writer)
        return false;
    self.reader = rt_reader_open(record->store, rt_writer_run(self.writer));
    bool ok = record_and_recheck(&self, err);
    if (ok)
        describe(&self, result);
    rt_reader_close(self.reader);
    rt_writer_free(self.writer);
    return ok;
}
