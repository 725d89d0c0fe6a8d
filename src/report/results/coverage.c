/* What the games of each rule reached, what they never did, and which code never ran. */
#include "report/results/parts.h"

#include "input/yaml.h"

#include <inttypes.h>

enum { NAMED_OPTIONS = 6, OPTION_BYTES = 40, SHOWN_ROWS = 20, COLUMNS = 4 };
enum { NAMED_FILES = 4, LONG_LIST = 2 * NAMED_OPTIONS /* of moves that were never taken */ };

static const char *name_untaken(rt_arena *arena, const rt_choice_coverage *choice, bool names_all)
{
    rt_words names = {0};
    RT_EACH (option, choice->never_taken)
        if (names_all || names.count < NAMED_OPTIONS)
            rt_words_add(arena, &names, rt_yaml_brief(arena, option, OPTION_BYTES));
    int64_t more = choice->offered - choice->taken - (int64_t)names.count;
    if (more > 0)
        rt_words_add(arena, &names, rt_format(arena, "and %s more", rt_thousands(arena, more)));
    return rt_words_join(arena, names, ", ");
}

static rt_choice_coverage all_moves(const rt_rule_coverage *coverage)
{
    rt_choice_coverage sum = {.name = RT_STR("(all)")};
    RT_FOR_EACH (rt_choice_coverage, choice, coverage->reached.moves) {
        sum.offered += choice->offered;
        sum.taken += choice->taken;
    }
    return sum;
}

static void add_moves(rt_block *table, const rt_choice_coverage *choice, const char *untaken)
{
    rt_arena *arena = table->doc->arena;
    RT_DOC_CELLS(table, "move", rt_format(arena, "%.*s", RT_FMT(choice->name)),
                 rt_format(arena, "%s of %s options", rt_thousands(arena, choice->taken),
                           rt_thousands(arena, choice->offered)),
                 untaken);
}

/* Without `all`, moves and rolls have a row only if something of them was missed. */
static void add_rows(rt_block *table, const rt_rule_coverage *coverage, bool all, bool sums_moves)
{
    rt_arena *arena = table->doc->arena;
    RT_DOC_CELLS(table, "", "name", "reached", "never reached");
    RT_FOR_EACH (rt_sometimes_count, count, coverage->sometimes)
        RT_DOC_CELLS(table, "sometimes", rt_format(arena, "%.*s", RT_FMT(count->name)),
                     rt_format(arena, "%s step%s in %s game%s", rt_thousands(arena, count->steps),
                               rt_plural(count->steps), rt_thousands(arena, count->games),
                               rt_plural(count->games)),
                     "");
    const rt_choice_coverage sum = all_moves(coverage);
    if (sums_moves)
        add_moves(table, &sum, "see the functions below");
    RT_FOR_EACH (rt_choice_coverage, choice, coverage->reached.moves)
        if (!sums_moves && (all || choice->taken < choice->offered))
            add_moves(table, choice, name_untaken(arena, choice, all));
    RT_FOR_EACH (rt_draw_coverage, draw, coverage->reached.draws) {
        size_t branches = rt_length(draw->counts);
        if (all || draw->never.count)
            RT_DOC_CELLS(table, "roll", rt_format(arena, "%.*s", RT_FMT(draw->label)),
                         rt_format(arena, "%zu of %zu branches in %s rolls",
                                   branches - RT_MIN(draw->never.count, branches), branches,
                                   rt_thousands(arena, draw->rolls)),
                         rt_words_join(arena, draw->never, ", "));
    }
}

static const char *summary_of(rt_arena *arena, const rt_rule_coverage *coverage)
{
    rt_buf line = {0};
    rt_buf_printf(&line, "%s step%s in %s game%s", rt_thousands(arena, coverage->steps),
                  rt_plural(coverage->steps), rt_thousands(arena, coverage->games),
                  rt_plural(coverage->games));
    if (coverage->rejected)
        rt_buf_printf(&line, ", %s rejected", rt_thousands(arena, coverage->rejected));
    if (coverage->explored)
        rt_buf_printf(&line, "; %s", rt_explored_text(arena, coverage->explored));
    if (coverage->reached.is_partial)
        rt_buf_puts(&line, "; there were more options and labels than could be counted");
    return rt_buf_finish(&line, arena).at;
}

