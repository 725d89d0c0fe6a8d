/* Building a document. */
#include "report/document.h"

#include "wording/contrast.h"

#include <inttypes.h>

/* Of one value: about a dozen lines of a screen, or of a page. */
enum { VALUE_BYTES = 1200, VALUE_BYTES_ON_PAGE = 2000 };

rt_doc *rt_doc_new(rt_arena *arena, const rt_result *result, rt_medium medium)
{
    rt_doc *doc = RT_NEW(arena, rt_doc, 1);
    *doc = (rt_doc){.arena = arena,
                    .result = result,
                    .medium = medium,
                    .body = RT_NEW(arena, rt_block, 1),
                    .remarks = RT_NEW(arena, rt_block, 1),
                    .names.arena = arena};
    doc->body->doc = doc->remarks->doc = doc;
    return doc;
}

size_t rt_doc_fit(const rt_doc *doc, size_t count, size_t on_screen, size_t on_page)
{
    return doc->is_verbose ? count : RT_MIN(count, doc->medium == RT_PAGE ? on_page : on_screen);
}

rt_block *rt_doc_add(rt_block *parent, rt_block_kind kind, unsigned indent)
{
    rt_block *block = RT_NEW(parent->doc->arena, rt_block, 1);
    *block = (rt_block){.doc = parent->doc, .kind = kind, .indent = indent};
    *(parent->last ? &parent->last->next : &parent->first) = block;
    if (kind == RT_CASES)
        parent->doc->cases = block;
    return parent->last = block;
}

void rt_doc_str(rt_block *block, rt_style style, rt_str text)
{
    *RT_PUSH(block->doc->arena, block->spans.at, block->spans.count) =
        (rt_span){.text = text, .style = style};
}

rt_block *rt_doc_put(rt_block *block, rt_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    rt_doc_str(block, style, rt_str_of(rt_vformat(block->doc->arena, format, arguments)));
    va_end(arguments);
    return block;
}

void rt_doc_bar(rt_block *block, rt_style style, const char *text, double share)
{
    *RT_PUSH(block->doc->arena, block->spans.at, block->spans.count) =
        (rt_span){rt_str_of(text), style, true, share};
}

void rt_doc_cells(rt_block *table, const char *const *texts)
{
    for (; *texts; texts++)
        rt_doc_str(table, RT_PLAIN, rt_str_of(*texts));
}

rt_block *rt_doc_row(rt_block *parent, unsigned width, const char *label)
{
    rt_block *row = rt_doc_add(parent, RT_ROW, width);
    rt_doc_str(row, RT_FAINT, rt_str_of(label));
    return row;
}

rt_block *rt_doc_table(rt_block *parent, rt_table_layout layout)
{
    rt_block *table = rt_doc_add(parent, RT_TABLE, 0);
    rt_table_layout *kept = RT_NEW(parent->doc->arena, rt_table_layout, 1);
    *kept = layout;
    table->layout = kept;
    return table;
}

void rt_doc_lines(rt_block *parent, rt_style style, rt_str lines)
{
    if (lines.len)
        rt_doc_str(rt_doc_add(parent, RT_LINES, 0), style, lines);
}

void rt_doc_log(rt_block *parent, rt_str log)
{
    if (log.len)
        rt_doc_str(rt_doc_add(parent, RT_LOG, 0), RT_FAINT, log);
}

void rt_doc_more(rt_block *parent, size_t left_out)
{
    if (left_out)
        rt_doc_line(parent, RT_FAINT, "and %zu more; %s all", left_out,
                    parent->doc->medium == RT_SCREEN ? "--verbose shows" : "--json has");
}

void rt_doc_wrapped(rt_block *parent, const char *text)
{
    rt_doc_str(rt_doc_add(parent, RT_WRAPPED, 0), RT_CODE, rt_str_of(text));
}

