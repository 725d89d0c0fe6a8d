/* Reading every trace against its digest, and every run against its own. Damage does not stop the
 * search, so that one pass tells which runs are still sound. */
#include "archive/archive.h"

#include "core/progress.h"
#include "store/reader.h"

#include <inttypes.h>

enum { LISTED_PER_RUN = 20 };

typedef struct {
    const rt_run *run;
    rt_doc damage;
    int64_t found;
} audit;

/* `number` is negative if the damage is to no one trace. */
static void note(audit *self, int64_t number, const char *message)
{
    if (++self->found > LISTED_PER_RUN)
        return;
    rt_doc doc = rt_doc_map(self->damage, NULL);
    rt_doc_text(doc, "message", message);
    if (self->run)
        rt_doc_text(doc, "run", self->run->name);
    if (number >= 0)
        rt_doc_int(doc, "number", number);
}

static void note_gap(audit *self, int64_t from, int64_t to)
{
    const rt_run *run = self->run;
    if (from < to && run->status != RT_RUN_INCOMPLETE)
        note(self, from,
             rt_format(self->damage.arena, "trace %" PRId64 " of the run \"%s\" is missing%s", from,
                       run->name,
                       to - from > rt_shard_stride(run->shard) ? ", and so are some that follow it"
                                                               : ""));
}

static void audit_traces(audit *self, rt_reader *reader)
{
    const rt_run *run = self->run;
    int64_t stride = rt_shard_stride(run->shard), due = rt_shard_first(run->shard), leap = 0;
    rt_run_sum seen = {0};
    rt_error fault;
    for (int64_t from = 0; leap <= run->total;) {
        const rt_stored *stored;
        bool sound = rt_reader_seek(reader, from, &stored, &fault);
        /* A page cannot be read: try the trace that is due alone, and then leap ever further. */
        if (!sound && !stored) {
            if (leap == 1)
                note(self, due, fault.text);
            from = due += leap * stride;
            leap = RT_MAX(leap * 2, 1);
            continue;
        }
        int64_t number = stored ? stored->trace.scenario.number : run->total;
        note_gap(self, due, number);
        if (!stored)
            break;
        if (!sound)
            note(self, number, fault.text);
        seen = (rt_run_sum){seen.traces + 1, seen.sum + stored->digest};
        from = number + 1;
        due = number + stride;
        leap = 0;
        rt_progress("verifying", seen.traces, run->sum.traces);
    }
    /* A run that is still being recorded has grown since it was listed. */
    bool is_growing = run->status == RT_RUN_INCOMPLETE && seen.traces > run->sum.traces;
    if (self->found == 0 && !is_growing && !rt_reader_check_sum(reader, seen, &fault))
        note(self, -1, fault.text);
}

static void audit_run(rt_store *store, const rt_run *run, rt_doc damage, rt_doc doc)
{
    audit self = {run, damage, 0};
    rt_reader *reader = rt_reader_open(store, run);
    audit_traces(&self, reader);
    rt_reader_close(reader);
    rt_arena scratch = {0};
    rt_error fault;
    if (!rt_store_origin(store, &scratch, run, &fault))
        note(&self, -1, fault.text);
    rt_arena_free(&scratch);
    rt_run_describe(run, doc);
    rt_doc_int(doc, "damaged", self.found);
}

bool rt_verify(rt_store *store, rt_words names, rt_doc result, rt_error *err)
{
    rt_runs runs = {RT_NEW(result.arena, rt_run, names.count), names.count};
    for (size_t i = 0; i < names.count; i++)
        if (!rt_store_find_run(store, result.arena, names.at[i], &runs.at[i], err))
            return false;
    if (names.count == 0 && !rt_store_runs(store, result.arena, false, &runs, err))
        return false;
    if (runs.count == 0)
        return rt_bad_input(err, "%s has no run to verify", rt_store_path(store));

    rt_doc damage = rt_doc_list(result, "damage"), list = rt_doc_list(result, "runs");
    for (size_t i = 0; i < runs.count; i++)
        audit_run(store, &runs.at[i], damage, rt_doc_map(list, NULL));
    rt_error fault;
    if (names.count == 0 && !rt_store_check_file(store, &fault))
        note(&(audit){.damage = damage}, -1, fault.text);
    rt_doc_bool(result, "ok", damage.value->count == 0);
    return true;
}
