/* A run or a trace as a document. */
#include "commands/show/inspect.h"

#include "core/table.h"
#include "model/steps.h"
#include "store/reader.h"

#include <inttypes.h>

enum { MAX_ENTRIES = 1000 }; /* a run from real play may have an entry for every trace */

typedef struct {
    rt_str rule, id;
    int64_t first, by_status[4];
} entry_counts;

typedef struct {
    rt_table entries;
    rt_buf name;
} tour;

static bool count_trace(void *context, const rt_stored *stored, rt_error *err)
{
    tour *self = context;
    const rt_scenario *scenario = &stored->trace.scenario;
    (void)err;
    self->name.len = 0;
    rt_buf_add(&self->name, scenario->rule);
    rt_buf_putc(&self->name, '\n');
    rt_buf_add(&self->name, scenario->entry);
    bool is_listed =
        self->entries.count < MAX_ENTRIES || rt_table_get(&self->entries, rt_buf_str(&self->name));
    rt_table_entry *slot =
        rt_table_put(&self->entries, is_listed ? rt_buf_str(&self->name) : RT_STR(""));
    if (!slot->value) {
        rt_arena *arena = self->entries.arena;
        entry_counts *fresh = slot->value = RT_NEW(arena, entry_counts, 1);
        fresh->rule = is_listed ? rt_str_copy(arena, scenario->rule) : RT_STR("(all");
        fresh->id = is_listed ? rt_str_copy(arena, scenario->entry) : RT_STR("others)");
        fresh->first = scenario->number;
    }
    ((entry_counts *)slot->value)->by_status[stored->trace.status]++;
    return true;
}

bool rt_inspect_run(rt_store *store, const rt_run *run, rt_doc result, rt_error *err)
{
    const rt_value *origin = rt_store_origin(store, result.arena, run, err);
    tour self = {.entries.arena = result.arena};
    rt_reader *reader = rt_reader_open(store, run);
    bool ok = origin && rt_reader_each(reader, "reading", count_trace, &self, err);
    rt_reader_close(reader);
    rt_buf_free(&self.name);

    rt_run_describe(run, result);
    rt_doc_value(result, "origin", origin);
    rt_doc entries = rt_doc_list(result, "entries");
    for (size_t i = 0; i < self.entries.count; i++) {
        const entry_counts *counts = self.entries.entries[i].value;
        const int64_t *by_status = counts->by_status;
        rt_doc entry = rt_doc_map(entries, NULL);
        rt_doc_str(entry, "rule", counts->rule);
        rt_doc_str(entry, "entry", counts->id);
        rt_doc_int(entry, "first", counts->first);
        rt_doc_int(entry, "traces",
                   by_status[RT_OK] + by_status[RT_REJECTED] + by_status[RT_CRASHED]);
        rt_doc_int(entry, "rejected", by_status[RT_REJECTED]);
        rt_doc_int(entry, "crashed", by_status[RT_CRASHED]);
    }
    return ok;
}

static void describe_trace(const rt_trace *trace, rt_doc result)
{
    rt_arena *arena = result.arena;
    rt_buf text = {0};
    rt_trace_write(&text, trace);
    const rt_value *fields = rt_json_parse(arena, rt_buf_finish(&text, arena));
    for (size_t i = 0; fields && i < fields->count; i++)
        rt_map_put(arena, result.value, fields->members[i].key, fields->members[i].value);
    rt_doc_int(result, "number", trace->scenario.number);
    if (trace->message.len)
        rt_doc_str(result, "message", trace->message);

    rt_steps steps;
    rt_steps_unpack(arena, trace, &steps);
    rt_doc rolls = rt_doc_list(result, "rolls");
    for (size_t i = 0; i < steps.count; i++) {
        rt_doc step = rt_doc_list(rolls, NULL);
        for (size_t k = 0; k < steps.at[i].draw_count; k++)
            rt_doc_text(step, NULL, rt_draw_describe(arena, &steps.at[i].draws[k]));
    }
}

bool rt_inspect_trace(rt_store *store, const rt_run *run, int64_t number, rt_doc result,
                      rt_error *err)
{
    if (number >= run->total || !rt_shard_has(run->shard, number))
        return rt_bad_input(
            err, "the run \"%s\" has no trace %" PRId64 "; its numbers run from 0 to %" PRId64 "%s",
            run->name, number, run->total - 1,
            run->shard.count > 1 ? ", shared among its shards" : "");
    rt_reader *reader = rt_reader_open(store, run);
    const rt_stored *stored = rt_reader_get(reader, number, err);
    if (stored) {
        rt_doc_text(result, "run", run->name);
        rt_doc_hex64(result, "digest", stored->digest);
        describe_trace(&stored->trace, result);
    } else if (run->status == RT_RUN_INCOMPLETE && err->kind == RT_ERROR_INPUT) {
        rt_run_require_complete(run, err);
        rt_error_prefix(err, "trace %" PRId64 " cannot be shown, and ", number);
    }
    rt_reader_close(reader);
    return stored != NULL;
}