static const char *brief_value(const rt_doc *doc, const rt_value *value)
{
    return rt_reveal_value(doc->arena, value,
                           doc->medium == RT_PAGE ? VALUE_BYTES_ON_PAGE : VALUE_BYTES);
}

void rt_doc_value(rt_block *parent, const rt_value *value)
{
    rt_doc_wrapped(parent, brief_value(parent->doc, value));
}

bool rt_doc_value_fits(const rt_doc *doc, const rt_value *value)
{
    return strcmp(brief_value(doc, value), rt_reveal_value(doc->arena, value, SIZE_MAX)) == 0;
}

void rt_doc_explain(rt_block *section, rt_style style, rt_str message, rt_str log)
{
    rt_doc_str(section, style, rt_str_take_line(&message));
    rt_doc_lines(section, style, message);
    rt_doc_log(section, log);
}

/* GitLab keeps only the first of two tests with one name, so a repeated one gets a number. */
static rt_str unique_name(rt_doc *doc, rt_str wanted)
{
    rt_str name = wanted;
    for (size_t copy = 2; rt_table_get(&doc->names, name); copy++)
        name = rt_str_of(rt_format(doc->arena, "%.*s (%zu)", RT_FMT(wanted), copy));
    rt_table_put(&doc->names, name)->value = doc;
    return name;
}

void rt_doc_finding(rt_block *section, rt_finding finding)
{
    rt_doc *doc = section->doc;
    finding.suite = finding.suite ? finding.suite : doc->result->command;
    finding.summary = rt_str_take_line(&finding.summary);
    if (doc->medium == RT_CI) {
        finding.name = unique_name(doc, finding.name);
        *RT_PUSH(doc->arena, doc->findings.at, doc->findings.count) = section;
    }
    *(section->finding = RT_NEW(doc->arena, rt_finding, 1)) = finding;
}

/* Nearly every finding has one place, so the array has no room to spare until it gets a second. */
void rt_doc_place(rt_block *section, rt_place place)
{
    rt_finding *finding = section->finding;
    size_t count = finding->places.count;
    if (!place.file)
        return;
    if ((count & (count - 1)) == 0) {
        rt_place *places = RT_NEW(section->doc->arena, rt_place, RT_MAX(2 * count, 1));
        finding->places.at =
            count ? memcpy(places, finding->places.at, count * sizeof place) : places;
    }
    finding->places.at[finding->places.count++] = place;
}

bool rt_block_fails(const rt_block *block)
{
    return block->finding && block->finding->kind >= RT_FINDING_FAILED;
}

bool rt_block_is_listed(const rt_block *block)
{
    return !block->finding || !block->finding->is_unlisted;
}

void rt_doc_problems(rt_doc *doc, rt_problems problems)
{
    RT_FOR_EACH (rt_problem, problem, problems) {
        rt_str message = rt_str_of(problem->message), rest = message;
        rt_block *section = rt_doc_line(doc->remarks, RT_BAD, "FAIL ");
        if (problem->file)
            rt_doc_put(section, RT_PLAIN, "%s:%" PRId64 ": ", problem->file, problem->line);
        rt_doc_explain(section, RT_PLAIN, message, problem->log);
        rt_doc_finding(section, (rt_finding){.kind = RT_FINDING_FAILED,
                                             .name = rt_str_take_line(&rest),
                                             .summary = message,
                                             .opens_with_summary = true});
        rt_doc_place(section, (rt_place){.file = problem->file, .line = problem->line});
        rt_doc_gap(doc->remarks);
    }
}

void rt_doc_notes(rt_doc *doc, rt_words notes)
{
    for (size_t i = 0; i < notes.count; i++)
        rt_doc_lines(doc->remarks, RT_PLAIN, rt_str_of(notes.at[i]));
}

void rt_doc_conclude(rt_doc *doc, const char *failure, const char *summary)
{
    rt_doc_notes(doc, doc->result->notes);
    doc->verdict = doc->result->ok ? "ok" : failure;
    doc->summary = summary;
}
