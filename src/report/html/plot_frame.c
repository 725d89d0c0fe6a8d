/* Scales, labels and tips. */
#include "report/html/plot_frame.h"

#include <float.h>
#include <math.h>

/* A scale has at most two more strides than it aims at, since its ends are round. */
enum { MOST_STRIDES = 8, FEWEST_STRIDES = 1, BRIEF_DIGITS = 4 };

static const char *number_text(rt_arena *arena, double number, bool is_share, int digits)
{
    return rt_format(arena, "%s%s", rt_decimal(arena, is_share ? 100 * number : number, digits),
                     is_share ? "%" : "");
}

static const char *tick_text(rt_arena *arena, const rt_plot_scale *scale, int tick)
{
    double number = fmax(fmin((scale->low + tick) * scale->stride, DBL_MAX), -DBL_MAX);
    return number_text(arena, number, scale->is_share, DBL_DIG);
}

static int count_strides(const rt_plot_scale *scale)
{
    return (int)(scale->high - scale->low);
}

rt_plot_range rt_plot_range_of_marks(const rt_plot *plot)
{
    rt_plot_range range = {.is_whole = !plot->is_share, .is_share = plot->is_share};
    RT_FOR_EACH (rt_plot_series, series, plot->series) {
        for (size_t i = 0; i < plot->across.values->count; i++) {
            const rt_plot_mark *mark = &series->marks[i];
            range.least = fmin(range.least, mark->is_sampled ? mark->low : mark->number);
            range.most = fmax(range.most, mark->is_sampled ? mark->high : mark->number);
            range.is_whole &= !islessgreater(mark->number, floor(mark->number));
        }
    }
    return range;
}

double rt_plot_round_up(double rough)
{
    double unit = pow(10, floor(log10(rough)));
    return unit * (rough <= unit ? 1 : rough <= 2 * unit ? 2 : rough <= 5 * unit ? 5 : 10);
}

static rt_plot_scale scale_of(rt_plot_range range, double strides)
{
    double least = range.least, most = range.most;
    if (!(most / 2 - least / 2 > fmax(fabs(least), fabs(most)) * 1e-13 + 1e-300))
        most = least + fmax(fabs(least) / 2, 1);
    double stride = rt_plot_round_up(fmin(most / strides - least / strides, DBL_MAX / 2));
    stride = range.is_whole ? fmax(stride, 1) : stride;
    return (rt_plot_scale){floor(least / stride + 1e-9), ceil(most / stride - 1e-9), stride,
                           range.is_share};
}

static bool ticks_fit_across(const rt_plot_scale *scale)
{
    rt_arena scratch = {0};
    size_t longest = 0;
    for (int tick = 0; tick <= count_strides(scale); tick++)
        longest = RT_MAX(longest, strlen(tick_text(&scratch, scale, tick)));
    rt_arena_free(&scratch);
    return (longest + 1) * (size_t)count_strides(scale) <= RT_PLOT_LETTERS;
}

rt_plot_scale rt_plot_scale_over(rt_plot_range range, bool is_upright)
{
    for (int strides = MOST_STRIDES;; strides--) {
        const rt_plot_scale scale = scale_of(range, strides);
        if (is_upright || strides == FEWEST_STRIDES || ticks_fit_across(&scale))
            return scale;
    }
}

double rt_plot_place(const rt_plot_scale *scale, double number)
{
    return 100 * (number / scale->stride - scale->low) / (scale->high - scale->low);
}

void rt_plot_write_ticks(rt_page *page, const rt_plot_scale *scale, const char *side)
{
    rt_page_put(page, "<ol class='ticks %s'>", side);
    for (int tick = 0; tick <= count_strides(scale); tick++)
        rt_page_put(page, "<li><span>%s</span>", tick_text(page->arena, scale, tick));
    rt_page_put(page, "</ol>");
}

rt_contrast rt_plot_ends(rt_arena *arena, rt_plot_range range)
{
    for (int digits = BRIEF_DIGITS;; digits++) {
        const rt_contrast ends = {number_text(arena, range.least, range.is_share, digits),
                                  number_text(arena, range.most, range.is_share, digits)};
        if (!(range.least < range.most) || strcmp(ends.first, ends.second) != 0 ||
            digits == DBL_DECIMAL_DIG)
            return ends;
    }
}

void rt_plot_write_tip(rt_page *page, const rt_plot *plot, size_t index, size_t first, size_t count)
{
    rt_page_put(page, " title=\"%s = %s", plot->across.name, plot->across.labels.at[index]);
    for (const rt_plot_series *series = &plot->series.at[first]; count--; series++)
        rt_page_put(page, "\n%s%s%s: %s", series->name, series->engine ? ", " : "", series->engine,
                    series->marks[index].text);
    rt_page_put(page, "\"");
}
