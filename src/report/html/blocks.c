/* A document as a section of the page. */
#include "report/html/page.h"

#include "report/formats.h"

enum { STRIP_COLOURS = 6 }; /* as style.css has them */

static const struct {
    const char *element, *name;
} styles[] = {[RT_PLAIN] = {"span", ""},         [RT_BOLD] = {"b", ""},
              [RT_FAINT] = {"span", "faint"},    [RT_GOOD] = {"span", "passed"},
              [RT_BAD] = {"span", "failed"},     [RT_WARN] = {"span", "known"},
              [RT_CODE] = {"code", ""},          [RT_FAINT_CODE] = {"code", "faint"},
              [RT_OLD_CODE] = {"code", "old"},   [RT_NEW_CODE] = {"code", "new"},
              [RT_COMMAND] = {"code", "command"}};

/* Its characters are marked where they differ from those of `other`, unless that is NULL. */
static void write_span(rt_page *page, const rt_span *span, const rt_span *other)
{
    const char *element = styles[span->style].element, *name = styles[span->style].name;
    if (span->has_bar) {
        rt_page_put(page,
                    "<span class='bar %s'><span class=track><i "
                    "style='width:%f%%'></i></span><span>%T</span></span>",
                    name, 100 * span->share, span->text);
    } else if (span->style == RT_PLAIN) {
        rt_page_put(page, "%T", span->text);
    } else {
        rt_page_put(page, name[0] ? "<%s class=%s>" : "<%s>", element, name);
        if (other)
            rt_page_marked(page, rt_str_copy(page->arena, span->text).at,
                           rt_str_copy(page->arena, other->text).at);
        else if (span->style == RT_CODE)
            rt_page_name(page, span->text);
        else
            rt_page_text(page, span->text, NULL);
        rt_page_put(page, "</%s>", element);
    }
}

static void write_spans(rt_page *page, const char *element, const rt_block *block)
{
    rt_page_put(page, "<%s>", element);
    RT_FOR_EACH (rt_span, span, block->spans)
        write_span(page, span, NULL);
    rt_page_put(page, "</%s>", element);
}

static void write_children(rt_page *page, const rt_block *parent)
{
    RT_EACH_CHILD (child, parent)
        rt_page_block(page, child, false);
}

static void write_section(rt_page *page, const rt_block *section, bool in_matrix)
{
    bool is_card = section->finding && !in_matrix;
    bool is_headed = is_card || (section->first && section->spans.count && !in_matrix);
    if (is_card)
        rt_page_put(page, "<article class='item%s'>", rt_block_fails(section) ? " bad" : "");
    else if (is_headed)
        rt_page_put(page, "<div class=part>");
    if (section->spans.count)
        write_spans(page, is_headed ? "h3" : "p", section);
    write_children(page, section);
    rt_page_put(page, is_card ? "</article>\n" : is_headed ? "</div>\n" : "");
}

/* The cell of the other side, if an old one and a new one stand side by side; or NULL. */
static const rt_span *other_side(const rt_span *row, size_t column, size_t columns)
{
    size_t old = column - (column && row[column].style == RT_NEW_CODE);
    if (old + 1 == columns || row[old].style != RT_OLD_CODE || row[old + 1].style != RT_NEW_CODE)
        return NULL;
    return &row[column == old ? old + 1 : old];
}

/* An indented row is part of the item above it. */
static bool opens_item(const rt_span *row)
{
    return row->text.len == 0 || row->text.at[0] != ' ';
}

/* An item counts as a failure or a change if any of its cells is styled as one. */
static void open_item(rt_page *page, const rt_span *row, size_t columns, const rt_span *end)
{
    bool is_bad = false;
    for (size_t i = 0; row + i < end && (i == 0 || i % columns || !opens_item(row + i)); i++)
        is_bad |= row[i].style == RT_BAD || row[i].style == RT_WARN;
    rt_page_put(page, is_bad ? "<tbody class='item bad'>" : "<tbody class=item>");
}

