/* `check` on the terminal: each failure in full, then a table of engines, then the verdict. */
#include "report/report.h"

#include "core/words.h"

#include <inttypes.h>

enum { SHOWN_FAILURES = 40, SHOWN_NOTES = 10 };

static bool has_status(const rt_value *entry, const char *status)
{
    return rt_str_is(rt_get_str(entry, "status"), status);
}

bool rt_entry_fails(const rt_value *entry)
{
    return has_status(entry, "failed") || has_status(entry, "crashed") ||
           has_status(entry, "timed-out");
}

static void report_citation(rt_text *text, const char *margin, const rt_value *entry)
{
    rt_str basis = rt_get_str(entry, "basis"), source = rt_get_str(entry, "source"),
           cite = rt_get_str(entry, "cite");
    bool documented = rt_str_is(basis, "documented"), derived = rt_str_is(basis, "derived");
    if (documented && !source.len && !cite.len)
        return;
    rt_text_put(text, RT_FAINT, "%s%.*s", margin, RT_FMT(basis));
    if (source.len && (documented || derived))
        rt_text_put(text, RT_FAINT, " %s \"%.*s\"", derived ? "from" : "in", RT_FMT(source));
    if (cite.len)
        rt_text_put(text, RT_FAINT, ", %.*s", RT_FMT(cite));
    rt_text_end(text);
}

void rt_report_case_details(rt_text *text, const char *margin, const rt_value *entry)
{
    report_citation(text, margin, entry);
    rt_text_block(text, RT_FAINT, margin, rt_get_str(entry, "note"));
    rt_text_block(text, RT_PLAIN, margin, rt_get_str(entry, "message"));
    const rt_value *forced = rt_get(rt_get(entry, "example"), "forced");
    if (forced) {
        rt_text_put(text, RT_PLAIN, "%swith these draws forced: ", margin);
        rt_text_value(text, forced);
    }
    rt_text_log(text, margin, rt_get_str(entry, "log"));
    if (rt_get(entry, "again"))
        rt_text_line(text, RT_FAINT, "%sagain: %.*s", margin, RT_FMT(rt_get_str(entry, "again")));
}

static void report_heading(rt_text *text, rt_style style, const char *word, const rt_value *entry,
                           bool with_engine)
{
    rt_text_put(text, style, "%s ", word);
    rt_text_str(text, RT_BOLD, rt_get_str(entry, "case"));
    rt_text_put(text, RT_PLAIN, "  %.*s:%" PRId64, RT_FMT(rt_get_str(entry, "file")),
                rt_get_int(entry, "line"));
    if (with_engine)
        rt_text_put(text, RT_PLAIN, "  on %.*s", RT_FMT(rt_get_str(entry, "engine")));
    rt_text_end(text);
}

void rt_report_problems(rt_text *text, const rt_value *result)
{
    RT_EACH (problem, rt_get(result, "problems")) {
        rt_str message = rt_get_str(problem, "message");
        rt_text_put(text, RT_BAD, "FAIL ");
        if (rt_get(problem, "file"))
            rt_text_put(text, RT_PLAIN, "%.*s:%" PRId64 ": ", RT_FMT(rt_get_str(problem, "file")),
                        rt_get_int(problem, "line"));
        rt_text_str(text, RT_PLAIN, rt_str_take_line(&message));
        rt_text_end(text);
        rt_text_block(text, RT_PLAIN, "  ", message);
        rt_text_log(text, "  ", rt_get_str(problem, "log"));
        rt_text_end(text);
    }
}

