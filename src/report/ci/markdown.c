/* Markdown for a job summary or a pull request. Users' text goes only into code spans, and into
 * <code> and <pre> within blocks of HTML, where it can neither format, link nor mention anyone. */
#include "report/ci/formats.h"

#include "wording/escape.h"

#include <inttypes.h>

enum { MAX_BYTES = 60000, MAX_DETAIL_BYTES = 6000, OPEN_FINDINGS = 5 }; /* a comment holds 65,536 */

static rt_str on_one_line(rt_arena *arena, rt_str text)
{
    rt_text line = {.arena = arena};
    rt_text_str(&line, RT_PLAIN, text);
    return rt_buf_finish(&line.out, arena);
}

/* For a block of HTML, which a blank line would end. */
static void write_code(rt_buf *out, rt_str text, rt_arena *arena)
{
    rt_buf_puts(out, "<code>");
    rt_markup_text(out, on_one_line(arena, text));
    rt_buf_puts(out, "</code>");
}

/* For a paragraph or a table, where an address would become a link even inside <code>. */
static void write_span(rt_buf *out, rt_str text, bool in_table, rt_arena *arena)
{
    text = on_one_line(arena, text);
    size_t fence = 1;
    for (size_t i = 0, run = 0; i < text.len; i++) {
        run = text.at[i] == '`' ? run + 1 : 0;
        fence = RT_MAX(fence, run + 1);
    }
    for (size_t i = 0; i < fence; i++)
        rt_buf_putc(out, '`');
    rt_buf_puts(out, fence > 1 ? " " : "");
    for (size_t i = 0; i < text.len; i++)
        rt_buf_printf(out, "%s%c", in_table && text.at[i] == '|' ? "\\" : "", text.at[i]);
    rt_buf_puts(out, fence > 1 ? " " : "");
    for (size_t i = 0; i < fence; i++)
        rt_buf_putc(out, '`');
}

static void write_engines(rt_buf *out, const rt_findings *findings)
{
    if (findings->engines.count)
        rt_buf_puts(out, "| engine | passed | failed | known | skipped |\n|---|--:|--:|--:|--:|\n");
    RT_FOR_EACH (rt_engine_totals, row, findings->engines) {
        rt_buf_puts(out, "| ");
        write_span(out, rt_str_of(row->engine), true, findings->arena);
        rt_buf_printf(out, " | %" PRId64 " | %" PRId64 " | %" PRId64 " | %" PRId64 " |\n",
                      row->passed, row->failed, row->known, row->skipped);
    }
}

static void write_figures(rt_buf *out, rt_grid grid, rt_arena *arena)
{
    size_t columns = grid.cells.count ? strlen(grid.alignment) : 1;
    for (size_t i = 0; i < grid.cells.count; i++) {
        rt_buf_puts(out, i == 0 ? "\n| " : i % columns ? " " : "| ");
        if (i && i % columns == 0)
            write_span(out, rt_str_of(grid.cells.at[i]), true, arena);
        else
            rt_buf_puts(out, grid.cells.at[i]);
        rt_buf_puts(out, (i + 1) % columns ? " |" : " |\n");
        if (i + 1 != columns)
            continue;
        for (const char *side = grid.alignment; *side; side++)
            rt_buf_puts(out, *side == 'r' ? "|--:" : "|---");
        rt_buf_puts(out, "|\n");
    }
    for (size_t i = 0; i < grid.remarks.count; i++) {
        rt_buf_puts(out, "\n");
        write_span(out, rt_str_of(grid.remarks.at[i]), false, arena);
        rt_buf_puts(out, "\n");
    }
}

static void write_finding(rt_buf *out, const rt_finding *finding, bool open, rt_arena *arena)
{
    rt_str details = finding->details;
    details.len = rt_utf8_valid_length((rt_str){details.at, RT_MIN(details.len, MAX_DETAIL_BYTES)});
    rt_buf_printf(out, "\n<details%s><summary>", open ? " open" : "");
    write_code(out, finding->is_headed_by_summary ? finding->summary : finding->name, arena);
    if (finding->file.len && !finding->is_headed_by_summary) {
        rt_buf_puts(out, " in ");
        write_code(
            out, rt_str_of(rt_format(arena, "%.*s:%" PRId64, RT_FMT(finding->file), finding->line)),
            arena);
    }
    rt_buf_puts(out, "</summary>\n\n<pre>\n");
    rt_markup_text(out, details);
    rt_buf_printf(out, "%s</pre>\n\n</details>\n",
                  details.len < finding->details.len ? "...\n" : "");
}

void rt_write_markdown(rt_buf *out, const rt_findings *findings)
{
    rt_arena *arena = findings->arena;
    rt_buf_printf(out, "### ruletrace %s: %s\n\n%s.\n\n", findings->result->command,
                  findings->result->ok ? "ok" : "failed", findings->summary);
    if (findings->old) {
        rt_buf_puts(out, "From ");
        write_span(out, rt_str_of(findings->old), false, arena);
        rt_buf_puts(out, " to ");
        write_span(out, rt_str_of(findings->new), false, arena);
        rt_buf_puts(out, ".\n");
    }
    write_engines(out, findings);
    write_figures(out, findings->figures, arena);
    size_t shown = 0, hidden = 0;
    for (size_t i = 0; i < findings->list.count; i++) {
        size_t before = out->len;
        if (findings->list.at[i].kind < RT_FINDING_FAILED)
            continue;
        if (!hidden)
            write_finding(out, &findings->list.at[i], shown++ < OPEN_FINDINGS, arena);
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
