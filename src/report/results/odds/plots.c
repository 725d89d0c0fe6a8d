/* The plots of `odds`. */
#include "report/results/odds/parts.h"

#include "core/lookup.h"
#include "wording/contrast.h"

#include <math.h>

enum { MOST_BARS = 600 }; /* each is then about as wide as a pixel */

/* The points of a curve, or of one row of a heat map. */
typedef struct {
    size_t first, stride, count;
} point_range;

static const char *tip_of(rt_arena *arena, const rt_odds_result *odds, const rt_odds_figure *figure,
                          const rt_odds_point *point, rt_odds_reading reading)
{
    rt_words lines = {0};
    RT_FOR_EACH (rt_odds_axis, axis, odds->axes)
        rt_words_add(
            arena, &lines,
            rt_format(arena, "%s = %s", axis->path,
                      rt_reveal_value(arena, rt_get(point->at, axis->path), RT_ODDS_VALUE_BYTES)));
    if (point->engine)
        rt_words_add(arena, &lines, point->engine);
    const char *number = isnan(reading.number) ? "none" : rt_format(arena, "%.10g", reading.number);
    const char *exact =
        reading.fraction ? rt_brief_fraction(arena, reading.fraction, reading.number) : "";
    if (reading.is_sampled)
        number = rt_format(arena, "~%s (%.4g to %.4g)", number, reading.interval.low,
                           reading.interval.high);
    else if (strchr(exact, '/'))
        number = rt_format(arena, "%s = %s", exact, number);
    rt_words_add(arena, &lines, rt_format(arena, "%s: %s", figure->name, number));
    return rt_words_join(arena, lines, "\n");
}

static rt_plot_mark mark_of(rt_odds_reading reading, const char *tip)
{
    const rt_odds_interval interval = reading.is_sampled ? reading.interval : (rt_odds_interval){0};
    return (rt_plot_mark){reading.number, interval.low, interval.high, tip};
}

static rt_plot_series *add_series(rt_arena *arena, rt_plot *plot, const rt_odds_result *odds,
                                  const rt_odds_figure *figure, point_range range)
{
    rt_plot_mark *marks = RT_NEW(arena, rt_plot_mark, range.count);
    for (size_t i = 0; i < range.count; i++) {
        const rt_odds_point *point = &odds->points.at[range.first + i * range.stride];
        const rt_odds_reading reading = rt_odds_figure_at(figure, point);
        marks[i] = mark_of(reading, tip_of(arena, odds, figure, point, reading));
    }
    rt_plot_series *series = RT_APPEND(arena, plot->series);
    series->marks = marks;
    return series;
}

static rt_plot_axis plot_axis(const rt_odds_axis *axis)
{
    return (rt_plot_axis){axis->path, axis->values};
}

static rt_plot plot_of(const rt_odds_figure *figure, const char *title, const rt_odds_axis *across)
{
    return (rt_plot){.title = title,
                     .measure = figure->kind == RT_MEAN ? "mean" : "chance",
                     .is_share = figure->kind != RT_MEAN,
                     .across = plot_axis(across)};
}

static void add_plot(rt_doc *doc, rt_plot plot)
{
    rt_plot *kept = RT_NEW(doc->arena, rt_plot, 1);
    *kept = plot;
    rt_doc_add(doc->body, RT_PLOT, 0)->plot = kept;
}

static void add_curves(rt_doc *doc, const rt_odds_result *odds, rt_odds_figures figures)
{
    rt_arena *arena = doc->arena;
    size_t sides = rt_odds_sides(odds);
    const char *name = figures.count == 1
                           ? figures.at->name
                           : odds->points.at->of.at[figures.at->expression].expression;
    rt_plot plot = plot_of(figures.at, rt_format(arena, "%s, by %s", name, odds->axes.at->path),
                           odds->axes.at);
    for (size_t i = 0; i < figures.count * sides; i++) {
        const rt_odds_figure *figure = &figures.at[i / sides];
        rt_plot_series *series =
            add_series(arena, &plot, odds, figure,
                       (point_range){i % sides, sides, odds->axes.at->values->count});
        series->name = rt_odds_on_side(arena, odds, figure->name, i % sides);
        series->colour = figures.count == 1 ? i : i / sides;
        series->is_dashed = i % sides;
    }
    add_plot(doc, plot);
}

/* The axis with more values goes across. The other has a row for each value, and a curve too if
 * there are colours enough. Both engines get the same colours for the same numbers. */
