/* The plots of `odds`. With two engines, each figure has a series for the one and then the other.
 */
#include "report/results/odds/parts.h"

#include "core/lookup.h"
#include "search/odds/statistics.h"

#include <math.h>

static const char *number_text(rt_arena *arena, double number, bool is_share, int digits)
{
    return is_share ? rt_percent(arena, number) : rt_decimal(arena, number, digits);
}

static rt_plot_mark mark_of(rt_arena *arena, rt_odds_reading reading, bool is_share)
{
    if (isnan(reading.number))
        return (rt_plot_mark){.number = NAN, .brief = "none", .text = "none"};
    const rt_odds_interval interval = reading.interval;
    const char *brief = number_text(arena, reading.number, is_share, RT_ODDS_BRIEF_DIGITS);
    const char *text = number_text(arena, reading.number, is_share, RT_ODDS_FULL_DIGITS);
    const char *exact =
        reading.fraction ? rt_brief_fraction(arena, reading.fraction, reading.number) : "";
    if (reading.is_sampled)
        text = rt_format(arena, "~%s (%s to %s)", brief,
                         number_text(arena, interval.low, is_share, RT_ODDS_BRIEF_DIGITS),
                         number_text(arena, interval.high, is_share, RT_ODDS_BRIEF_DIGITS));
    else if (strchr(exact, '/') || (is_share && strchr(exact, '.')))
        text = rt_format(arena, "%s = %s", exact, text);
    return (rt_plot_mark){
        reading.number, reading.is_sampled, interval.low, interval.high, brief, text};
}

/* Returns its marks, to be filled in. */
static rt_plot_mark *add_series(rt_arena *arena, rt_plot *plot, const rt_odds_result *odds,
                                const char *name)
{
    size_t sides = rt_odds_sides(odds), side = plot->series.count % sides;
    size_t colour = plot->series.count / sides;
    rt_plot_mark *marks = RT_NEW(arena, rt_plot_mark, plot->across.values->count);
    *RT_PUSH(arena, plot->series.at, plot->series.count) = (rt_plot_series){
        name, sides > 1 ? odds->engines.at[side] : NULL, .colour = colour, .marks = marks};
    return marks;
}

/* A row for each value of the axis, and a column for each series. */
static void add_table(rt_block *parent, const rt_odds_result *odds, const rt_plot *plot)
{
    rt_arena *arena = parent->doc->arena;
    const rt_words labels = plot->across.labels;
    size_t shown = plot->wants_bars
                       ? labels.count
                       : rt_doc_fit(parent->doc, labels.count, RT_ODDS_ROWS, RT_ODDS_ROWS_ON_PAGE);
    rt_block *table = rt_odds_add_table(parent, plot->series.count + 1, 1);
    RT_DOC_CELLS(table, plot->across.name);
    for (size_t k = 0; k < plot->series.count; k++)
        RT_DOC_CELLS(
            table, rt_odds_on_side(arena, odds, plot->series.at[k].name, k % rt_odds_sides(odds)));
    for (size_t i = 0; i < shown; i++) {
        RT_DOC_CELLS(table, labels.at[i]);
        RT_FOR_EACH (rt_plot_series, series, plot->series) {
            const rt_plot_mark *mark = &series->marks[i];
            if (plot->wants_bars)
                RT_DOC_CELLS(table, mark->text);
            else
                rt_doc_put(table, RT_PLAIN, "%s%s", mark->is_sampled ? "~" : "", mark->brief);
        }
    }
    rt_doc_more(table, labels.count - shown);
}

/* Two engines get a panel each, unless each has only one curve or one row of bars. Those share a
 * panel, in the colours that a page has for old and new. */
static void add_plot(rt_doc *doc, const rt_odds_result *odds, rt_plot plot)
{
    rt_plot *kept = RT_NEW(doc->arena, rt_plot, 1);
    size_t sides = rt_odds_sides(odds);
    *kept = plot;
    kept->panels = plot.series.count > sides || plot.up.values ? sides : 1;
    if (kept->panels < sides && plot.series.count) {
        kept->series.at[0].colour = 1;
        kept->series.at[0].is_dashed = true;
    }
    rt_block *block = rt_doc_add(doc->body, RT_PLOT, 0);
    block->plot = kept;
    add_table(block, odds, kept);
    rt_doc_line(block, RT_COMMAND, "%s", odds->command_line);
}

