/* From what the store holds to a result. */
#include "jobs/show/inspect.h"

#include "core/limits.h"
#include "core/table.h"
#include "model/steps.h"
#include "store/reader.h"

#include <inttypes.h>

typedef struct {
    rt_table entries; /* from RULE, a newline and ID, to an rt_shown_entry */
    rt_buf key;
} entry_counter;

static rt_shown_entry *entry_of(entry_counter *self, const rt_scenario *scenario)
{
    self->key.len = 0;
    rt_buf_add(&self->key, scenario->rule);
    rt_buf_putc(&self->key, '\n');
    rt_buf_add(&self->key, scenario->entry);
    rt_str key = rt_buf_str(&self->key);
    bool is_listed =
        self->entries.count < RT_MAX_SHOWN_ENTRIES || rt_table_get(&self->entries, key);
    rt_table_entry *slot = rt_table_put(&self->entries, is_listed ? key : RT_STR(""));
    if (!slot->value) {
        rt_arena *arena = self->entries.arena;
        rt_shown_entry *fresh = slot->value = RT_NEW(arena, rt_shown_entry, 1);
        fresh->rule = is_listed ? rt_str_copy(arena, scenario->rule) : RT_STR("(all");
        fresh->id = is_listed ? rt_str_copy(arena, scenario->entry) : RT_STR("others)");
        fresh->first = scenario->number;
    }
    return slot->value;
}

RT_MUST_USE static bool count_trace(void *context, const rt_stored *stored, rt_error *err)
{
    rt_shown_entry *entry = entry_of(context, &stored->trace.scenario);
    (void)err;
    entry->traces++;
    entry->rejected += stored->trace.status == RT_REJECTED;
    entry->crashed += stored->trace.status == RT_CRASHED;
    return true;
}

const rt_shown_run *rt_inspect_run(rt_store *store, const rt_run *run, rt_arena *arena,
                                   rt_error *err)
{
    rt_shown_run *shown = RT_NEW(arena, rt_shown_run, 1);
    shown->run = *run;
    if (!(shown->origin = rt_store_origin(store, arena, run, err)))
        return NULL;
    entry_counter counter = {.entries.arena = arena};
    rt_reader *reader = rt_reader_open(store, run);
    bool ok = rt_reader_each(reader, "reading", count_trace, &counter, err);
    rt_reader_close(reader);
    rt_buf_free(&counter.key);
    for (size_t i = 0; i < counter.entries.count; i++)
        *RT_PUSH(arena, shown->entries.at, shown->entries.count) =
            *(rt_shown_entry *)counter.entries.entries[i].value;
    return ok ? shown : NULL;
}

RT_MUST_USE static const rt_shown_trace *describe_trace(const rt_run *run, const rt_stored *stored,
                                                        rt_arena *arena, rt_error *err)
{
    int64_t number = stored->trace.scenario.number;
    rt_steps steps;
    if (!rt_steps_unpack(arena, &stored->trace, &steps)) {
        rt_error_set(err, RT_ERROR_INPUT, "trace %" PRId64 " of the run \"%s\" is damaged", number,
                     run->name);
        return NULL;
    }
    rt_shown_trace *shown = RT_NEW(arena, rt_shown_trace, 1);
    *shown = (rt_shown_trace){run->name, number, stored->digest,
                              rt_shown_game_of(arena, &stored->trace)};
    return shown;
}

bool rt_inspect_has_number(const rt_run *run, int64_t number, rt_error *err)
{
    return (number < run->total && rt_shard_has(run->shard, number)) ||
           rt_bad_input(err,
                        "the run \"%s\" has no trace %" PRId64
                        "; its numbers run from 0 to %" PRId64 "%s",
                        run->name, number, run->total - 1,
                        run->shard.count > 1 ? ", shared among its shards" : "");
}

const rt_shown_trace *rt_inspect_trace(rt_store *store, const rt_run *run, int64_t number,
                                       rt_arena *arena, rt_error *err)
{
    if (!rt_inspect_has_number(run, number, err))
        return NULL;
    rt_reader *reader = rt_reader_open(store, run);
    const rt_stored *stored = rt_reader_get(reader, number, err);
    const rt_shown_trace *shown = stored ? describe_trace(run, stored, arena, err) : NULL;
    rt_reader_close(reader);
    /* In an incomplete run, that is the likely reason, and it has a remedy. */
    if (!stored && err->kind == RT_ERROR_INPUT && run->status == RT_RUN_INCOMPLETE &&
        !rt_run_require_complete(run, err))
        rt_error_prefix(err, "trace %" PRId64 " cannot be shown, and ", number);
    return shown;
}
