/* A document as text. Columns are counted in characters, which is near enough for layout. */
#include "report/terminal/blocks.h"

#include "report/formats.h"

enum { WIDTH = 100, LOG_LINES = 12, BAR_WIDTH = 20, COLUMN_GAP = 2 };

static void put_spans(rt_text *text, size_t indent, const rt_block *block)
{
    rt_text_pad(text, indent);
    RT_FOR_EACH (rt_span, span, block->spans)
        rt_text_str(text, span->style, span->text);
}

static rt_str last_lines(rt_str log)
{
    size_t start = log.len, lines = 0;
    while (start > 0 && (start == log.len || log.at[start - 1] != '\n' || ++lines < LOG_LINES))
        start--;
    return (rt_str){log.at + start, log.len - start};
}

static void put_wrapped(rt_text *text, size_t indent, rt_str rest)
{
    rt_text_pad(text, indent);
    indent = text->column + 1;
    for (bool first = true; rest.len; first = false) {
        const char *comma = strstr(rest.at, ", ");
        size_t len = comma ? (size_t)(comma + 2 - rest.at) : rest.len;
        if (!first && text->column + len > WIDTH) {
            rt_text_end(text);
            rt_text_pad(text, indent);
        }
        rt_text_str(text, RT_PLAIN, (rt_str){rest.at, len});
        rest = (rt_str){rest.at + len, rest.len - len};
    }
    rt_text_end(text);
}

static void put_table(rt_text *text, size_t indent, const rt_block *table)
{
    const char *alignment = table->layout->alignment;
    size_t columns = strlen(alignment), *widths = RT_NEW(table->doc->arena, size_t, columns);
    for (size_t i = 0; i < table->spans.count; i++)
        widths[i % columns] = RT_MAX(widths[i % columns], rt_text_width(table->spans.at[i].text));
    for (size_t i = 0; i < table->spans.count; i++) {
        const rt_span *cell = &table->spans.at[i];
        size_t column = i % columns, padding = widths[column] - rt_text_width(cell->text);
        bool is_right = alignment[column] == 'r';
        bool is_heading = i < columns && !table->layout->is_headless;
        rt_text_pad(text, (column ? text->column + COLUMN_GAP : indent) + (is_right ? padding : 0));
        if (alignment[column] == 'b')
            rt_text_bar(text, cell->share, BAR_WIDTH);
        else
            rt_text_str(text, is_heading ? RT_FAINT : cell->style, cell->text);
        rt_text_pad(text, text->column + (is_right ? 0 : padding));
        if (column + 1 == columns)
            rt_text_end(text);
    }
}

static void put_cases(rt_text *text, size_t indent, const rt_block *cases)
{
    RT_EACH_CHILD (child, cases) {
        if (rt_block_fails(child)) {
            rt_text_block(text, indent, child);
            rt_text_end(text);
        }
    }
    size_t before = text->out.len;
    RT_EACH_CHILD (child, cases)
        if (!rt_block_fails(child))
            rt_text_block(text, indent, child);
    if (text->out.len > before || cases->doc->is_verbose)
        rt_text_end(text);
}

void rt_text_block(rt_text *text, size_t indent, const rt_block *block)
{
    if (!rt_block_is_listed(block))
        return;
    const rt_span *span = block->spans.at;
    switch (block->kind) {
    case RT_SECTION:
        if (span) {
            put_spans(text, indent, block);
            rt_text_end(text);
        }
        break;
    case RT_ROW:
        put_spans(text, indent, block);
        rt_text_pad(text, RT_MAX(indent + block->indent, text->column + 1));
        break;
    case RT_TABLE:
        put_table(text, indent, block);
        break;
    case RT_LINES:
        rt_text_lines(text, indent, "", span->style, span->text);
        break;
    case RT_LOG:
        rt_text_lines(text, indent, "| ", span->style, last_lines(span->text));
        break;
    case RT_WRAPPED:
        put_wrapped(text, indent, span->text);
        break;
    case RT_GAP:
        rt_text_end(text);
        break;
    case RT_CASES:
        put_cases(text, indent, block);
        return;
    case RT_GAME:
        rt_text_game(text, indent, block->game, block->doc->is_verbose);
        break;
    case RT_PLOT:
    case RT_STRIP:
        break;
    }
    RT_EACH_CHILD (child, block)
        rt_text_block(text, indent + block->indent, child);
    if (text->column) /* a row that has nothing beside its label */
        rt_text_end(text);
}

void rt_text_details(rt_text *text, const rt_block *section)
{
    if (section->finding->opens_with_summary)
        rt_text_lines(text, 0, "", RT_PLAIN, section->finding->summary);
    RT_EACH_CHILD (child, section)
        rt_text_block(text, 0, child);
}

void rt_write_terminal(rt_text *text, const rt_doc *doc)
{
    if (doc->opens_with_sides) {
        rt_text_line(text, RT_FAINT, "old: %s", doc->sides[0]);
        rt_text_line(text, RT_FAINT, "new: %s", doc->sides[1]);
        rt_text_end(text);
    }
    rt_text_block(text, 0, doc->body);
    rt_text_block(text, 0, doc->remarks);
    if (doc->verdict) {
        rt_text_put(text, doc->result->ok ? RT_GOOD : RT_BAD, "%s", doc->verdict);
        rt_text_line(text, RT_PLAIN, ": %s", doc->summary);
    }
}
