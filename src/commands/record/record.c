/* Recording streams: scenarios are made as the pool has room, and traces go to the writer as they
 * come. A run is marked complete only after a sample of it has come out the same from fresh
 * processes, in the opposite order. */
#include "commands/record/record.h"

#include "core/dice.h"
#include "core/progress.h"
#include "git/commit.h"
#include "model/compare.h"
#include "os/clock.h"
#include "search/status_counts.h"
#include "store/writer.h"

#include <inttypes.h>

enum { SHOWN_FAULTS = 5, FEWEST_RECHECKS = 256, MOST_RECHECKS = 4096 };

typedef struct {
    const rt_record *request;
    rt_arena *arena;
    rt_writer *writer;
    rt_reader *reader;
    rt_status_counts statuses;
    rt_doc faults;
    int64_t size, rechecked;
} recording;

static bool refuse(const recording *self, const rt_trace *trace, const char *why,
                   const char *detail, rt_error *err)
{
    rt_error_set(err, RT_ERROR_ENGINE,
                 "%s, so no run was stored\nscenario %s (number %" PRId64 ", seed 0x%016" PRIx64
                 "):\n%s",
                 why, rt_scenario_name(self->arena, &trace->scenario), trace->scenario.number,
                 trace->scenario.seed, detail);
    return rt_error_attach_log(err, trace->log);
}

static bool take_trace(recording *self, const rt_trace *trace, rt_error *err)
{
    if (trace->fault_cause != RT_OWN_FAULT && trace->status == RT_CRASHED)
        return refuse(self, trace,
                      trace->fault_cause == RT_WRONG_DICE ? "the engine's dice are wrong"
                                                          : "the engine is not deterministic",
                      trace->message.at, err);
    rt_status_counts_add(&self->statuses, trace);
    if (rt_trace_is_fault(trace) && self->faults.value->count < SHOWN_FAULTS) {
        rt_doc fault = rt_doc_map(self->faults, NULL);
        rt_doc_text(fault, "scenario", rt_scenario_name(self->arena, &trace->scenario));
        rt_doc_int(fault, "number", trace->scenario.number);
        rt_doc_text(fault, "status", rt_status_names[trace->status]);
        rt_doc_str(fault, "message", trace->message);
        rt_doc_str(fault, "log", trace->log);
    }
    return true;
}

static bool submit(recording *self, int64_t number, rt_error *err)
{
    rt_scenario scenario;
    if (!rt_source_get(self->request->source, number, &scenario, err) ||
        !rt_pool_can_run(self->request->pool, &scenario, err))
        return false;
    rt_pool_submit(self->request->pool, &scenario, NULL);
    return true;
}

/* Submits the scenario, unless the run has it from before. */
static bool submit_missing(recording *self, int64_t number, rt_error *err)
{
    const rt_stored *stored = NULL;
    if (self->request->resumed && !rt_reader_seek(self->reader, number, &stored, err))
        return false;
    if (stored && stored->trace.scenario.number == number)
        return take_trace(self, &stored->trace, err);
    return submit(self, number, err);
}

static bool record_all(recording *self, rt_error *err)
{
    const rt_record *request = self->request;
    int64_t stride = rt_shard_stride(request->shard), number = rt_shard_first(request->shard);
    while (number < request->source->total || rt_pool_pending(request->pool)) {
        if (number < request->source->total && rt_pool_has_room(request->pool)) {
            if (!submit_missing(self, number, err))
                return false;
            number += stride;
            continue;
        }
        const rt_trace *trace = rt_pool_next(request->pool, NULL, err);
        if (!trace || !take_trace(self, trace, err) ||
            (trace->status != RT_TIMED_OUT && !rt_writer_add(self->writer, trace, err)))
            return false;
        rt_progress("recording", rt_writer_run(self->writer)->sum.traces, self->size);
    }
    return rt_writer_flush(self->writer, err);
}

/* An even sample, and the start of every entry, however small. */
static bool is_rechecked(const recording *self, int64_t number, int64_t wanted)
{
    const rt_corpus *corpus = self->request->source->corpus;
    int64_t entry_start = corpus ? rt_corpus_entry_at(corpus, number)->first : 0;
    return (int64_t)rt_dice_scale(rt_dice_mix((uint64_t)number), (uint64_t)self->size) < wanted ||
           number - entry_start < rt_shard_stride(self->request->shard);
}

