/* Engines tell of lines alone, so whether a function ran is worked out from those. */
#include "jobs/check/line_coverage.h"

#include "os/files.h"

#include <stdlib.h>

RT_STRUCT_SCHEMA(rt_function_coverage,
    {RT_FIELD(rt_function_coverage, name)},
    {RT_FIELD(rt_function_coverage, line)},
    {RT_FIELD(rt_function_coverage, last_line)},
    {RT_FIELD(rt_function_coverage, ran)});

RT_STRUCT_SCHEMA(rt_file_coverage,
    {RT_FIELD(rt_file_coverage, file)},
    {RT_FIELD(rt_file_coverage, lines)},
    {RT_FIELD(rt_file_coverage, lines_run)},
    {RT_ARRAY_OF(rt_file_coverage, functions, rt_function_coverage)});

RT_STRUCT_SCHEMA(rt_line_coverage,
    {RT_FIELD(rt_line_coverage, engines)},
    {RT_ARRAY_OF(rt_line_coverage, files, rt_file_coverage)},
    {RT_FIELD(rt_line_coverage, never_loaded)},
    {RT_FIELD(rt_line_coverage, without_lines)});

typedef struct {
    int64_t with_code, run;
} line_counts;

static line_counts count_lines(const rt_watched_file *file, uint32_t first, uint32_t end)
{
    line_counts counts = {0};
    for (uint32_t line = first; line < end && line < file->marks.count; line++) {
        counts.with_code += rt_line_is(file, line, RT_LINE_HAS_CODE);
        counts.run += rt_line_has_run(file, line);
    }
    return counts;
}

/* The first and the last line of an inner function may run just to define it, so they count only
 * where it has no others. */
static line_counts count_own_lines(const rt_watched_file *file, rt_line_range lines, bool is_inner)
{
    uint32_t end = rt_range_end(lines);
    line_counts counts = {0};
    if (is_inner)
        counts = count_lines(file, lines.first + 1, end - 1);
    if (is_inner && counts.with_code == 0)
        counts = count_lines(file, lines.first + 1, end);
    return counts.with_code ? counts : count_lines(file, lines.first, end);
}

/* A function comes before those inside it. */
static int compare_functions(const void *left, const void *right)
{
    const rt_function *a = left, *b = right;
    if (a->lines.first != b->lines.first)
        return a->lines.first < b->lines.first ? -1 : 1;
    if (a->lines.count != b->lines.count)
        return a->lines.count > b->lines.count ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void add_functions(rt_arena *arena, const rt_watched_file *file, rt_file_coverage *coverage)
{
    size_t count = file->functions.count;
    rt_function *sorted = RT_NEW(arena, rt_function, count + 1);
    for (size_t i = 0; i < count; i++)
        sorted[i] = file->functions.at[i];
    qsort(sorted, count, sizeof *sorted, compare_functions);
    uint32_t outer_end = 0;
    for (const rt_function *function = sorted; function < sorted + count; function++) {
        uint32_t end = rt_range_end(function->lines);
        line_counts own = count_own_lines(file, function->lines, end <= outer_end);
        outer_end = RT_MAX(outer_end, end);
        if (own.with_code)
            *RT_PUSH(arena, coverage->functions.at, coverage->functions.count) =
                (rt_function_coverage){function->name, function->lines.first, end - 1, own.run > 0};
    }
}

static rt_str ending_of(const char *path)
{
    return rt_str_of(strrchr(rt_path_name(path), '.'));
}

/* A report names only the first few, and source files matter more than a picture or a Makefile. */
static rt_words with_sources_first(rt_arena *arena, rt_words paths, rt_words source_endings)
{
    rt_words sorted = {0};
    for (int is_source = 1; is_source >= 0; is_source--)
        for (size_t i = 0; i < paths.count; i++)
            if (rt_words_have(source_endings, ending_of(paths.at[i])) == is_source)
                rt_words_add(arena, &sorted, paths.at[i]);
    return sorted;
}

rt_line_coverage rt_line_coverage_of(const rt_watch *watch)
{
    rt_arena *arena = watch->arena;
    const char *here = rt_path_real(arena, ".");
    rt_line_coverage all = {0};
    rt_words endings = {0};
    RT_FOR_EACH (rt_watched_file, file, watch->files) {
        const char *name = here ? rt_path_relative(arena, here, file->name) : file->name;
        const line_counts lines = count_lines(file, 1, UINT32_MAX);
        if (lines.with_code == 0 || file->is_ambiguous) {
            rt_words_add(arena, file->path ? &all.without_lines : &all.never_loaded, name);
            continue;
        }
        rt_file_coverage *coverage = RT_APPEND(arena, all.files);
        *coverage = (rt_file_coverage){name, lines.with_code, lines.run, .watched = file};
        add_functions(arena, file, coverage);
        rt_words_add_once(arena, &endings, ending_of(name));
    }
    all.never_loaded = with_sources_first(arena, all.never_loaded, endings);
    all.without_lines = with_sources_first(arena, all.without_lines, endings);
    return all;
}
