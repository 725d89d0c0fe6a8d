/* `record`, `runs`, `show` and `verify` on the terminal, and results and errors that are a message.
 */
#include "report/report.h"

#include "core/words.h"

#include <inttypes.h>

enum { VALUE_COLUMN = 12, SHOWN_ENTRIES = 10 };

void rt_report_error(rt_text *text, const rt_error *err)
{
    rt_str message = rt_str_of(err->text);
    rt_text_put(text, RT_BAD, "ruletrace: ");
    rt_text_str(text, RT_PLAIN, rt_str_take_line(&message));
    rt_text_end(text);
    rt_text_block(text, RT_PLAIN, "  ", message);
    rt_text_log(text, "  ", (rt_str){err->log, err->log_len});
}

void rt_report_message(rt_text *text, const rt_value *result)
{
    rt_text_block(text, RT_PLAIN, "", rt_get_str(result, "message"));
}

static const char *cell(rt_text *text, const rt_value *map, const char *key)
{
    const rt_value *value = rt_get(map, key);
    if (rt_value_is(value, RT_INT))
        return rt_thousands(text->arena, value->integer);
    return rt_value_is(value, RT_TEXT) ? rt_str_copy(text->arena, rt_value_str(value)).at : "-";
}

/* A table with a column for each key, and the keys for its heading. */
static void report_table(rt_text *text, const rt_value *rows, const char *keys,
                         const char *alignment)
{
    rt_words cells = rt_words_split(text->arena, rt_str_of(keys), ' ');
    RT_EACH (row, rows)
        for (size_t i = 0; alignment[i]; i++)
            rt_words_add(text->arena, &cells, cell(text, row, cells.at[i]));
    rt_text_table(text, "", alignment, cells.at, cells.count);
}

static void report_rejections(rt_text *text, const rt_value *result)
{
    size_t shown = 0;
    RT_EACH (entry, rt_get(result, "entries"))
        if (rt_get_int(entry, "rejected") && ++shown <= SHOWN_ENTRIES)
            rt_text_line(text, RT_FAINT, "%s/%s: %s of %s rejected, such as: %s",
                         cell(text, entry, "rule"), cell(text, entry, "entry"),
                         cell(text, entry, "rejected"), cell(text, entry, "traces"),
                         cell(text, entry, "rejection"));
    if (shown > SHOWN_ENTRIES)
        rt_text_line(text, RT_FAINT, "and %zu more entries with rejections", shown - SHOWN_ENTRIES);
}

void rt_report_record(rt_text *text, const rt_value *result)
{
    RT_EACH (fault, rt_get(result, "faults")) {
        rt_text_put(text, RT_BAD, "%s ",
                    rt_str_is(rt_get_str(fault, "status"), "crashed") ? "CRASH" : "TIMEOUT");
        rt_text_put(text, RT_BOLD, "%s", cell(text, fault, "scenario"));
        rt_text_line(text, RT_PLAIN, "  number %" PRId64, rt_get_int(fault, "number"));
        rt_text_block(text, RT_PLAIN, "  ", rt_get_str(fault, "message"));
        rt_text_log(text, "  ", rt_get_str(fault, "log"));
    }
    RT_EACH (note, rt_get(result, "notes"))
        rt_text_block(text, RT_FAINT, "", rt_value_str(note));
    report_rejections(text, result);

    bool ok = rt_get_bool(result, "ok");
    rt_text_put(text, ok ? RT_GOOD : RT_BAD, "%s", ok ? "ok" : "FAILED");
    rt_text_put(text, RT_PLAIN, ": %s %s trace%s as \"%s\"",
                rt_str_is(rt_get_str(result, "command"), "record") ? "recorded" : "stored",
                cell(text, result, "traces"), rt_plural(rt_get_int(result, "traces")),
                cell(text, result, "run"));
    if (rt_get(result, "shard"))
        rt_text_put(text, RT_PLAIN, ", shard %s", cell(text, result, "shard"));
    if (rt_get_int(result, "rejected"))
        rt_text_put(text, RT_PLAIN, ", %s rejected", cell(text, result, "rejected"));
    if (rt_get_int(result, "crashed"))
        rt_text_put(text, RT_BAD, ", %s crashed", cell(text, result, "crashed"));
    if (rt_get_int(result, "timed_out"))
        rt_text_line(text, RT_BAD,
                     "; %s timed out, so the run is incomplete (--resume goes on with it)",
                     cell(text, result, "timed_out"));
    else
        rt_text_line(text, RT_PLAIN, "; digest %s", cell(text, result, "digest"));
}

