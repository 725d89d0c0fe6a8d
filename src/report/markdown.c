/* Markdown for a job summary or a pull request. Users' text goes inside <code> and <pre>, with its
 * punctuation as entities, so that it can neither format, link nor mention anyone. */
#include "report/findings.h"
#include "report/markup.h"

#include <inttypes.h>

enum { MAX_BYTES = 60000, MAX_DETAIL_BYTES = 6000, OPEN_FINDINGS = 5 }; /* a comment holds 65,536 */

static bool is_word_byte(rt_str text, size_t at)
{
    return at < text.len && (((text.at[at] | 0x20) >= 'a' && (text.at[at] | 0x20) <= 'z') ||
                             (text.at[at] >= '0' && text.at[at] <= '9'));
}

/* `marks` are the bytes that Markdown would act on in this place. */
static void write_text(rt_buf *out, rt_str text, const char *marks)
{
    size_t start = 0;
    for (size_t i = 0; i <= text.len; i++) {
        bool inside_word = i < text.len && text.at[i] == '_' && is_word_byte(text, i - 1) &&
                           is_word_byte(text, i + 1);
        if (i < text.len && (!text.at[i] || !strchr(marks, text.at[i]) || inside_word))
            continue;
        rt_markup_text(out, (rt_str){text.at + start, i - start});
        if (i < text.len)
            rt_buf_printf(out, "&#%d;", text.at[i]);
        start = i + 1;
    }
}

static void write_code(rt_buf *out, rt_str text)
{
    rt_buf_puts(out, "<code>");
    write_text(out, text.at ? text : RT_STR(""), "\\`*_[]|~!$@#:\n");
    rt_buf_puts(out, "</code>");
}

static void write_engines(rt_buf *out, const rt_value *engines)
{
    if (rt_length(engines))
        rt_buf_puts(out, "| engine | passed | failed | known | skipped |\n|---|--:|--:|--:|--:|\n");
    RT_EACH (engine, engines) {
        const rt_value *counts = rt_get(engine, "counts");
        rt_buf_puts(out, "| ");
        write_code(out, rt_get_str(engine, "engine"));
        rt_buf_printf(out, " | %" PRId64 " | %" PRId64 " | %" PRId64 " | %" PRId64 " |\n",
                      rt_get_int(counts, "passed"), rt_get_int(counts, "failed"),
                      rt_get_int(counts, "known"), rt_get_int(counts, "skipped"));
    }
}

static void write_finding(rt_buf *out, const rt_finding *finding, bool open, rt_arena *arena)
{
    rt_str details = finding->details;
    details.len = rt_utf8_valid_length((rt_str){details.at, RT_MIN(details.len, MAX_DETAIL_BYTES)});
    rt_buf_printf(out, "\n<details%s><summary>", open ? " open" : "");
    write_code(out, finding->is_group ? finding->summary : finding->name);
    if (finding->file.len && !finding->is_group) {
        rt_buf_puts(out, " in ");
        write_code(out, rt_str_of(rt_format(arena, "%.*s:%" PRId64, RT_FMT(finding->file),
                                            finding->line)));
    }
    rt_buf_puts(out, "</summary>\n\n<pre>\n");
    write_text(out, details, "`");
    rt_buf_printf(out, "%s</pre>\n\n</details>\n",
                  details.len < finding->details.len ? "...\n" : "");
}

void rt_report_markdown(rt_buf *out, const rt_value *result, rt_arena *arena)
{
    rt_findings findings = rt_findings_of(arena, result);
    rt_buf_printf(out, "### ruletrace %.*s: %s\n\n%s.\n\n", RT_FMT(rt_get_str(result, "command")),
                  rt_get_bool(result, "ok") ? "ok" : "failed", findings.summary);
    if (rt_get(result, "old")) {
        rt_buf_puts(out, "From ");
        write_code(out, rt_get_str(result, "old"));
        rt_buf_puts(out, " to ");
        write_code(out, rt_get_str(result, "new"));
        rt_buf_puts(out, ".\n");
    }
    write_engines(out, rt_get(result, "engines"));
    size_t shown = 0, hidden = 0;
    for (size_t i = 0; i < findings.count; i++) {
        size_t before = out->len;
        if (findings.at[i].kind < RT_FINDING_FAILED)
            continue;
        if (!hidden)
            write_finding(out, &findings.at[i], shown++ < OPEN_FINDINGS, arena);
        if (hidden || out->len > MAX_BYTES) {
            out->len = before;
            hidden++;
        }
    }
    if (hidden)
        rt_buf_printf(out, "\nAnd %zu more, which the job's log and the HTML report have.\n",
                      hidden);
    rt_buf_putc(out, '\n');
}
