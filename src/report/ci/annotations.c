/* GitHub Actions annotations: an error for each place of a failure, and a notice for each figure
 * and for each place of a finding that fails nothing. */
#include "report/formats.h"

#include "os/files.h"
#include "os/system.h"
#include "report/terminal/blocks.h"
#include "wording/escape.h"

#include <inttypes.h>

/* GitHub shows 10 errors and 10 notices for a step, and drops the rest without a word. */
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
static const char *path_for_github(rt_arena *arena, const char *file)
{
    const char *workspace = rt_environment("GITHUB_WORKSPACE");
    const char *top = workspace ? rt_path_real(arena, workspace) : NULL,
               *real = rt_path_real(arena, file);
    return top && real ? rt_path_relative(arena, top, real) : file;
}

/* It has no file if the finding has no place of that number. */
static void write_annotation(rt_buf *out, const rt_block *section, size_t number)
{
    static const char in_property[] = "%\n:,", in_message[] = "%\n";
    const rt_finding *finding = section->finding;
    rt_buf_puts(out, rt_block_fails(section) ? "::error " : "::notice ");
    if (number < finding->places.count) {
        const rt_place *place = &finding->places.at[number];
        rt_buf_puts(out, "file=");
        write_escaped(out,
                      rt_str_of(place->is_from_top
                                    ? place->file
                                    : path_for_github(section->doc->arena, place->file)),
                      in_property);
        rt_buf_printf(out, ",line=%" PRId64 ",", place->line);
        if (place->last_line > place->line)
            rt_buf_printf(out, "endLine=%" PRId64 ",", place->last_line);
    }
    rt_buf_puts(out, "title=");
    write_escaped(out, finding->name, in_property);
    rt_buf_puts(out, "::");
    rt_text text = {0};
    rt_text_details(&text, section);
    rt_str details = text.out.len ? (rt_str){text.out.at, text.out.len - 1} : finding->summary;
    details.len = rt_utf8_valid_length((rt_str){details.at, RT_MIN(details.len, MAX_DETAIL_BYTES)});
    write_escaped(out, details, in_message);
    rt_buf_putc(out, '\n');
    rt_buf_free(&text.out);
}

static size_t annotations_of(const rt_block *section)
{
    const rt_finding *finding = section->finding;
    if (rt_block_fails(section) || finding->is_figure)
        return RT_MAX(finding->places.count, 1);
    return finding->kind == RT_FINDING_NOTICE ? finding->places.count : 0;
}

/* Every finding gets its main place before any gets a second. */
void rt_write_annotations(rt_buf *out, const rt_doc *doc)
{
    size_t notices = 0, errors = 0, failures = 0;
    for (size_t i = 0; i < doc->findings.count; i++) {
        const rt_block *section = doc->findings.at[i];
        failures += rt_block_fails(section);
        if (annotations_of(section) &&
            ++*(rt_block_fails(section) ? &errors : &notices) <= MAX_ANNOTATIONS)
            write_annotation(out, section, 0);
    }
    for (size_t i = 0; i < doc->findings.count; i++) {
        const rt_block *section = doc->findings.at[i];
        for (size_t number = 1; number < annotations_of(section); number++)
            if (++*(rt_block_fails(section) ? &errors : &notices) <= MAX_ANNOTATIONS)
                write_annotation(out, section, number);
    }
    if (errors > MAX_ANNOTATIONS)
        rt_buf_printf(out, "Only the first %d of %zu %s have an annotation.\n", MAX_ANNOTATIONS,
                      errors, errors == failures ? "failures" : "places of failures");
    if (notices > MAX_ANNOTATIONS)
        rt_buf_printf(out, "Only the first %d of %zu notices have an annotation.\n",
                      MAX_ANNOTATIONS, notices);
}
