/* Reading every trace against its digest, and every run against its own. Damage does not stop the
 * search, so that one pass tells which runs are still sound. */
#include "archive/archive.h"

#include "core/progress.h"
#include "store/reader.h"

#include <inttypes.h>

enum { LISTED_PER_RUN = 20 };

typedef struct {
    const rt_run *run;
    rt_arena *arena;
    rt_verification *result;
    int64_t found;
} verifier;

/* `number` is negative if the damage is to no one trace. */
static void note(verifier *self, int64_t number, const char *message)
{
    if (++self->found > LISTED_PER_RUN)
        return;
    rt_damage *damage = RT_APPEND(self->arena, self->result->damage);
    *damage = (rt_damage){.message = rt_str_copy(self->arena, rt_str_of(message)).at,
                          .run = self->run ? self->run->name : NULL,
                          .has_number = number >= 0,
                          .number = number};
}

static void note_gap(verifier *self, int64_t from, int64_t to)
{
    const rt_run *run = self->run;
    if (from < to && run->status != RT_RUN_INCOMPLETE)
        note(self, from,
             rt_format(self->arena, "trace %" PRId64 " of the run \"%s\" is missing%s", from,
                       run->name,
                       to - from > rt_shard_stride(run->shard) ? ", and so are some that follow it"
                                                               : ""));
}

static void verify_traces(verifier *self, rt_reader *reader)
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
    if (self->found == 0 && !is_growing && !run->is_damaged &&
        !rt_reader_check_sum(reader, seen, &fault))
        note(self, -1, fault.text);
}

static void verify_run(rt_store *store, const rt_run *run, rt_arena *arena, rt_verification *result)
{
    verifier self = {run, arena, result, 0};
    rt_reader *reader = rt_reader_open(store, run);
    verify_traces(&self, reader);
    rt_reader_close(reader);
    rt_arena scratch = {0};
    rt_error fault;
    if (!rt_store_origin(store, &scratch, run, &fault))
        note(&self, -1, fault.text);
    rt_arena_free(&scratch);
    *RT_PUSH(arena, result->runs.at, result->runs.count) = (rt_verified_run){*run, self.found};
}

bool rt_verify(rt_store *store, rt_words names, rt_arena *arena, rt_verification *result,
               rt_error *err)
{
    rt_runs runs = {RT_NEW(arena, rt_run, names.count), names.count};
    for (size_t i = 0; i < names.count; i++)
        if (!rt_store_find_any_run(store, arena, names.at[i], &runs.at[i], err))
            return false;
    if (names.count == 0 && !rt_store_runs(store, arena, false, &runs, err))
        return false;
    if (runs.count == 0)
        return rt_bad_input(err, "%s has no run to verify", rt_store_path(store));

    *result = (rt_verification){0};
    RT_FOR_EACH (rt_run, run, runs)
        verify_run(store, run, arena, result);
    rt_error fault;
    if (names.count == 0 && !rt_store_check_file(store, &fault))
        note(&(verifier){.arena = arena, .result = result}, -1, fault.text);
    return true;
}
