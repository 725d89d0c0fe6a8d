/* Engines tell whether a line ran and not how often, so each count is 1 or 0. */
#include "report/lcov.h"

#include "core/table.h"

#include <inttypes.h>

/* The format knows a function by its name alone, and a comma or a newline would end that. */
static const char *unique_name(rt_table *taken, const rt_function_coverage *function)
{
    char *plain = (char *)rt_format(taken->arena, "%s", function->name[0] ? function->name : "?");
    for (char *at = plain; *at; at++)
        if (*at == ',' || (unsigned char)*at < ' ')
            *at = ' ';
    const char *name = plain;
    if (rt_table_get(taken, rt_str_of(name)))
        name = rt_format(taken->arena, "%s:%" PRId64, plain, function->line);
    while (rt_table_get(taken, rt_str_of(name)))
        name = rt_format(taken->arena, "%s:%zu", name, taken->count);
    rt_table_put(taken, rt_str_of(name))->value = taken;
    return name;
}

static void write_functions(rt_buf *out, const rt_file_coverage *file)
{
    rt_arena arena = {0};
    rt_table names = {.arena = &arena};
    size_t run = 0;
    RT_FOR_EACH (rt_function_coverage, function, file->functions)
        rt_buf_printf(out, "FN:%" PRId64 ",%s\n", function->line, unique_name(&names, function));
    for (size_t i = 0; i < names.count; i++) {
        rt_buf_printf(out, "FNDA:%d,%s\n", file->functions.at[i].ran, names.entries[i].key.at);
        run += file->functions.at[i].ran;
    }
    rt_buf_printf(out, "FNF:%zu\nFNH:%zu\n", names.count, run);
    rt_arena_free(&arena);
}

bool rt_write_lcov(rt_buf *out, const rt_line_coverage *coverage, rt_error *err)
{
    RT_FOR_EACH (rt_file_coverage, file, coverage->files) {
        const rt_watched_file *watched = file->watched;
        if (strpbrk(watched->name, "\r\n"))
            return rt_bad_input(err, "--lcov cannot name a file with a newline in its path: %s",
                                watched->name);
        rt_buf_printf(out, "TN:\nSF:%s\n", watched->name);
        write_functions(out, file);
        for (uint32_t line = 1; line < watched->marks.count; line++)
            if (rt_line_is(watched, line, RT_LINE_HAS_CODE))
                rt_buf_printf(out, "DA:%" PRIu32 ",%d\n", line, rt_line_has_run(watched, line));
        rt_buf_printf(out, "LF:%" PRId64 "\nLH:%" PRId64 "\nend_of_record\n", file->lines,
                      file->lines_run);
    }
    return true;
}
