/* Curves and bars. The upright axis always has 0 on it, so that heights can be compared. */
#include "report/html/plot_frame.h"

#include "core/lookup.h"

#include <math.h>
#include <stdlib.h>

enum { DOTTED_MARKS = 64 }; /* on a longer curve, a mark shows only on hover */

typedef struct {
    double number;
    size_t index; /* among the axis's values */
} position;

static int by_number(const void *a, const void *b)
{
    double first = ((const position *)a)->number, second = ((const position *)b)->number;
    return (first > second) - (first < second);
}

static rt_plot_scale upright_scale(const rt_plot *plot)
{
    double least = 0, most = 0;
    RT_FOR_EACH (rt_plot_series, series, plot->series) {
        for (size_t i = 0; i < plot->across.values->count; i++) {
            const rt_plot_mark *mark = &series->marks[i];
            least = fmin(least, fmin(mark->number, mark->low));
            most = fmax(most, fmax(mark->number, mark->high));
        }
    }
    return rt_plot_scale_over(least, most, true, plot->is_share);
}

static void begin_series(rt_page *page, const char *element, const rt_plot_series *series)
{
    rt_page_put(page, "<%s class='s%d%s'>", element, (int64_t)(series->colour % RT_PLOT_COLOURS),
                series->is_dashed ? " dashed" : "");
}

static void draw_interval(rt_page *page, const rt_plot_scale *up, double x,
                          const rt_plot_mark *mark)
{
    if (mark->low < mark->high)
        rt_page_put(page, "<path class=interval d='M%f %fV%f'/>", x, rt_plot_place(up, mark->low),
                    rt_plot_place(up, mark->high));
}

static void draw_curve(rt_page *page, const rt_plot_series *series, const position *order,
                       size_t count, const rt_plot_scale *across, const rt_plot_scale *up)
{
    begin_series(page, "g", series);
    rt_page_put(page, "<path class=curve d='");
    for (size_t i = 0; i < count; i++) {
        double number = series->marks[order[i].index].number;
        bool goes_on = i > 0 && !isnan(series->marks[order[i - 1].index].number);
        if (!isnan(number))
            rt_page_put(page, "%s%f %f", goes_on ? "L" : "M",
                        rt_plot_place(across, order[i].number), rt_plot_place(up, number));
    }
    rt_page_put(page, "'/>");
    for (size_t i = 0; i < count; i++) {
        const rt_plot_mark *mark = &series->marks[order[i].index];
        double x = rt_plot_place(across, order[i].number);
        if (isnan(mark->number))
            continue;
        draw_interval(page, up, x, mark);
        rt_page_put(page, "<circle%s cx='%f' cy='%f' r='2.5'><title>%s</title></circle>",
                    count > DOTTED_MARKS ? " class=dense" : "", x, rt_plot_place(up, mark->number),
                    mark->tip);
    }
    rt_page_put(page, "</g>\n");
}

static void draw_curves(rt_page *page, const rt_plot *plot, const rt_plot_scale *up)
{
    size_t count = plot->across.values->count;
    position *order = RT_NEW(page->arena, position, count);
    for (size_t i = 0; i < count; i++)
        order[i] = (position){rt_value_real(plot->across.values->items[i]), i};
    qsort(order, count, sizeof *order, by_number);
    const rt_plot_scale across =
        rt_plot_scale_over(order[0].number, order[count - 1].number, false, false);
    rt_plot_draw_scale(page, &across, plot->across.name);
    RT_FOR_EACH (rt_plot_series, series, plot->series)
        draw_curve(page, series, order, count, &across, up);
}

static void draw_bars(rt_page *page, const rt_plot *plot, const rt_plot_scale *up)
{
    double band = rt_plot_band(plot->across, false), zero = rt_plot_place(up, 0);
    double width = fmin(0.8 * band / (double)plot->series.count, 64);
    rt_plot_draw_bands(page, plot->across, false);
    for (size_t k = 0; k < plot->series.count; k++) {
        begin_series(page, "g", &plot->series.at[k]);
        for (size_t i = 0; i < plot->across.values->count; i++) {
            const rt_plot_mark *mark = &plot->series.at[k].marks[i];
            double x = RT_PLOT_LEFT + band * ((double)i + 0.5) +
                       width * ((double)k - (double)plot->series.count / 2);
            double top = rt_plot_place(up, mark->number);
            if (isnan(mark->number))
                continue;
            rt_page_put(page, "<rect x='%f' y='%f' width='%f' height='%f'><title>%s</title></rect>",
                        x, fmin(top, zero), fmax(width, 0.5), fmax(fabs(top - zero), 1), mark->tip);
            draw_interval(page, up, x + width / 2, mark);
        }
        rt_page_put(page, "</g>\n");
    }
}

void rt_page_plot(rt_page *page, const rt_plot *plot)
{
    bool has_curves = !plot->wants_bars && plot->across.values->count > 1;
    RT_EACH (value, plot->across.values)
        has_curves &= rt_value_is_number(value);
    const rt_plot_scale up = upright_scale(plot);
    rt_plot_begin(page, plot->title);
    rt_plot_draw_scale(page, &up, plot->measure);
    (has_curves ? draw_curves : draw_bars)(page, plot, &up);
    rt_page_put(page, "</svg><ul class='legend %s'>", has_curves ? "curves" : "bars");
    RT_FOR_EACH (rt_plot_series, series, plot->series) {
        begin_series(page, "li", series);
        rt_page_put(page, "<i></i>%s", series->name);
    }
    rt_page_put(page, "</ul></figure>\n");
}