static void add_grid(rt_doc *doc, const rt_odds_result *odds, const rt_odds_figure *figure,
                     size_t side)
{
    rt_arena *arena = doc->arena;
    size_t sides = rt_odds_sides(odds), inner = odds->axes.at[1].values->count;
    bool is_turned = odds->axes.at[0].values->count > inner;
    const rt_odds_axis *up = &odds->axes.at[is_turned], *across = &odds->axes.at[!is_turned];
    rt_plot plot =
        plot_of(figure,
                rt_format(arena, "%s, by %s and %s",
                          rt_odds_on_side(arena, odds, figure->name, side), across->path, up->path),
                across);
    RT_EACH (row, up->values) {
        const point_range range = {(is_turned ? row_at : row_at * inner) * sides + side,
                                   (is_turned ? inner : 1) * sides, across->values->count};
        rt_plot_series *series = add_series(arena, &plot, odds, figure, range);
        series->name =
            rt_format(arena, "%s = %s", up->path, rt_reveal_value(arena, row, RT_ODDS_VALUE_BYTES));
        series->colour = row_at;
    }
    double least = NAN, most = NAN;
    RT_FOR_EACH (rt_odds_point, point, odds->points) {
        least = fmin(least, rt_odds_figure_at(figure, point).number);
        most = fmax(most, rt_odds_figure_at(figure, point).number);
    }
    least = plot.is_share && least < most / 100 ? 0 : least;
    if (up->values->count <= RT_PLOT_COLOURS)
        add_plot(doc, plot);
    plot.up = plot_axis(up);
    plot.least = least;
    plot.most = most;
    add_plot(doc, plot);
}

static void add_sweep(rt_doc *doc, const rt_odds_result *odds, rt_odds_figures figures)
{
    if (odds->axes.count == 1)
        add_curves(doc, odds, figures);
    for (size_t i = 0; i < figures.count * rt_odds_sides(odds) && odds->axes.count == 2; i++)
        add_grid(doc, odds, &figures.at[i / rt_odds_sides(odds)], i % rt_odds_sides(odds));
}

static void add_sweeps(rt_doc *doc, const rt_odds_result *odds)
{
    for (size_t i = 0; i < odds->points.at->of.count; i++)
        add_sweep(doc, odds, rt_odds_figures_of(doc->arena, odds, i));
    const rt_odds_figures all = rt_odds_all_figures(doc->arena, odds);
    for (size_t i = 0; i < all.count; i++)
        if (all.at[i].kind == RT_NO_RESULT || all.at[i].kind == RT_REJECTS)
            add_sweep(doc, odds, (rt_odds_figures){&all.at[i], 1});
}

static void add_bars(rt_doc *doc, const rt_odds_of *of, const char *title, size_t side)
{
    rt_arena *arena = doc->arena;
    rt_value *values = rt_value_new(arena, RT_LIST);
    rt_plot_mark *marks = RT_NEW(arena, rt_plot_mark, of->values.count);
    RT_FOR_EACH (rt_odds_value, row, of->values) {
        const char *value = rt_odds_value_text(arena, row);
        marks[values->count] = mark_of(
            (rt_odds_reading){row->chance.probability, NULL, row->is_sampled, row->interval},
            rt_format(arena, "%s\n%s  %s", value, rt_percent(arena, row->chance.probability),
                      rt_odds_chance_text(arena, row)));
        rt_list_add(arena, values,
                    row->is_rejected || row->is_passed_over ? rt_value_text(arena, rt_str_of(value))
                                                            : row->value);
    }
    rt_plot_series *series = RT_NEW(arena, rt_plot_series, 1);
    *series = (rt_plot_series){.name = of->has_mean ? rt_format(arena, "chance; the mean is %s",
                                                                rt_odds_mean_text(arena, of))
                                                    : "chance",
                               .colour = side,
                               .marks = marks};
    add_plot(doc, (rt_plot){.title = title,
                            .measure = "chance",
                            .is_share = true,
                            .wants_bars = true,
                            .across = {of->expression, values},
                            .series = {series, 1}});
}

static void add_distributions(rt_doc *doc, const rt_odds_result *odds)
{
    size_t sides = rt_odds_sides(odds);
    const rt_odds_point points[2] = {rt_odds_side(doc->arena, odds, 0),
                                     sides > 1 ? odds->points.at[1] : (rt_odds_point){0}};
    for (size_t i = 0; i < points[0].of.count * sides; i++) {
        const rt_odds_of *of = &points[i % sides].of.at[i / sides];
        const char *title = rt_odds_on_side(doc->arena, odds, of->expression, i % sides);
        if (of->values.count <= MOST_BARS)
            add_bars(doc, of, title, i % sides);
    }
}

void rt_odds_add_plots(rt_doc *doc, const rt_odds_result *odds)
{
    (odds->axes.count ? add_sweeps : add_distributions)(doc, odds);
}