/* Failures are shown in full, and cases that did not plainly pass get a line. */
static void report_cases(rt_text *text, const rt_value *result)
{
    bool many_engines = rt_length(rt_get(result, "engines")) > 1,
         all = rt_get_bool(result, "verbose");
    size_t failures = 0, notes = 0;
    RT_EACH (entry, rt_get(result, "cases")) {
        if (!rt_entry_fails(entry) || (++failures > SHOWN_FAILURES && !all))
            continue;
        report_heading(text, RT_BAD,
                       has_status(entry, "failed")    ? "FAIL"
                       : has_status(entry, "crashed") ? "CRASH"
                                                      : "TIMEOUT",
                       entry, many_engines);
        rt_report_case_details(text, "  ", entry);
        rt_text_end(text);
    }
    RT_EACH (entry, rt_get(result, "cases")) {
        rt_str message = rt_get_str(entry, has_status(entry, "known") ? "reason" : "message");
        bool routine = has_status(entry, "passed") ? rt_get_bool(entry, "exact")
                                                   : has_status(entry, "skipped") &&
                                                         !rt_str_contains(message, RT_STR("dice"));
        if (rt_entry_fails(entry) || (!all && (routine || ++notes > SHOWN_NOTES)))
            continue;
        rt_text_put(text, has_status(entry, "passed") ? RT_GOOD : RT_WARN, "%-8.*s",
                    RT_FMT(rt_get_str(entry, "status")));
        rt_text_str(text, RT_PLAIN, rt_get_str(entry, "case"));
        if (many_engines)
            rt_text_put(text, RT_PLAIN, " on %.*s", RT_FMT(rt_get_str(entry, "engine")));
        if (message.len)
            rt_text_put(text, RT_FAINT, "  %.*s", RT_FMT(message));
        if (rt_get_int(entry, "samples"))
            rt_text_put(text, RT_FAINT, "; %s samples",
                        rt_thousands(text->arena, rt_get_int(entry, "samples")));
        rt_text_end(text);
    }
    size_t hidden =
        failures - RT_MIN(failures, SHOWN_FAILURES) + notes - RT_MIN(notes, SHOWN_NOTES);
    if (hidden && !all)
        rt_text_line(text, RT_FAINT, "and %zu more; --verbose shows all", hidden);
    if (notes || hidden || all)
        rt_text_end(text);
}

static const char *const count_keys[] = {"passed", "failed", "known", "skipped"};

static void report_engines(rt_text *text, const rt_value *engines)
{
    rt_words cells = {0};
    rt_words_add(text->arena, &cells, "engine");
    for (size_t i = 0; i < RT_COUNT(count_keys); i++)
        rt_words_add(text->arena, &cells, count_keys[i]);
    RT_EACH (engine, engines) {
        rt_words_add(text->arena, &cells,
                     rt_str_copy(text->arena, rt_get_str(engine, "engine")).at);
        for (size_t i = 0; i < RT_COUNT(count_keys); i++)
            rt_words_add(
                text->arena, &cells,
                rt_thousands(text->arena, rt_get_int(rt_get(engine, "counts"), count_keys[i])));
    }
    rt_text_table(text, "", "lrrrr", cells.at, cells.count);
    rt_text_end(text);
}

const char *rt_check_summary(rt_arena *arena, const rt_value *result)
{
    const rt_value *counts = rt_get(result, "counts");
    rt_buf line = {0};
    for (size_t i = 0; i < RT_COUNT(count_keys); i++) {
        int64_t count = rt_get_int(counts, count_keys[i]);
        if (count || i < 2)
            rt_buf_printf(&line, "%s%s %s", i ? ", " : "", rt_thousands(arena, count),
                          count_keys[i]);
        if (i == 0 && rt_get_int(counts, "sampled"))
            rt_buf_printf(&line, " (%s sampled)",
                          rt_thousands(arena, rt_get_int(counts, "sampled")));
    }
    int64_t problems = (int64_t)rt_length(rt_get(result, "problems"));
    if (problems)
        rt_buf_printf(&line, ", %" PRId64 " other problem%s", problems, rt_plural(problems));
    if (rt_get(result, "shard"))
        rt_buf_printf(&line, ", in shard %.*s alone", RT_FMT(rt_get_str(result, "shard")));
    return rt_buf_finish(&line, arena).at;
}

void rt_report_check(rt_text *text, const rt_value *result)
{
    bool ok = rt_get_bool(result, "ok");
    report_cases(text, result);
    rt_report_problems(text, result);
    if (rt_length(rt_get(result, "engines")) > 1)
        report_engines(text, rt_get(result, "engines"));
    RT_EACH (note, rt_get(result, "notes"))
        rt_text_block(text, RT_PLAIN, "", rt_value_str(note));
    rt_text_put(text, ok ? RT_GOOD : RT_BAD, "%s", ok ? "ok" : "FAILED");
    rt_text_line(text, RT_PLAIN, ": %s", rt_check_summary(text->arena, result));
}
