/* All reports show the same cells. A row has as many decimals as its interval is good for. */
#include "report/results/diff/measure_report.h"

#include "wording/contrast.h"

#include <math.h>
#include <stdlib.h>

/* The entries shown of one measure: what fits a screen or a comment, and what a page can bear. */
enum { FEW_ENTRIES = 12, MANY_ENTRIES = 200 };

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

static int64_t count_entries(const rt_measured *it, rt_measure_verdict verdict)
{
    int64_t count = 0;
    RT_FOR_EACH (rt_measured, entry, it->entries)
        count += entry->verdict == verdict;
    return count;
}

static const char *entries_in_words(rt_arena *arena, int64_t count)
{
    return rt_format(arena, "%s %s", rt_thousands(arena, count), count == 1 ? "entry" : "entries");
}

static const char *verdict_of(rt_arena *arena, const rt_measured *it)
{
    const char *limit = it->is_test ? rt_format(arena, "%g%%", 100 * it->within)
                                    : rt_format(arena, "%g", it->within);
    if (!it->has_limit)
        return "";
    if (!it->has_games)
        return "no value";
    if (it->verdict == RT_WITHIN)
        return rt_format(arena, "within %s", limit);
    if (it->verdict == RT_ONE_SIDED)
        return "some games have a value on one side only";
    if (it->verdict == RT_TOO_FEW_GAMES)
        return rt_format(arena, "too few games to tell, about %s needed for %s",
                         rt_thousands(arena, it->needed), limit);
    return rt_measured_has_moved(it)
               ? rt_format(arena, "changed by more than %s", limit)
               : rt_format(arena, "changed by more than %s in %s", limit,
                           entries_in_words(arena, count_entries(it, RT_CHANGED)));
}

