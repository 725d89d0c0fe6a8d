/* GitHub Actions annotations: one workflow command for each failure, on its file's line, and a
 * notice for each figure. */
#include "report/ci/formats.h"

#include "os/files.h"
#include "os/system.h"
#include "wording/escape.h"

#include <inttypes.h>

/* GitHub shows 10 errors for a step, and drops the rest without a word. */
enum { MAX_ANNOTATIONS = 10, MAX_DETAIL_BYTES = 4000 };

/* `marks` are the bytes that would end this part of the command. */
static void write_escaped(rt_buf *out, rt_str text, const char *marks)
{
    for (size_t len; text.len; text.at += len, text.len -= len) {
        len = text.at[0] == '\n' ? 1 : rt_printable_length(text);
        if (len == 0)
            len = rt_escape_unprintable(out, text);
        else if (len == 1 && strchr(marks, text.at[0]))
            rt_buf_printf(out, "%%%02X", (unsigned)text.at[0]);
        else
            rt_buf_add(out, (rt_str){text.at, len});
    }
}

/* GitHub wants paths from the top of the checkout. */
static rt_str path_for_github(rt_arena *arena, rt_str file)
{
    const char *workspace = rt_environment("GITHUB_WORKSPACE");
    const char *top = workspace ? rt_path_real(arena, workspace) : NULL,
               *real = rt_path_real(arena, rt_str_copy(arena, file).at);
    return top && real ? rt_str_of(rt_path_relative(arena, top, real)) : file;
}

void rt_write_annotations(rt_buf *out, const rt_findings *findings)
{
    static const char in_property[] = "%\n:,", in_message[] = "%\n";
    size_t failures = 0;
    for (size_t i = 0; i < findings->list.count; i++) {
        const rt_finding *finding = &findings->list.at[i];
        bool fails = finding->kind >= RT_FINDING_FAILED;
        if (fails ? ++failures > MAX_ANNOTATIONS : !finding->is_figure)
            continue;
        rt_buf_puts(out, fails ? "::error " : "::notice ");
        if (finding->file.len) {
            rt_buf_puts(out, "file=");
            write_escaped(out, path_for_github(findings->arena, finding->file), in_property);
            rt_buf_printf(out, ",line=%" PRId64 ",", finding->line);
        }
        rt_buf_puts(out, "title=");
        write_escaped(out, finding->name, in_property);
        rt_buf_puts(out, "::");
        rt_str details = finding->details;
        details.len = rt_utf8_valid_length(
            (rt_str){details.at, RT_MIN(details.len - (details.len > 0), MAX_DETAIL_BYTES)});
        write_escaped(out, details, in_message);
        rt_buf_putc(out, '\n');
    }
    if (failures > MAX_ANNOTATIONS)
        rt_buf_printf(out, "Only the first %d of %zu failures have an annotation.\n",
                      MAX_ANNOTATIONS, failures);
}
