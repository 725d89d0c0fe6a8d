/* The figure of a plot, and its curves or bars. Their scale always has 0 on it, so that lengths can
 * be compared. Bars lie in rows, where a label of any length has room, unless they stand close
 * together on an axis of numbers. */
#include "report/html/plot_frame.h"

#include <math.h>
#include <stdlib.h>

enum { DOTTED_MARKS = 32 };   /* on a longer curve, the dots would run together on a phone */
enum { ROWS_ON_SCREEN = 10 }; /* more rows have their ticks above them too */

/* Numbers that are fewer, or farther apart, are read better as rows. */
enum { FEWEST_COLUMNS = 5, PLACES_PER_COLUMN = 4 };
static const double COLUMN_FILL = 0.8; /* of the distance to the next */

typedef struct {
    double number;
    size_t index; /* among the axis's values */
} position;

typedef struct {
    rt_page *page;
    const rt_plot *plot;
    enum { CURVES, COLUMNS, ROWS, HEAT_MAP } kind;
    rt_plot_scale marks;

    /* For curves and columns. */
    position *order;
    size_t count;
    double gap; /* the least between two values */
    rt_plot_scale across;
} figure;

static int by_number(const void *a, const void *b)
{
    double first = ((const position *)a)->number, second = ((const position *)b)->number;
    return (first > second) - (first < second);
}

/* Chooses between curves, columns and rows, for an axis that has several numbers. */
static void lay_out_numbers(figure *self)
{
    rt_plot_range range = {.is_whole = true};
    self->order = RT_NEW(self->page->arena, position, self->count);
    RT_EACH (value, self->plot->across.values) {
        double number = rt_value_real(value);
        self->order[value_at] = (position){number, value_at};
        range.is_whole &= number == floor(number);
    }
    qsort(self->order, self->count, sizeof *self->order, by_number);
    range.least = self->order[0].number;
    range.most = self->order[self->count - 1].number;
    self->gap = INFINITY;
    for (size_t i = 1; i < self->count; i++)
        self->gap = fmin(self->gap, self->order[i].number - self->order[i - 1].number);
    self->across = rt_plot_scale_over(range, false);
    bool is_dense =
        (range.most - range.least) / self->gap <= (double)(PLACES_PER_COLUMN * self->count);
    self->kind = !self->plot->wants_bars                     ? CURVES
                 : is_dense && self->count >= FEWEST_COLUMNS ? COLUMNS
                                                             : ROWS;
}

static void begin_series(rt_page *page, const char *element, const rt_plot_series *series)
{
    rt_page_put(page, "<%s class='s%d%s'>", element, (int64_t)(series->colour % RT_PLOT_COLOURS),
                series->is_dashed ? " dashed" : "");
}

static double height_of(const figure *self, double number)
{
    return 100 - rt_plot_place(&self->marks, number);
}

static void draw_interval(const figure *self, double x, const rt_plot_mark *mark)
{
    if (mark->is_sampled)
        rt_page_put(self->page, "<line class=interval x1=%f%% x2=%f%% y1=%f%% y2=%f%% />", x, x,
                    height_of(self, mark->low), height_of(self, mark->high));
}

/* A path takes no percentages, so it is stretched from a square of 1,000. */
static void draw_curve(const figure *self, const rt_plot_mark *marks)
{
    rt_page *page = self->page;
    rt_page_put(page,
                "<svg viewBox='0 0 1000 1000' preserveAspectRatio=none><path class=curve d='");
    for (size_t i = 0; i < self->count; i++) {
        double number = marks[self->order[i].index].number;
        bool goes_on = i > 0 && !isnan(marks[self->order[i - 1].index].number);
        if (!isnan(number))
            rt_page_put(page, goes_on ? "L%f %f" : "M%f %fh0",
                        10 * rt_plot_place(&self->across, self->order[i].number),
                        10 * height_of(self, number));
    }
    rt_page_put(page, "'/></svg>");
    for (size_t i = 0; i < self->count; i++) {
        const rt_plot_mark *mark = &marks[self->order[i].index];
        double x = rt_plot_place(&self->across, self->order[i].number);
        draw_interval(self, x, mark);
        if (!isnan(mark->number) && self->count <= DOTTED_MARKS)
            rt_page_put(page, "<circle cx=%f%% cy=%f%% r=2.5 />", x, height_of(self, mark->number));
    }
}

/* The width of the columns of all series at one value. */
static double group_width(const figure *self)
{
    return COLUMN_FILL * 100 * self->gap / self->across.stride /
           (self->across.high - self->across.low);
}

static void draw_columns(const figure *self, size_t series)
{
    double width = group_width(self) / (double)self->plot->series.count;
    for (size_t i = 0; i < self->count; i++) {
        const rt_plot_mark *mark = &self->plot->series.at[series].marks[self->order[i].index];
        double x = rt_plot_place(&self->across, self->order[i].number) - group_width(self) / 2 +
                   width * (double)series;
        double top = height_of(self, mark->number);
        rt_page_put(self->page, "<rect %s/>",
                    rt_format(self->page->arena, "x=%.2f%% y=%.2f%% width=%.2f%% height=%.2f%% ", x,
                              top, width, 100 - top));
        draw_interval(self, x + width / 2, mark);
    }
}

/* Columns are centred on their values, so the first and the last need half their width beyond the
 * scale. */