static void write_table(rt_page *page, const rt_block *table)
{
    const rt_table_layout *layout = table->layout;
    size_t columns = strlen(layout->alignment), heading = layout->is_headless ? 0 : columns;
    if (table->spans.count == 0)
        return;
    rt_page_put(page, "<div class=scroll><table class=%s>", layout->name ? layout->name : "list");
    for (size_t i = 0; i < table->spans.count; i++) {
        size_t column = i % columns;
        const rt_span *row = table->spans.at + i - column;
        if (layout->has_items && i >= heading && column == 0 && (i == heading || opens_item(row)))
            open_item(page, row, columns, table->spans.at + table->spans.count);
        else if (i == 0 || i == heading)
            rt_page_put(page, i < heading ? "<thead>" : "<tbody>");
        rt_page_put(page, column ? "<%s%s>" : "<tr><%s%s>",
                    i < heading || column == 0 ? "th" : "td",
                    layout->alignment[column] == 'r' ? " class=number" : "");
        write_span(page, row + column, other_side(row, column, columns));
    }
    rt_page_put(page, "</table></div>\n");
    write_children(page, table);
}

static void write_strip(rt_page *page, const rt_strip *strip)
{
    rt_page_put(page, "<ol class=strip>");
    RT_FOR_EACH (rt_strip_mark, mark, strip->marks)
        rt_page_put(page, "<li class='%s b%d%s' title=\"%s\">", mark->state,
                    mark->colour % STRIP_COLOURS, mark->is_tall ? " culprit" : "", mark->tip);
    rt_page_put(page, "</ol><small>%s</small>\n", strip->caption);
}

void rt_page_block(rt_page *page, const rt_block *block, bool in_matrix)
{
    if (!rt_block_is_listed(block))
        return;
    switch (block->kind) {
    case RT_SECTION:
        write_section(page, block, in_matrix);
        break;
    case RT_ROW:
        rt_page_put(page, "<dl><dt>%T<dd>", block->spans.at->text);
        write_children(page, block);
        rt_page_put(page, "</dl>");
        break;
    case RT_TABLE:
        write_table(page, block);
        break;
    case RT_LINES:
    case RT_LOG:
        write_spans(page, "pre", block);
        break;
    case RT_WRAPPED:
        write_spans(page, "p", block);
        break;
    case RT_GAP:
        break;
    case RT_CASES:
        rt_page_matrices(page, block->doc);
        break;
    case RT_GAME:
        rt_page_game(page, block->game);
        break;
    case RT_PLOT:
        rt_page_plot(page, block);
        break;
    case RT_STRIP:
        write_strip(page, block->strip);
        break;
    }
}

static void write_document(rt_page *page, const rt_doc *doc)
{
    rt_page_put(page, "<section><h2>%s", doc->title);
    if (doc->sides[0])
        rt_page_put(page, " <code class=old>%t</code> → <code class=new>%t</code>", doc->sides[0],
                    doc->sides[1]);
    rt_page_put(page, "</h2><p class=summary>");
    if (doc->verdict)
        rt_page_put(page, "<span class='badge %s'>%s</span> ",
                    doc->result->ok ? "passed" : "failed",
                    rt_lower_case(page->arena, rt_str_of(doc->verdict)));
    rt_page_put(page, "%t%s <span class=faint>%s</span></p>\n<div class=remarks>", doc->summary,
                doc->cases && doc->next && doc->next->cases ? " in the newest check" : "",
                doc->result->created);
    write_children(page, doc->remarks);
    rt_page_put(page, "</div>\n");
    write_children(page, doc->body);
    rt_page_put(page, "</section>\n");
}

/* One with no title only names the page. A matrix has the earlier checks among its columns. */
void rt_write_html(rt_buf *out, const rt_doc *doc)
{
    rt_page page = {.out = out, .arena = doc->arena};
    rt_page_begin(&page, doc->result->command);
    for (bool has_matrix = false; doc; has_matrix |= doc->cases != NULL, doc = doc->next)
        if (doc->title && !(has_matrix && doc->cases))
            write_document(&page, doc);
    rt_page_end(&page);
}