static bool compare_again(recording *self, const rt_trace *again, rt_error *err)
{
    if (again->status == RT_TIMED_OUT)
        return take_trace(self, again, err);
    const rt_stored *stored = rt_reader_get(self->reader, again->scenario.number, err);
    if (!stored || rt_trace_same(&stored->trace, again))
        return stored != NULL;
    rt_difference difference;
    rt_compare(self->arena, &(rt_compare_options){0}, &stored->trace, again, &difference);
    return refuse(
        self, again,
        self->request->resumed
            ? "the engine is not deterministic, or is not the one that began this run"
            : "the engine is not deterministic",
        rt_format(self->arena,
                  "in a fresh process and another order, %s\nlook for a clock, an address, a "
                  "generator of its own, or state kept from one scenario to the next",
                  rt_difference_describe(self->arena, &difference)),
        err);
}

static bool compare_next(recording *self, rt_error *err)
{
    const rt_trace *again = rt_pool_next(self->request->pool, NULL, err);
    return again && compare_again(self, again, err);
}

/* The last scenario and the first each go alone, and so to the same process. However the rest are
 * shared out, the one that opened the recording now follows another, or itself. */
static bool recheck(recording *self, rt_error *err)
{
    rt_pool *pool = self->request->pool;
    int64_t wanted = self->request->recheck
                         ? self->request->recheck
                         : RT_MIN(RT_MAX(self->size / 100, FEWEST_RECHECKS), MOST_RECHECKS);
    int64_t stride = rt_shard_stride(self->request->shard);
    int64_t first = rt_shard_first(self->request->shard), last = first + (self->size - 1) * stride;
    if (self->size == 0)
        return true;
    rt_reader_close(self->reader); /* what it has read is from before the new traces */
    self->reader = rt_reader_open(self->request->store, rt_writer_run(self->writer));
    self->rechecked = RT_MIN(self->size, 2);
    if (!submit(self, last, err) || !compare_next(self, err))
        return false;
    for (int64_t number = last - stride; number > first || rt_pool_pending(pool);) {
        if (number > first && rt_pool_has_room(pool)) {
            bool chosen = is_rechecked(self, number, wanted);
            self->rechecked += chosen;
            if (chosen && !submit(self, number, err))
                return false;
            number -= stride;
        } else if (compare_next(self, err)) {
            rt_progress("running again", self->rechecked - (int64_t)rt_pool_pending(pool),
                        RT_MIN(wanted, self->size));
        } else {
            return false;
        }
    }
    return submit(self, first, err) && compare_next(self, err) && rt_pool_finish(pool, err);
}

static rt_writer *open_writer(const rt_record *request, rt_arena *arena, rt_error *err)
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
        return rt_writer_resume(request->store, resumed, request->replace || resumed->is_draft);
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

static bool record_and_recheck(recording *self, rt_error *err)
{
    bool recorded = record_all(self, err) && rt_pool_finish(self->request->pool, err);
    bool useless = recorded && !rt_status_counts_check(&self->statuses, err);
    bool ok = recorded && !useless && (has_timed_out(self) || recheck(self, err));
    if (ok)
        return has_timed_out(self) || rt_writer_complete(self->writer, err);
    /* What a full disk or a lost engine cut short can be resumed. */
    bool bad_request = err->kind == RT_ERROR_INPUT || err->kind == RT_ERROR_UNFIT;
    if (useless || err->kind == RT_ERROR_ENGINE || (bad_request && !self->request->resumed))
        rt_writer_discard(self->writer);
    return false;
}

bool rt_record_run(const rt_record *record, rt_doc result, rt_error *err)
{
    recording self = {.request = record,
                      .arena = result.arena,
                      .writer = open_writer(record, result.arena, err),
                      .statuses = rt_status_counts_of(result.arena, record->source->corpus),
                      .faults = rt_doc_list(result, "faults"),
                      .size = rt_shard_size(record->shard, record->source->total)};
    if (!self.writer)
        return false;
    const rt_run *run = rt_writer_run(self.writer);
    self.reader = rt_reader_open(record->store, run);
    bool ok = record_and_recheck(&self, err);
    if (ok) {
        rt_run_describe(run, result);
        rt_status_counts_describe(&self.statuses, result);
        rt_doc_text(result, "run", run->name);
        rt_doc_int(result, "rechecked", self.rechecked);
        rt_doc_bool(result, "ok", self.faults.value->count == 0);
    }
    rt_reader_close(self.reader);
    rt_writer_free(self.writer);
    return ok;
}
