/* Measures as a table, and as findings. A row has as many decimals as its interval is good for. */
#include "report/results/parts.h"

#include "wording/contrast.h"

#include <math.h>
#include <stdlib.h>

/* The entries shown of one measure: what fits a screen or a comment, and what a page can bear. */
enum { FEW_ENTRIES = 12, MANY_ENTRIES = 200 };

enum { EXPRESSION, OLD, NEW, CHANGE, INTERVAL, GAMES, VERDICT, COLUMNS };

typedef struct {
    const char *at[COLUMNS];
} row;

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
    const char *limit = it->relative > 0
                            ? rt_format(arena, "%g%% of the old mean", 100 * it->relative)
                        : it->is_test ? rt_format(arena, "%g%%", 100 * it->within)
                                      : rt_format(arena, "%g", it->within);
    if (!it->has_limit)
        return "";
    if (!it->has_games)
        return "no value";
    if (it->verdict == RT_WITHIN)
        return rt_format(arena, "within %s", limit);
    if (it->verdict == RT_ONE_SIDED)
        return "some games have a value on one side only";
    if (it->verdict == RT_TOO_FEW_GAMES && it->relative > 0 && it->needed == 0)
        return "cannot tell, since the old mean is 0; give an absolute limit";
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

/* What the figures leave out, and what a pass takes for granted. */
static void add_remarks(rt_block *parent, const rt_measured *it, size_t shown)
{
    static const char *const sides[] = {"either side", "the old side", "the new side"};
    rt_arena *arena = parent->doc->arena;
    const int64_t gaps[] = {it->no_value.both, it->no_value.old, it->no_value.new};
    bool passes = it->has_limit && it->verdict == RT_WITHIN;
    int64_t unsettled = count_entries(it, RT_TOO_FEW_GAMES);
    if (shown < it->entries.count)
        rt_doc_line(parent, RT_FAINT,
                    "`%s` has %s, of which the %zu that moved most are shown; --json has all",
                    it->expression, entries_in_words(arena, (int64_t)it->entries.count), shown);
    for (size_t i = 0; i < RT_COUNT(gaps); i++)
        if (gaps[i])
            rt_doc_line(parent, RT_FAINT, "`%s` leaves out %s game%s with no value on %s",
                        it->expression, rt_thousands(arena, gaps[i]), rt_plural(gaps[i]), sides[i]);
    if (passes && unsettled)
        rt_doc_line(parent, RT_FAINT,
                    "`%s` is within its limit as a whole, with too few games to tell for %s",
                    it->expression, entries_in_words(arena, unsettled));
    if (passes && !it->is_test)
        rt_doc_line(parent, RT_FAINT,
                    "this assumes that `%s` differs by at most %g in any game not played",
                    it->expression, it->reach);
}

static void add_row(rt_block *table, const rt_measured *it)
{
    static const rt_style styles[] = {[RT_WITHIN] = RT_GOOD,
                                      [RT_TOO_FEW_GAMES] = RT_WARN,
                                      [RT_ONE_SIDED] = RT_BAD,
                                      [RT_CHANGED] = RT_BAD};
    const row cells = row_of(table->doc->arena, it);
    bool has_moved = it->has_games && (it->interval.low > 0 || it->interval.high < 0);
    for (size_t column = 0; table->layout->alignment[column]; column++)
        rt_doc_str(table,
                   column == EXPRESSION                              ? RT_CODE
                   : column == VERDICT                               ? styles[it->verdict]
                   : column == CHANGE && has_moved && !it->has_limit ? RT_WARN
                                                                     : RT_PLAIN,
                   rt_str_of(cells.at[column]));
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

/* CI shows a finding apart from the table, so it has the same figures as sentences. */
static void add_finding(rt_block *parent, const rt_measured *it, rt_measured_list entries)
{
    rt_arena *arena = parent->doc->arena;
    rt_block *section = rt_doc_add(parent, RT_SECTION, 0);
    RT_FOR_EACH (rt_measured, entry, entries)
        rt_doc_line(section, RT_PLAIN, "%s", in_one_line(arena, entry));
    add_remarks(section, it, entries.count);
    const char *name = rt_format(arena, "measure %s", row_of(arena, it).at[EXPRESSION]);
    rt_doc_finding(section, (rt_finding){.kind = it->verdict == RT_WITHIN ? RT_FINDING_PASSED
                                                                          : RT_FINDING_FAILED,
                                         .name = rt_str_of(name),
                                         .summary = rt_str_of(in_one_line(arena, it)),
                                         .is_unlisted = true,
                                         .is_figure = true,
                                         .opens_with_summary = true});
}

void rt_doc_measures(rt_block *parent, rt_measured_list list)
{
    if (list.count == 0)
        return;
    const rt_doc *doc = parent->doc;
    bool have_limits = list.at->has_limit;
    rt_block *table =
        rt_doc_table(parent, (rt_table_layout){.name = "measures",
                                               .alignment = have_limits ? "lrrrrrl" : "lrrrrr",
                                               .has_items = true});
    RT_DOC_CELLS(table, "measure", "old", "new", "change", "95% interval", "games",
                 have_limits ? "verdict" : NULL);
    RT_FOR_EACH (rt_measured, it, list) {
        const rt_measured_list entries = shown_entries(
            doc->arena, it, rt_doc_fit(doc, it->entries.count, FEW_ENTRIES, MANY_ENTRIES));
        add_row(table, it);
        RT_FOR_EACH (rt_measured, entry, entries)
            add_row(table, entry);
        add_remarks(table, it, entries.count);
        if (it->has_games) /* or else it is among the problems */
            add_finding(parent, it, entries);
    }
    rt_doc_gap(parent);
}