static rt_plot_axis plot_axis(rt_arena *arena, const rt_odds_axis *axis)
{
    return (rt_plot_axis){axis->path, axis->values,
                          rt_odds_labels(arena, axis->values, RT_ODDS_VALUE_BYTES)};
}

static rt_plot plot_of(const rt_odds_figure *figure, const char *title, rt_plot_axis across)
{
    return (rt_plot){.title = title,
                     .measure = figure->kind == RT_MEAN ? "mean" : "chance",
                     .is_share = figure->kind != RT_MEAN,
                     .across = across};
}

/* The points of a curve, or of one row of a heat map, counted on one side. */
typedef struct {
    size_t first, stride;
} point_range;

static void add_figure(rt_arena *arena, rt_plot *plot, const rt_odds_result *odds,
                       const rt_odds_figure *figure, const char *name, point_range range)
{
    size_t sides = rt_odds_sides(odds);
    for (size_t side = 0; side < sides; side++) {
        rt_plot_mark *marks = add_series(arena, plot, odds, name);
        for (size_t i = 0; i < plot->across.values->count; i++) {
            size_t point = (range.first + i * range.stride) * sides + side;
            marks[i] =
                mark_of(arena, rt_odds_figure_at(figure, &odds->points.at[point]), plot->is_share);
        }
    }
}

static void add_curves(rt_doc *doc, const rt_odds_result *odds, rt_odds_figures figures)
{
    rt_arena *arena = doc->arena;
    const char *name = figures.count == 1
                           ? figures.at->name
                           : odds->points.at->of.at[figures.at->expression].expression;
    rt_plot plot = plot_of(figures.at, rt_format(arena, "%s, by %s", name, odds->axes.at->path),
                           plot_axis(arena, odds->axes.at));
    RT_FOR_EACH (rt_odds_figure, figure, figures)
        add_figure(arena, &plot, odds, figure, figure->name, (point_range){0, 1});
    add_plot(doc, odds, plot);
}

/* A series for each value of the axis that does not go across. */
static rt_plot grid_of(rt_arena *arena, const rt_odds_result *odds, const rt_odds_figure *figure,
                       const rt_plot_axis axes[2], size_t across)
{
    const size_t strides[2] = {axes[1].labels.count, 1};
    const rt_plot_axis up = axes[!across];
    rt_plot plot = plot_of(
        figure, rt_format(arena, "%s, by %s and %s", figure->name, axes[across].name, up.name),
        axes[across]);
    for (size_t row = 0; row < up.labels.count; row++)
        add_figure(arena, &plot, odds, figure,
                   rt_format(arena, "%s = %s", up.name, up.labels.at[row]),
                   (point_range){row * strides[!across], strides[across]});
    return plot;
}

/* Curves or bars, if there are colours enough, and a heat map. Names are read best at the start of
 * a row, so numbers go across, and of two axes of names the longer gives a heat map its rows. */
static void add_grid(rt_doc *doc, const rt_odds_result *odds, const rt_odds_figure *figure)
{
    rt_arena *arena = doc->arena;
    const rt_plot_axis axes[2] = {plot_axis(arena, &odds->axes.at[0]),
                                  plot_axis(arena, &odds->axes.at[1])};
    const bool has_numbers[2] = {rt_plot_has_numbers(axes[0]), rt_plot_has_numbers(axes[1])};
    size_t across = has_numbers[0] != has_numbers[1] ? has_numbers[1]
                                                     : axes[1].labels.count >= axes[0].labels.count;
    if (axes[!across].labels.count <= RT_PLOT_COLOURS)
        add_plot(doc, odds, grid_of(arena, odds, figure, axes, across));
    across = has_numbers[across] ? across : !across;
    rt_plot map = grid_of(arena, odds, figure, axes, across);
    map.up = axes[!across];
    add_plot(doc, odds, map);
}