typedef struct {
    int64_t lines, lines_run, functions, functions_run;
} code_counts;

static code_counts count_code(const rt_line_coverage *code)
{
    code_counts counts = {0};
    RT_FOR_EACH (rt_file_coverage, file, code->files) {
        counts.lines += file->lines;
        counts.lines_run += file->lines_run;
        counts.functions += (int64_t)file->functions.count;
        RT_FOR_EACH (rt_function_coverage, function, file->functions)
            counts.functions_run += function->ran;
    }
    return counts;
}

static void name_files(rt_block *section, const char *label, rt_words files)
{
    rt_arena *arena = section->doc->arena;
    const rt_words shown = {files.at, rt_doc_fit(section->doc, files.count, NAMED_FILES, SIZE_MAX)};
    if (files.count == 0)
        return;
    rt_block *line = rt_doc_line(section, RT_PLAIN, "%s, and so not counted: %s", label,
                                 rt_words_join(arena, shown, ", "));
    if (shown.count < files.count)
        rt_doc_put(line, RT_PLAIN, ", and %s more",
                   rt_thousands(arena, (int64_t)(files.count - shown.count)));
}

static void add_code(rt_block *parent, const rt_line_coverage *code, code_counts counts)
{
    rt_arena *arena = parent->doc->arena;
    rt_block *section = rt_doc_line(
        parent, RT_PLAIN, "coverage of the code: %s of %s lines ran, in %s of %s functions",
        rt_thousands(arena, counts.lines_run), rt_thousands(arena, counts.lines),
        rt_thousands(arena, counts.functions_run), rt_thousands(arena, counts.functions));
    size_t missed = (size_t)(counts.functions - counts.functions_run);
    size_t shown = rt_doc_fit(parent->doc, missed, SHOWN_ROWS, SIZE_MAX), named = 0;
    RT_FOR_EACH (rt_file_coverage, file, code->files)
        RT_FOR_EACH (rt_function_coverage, function, file->functions)
            if (!function->ran && named++ < shown)
                rt_doc_line(section, RT_PLAIN, "never ran  %s:%" PRId64 ", %s", file->file,
                            function->line, function->name);
    rt_doc_more(section, missed - shown);
    name_files(section, "never loaded", code->never_loaded);
    name_files(section, "loaded with no lines to tell", code->without_lines);
}

void rt_doc_coverage(rt_block *parent, const rt_check_result *check)
{
    const rt_doc *doc = parent->doc;
    bool names_engine = check->engines.count > 1;
    bool all = doc->is_verbose || doc->medium == RT_PAGE, has_long_list = false;
    const code_counts counts = check->code ? count_code(check->code) : (code_counts){0};
    RT_FOR_EACH (rt_rule_coverage, coverage, check->coverage) {
        rt_block *section =
            rt_doc_line(parent, RT_PLAIN, "coverage of %.*s%s%s: %s", RT_FMT(coverage->rule),
                        names_engine ? " on " : "", names_engine ? coverage->engine : "",
                        summary_of(doc->arena, coverage));
        rt_block *table = rt_doc_table(section, (rt_table_layout){.alignment = "llll"});
        const rt_choice_coverage moves = all_moves(coverage);
        bool is_long = moves.offered - moves.taken > LONG_LIST;
        bool has_functions = check->code && counts.functions_run < counts.functions &&
                             rt_words_have(check->code->engines, rt_str_of(coverage->engine));
        has_long_list |= is_long;
        add_rows(table, coverage, all, is_long && has_functions && !all);
        size_t rows = table->spans.count / COLUMNS - 1;
        size_t shown = rt_doc_fit(doc, rows, SHOWN_ROWS, SIZE_MAX);
        table->spans.count = rows ? (shown + 1) * COLUMNS : 0;
        rt_doc_more(table, rows - shown);
    }
    if (check->code)
        add_code(parent, check->code, counts);
    else if (has_long_list)
        rt_doc_line(parent, RT_PLAIN,
                    "--lcov FILE names the functions that never ran, if the engine tells lines");
    if (check->coverage.count || check->code)
        rt_doc_gap(parent);
}
