/* All reports show the same cells. A row has as many decimals as its interval is good for. */
#include "commands/diff/measure_report.h"

#include "report/contrast.h"

#include <math.h>

enum { EXPRESSION, OLD, NEW, CHANGE, INTERVAL, GAMES, VERDICT, COLUMNS };

typedef struct {
    const char *at[COLUMNS];
} row;

static const row heading = {
    {"measure", "old", "new", "change", "95% interval", "games", "verdict"}};

static bool have_limits(rt_measured_list list)
{
    return list.count && list.at->has_limit;
}

static const char *figure(rt_arena *arena, const rt_measured *it, double value, bool has_sign)
{
    const double scale = it->is_test ? 100 : 1, most_decimals = 12;
    double half_width = scale * fabs(it->interval.high - it->interval.low) / 2;
    int decimals = (int)fmin(fmax(1 - floor(log10(half_width)), 0), most_decimals);
    return rt_format(arena, "%s%.*f%s", has_sign && value > 0 ? "+" : "", decimals, scale * value,
                     it->is_test ? "%" : "");
}

static const char *verdict_of(rt_arena *arena, const rt_measured *it)
{
    const char *limit = it->is_test ? rt_format(arena, "%g%%", 100 * it->within)
                                    : rt_format(arena, "%g", it->within);
    if (!it->has_limit)
        return "";
    if (!it->has_games)
        return "no value";
    if (it->verdict == RT_TOO_FEW_GAMES)
        return rt_format(arena, "too few games to tell, about %s needed for %s",
                         rt_thousands(arena, it->needed), limit);
    return rt_format(arena, "%s %s", it->verdict == RT_CHANGED ? "changed by more than" : "within",
                     limit);
}

static row row_of(rt_arena *arena, const rt_measured *it)
{
    row cells = {{rt_reveal(arena, rt_str_of(it->expression)), "-", "-", "-", "-",
                  rt_thousands(arena, it->games), verdict_of(arena, it)}};
    if (!it->has_games)
        return cells;
    cells.at[OLD] = figure(arena, it, it->means[0], false);
    cells.at[NEW] = figure(arena, it, it->means[1], false);
    cells.at[CHANGE] = figure(arena, it, it->change, true);
    cells.at[INTERVAL] = rt_format(arena, "%s to %s", figure(arena, it, it->interval.low, true),
                                   figure(arena, it, it->interval.high, true));
    return cells;
}

static rt_grid grid_of(rt_arena *arena, rt_measured_list list)
{
    rt_grid grid = {have_limits(list) ? "lrrrrrl" : "lrrrrr", {0}};
    for (size_t i = 0; i <= list.count; i++) {
        row cells = i ? row_of(arena, &list.at[i - 1]) : heading;
        for (size_t column = 0; grid.alignment[column]; column++)
            rt_words_add(arena, &grid.cells, cells.at[column]);
    }
    return grid;
}

/* What a pass takes for granted, or NULL. */
static const char *assumption_of(rt_arena *arena, const rt_measured *it)
{
    if (!it->has_limit || it->verdict != RT_WITHIN || it->is_test)
        return NULL;
    return rt_format(arena, "this assumes that `%s` differs by at most %g in any game not played",
                     it->expression, it->reach);
}

void rt_measures_put(rt_text *text, const char *margin, rt_measured_list list)
{
    if (list.count == 0)
        return;
    rt_grid grid = grid_of(text->arena, list);
    rt_text_table(text, margin, grid.alignment, grid.cells);
    RT_FOR_EACH (rt_measured, it, list) {
        const char *assumption = assumption_of(text->arena, it);
        if (assumption)
            rt_text_line(text, RT_FAINT, "%s%s", margin, assumption);
    }
    rt_text_end(text);
}

void rt_measures_add_findings(rt_findings *findings, rt_measured_list list)
{
    rt_arena *arena = findings->arena;
    if (list.count)
        findings->figures = grid_of(arena, list);
    RT_FOR_EACH (rt_measured, it, list) {
        if (!it->has_games)
            continue; /* it is among the problems */
        row cells = row_of(arena, it);
        const char *assumption = assumption_of(arena, it);
        const char *summary = rt_format(
            arena, "%s: %s -> %s, by %s (95%% interval %s, in %s game%s)%s%s", cells.at[EXPRESSION],
            cells.at[OLD], cells.at[NEW], cells.at[CHANGE], cells.at[INTERVAL], cells.at[GAMES],
            rt_plural(it->games), it->has_limit ? ": " : "", cells.at[VERDICT]);
        rt_text_line(&findings->details, RT_PLAIN, "%s", summary);
        rt_text_block(&findings->details, RT_PLAIN, "", rt_str_of(assumption));
        rt_findings_add(
            findings,
            (rt_finding){.kind = it->verdict == RT_WITHIN ? RT_FINDING_PASSED : RT_FINDING_FAILED,
                         .suite = rt_str_of(findings->result->command),
                         .name = rt_str_of(rt_format(arena, "measure %s", cells.at[EXPRESSION])),
                         .summary = rt_str_of(summary),
                         .is_figure = true});
    }
}

static void write_row(rt_page *page, const rt_measured *it)
{
    static const char *const classes[] = {
        [RT_WITHIN] = "passed", [RT_TOO_FEW_GAMES] = "known", [RT_CHANGED] = "failed"};
    row cells = row_of(page->arena, it);
    rt_page_put(page, "<tr><th><code>%s</code>", cells.at[EXPRESSION]);
    for (int column = OLD; column < VERDICT; column++)
        rt_page_put(page, "<td class=number>%s", cells.at[column]);
    if (it->has_limit)
        rt_page_put(page, "<td><span class=%s>%s</span><small>%s</small>", classes[it->verdict],
                    cells.at[VERDICT], assumption_of(page->arena, it));
}

void rt_measures_write(rt_page *page, rt_measured_list list)
{
    if (list.count == 0)
        return;
    rt_page_put(page, "<div class=scroll><table class=measures><thead><tr>");
    for (int column = 0; column < (have_limits(list) ? COLUMNS : VERDICT); column++)
        rt_page_put(page, column >= OLD && column < VERDICT ? "<th class=number>%s" : "<th>%s",
                    heading.at[column]);
    rt_page_put(page, "<tbody>");
    RT_FOR_EACH (rt_measured, it, list)
        write_row(page, it);
    rt_page_put(page, "</table></div>\n");
}
