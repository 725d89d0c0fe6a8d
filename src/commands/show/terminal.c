/* `show` on the terminal: names on the left, and values on the right. */
#include "commands/show/report.h"

#include "core/lookup.h"
#include "model/schemas.h"

#include <inttypes.h>

enum { VALUE_COLUMN = 12 };

static void put_name(rt_text *text, const char *name)
{
    rt_text_put(text, RT_FAINT, "%s", name);
    rt_text_tab(text, VALUE_COLUMN);
}

static void put_lines(rt_text *text, const char *name, rt_str lines)
{
    put_name(text, name);
    rt_text_str(text, RT_PLAIN, rt_str_take_line(&lines));
    rt_text_end(text);
    rt_text_block(text, RT_PLAIN, rt_format(text->arena, "%*s", VALUE_COLUMN, ""), lines);
}

/* These two pass over NULL. */

static void put_string(rt_text *text, const char *name, const char *string)
{
    if (string)
        put_lines(text, name, rt_str_of(string));
}

static void put_value(rt_text *text, const char *name, const rt_value *value)
{
    if (!value)
        return;
    put_name(text, name);
    rt_text_value(text, value);
}

static void put_number(rt_text *text, const char *name, int64_t number)
{
    put_string(text, name, rt_format(text->arena, "%" PRId64, number));
}

static void put_hex(rt_text *text, const char *name, uint64_t number)
{
    put_string(text, name, rt_format(text->arena, "%016" PRIx64, number));
}

static void put_step(rt_text *text, const rt_shown_trace *trace, size_t step)
{
    const rt_value *input = rt_item(trace->steps, step);
    bool ran = step < trace->rolls.count;
    rt_text_line(text, RT_BOLD, "step %zu%s", step, ran ? "" : " has no outcome");
    put_value(text, "  input", input->count ? input : NULL);
    for (size_t i = 0; ran && i < trace->rolls.at[step].count; i++)
        put_string(text, i ? "" : "  draws", trace->rolls.at[step].at[i]);
    put_value(text, "  outcome", rt_item(trace->outcomes, step));
}

static void put_trace(rt_text *text, const rt_shown_trace *trace)
{
    put_string(text, "run", trace->run);
    put_number(text, "number", trace->number);
    put_lines(text, "rule", trace->rule);
    put_lines(text, "entry", trace->entry);
    put_number(text, "index", trace->index);
    put_hex(text, "seed", trace->seed);
    put_string(text, "status", rt_status_names[trace->status]);
    if (trace->message.len)
        put_lines(text, "message", trace->message);
    put_value(text, "given", trace->given);
    for (size_t step = 0; step < rt_length(trace->steps); step++)
        put_step(text, trace, step);
}

static void put_origin(rt_text *text, const rt_origin *origin)
{
    put_value(text, "greeting", origin->greeting ? origin->greeting->value : NULL);
    put_string(text, "commit", origin->commit);
    if (!origin->corpus)
        return;
    put_hex(text, "seed", origin->corpus->seed);
    for (size_t i = 0; i < origin->corpus->files.count; i++)
        put_string(text, i ? "" : "corpus", origin->corpus->files.at[i].path);
}

static void put_entries(rt_text *text, const rt_shown_run *shown)
{
    rt_arena *arena = text->arena;
    rt_words cells = {0};
    RT_ADD_ROW(arena, &cells, "rule", "entry", "first", "traces", "rejected", "crashed");
    RT_FOR_EACH (rt_shown_entry, entry, shown->entries)
        RT_ADD_ROW(arena, &cells, rt_str_copy(arena, entry->rule).at,
                   rt_str_copy(arena, entry->id).at, rt_thousands(arena, entry->first),
                   rt_thousands(arena, entry->traces), rt_thousands(arena, entry->rejected),
                   rt_thousands(arena, entry->crashed));
    rt_text_table(text, "", "llrrrr", cells);
}

static void put_run(rt_text *text, const rt_shown_run *shown)
{
    const rt_run *run = &shown->run;
    put_string(text, "name", run->name);
    put_string(text, "status", rt_run_status_names[run->status]);
    put_string(text, "shard", rt_shard_text(text->arena, run->shard));
    put_number(text, "traces", run->sum.traces);
    if (run->status != RT_RUN_INCOMPLETE)
        put_hex(text, "digest", run->digest);
    put_string(text, "created", run->created);
    put_string(text, "engine", run->engine);
    put_origin(text, shown->origin);
    rt_text_end(text);
    put_entries(text, shown);
}

void rt_show_terminal(rt_text *text, const void *result)
{
    const rt_show_result *show = result;
    if (show->trace)
        put_trace(text, show->trace);
    else
        put_run(text, show->run);
}