static row row_of(rt_arena *arena, const rt_measured *it)
{
    const char *name = rt_reveal(arena, rt_str_of(it->entry ? it->entry : it->expression));
    row cells = {{it->entry ? rt_format(arena, "  in %s", name) : name, "-", "-", "-", "-",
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

static int worst_first(const void *a, const void *b)
{
    const rt_measured *one = a, *other = b;
    if (rt_measured_has_moved(one) != rt_measured_has_moved(other))
        return rt_measured_has_moved(one) ? -1 : 1;
    if (fabs(one->change) != fabs(other->change))
        return fabs(one->change) > fabs(other->change) ? -1 : 1;
    return rt_str_compare(rt_str_of(one->entry), rt_str_of(other->entry));
}

/* All in their order; or if there are too many, those that moved most. */
static rt_measured_list shown_entries(rt_arena *arena, const rt_measured *it, size_t most)
{
    if (it->entries.count <= most)
        return it->entries;
    rt_measured *sorted = RT_NEW(arena, rt_measured, it->entries.count);
    memcpy(sorted, it->entries.at, it->entries.count * sizeof *sorted);
    qsort(sorted, it->entries.count, sizeof *sorted, worst_first);
    return (rt_measured_list){sorted, most};
}

static void remark_on_gaps(rt_arena *arena, const rt_measured *it, rt_words *remarks)
{
    static const char *const sides[] = {"either side", "the old side", "the new side"};
    const int64_t counts[] = {it->no_value.both, it->no_value.old, it->no_value.new};
    for (size_t i = 0; i < RT_COUNT(counts); i++)
        if (counts[i])
            rt_words_add(arena, remarks,
                         rt_format(arena, "`%s` leaves out %s game%s with no value on %s",
                                   it->expression, rt_thousands(arena, counts[i]),
                                   rt_plural(counts[i]), sides[i]));
}

/* What the figures leave out, and what a pass takes for granted. */
static void add_remarks(rt_arena *arena, const rt_measured *it, size_t most, rt_words *remarks)
{
    bool passes = it->has_limit && it->verdict == RT_WITHIN;
    int64_t unsettled = count_entries(it, RT_TOO_FEW_GAMES);
    if (it->entries.count > most)
        rt_words_add(arena, remarks,
                     rt_format(arena,
                               "`%s` has %s, of which the %zu that moved most are shown; --json "
                               "has all",
                               it->expression, entries_in_words(arena, (int64_t)it->entries.count),
                               most));
    remark_on_gaps(arena, it, remarks);
    if (passes && unsettled)
        rt_words_add(arena, remarks,
                     rt_format(arena,
                               "`%s` is within its limit as a whole, with too few games to tell "
                               "for %s",
                               it->expression, entries_in_words(arena, unsettled)));
    if (passes && !it->is_test)
        rt_words_add(
            arena, remarks,
            rt_format(arena, "this assumes that `%s` differs by at most %g in any game not played",
                      it->expression, it->reach));
}

static void add_row(rt_arena *arena, rt_grid *grid, row cells)
{
    for (size_t column = 0; grid->alignment[column]; column++)
        rt_words_add(arena, &grid->cells, cells.at[column]);
}

static rt_grid grid_of(rt_arena *arena, rt_measured_list list, size_t most)
{
    rt_grid grid = {.alignment = have_limits(list) ? "lrrrrrl" : "lrrrrr"};
    add_row(arena, &grid, heading);
    RT_FOR_EACH (rt_measured, it, list) {
        const rt_measured_list entries = shown_entries(arena, it, most);
        add_row(arena, &grid, row_of(arena, it));
        RT_FOR_EACH (rt_measured, entry, entries)
            add_row(arena, &grid, row_of(arena, entry));
        add_remarks(arena, it, most, &grid.remarks);
    }
    return grid;
}

void rt_measures_put(rt_text *text, const char *margin, rt_measured_list list)
{
    if (list.count == 0)
        return;
    size_t most = text->verbose ? SIZE_MAX : FEW_ENTRIES;
    rt_grid grid = grid_of(text->arena, list, most);
    rt_text_table(text, margin, grid.alignment, grid.cells);
    for (size_t i = 0; i < grid.remarks.count; i++)
        rt_text_line(text, RT_FAINT, "%s%s", margin, grid.remarks.at[i]);
    rt_text_end(text);
}

static const char *in_one_line(rt_arena *arena, const rt_measured *it)
{
    row cells = row_of(arena, it);
    if (!it->has_games)
        return rt_format(arena, "%s: no value", cells.at[EXPRESSION]);
    return rt_format(arena, "%s: %s -> %s, by %s (95%% interval %s, in %s game%s)%s%s",
                     cells.at[EXPRESSION], cells.at[OLD], cells.at[NEW], cells.at[CHANGE],
                     cells.at[INTERVAL], cells.at[GAMES], rt_plural(it->games),
                     it->has_limit ? ": " : "", cells.at[VERDICT]);
}

void rt_measures_add_findings(rt_findings *findings, rt_measured_list list)
{
    rt_arena *arena = findings->arena;
    if (list.count)
        findings->figures = grid_of(arena, list, FEW_ENTRIES);
    RT_FOR_EACH (rt_measured, it, list) {
        if (!it->has_games)
            continue; /* it is among the problems */
        const char *summary = in_one_line(arena, it),
                   *name = rt_format(arena, "measure %s", row_of(arena, it).at[EXPRESSION]);
        const rt_measured_list entries = shown_entries(arena, it, FEW_ENTRIES);
        rt_words remarks = {0};
        add_remarks(arena, it, FEW_ENTRIES, &remarks);
        rt_text_line(&findings->details, RT_PLAIN, "%s", summary);
        RT_FOR_EACH (rt_measured, entry, entries)
            rt_text_line(&findings->details, RT_PLAIN, "%s", in_one_line(arena, entry));
        for (size_t i = 0; i < remarks.count; i++)
            rt_text_line(&findings->details, RT_PLAIN, "%s", remarks.at[i]);
        rt_findings_add(findings, (rt_finding){.kind = it->verdict == RT_WITHIN ? RT_FINDING_PASSED
                                                                                : RT_FINDING_FAILED,
                                               .suite = rt_str_of(findings->result->command),
                                               .name = rt_str_of(name),
                                               .summary = rt_str_of(summary),
                                               .is_figure = true});
    }
}

static void write_row(rt_page *page, const rt_measured *it)
{
    static const char *const classes[] = {[RT_WITHIN] = "passed",
                                          [RT_TOO_FEW_GAMES] = "known",
                                          [RT_ONE_SIDED] = "failed",
                                          [RT_CHANGED] = "failed"};
    row cells = row_of(page->arena, it);
    rt_page_put(page, "<tr><th><code>%s</code>", cells.at[EXPRESSION]);
    for (int column = OLD; column < VERDICT; column++)
        rt_page_put(page, "<td class=number>%s", cells.at[column]);
    if (it->has_limit)
        rt_page_put(page, "<td><span class=%s>%s</span>", classes[it->verdict], cells.at[VERDICT]);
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
    rt_words remarks = {0};
    RT_FOR_EACH (rt_measured, it, list) {
        const rt_measured_list entries = shown_entries(page->arena, it, MANY_ENTRIES);
        write_row(page, it);
        RT_FOR_EACH (rt_measured, entry, entries)
            write_row(page, entry);
        add_remarks(page->arena, it, MANY_ENTRIES, &remarks);
    }
    rt_page_put(page, "</table></div>\n");
    for (size_t i = 0; i < remarks.count; i++)
        rt_page_put(page, "<p class=faint>%s</p>", remarks.at[i]);
}
