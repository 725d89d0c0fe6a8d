/* JUnit XML in the flat form that both GitLab and Jenkins read. Cases run interleaved, so none has
 * a time of its own: the command's is shared out evenly.
 *
 * What the document says outside its tests follows the text of the first failure, where it is
 * seen. If nothing fails, it is the output of the first suite. */
#include "report/formats.h"

#include "report/terminal/blocks.h"
#include "wording/escape.h"

typedef struct {
    rt_buf *out;
    double seconds_each;
    rt_text remarks; /* emptied once they are written */
} junit;

typedef RT_ARRAY(const rt_block *) tests;

static bool is_test(const rt_block *block)
{
    return block->finding && block->finding->kind != RT_FINDING_NOTICE;
}

/* A table of the body has its figures as tests, and one of the remarks only counts tests. */
static void add_remarks(rt_text *text, const rt_block *parent)
{
    RT_EACH_CHILD (child, parent)
        if (!is_test(child) && child->kind != RT_CASES && child->kind != RT_TABLE &&
            child->kind != RT_GAP)
            rt_text_block(text, 0, child);
}

static void write_remarks(junit *self, const char *before, const char *after)
{
    if (self->remarks.out.len == 0)
        return;
    rt_buf_puts(self->out, before);
    rt_markup_text(self->out, rt_buf_str(&self->remarks.out));
    rt_buf_puts(self->out, after);
    self->remarks.out.len = 0;
}

static void write_attribute(rt_buf *out, const char *name, rt_str value)
{
    rt_buf_printf(out, " %s=\"", name);
    rt_markup_text(out, value);
    rt_buf_putc(out, '"');
}

/* Returns how many fail. */
static size_t write_totals(const junit *self, tests some, bool with_skipped)
{
    size_t by_kind[RT_FINDING_ERROR + 1] = {0};
    for (size_t i = 0; i < some.count; i++)
        by_kind[some.at[i]->finding->kind]++;
    rt_buf_printf(self->out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", some.count,
                  by_kind[RT_FINDING_FAILED], by_kind[RT_FINDING_ERROR]);
    if (with_skipped)
        rt_buf_printf(self->out, " skipped=\"%zu\"", by_kind[RT_FINDING_SKIPPED]);
    rt_buf_printf(self->out, " time=\"%.3f\">\n", self->seconds_each * (double)some.count);
    return by_kind[RT_FINDING_FAILED] + by_kind[RT_FINDING_ERROR];
}

static void write_case(junit *self, const rt_block *test)
{
    static const char *const elements[] = {[RT_FINDING_SKIPPED] = "skipped",
                                           [RT_FINDING_FAILED] = "failure",
                                           [RT_FINDING_ERROR] = "error"};
    rt_buf *out = self->out;
    const rt_finding *finding = test->finding;
    const char *element = elements[finding->kind];
    bool is_remark = !element && !finding->is_figure && rt_block_is_listed(test);
    if (!element && (finding->is_figure || is_remark))
        element = "system-out";
    rt_buf_puts(out, "    <testcase");
    write_attribute(out, "classname", rt_str_of(finding->suite));
    write_attribute(out, "name", finding->name);
    if (finding->places.count)
        write_attribute(out, "file", rt_str_of(finding->places.at->file));
    rt_buf_printf(out, " time=\"%.3f\"%s>\n", self->seconds_each, element ? "" : "/");
    if (!element)
        return;
    rt_buf_printf(out, "      <%s", element);
    if (finding->kind != RT_FINDING_PASSED)
        write_attribute(out, "message", finding->summary);
    rt_buf_putc(out, '>');
    rt_text details = {0};
    if (is_remark) /* such as that the pass is only sampled */
        rt_text_block(&details, 0, test);
    else
        rt_text_details(&details, test);
    rt_markup_text(out, rt_buf_str(&details.out));
    rt_buf_free(&details.out);
    if (rt_block_fails(test))
        write_remarks(self, "\n", "");
    rt_buf_printf(out, "</%s>\n    </testcase>\n", element);
}

void rt_write_junit(rt_buf *out, const rt_doc *doc)
{
    tests all = {RT_NEW(doc->arena, const rt_block *, doc->findings.count), 0};
    for (size_t i = 0; i < doc->findings.count; i++)
        if (is_test(doc->findings.at[i]))
            all.at[all.count++] = doc->findings.at[i];
    junit self = {.out = out, .seconds_each = doc->seconds / (double)RT_MAX(all.count, 1)};
    add_remarks(&self.remarks, doc->body);
    add_remarks(&self.remarks, doc->remarks);
    rt_buf_puts(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"ruletrace\"");
    size_t failures = write_totals(&self, all, false);
    for (size_t start = 0, end = 0; start < all.count; start = end) {
        const char *suite = all.at[start]->finding->suite;
        while (end < all.count && strcmp(all.at[end]->finding->suite, suite) == 0)
            end++;
        rt_buf_puts(out, "  <testsuite");
        write_attribute(out, "name", rt_str_of(suite));
        write_totals(&self, (tests){all.at + start, end - start}, true);
        for (size_t i = start; i < end; i++)
            write_case(&self, all.at[i]);
        if (failures == 0)
            write_remarks(&self, "    <system-out>", "</system-out>\n");
        rt_buf_puts(out, "  </testsuite>\n");
    }
    rt_buf_puts(out, "</testsuites>\n");
    rt_buf_free(&self.remarks.out);
}
