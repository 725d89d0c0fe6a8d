/* Heat maps. The colours are one hue from light to dark, which also reads in grey. A map with more
 * labels than fit is scrolled. */
#include "report/html/plot_frame.h"

#include <math.h>

/* An axis of more numbers than this, at even distances, is a scale: some of them are its ticks. */
enum { LABELLED_NUMBERS = 20, MOST_TICKS = 8 };

/* The letters that fit across half a page, from which width plot.css sets labels level again. */
enum { HALF_PAGE_LETTERS = 60 };

/* With more rows, a cell is lower than a line of text. */
enum { MOST_ROWS_OF_TEXT = 28 };

/* The shade from which white text has more contrast than black. */
static const double DARK_SHADE = 0.62;

/* plot.css has the same two ends, for the legend. */
static const char *colour_of(rt_arena *arena, double shade)
{
    static const double light[] = {0xee, 0xf4, 0xfc}, dark[] = {0x0b, 0x3c, 0x86};
    unsigned rgb = 0;
    for (size_t i = 0; i < RT_COUNT(light); i++)
        rgb = rgb << 8 | (unsigned)lround(light[i] + shade * (dark[i] - light[i]));
    return rt_format(arena, "#%06x", rgb);
}

/* Of all panels. Chances that come close to 0 start at it. */
static rt_plot_range range_of(const rt_plot *plot)
{
    rt_plot_range range = {NAN, NAN, .is_share = plot->is_share};
    RT_FOR_EACH (rt_plot_series, series, plot->series) {
        for (size_t i = 0; i < plot->across.values->count; i++) {
            range.least = fmin(range.least, series->marks[i].number);
            range.most = fmax(range.most, series->marks[i].number);
        }
    }
    range.least = plot->is_share && range.least < range.most / 100 ? 0 : range.least;
    return range;
}

static bool is_scale(rt_plot_axis axis)
{
    if (axis.values->count <= LABELLED_NUMBERS || !rt_plot_has_numbers(axis))
        return false;
    const rt_value *const *values = axis.values->items;
    double first = rt_value_real(values[0]), gap = rt_value_real(values[1]) - first;
    for (size_t i = 2; i < axis.values->count; i++)
        if (!(fabs((rt_value_real(values[i]) - first) / gap - (double)i) < 1e-6))
            return false;
    return true;
}

/* Every `stride`-th value has a label, from `first` on. */
typedef struct {
    size_t first, stride;
} labelling;

static size_t longest_label(rt_plot_axis axis)
{
    size_t longest = 0;
    for (size_t i = 0; i < axis.labels.count; i++)
        longest = RT_MAX(longest, strlen(axis.labels.at[i]));
    return longest;
}

/* The ticks of a scale are its round numbers, if it has them. */
static labelling labelling_of(rt_plot_axis axis)
{
    if (!is_scale(axis))
        return (labelling){0, 1};
    double ticks =
        fmin(fmax((double)RT_PLOT_LETTERS / (1.0 + (double)longest_label(axis)), 1), MOST_TICKS);
    double stride = rt_plot_round_up((double)axis.values->count / ticks);
    double first = rt_value_real(axis.values->items[0]);
    double offset = round(fmod(-first / (rt_value_real(axis.values->items[1]) - first), stride));
    return (labelling){(size_t)(offset + stride) % (size_t)stride, (size_t)stride};
}

static void write_label(rt_page *page, const char *side, rt_plot_axis axis, labelling labelled,
                        size_t index)
{
    if (index % labelled.stride == labelled.first)
        rt_page_put(page, "<div class=%s><bdi class=label>%s</bdi></div>", side,
                    axis.labels.at[index]);
    else
        rt_page_put(page, "<div class=%s></div>", side);
}

static void write_cell(rt_page *page, const rt_plot *plot, const rt_plot_range *range,
                       size_t series, size_t index, bool has_text)
{
    const rt_plot_mark *mark = &plot->series.at[series].marks[index];
    double half_span = range->most / 2 - range->least / 2;
    double shade = half_span > 0 ? (mark->number / 2 - range->least / 2) / half_span : 0;
    rt_page_put(page, "<i");
    rt_plot_write_tip(page, plot, index, series - series % plot->panels, plot->panels);
    if (!isnan(mark->number))
        rt_page_put(page, " style='background:%s'%s", colour_of(page->arena, shade),
                    shade > DARK_SHADE ? " class=dark" : "");
    rt_page_put(page, ">");
    if (!isnan(mark->number) && has_text)
        rt_page_put(page, mark->is_sampled ? "~<span class=sampled>%s</span>" : "<span>%s</span>",
                    mark->brief);
    rt_page_put(page, "</i>");
}

/* The cells show their numbers where all of them fit. */
static size_t longest_number(const rt_plot *plot)
{
    size_t longest = 0;
    RT_FOR_EACH (rt_plot_series, series, plot->series)
        for (size_t i = 0; i < plot->across.values->count; i++)
            longest = RT_MAX(longest, strlen(series->marks[i].brief));
    return longest;
}

void rt_plot_write_heat_map(rt_page *page, const rt_plot *plot, size_t panel)
{
    const rt_plot_range range = range_of(plot);
    const labelling across = labelling_of(plot->across), up = labelling_of(plot->up);
    size_t columns = plot->across.values->count, rows = plot->up.values->count;
    size_t letters = (longest_label(plot->across) + 1) * columns;
    const char *layout = across.stride > 1             ? "fine-across"
                         : letters > HALF_PAGE_LETTERS ? "turned"
                         : letters > RT_PLOT_LETTERS   ? "turned if-narrow"
                                                       : "level";
    bool rises = rt_plot_has_numbers(plot->up);
    rt_page_put(page,
                "<p class=name>%s</p><div class='heat %s%s' style='--columns:%s;--rows:%s;"
                "--letters:%d'>",
                plot->up.name, layout, up.stride > 1 ? " fine-up" : "",
                rt_format(page->arena, "%zu", columns), rt_format(page->arena, "%zu", rows),
                (int64_t)longest_number(plot));
    for (size_t line = 0; line < rows; line++) {
        size_t row = rises ? rows - 1 - line : line;
        write_label(page, "left", plot->up, up, row);
        for (size_t i = 0; i < columns; i++)
            write_cell(page, plot, &range, row * plot->panels + panel, i,
                       up.stride == 1 || rows <= MOST_ROWS_OF_TEXT);
        rt_page_put(page, "\n");
    }
    rt_page_put(page, "<div class=left></div>");
    for (size_t i = 0; i < columns; i++)
        write_label(page, "below", plot->across, across, i);
    rt_page_put(page, "</div><p class='name across'>%s</p>", plot->across.name);
}

void rt_plot_write_ramp(rt_page *page, const rt_plot *plot)
{
    const rt_plot_range range = range_of(plot);
    const rt_contrast ends = rt_plot_ends(page->arena, range);
    const char *sign = "";
    RT_FOR_EACH (rt_plot_series, series, plot->series)
        for (size_t i = 0; i < plot->across.values->count; i++)
            sign = series->marks[i].is_sampled ? "~" : sign;
    if (!isnan(range.least))
        rt_page_put(page, "<p class='legend ramp'>%s %s%s<i></i>%s%s</p>", plot->measure, sign,
                    ends.first, sign, ends.second);
}