static void add_sweep(rt_doc *doc, const rt_odds_result *odds, rt_odds_figures figures)
{
    if (odds->axes.count == 1)
        add_curves(doc, odds, figures);
    for (size_t i = 0; i < figures.count && odds->axes.count == 2; i++)
        add_grid(doc, odds, &figures.at[i]);
}

void rt_odds_plot_sweep(rt_doc *doc, const rt_odds_result *odds)
{
    for (size_t i = 0; i < odds->points.at->of.count; i++)
        add_sweep(doc, odds, rt_odds_figures_of(doc->arena, odds, i));
    const rt_odds_figures all = rt_odds_all_figures(doc->arena, odds);
    for (size_t i = 0; i < all.count; i++)
        if (all.at[i].kind == RT_NO_RESULT || all.at[i].kind == RT_REJECTS)
            add_sweep(doc, odds, (rt_odds_figures){&all.at[i], 1});
}

/* `label` is that of its value, which for a rejected game may hold the steps that it finished. */
static const char *label_of(rt_arena *arena, const rt_odds_value *row, const char *label)
{
    bool has_steps = rt_value_is(row->value, RT_MAP) || rt_length(row->value);
    if (row->is_rejected)
        return rt_format(arena, "%s%srejected: %.*s", has_steps ? label : "",
                         has_steps ? ", then " : "", RT_FMT(row->rejection));
    return row->is_passed_over || row->fraction ? rt_odds_value_text(arena, row) : label;
}

static rt_plot_axis axis_of_values(rt_arena *arena, const char *name, rt_odds_pairs pairs,
                                   size_t bytes)
{
    rt_value *values = rt_value_new(arena, RT_LIST);
    RT_FOR_EACH (rt_odds_pair, pair, pairs)
        rt_list_add(arena, values, pair->sides[!pair->sides[0]]->value);
    const rt_words labels = rt_odds_labels(arena, values, bytes);
    for (size_t i = 0; i < pairs.count; i++)
        labels.at[i] = label_of(arena, pairs.at[i].sides[!pairs.at[i].sides[0]], labels.at[i]);
    return (rt_plot_axis){name, values, labels};
}

/* A value that a sample never gave is sampled too. */
static rt_odds_reading reading_of(const rt_odds_value *row, int64_t samples)
{
    if (row)
        return (rt_odds_reading){row->chance.probability, row->chance.text, row->is_sampled,
                                 row->interval};
    rt_odds_reading never = {.is_sampled = samples > 0};
    if (samples)
        rt_sample_interval(0, samples, &never.interval.low, &never.interval.high);
    return never;
}

void rt_odds_plot_distribution(rt_doc *doc, const rt_odds_result *odds,
                               const rt_odds_of *const of[2])
{
    rt_arena *arena = doc->arena;
    const rt_odds_pairs pairs = rt_odds_pair_values(arena, of);
    size_t bytes = odds->has_outcomes ? RT_ODDS_OUTCOME_BYTES : RT_ODDS_VALUE_BYTES;
    rt_plot plot = {.title = of[0]->expression,
                    .measure = "chance",
                    .is_share = true,
                    .wants_bars = true,
                    .across = axis_of_values(arena, of[0]->expression, pairs, bytes)};
    for (size_t side = 0; side < 2 && of[side]; side++) {
        rt_plot_mark *marks = add_series(arena, &plot, odds, "chance");
        int64_t samples = of[1] ? odds->points.at[side].method.samples : 0;
        for (size_t i = 0; i < pairs.count; i++)
            marks[i] = mark_of(arena, reading_of(pairs.at[i].sides[side], samples), true);
        if (of[side]->has_mean)
            rt_words_add(arena, &plot.remarks,
                         rt_format(arena, "%s: %s%s", rt_odds_on_side(arena, odds, "mean", side),
                                   of[side]->is_sampled ? "~" : "",
                                   rt_odds_mean_text(arena, of[side])));
    }
    add_plot(doc, odds, plot);
}