static void write_area(const figure *self, size_t panel)
{
    rt_page *page = self->page;
    const rt_plot *plot = self->plot;
    double beyond = self->kind == COLUMNS ? group_width(self) / 2 : 0;
    rt_page_put(page, "<div class=chart style='--beyond:%f%%;--rows:%f'><p class=name>%s</p>",
                beyond, self->marks.high - self->marks.low, plot->measure);
    rt_plot_write_ticks(page, &self->marks, "up");
    rt_page_put(page, "<div class=area><div><svg role=img aria-label=\"%s\">", plot->title);
    /* The first series is drawn last, since a dashed curve would not show under a solid one. */
    for (size_t k = plot->series.count; k--;) {
        if (k % plot->panels != panel)
            continue;
        begin_series(page, "g", &plot->series.at[k]);
        if (self->kind == CURVES)
            draw_curve(self, plot->series.at[k].marks);
        else
            draw_columns(self, k);
        rt_page_put(page, "</g>\n");
    }
    rt_page_put(page, "</svg>");
    for (size_t i = 0; i < self->count; i++) {
        rt_page_put(
            page, "<i style='left:%s%%'",
            rt_format(page->arena, "%.3f", rt_plot_place(&self->across, self->order[i].number)));
        rt_plot_write_tip(page, plot, self->order[i].index, 0, plot->series.count);
        rt_page_put(page, "></i>");
    }
    rt_page_put(page, "</div></div>");
    rt_plot_write_ticks(page, &self->across, "across");
    rt_page_put(page, "<p class='name across'>%s</p></div>", plot->across.name);
}

static void write_stretch(const figure *self, const char *element, double from, double to)
{
    double start = rt_plot_place(&self->marks, fmin(from, to));
    rt_page_put(self->page, "<%s style='left:%f%%;width:%f%%'></%s>", element, start,
                rt_plot_place(&self->marks, fmax(from, to)) - start, element);
}

static void write_rows(const figure *self, size_t panel)
{
    rt_page *page = self->page;
    const rt_plot *plot = self->plot;
    rt_page_put(page, "<div class=rows style='--columns:%f'>", self->marks.high - self->marks.low);
    if (self->count > ROWS_ON_SCREEN)
        rt_plot_write_ticks(page, &self->marks, "across");
    for (size_t i = 0; i < self->count; i++) {
        rt_page_put(page, "<div");
        rt_plot_write_tip(page, plot, i, 0, plot->series.count);
        rt_page_put(page, "><bdi class=label>%s</bdi><div>", plot->across.labels.at[i]);
        for (size_t k = panel; k < plot->series.count; k += plot->panels) {
            const rt_plot_mark *mark = &plot->series.at[k].marks[i];
            begin_series(page, "p", &plot->series.at[k]);
            if (islessgreater(mark->number, 0))
                write_stretch(self, "b", 0, mark->number);
            if (mark->is_sampled)
                write_stretch(self, "u", mark->low, mark->high);
        }
        rt_page_put(page, "</div></div>\n");
    }
    rt_plot_write_ticks(page, &self->marks, "across");
    rt_page_put(page, "<p class='name across'>%s</p></div>", plot->measure);
}

/* A lone series is named by the title. */
static void write_legend(const figure *self)
{
    const rt_plot *plot = self->plot;
    if (plot->series.count == 1)
        return;
    rt_page_put(self->page, "<ul class='legend %s'>", self->kind == CURVES ? "curves" : "bars");
    for (size_t k = 0; k < plot->series.count; k += plot->panels) {
        const rt_plot_series *series = &plot->series.at[k];
        begin_series(self->page, "li", series);
        rt_page_put(self->page, "<i></i><bdi>%s</bdi>",
                    series->engine && plot->panels == 1 ? series->engine : series->name);
    }
    rt_page_put(self->page, "</ul>");
}

void rt_page_plot(rt_page *page, const rt_block *block)
{
    const rt_plot *plot = block->plot;
    figure self = {page, plot, plot->up.values ? HEAT_MAP : ROWS,
                   .count = plot->across.values->count};
    if (self.kind == ROWS && self.count > 1 && rt_plot_has_numbers(plot->across))
        lay_out_numbers(&self);
    self.marks = rt_plot_scale_over(rt_plot_range_of_marks(plot), self.kind != ROWS);

    page->has_plots = true;
    rt_page_put(page, "<figure class=plot><figcaption>%s</figcaption>", plot->title);
    for (size_t i = 0; i < plot->remarks.count; i++)
        rt_page_put(page, "<small>%s</small>", plot->remarks.at[i]);
    rt_page_put(page, "<div class=panels>");
    for (size_t panel = 0; panel < plot->panels; panel++) {
        rt_page_put(page, "<div class=panel>");
        if (plot->panels > 1)
            rt_page_put(page, "<h4><code class=%s>%s</code></h4>", panel ? "new" : "old",
                        plot->series.at[panel].engine);
        if (self.kind == HEAT_MAP)
            rt_plot_write_heat_map(page, plot, panel);
        else
            (self.kind == ROWS ? write_rows : write_area)(&self, panel);
        rt_page_put(page, "</div>");
    }
    rt_page_put(page, "</div>");
    if (self.kind == HEAT_MAP)
        rt_plot_write_ramp(page, plot);
    else
        write_legend(&self);
    RT_EACH_CHILD (child, block)
        rt_page_block(page, child, false);
    rt_page_put(page, "</figure>\n");
}