void rt_report_runs(rt_text *text, const rt_value *result)
{
    const rt_value *runs = rt_get(result, "runs");
    if (rt_length(runs))
        report_table(text, runs, "name status traces digest created engine", "llrlll");
    else
        rt_text_line(text, RT_PLAIN, "no runs");
}

void rt_report_verify(rt_text *text, const rt_value *result)
{
    bool ok = rt_get_bool(result, "ok");
    RT_EACH (damage, rt_get(result, "damage")) {
        rt_text_put(text, RT_BAD, "DAMAGED ");
        rt_text_line(text, RT_PLAIN, "%s", cell(text, damage, "message"));
    }
    report_table(text, rt_get(result, "runs"), "name status traces digest damaged", "llrlr");
    rt_text_put(text, ok ? RT_GOOD : RT_BAD, "%s", ok ? "ok" : "FAILED");
    rt_text_line(text, RT_PLAIN, ": %s", ok ? "every digest is right" : "the store is damaged");
}

static void report_field(rt_text *text, const char *name, const rt_value *value)
{
    if (!value || value->type == RT_NULL)
        return;
    rt_text_put(text, RT_FAINT, "%s", name);
    rt_text_tab(text, VALUE_COLUMN);
    if (value->type == RT_TEXT) {
        rt_str lines = rt_value_str(value);
        rt_text_str(text, RT_PLAIN, rt_str_take_line(&lines));
        rt_text_end(text);
        rt_text_block(text, RT_PLAIN, rt_format(text->arena, "%*s", VALUE_COLUMN, ""), lines);
    } else {
        rt_text_value(text, value);
    }
}

static void report_fields(rt_text *text, const rt_value *map, const char *keys)
{
    rt_words names = rt_words_split(text->arena, rt_str_of(keys), ' ');
    for (size_t i = 0; i < names.count; i++)
        report_field(text, names.at[i], rt_get(map, names.at[i]));
}

static void report_trace(rt_text *text, const rt_value *trace)
{
    report_fields(text, trace, "run number rule entry index seed status message given");
    RT_EACH (input, rt_get(trace, "steps")) {
        const rt_value *played = rt_item(rt_get(trace, "played"), input_at);
        rt_text_line(text, RT_BOLD, "step %zu%s", input_at, played ? "" : " has no outcome");
        report_field(text, "  input", input->count ? input : NULL);
        RT_EACH (draw, rt_item(rt_get(trace, "rolls"), input_at))
            report_field(text, draw_at ? "" : "  draws", draw);
        report_field(text, "  outcome", rt_get(played, "outcome"));
    }
}

void rt_report_show(rt_text *text, const rt_value *result)
{
    if (rt_get(result, "number")) {
        report_trace(text, result);
        return;
    }
    report_fields(text, result, "name status shard traces digest created engine");
    report_fields(text, rt_get(result, "origin"), "greeting commit");
    report_fields(text, rt_get(rt_get(result, "origin"), "corpus"), "seed");
    RT_EACH (file, rt_get(rt_get(rt_get(result, "origin"), "corpus"), "files"))
        report_field(text, file_at ? "" : "corpus", rt_get(file, "path"));
    rt_text_end(text);
    report_table(text, rt_get(result, "entries"), "rule entry first traces rejected crashed",
                 "llrrrr");
}
