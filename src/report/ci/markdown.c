/* Markdown for a job summary or a pull request. Users' text goes only into code spans, and into
 * <code> and <pre> within blocks of HTML, where it can neither format, link nor mention anyone. */
#include "report/formats.h"

#include "report/terminal/blocks.h"
#include "wording/escape.h"

#include <inttypes.h>

/* A comment holds 65,536 bytes. The remarks come first, and leave half of that to the failures. */
enum { MAX_BYTES = 60000, REMARK_BYTES = 30000, MAX_DETAIL_BYTES = 6000, OPEN_FINDINGS = 5 };

typedef struct {
    rt_buf *out;
    rt_buf lines; /* escaped, which wait to be written as one <pre> */
    size_t left_out;
} markdown;

static rt_str on_one_line(rt_arena *arena, rt_str text)
{
    rt_text line = {0};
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

/* Words and figures, which can neither format nor link. */
static bool is_inert(rt_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        char c = text.at[i];
        bool is_point = c == '.' && i > 0 && text.at[i - 1] >= '0' && text.at[i - 1] <= '9';
        if (!rt_is_ascii_letter(c) && !is_point && !(c && strchr("0123456789 ,%+-", c)))
            return false;
    }
    return true;
}

static void write_table(rt_buf *out, const rt_block *table)
{
    size_t columns = strlen(table->layout->alignment);
    for (size_t i = 0; i < table->spans.count; i++) {
        const rt_span *cell = &table->spans.at[i];
        rt_buf_puts(out, i % columns ? " " : "| ");
        if (cell->style == RT_CODE || !is_inert(cell->text))
            write_span(out, cell->text, true, table->doc->arena);
        else
            rt_buf_add(out, cell->text);
        rt_buf_puts(out, (i + 1) % columns ? " |" : " |\n");
        if (i + 1 != columns)
            continue;
        for (const char *side = table->layout->alignment; *side; side++)
            rt_buf_puts(out, *side == 'r' ? "|--:" : "|---");
        rt_buf_puts(out, "|\n");
    }
    rt_buf_putc(out, '\n');
}

/* Moves the text into `markup`, cut short if it is long. */
static void escape_lines(rt_buf *markup, rt_text *text)
{
    size_t len =
        rt_utf8_valid_length((rt_str){text->out.at, RT_MIN(text->out.len, MAX_DETAIL_BYTES)});
    rt_markup_text(markup, (rt_str){text->out.at, len});
    rt_buf_puts(markup, len < text->out.len ? "...\n" : "");
    rt_buf_free(&text->out);
}

static void flush_lines(markdown *self)
{
    if (self->lines.len)
        rt_buf_printf(self->out, "<pre>\n%s</pre>\n\n", rt_buf_cstr(&self->lines));
    rt_buf_free(&self->lines);
}

/* Faint lines are the first to be left out, so that a long list cannot crowd out a warning. */
static bool has_room(const markdown *self, const rt_block *block)
{
    bool is_faint = block->spans.count && block->spans.at->style == RT_FAINT;
    return self->out->len + self->lines.len < (is_faint ? REMARK_BYTES / 2 : REMARK_BYTES);
}

/* All but the failures. Tables are Markdown's own, and the rest is as the terminal has it. */
static void write_children(markdown *self, const rt_block *parent)
{
    RT_EACH_CHILD (child, parent) {
        if (rt_block_fails(child) || !rt_block_is_listed(child) || child->kind == RT_GAP)
            continue;
        if (child->kind == RT_CASES) {
            write_children(self, child);
        } else if (!has_room(self, child)) {
            self->left_out++;
        } else if (child->kind == RT_TABLE && !child->layout->is_headless) {
            flush_lines(self);
            write_table(self->out, child);
            write_children(self, child);
        } else {
            rt_text text = {0};
            rt_text_block(&text, 0, child);
            escape_lines(&self->lines, &text);
        }
    }
}

static void write_failure(rt_buf *out, const rt_block *section, bool open)
{
    rt_arena *arena = section->doc->arena;
    const rt_finding *finding = section->finding;
    const rt_place *place = finding->places.at;
    rt_buf_printf(out, "<details%s><summary>", open ? " open" : "");
    write_code(out, finding->is_headed_by_summary ? finding->summary : finding->name, arena);
    if (place && !finding->is_headed_by_summary) {
        rt_buf_puts(out, " in ");
        write_code(out, rt_str_of(rt_format(arena, "%s:%" PRId64, place->file, place->line)),
                   arena);
    }
    rt_buf_puts(out, "</summary>\n\n<pre>\n");
    rt_text details = {0};
    rt_text_details(&details, section);
    escape_lines(out, &details);
    rt_buf_puts(out, "</pre>\n\n</details>\n\n");
}

void rt_write_markdown(rt_buf *out, const rt_doc *doc)
{
    markdown self = {.out = out};
    rt_buf_printf(out, "### ruletrace %s: %s\n\n%s.\n\n", doc->result->command,
                  doc->result->ok ? "ok" : "failed", doc->summary);
    if (doc->sides[0]) {
        rt_buf_puts(out, "From ");
        write_span(out, rt_str_of(doc->sides[0]), false, doc->arena);
        rt_buf_puts(out, " to ");
        write_span(out, rt_str_of(doc->sides[1]), false, doc->arena);
        rt_buf_puts(out, ".\n\n");
    }
    write_children(&self, doc->remarks);
    flush_lines(&self);
    write_children(&self, doc->body);
    flush_lines(&self);
    bool is_full = false;
    for (size_t i = 0, shown = 0; i < doc->findings.count; i++) {
        size_t before = out->len;
        if (!rt_block_fails(doc->findings.at[i]))
            continue;
        if (!is_full)
            write_failure(out, doc->findings.at[i], shown++ < OPEN_FINDINGS);
        is_full |= out->len > MAX_BYTES;
        out->len = is_full ? before : out->len;
        self.left_out += is_full;
    }
    if (self.left_out)
        rt_buf_printf(out, "And %zu more, which the job's log and the HTML report have.\n\n",
                      self.left_out);
}
