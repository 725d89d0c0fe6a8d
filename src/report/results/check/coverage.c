/* Coverage as rows of a table, which the terminal and the HTML page both draw. */
#include "report/results/check/report.h"

#include "input/yaml.h"
#include "report/explored.h"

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
static rt_words rows_of(rt_arena *arena, const rt_rule_coverage *coverage, bool all)
{
    rt_words cells = {0};
    RT_ADD_ROW(arena, &cells, "", "name", "reached", "never reached");
    RT_FOR_EACH (rt_sometimes_count, count, coverage->sometimes)
        RT_ADD_ROW(arena, &cells, "sometimes", rt_format(arena, "%.*s", RT_FMT(count->name)),
                   rt_format(arena, "%s step%s in %s game%s", rt_thousands(arena, count->steps),
                             rt_plural(count->steps), rt_thousands(arena, count->games),
                             rt_plural(count->games)),
                   "");
    RT_FOR_EACH (rt_choice_coverage, choice, coverage->reached.moves)
        if (all || choice->taken < choice->offered)
            RT_ADD_ROW(arena, &cells, "move", rt_format(arena, "%.*s", RT_FMT(choice->name)),
                       rt_format(arena, "%s of %s options", rt_thousands(arena, choice->taken),
                                 rt_thousands(arena, choice->offered)),
                       name_untaken(arena, choice, all));
    RT_FOR_EACH (rt_draw_coverage, draw, coverage->reached.draws) {
        size_t branches = rt_length(draw->counts);
        if (all || draw->never.count)
            RT_ADD_ROW(arena, &cells, "roll", rt_format(arena, "%.*s", RT_FMT(draw->label)),
                       rt_format(arena, "%zu of %zu branches in %s rolls",
                                 branches - RT_MIN(draw->never.count, branches), branches,
                                 rt_thousands(arena, draw->rolls)),
                       rt_words_join(arena, draw->never, ", "));
    }
    return cells;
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

void rt_check_put_coverage(rt_text *text, const rt_check_result *result)
{
    bool names_engine = result->engines.count > 1;
    RT_FOR_EACH (rt_rule_coverage, coverage, result->coverage) {
        rt_text_line(text, RT_PLAIN, "coverage of %.*s%s%s: %s", RT_FMT(coverage->rule),
                     names_engine ? " on " : "", names_engine ? coverage->engine : "",
                     summary_of(text->arena, coverage));
        rt_words cells = rows_of(text->arena, coverage, text->verbose);
        size_t rows = cells.count / COLUMNS - 1;
        size_t shown = text->verbose ? rows : RT_MIN(rows, SHOWN_ROWS);
        if (rows)
            rt_text_table(text, "  ", "llll", (rt_words){cells.at, (shown + 1) * COLUMNS});
        if (shown < rows)
            rt_text_line(text, RT_FAINT, "  and %zu more; --verbose shows all", rows - shown);
    }
    if (result->coverage.count)
        rt_text_end(text);
}

void rt_check_write_coverage(rt_page *page, const rt_check_result *result)
{
    if (result->coverage.count == 0)
        return;
    rt_page_put(page, "<section><h2>Coverage</h2>");
    RT_FOR_EACH (rt_rule_coverage, coverage, result->coverage) {
        rt_words cells = rows_of(page->arena, coverage, true);
        rt_page_put(page, "<h3>%S <small>%s</small></h3><p>%s</p>", coverage->rule,
                    coverage->engine, summary_of(page->arena, coverage));
        if (cells.count == COLUMNS)
            continue;
        rt_page_put(page, "<div class=scroll><table class=coverage>");
        for (size_t i = 0; i < cells.count; i++)
            rt_page_put(page,
                        i == 0             ? "<tr><th>%s"
                        : i < COLUMNS      ? "<th>%s"
                        : i % COLUMNS == 0 ? "\n<tr><td class=faint>%s"
                                           : "<td>%s",
                        cells.at[i]);
        rt_page_put(page, "</table></div>\n");
    }
    rt_page_put(page, "</section>\n");
}
