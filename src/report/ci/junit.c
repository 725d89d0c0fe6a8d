/* JUnit XML in the flat form that both GitLab and Jenkins read. Cases run interleaved, so none has
 * a time of its own: the command's is shared out evenly. */
#include "report/ci/formats.h"

#include "wording/escape.h"

static void write_attribute(rt_buf *out, const char *name, rt_str value)
{
    rt_buf_printf(out, " %s=\"", name);
    rt_markup_text(out, value);
    rt_buf_putc(out, '"');
}

static void write_totals(rt_buf *out, const rt_finding *first, size_t count, double seconds_each,
                         bool with_skipped)
{
    size_t by_kind[RT_FINDING_ERROR + 1] = {0};
    for (size_t i = 0; i < count; i++)
        by_kind[first[i].kind]++;
    rt_buf_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", count,
                  by_kind[RT_FINDING_FAILED], by_kind[RT_FINDING_ERROR]);
    if (with_skipped)
        rt_buf_printf(out, " skipped=\"%zu\"", by_kind[RT_FINDING_SKIPPED]);
    rt_buf_printf(out, " time=\"%.3f\">\n", seconds_each * (double)count);
}

static void write_case(rt_buf *out, const rt_finding *finding, double seconds)
{
    static const char *const elements[] = {NULL, "skipped", "failure", "error"};
    const char *element = elements[finding->kind];
    if (!element && finding->is_figure)
        element = "system-out";
    rt_buf_puts(out, "    <testcase");
    write_attribute(out, "classname", finding->suite);
    write_attribute(out, "name", finding->name);
    if (finding->file.len)
        write_attribute(out, "file", finding->file);
    rt_buf_printf(out, " time=\"%.3f\"%s>\n", seconds, element ? "" : "/");
    if (!element)
        return;
    rt_buf_printf(out, "      <%s", element);
    if (finding->kind != RT_FINDING_PASSED)
        write_attribute(out, "message", finding->summary);
    rt_buf_putc(out, '>');
    rt_markup_text(out, finding->details);
    rt_buf_printf(out, "</%s>\n    </testcase>\n", element);
}

void rt_write_junit(rt_buf *out, const rt_findings *findings)
{
    double seconds_each = findings->seconds / (double)RT_MAX(findings->list.count, 1);
    rt_buf_puts(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"ruletrace\"");
    write_totals(out, findings->list.at, findings->list.count, seconds_each, false);
    for (size_t start = 0, end = 0; start < findings->list.count; start = end) {
        while (end < findings->list.count &&
               rt_str_equal(findings->list.at[end].suite, findings->list.at[start].suite))
            end++;
        rt_buf_puts(out, "  <testsuite");
        write_attribute(out, "name", findings->list.at[start].suite);
        write_totals(out, findings->list.at + start, end - start, seconds_each, true);
        for (size_t i = start; i < end; i++)
            write_case(out, &findings->list.at[i], seconds_each);
        rt_buf_puts(out, "  </testsuite>\n");
    }
    rt_buf_puts(out, "</testsuites>\n");
}
