/* What the games of each rule reached, and what they never did. */
#include "report/results/parts.h"

#include "input/yaml.h"

enum { NAMED_OPTIONS = 6, OPTION_BYTES = 40, SHOWN_ROWS = 20, COLUMNS = 4 };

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

/* Without `all`, moves and rolls have a row only if something of them was missed. */
static void add_rows(rt_block *table, const rt_rule_coverage *coverage, bool all)
{
    rt_arena *arena = table->doc->arena;
    RT_DOC_CELLS(table, "", "name", "reached", "never reached");
    RT_FOR_EACH (rt_sometimes_count, count, coverage->sometimes)
        RT_DOC_CELLS(table, "sometimes", rt_format(arena, "%.*s", RT_FMT(count->name)),
                     rt_format(arena, "%s step%s in %s game%s", rt_thousands(arena, count->steps),
                               rt_plural(count->steps), rt_thousands(arena, count->games),
                               rt_plural(count->games)),
                     "");
    RT_FOR_EACH (rt_choice_coverage, choice, coverage->reached.moves)
        if (all || choice->taken < choice->offered)
            RT_DOC_CELLS(table, "move", rt_format(arena, "%.*s", RT_FMT(choice->name)),
                         rt_format(arena, "%s of %s options", rt_thousands(arena, choice->taken),
                                   rt_thousands(arena, choice->offered)),
                         name_untaken(arena, choice, all));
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

void rt_doc_coverage(rt_block *parent, const rt_check_result *check)
{
    const rt_doc *doc = parent->doc;
    bool names_engine = check->engines.count > 1;
    RT_FOR_EACH (rt_rule_coverage, coverage, check->coverage) {
        rt_block *section =
            rt_doc_line(parent, RT_PLAIN, "coverage of %.*s%s%s: %s", RT_FMT(coverage->rule),
                        names_engine ? " on " : "", names_engine ? coverage->engine : "",
                        summary_of(doc->arena, coverage));
        rt_block *table = rt_doc_table(section, (rt_table_layout){.alignment = "llll"});
        add_rows(table, coverage, doc->is_verbose || doc->medium == RT_PAGE);
        size_t rows = table->spans.count / COLUMNS - 1;
        size_t shown = rt_doc_fit(doc, rows, SHOWN_ROWS, SIZE_MAX);
        table->spans.count = rows ? (shown + 1) * COLUMNS : 0;
        rt_doc_more(table, rows - shown);
    }
    if (check->coverage.count)
        rt_doc_gap(parent);
}
