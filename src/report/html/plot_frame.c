/* An axis labels only as many of its values as can be read. */
#include "report/html/plot_frame.h"

#include "core/lookup.h"
#include "wording/contrast.h"

#include <math.h>

enum { LETTER_WIDTH = 7, LINE_HEIGHT = 16, LABEL_BYTES = 24, UPRIGHT_LABEL_BYTES = 10 };
static const double TICKS = 8;

rt_plot_scale rt_plot_scale_over(double least, double most, bool is_upright, bool is_share)
{
    if (!(most / TICKS - least / TICKS > fmax(fabs(least), fabs(most)) * 1e-14 + 1e-300))
        most = least + fmax(fabs(least) / 2, 1);
    double rough = most / TICKS - least / TICKS, unit = pow(10, floor(log10(rough)));
    double stride = unit * (rough <= unit ? 1 : rough <= 2 * unit ? 2 : rough <= 5 * unit ? 5 : 10);
    return (rt_plot_scale){floor(least / stride + 1e-9), ceil(most / stride - 1e-9), stride,
                           is_upright, is_share};
}

static double place_of_share(double share, bool is_upright)
{
    return is_upright ? RT_PLOT_BOTTOM - share * (RT_PLOT_BOTTOM - RT_PLOT_TOP)
                      : RT_PLOT_LEFT + share * (RT_PLOT_RIGHT - RT_PLOT_LEFT);
}

double rt_plot_place(const rt_plot_scale *scale, double number)
{
    return place_of_share((number / scale->stride - scale->low) / (scale->high - scale->low),
                          scale->is_upright);
}

const char *rt_plot_number(rt_arena *arena, double number, bool is_share)
{
    return is_share ? rt_format(arena, "%.4g%%", 100 * number)
                    : rt_format(arena, "%.7g", number + 0.0);
}

double rt_plot_band(rt_plot_axis axis, bool is_upright)
{
    return fabs(place_of_share(1, is_upright) - place_of_share(0, is_upright)) / axis.values->count;
}

static void draw_label(rt_page *page, double place, bool is_upright, const char *label)
{
    if (is_upright)
        rt_page_put(page, "<text x='%f' y='%f' text-anchor=end>%s</text>", RT_PLOT_LEFT - 8.0,
                    place + 4, label);
    else
        rt_page_put(page, "<text x='%f' y='%f'>%s</text>", place, RT_PLOT_BOTTOM + 18.0, label);
}

static void draw_name(rt_page *page, bool is_upright, const char *name)
{
    double middle = place_of_share(0.5, is_upright);
    if (is_upright)
        rt_page_put(page, "<text class=name transform='translate(12 %f) rotate(-90)'>%s</text>",
                    middle, name);
    else
        rt_page_put(page, "<text class=name x='%f' y='%f'>%s</text>", middle, RT_PLOT_BOTTOM + 40.0,
                    name);
}

void rt_plot_draw_scale(rt_page *page, const rt_plot_scale *scale, const char *name)
{
    for (int tick = 0; tick <= (int)(scale->high - scale->low); tick++) {
        double number = (scale->low + tick) * scale->stride, place = rt_plot_place(scale, number);
        if (scale->is_upright)
            rt_page_put(page, "<path class=axis d='M%f %fH%f'/>", RT_PLOT_LEFT, place,
                        RT_PLOT_RIGHT);
        else
            rt_page_put(page, "<path class=axis d='M%f %fV%f'/>", place, RT_PLOT_TOP,
                        RT_PLOT_BOTTOM);
        draw_label(page, place, scale->is_upright,
                   rt_plot_number(page->arena, number, scale->is_share));
    }
    draw_name(page, scale->is_upright, name);
}

void rt_plot_draw_bands(rt_page *page, rt_plot_axis axis, bool is_upright)
{
    size_t count = axis.values->count, room = LINE_HEIGHT;
    const char **labels = RT_NEW(page->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        labels[i] = rt_reveal_value(page->arena, axis.values->items[i],
                                    is_upright ? UPRIGHT_LABEL_BYTES : LABEL_BYTES);
        room = is_upright ? room : RT_MAX(room, LETTER_WIDTH * (strlen(labels[i]) + 1));
    }
    size_t stride = (size_t)ceil((double)room / rt_plot_band(axis, is_upright));
    for (size_t i = 0; i < count; i += stride)
        draw_label(page, place_of_share(((double)i + 0.5) / (double)count, is_upright), is_upright,
                   labels[i]);
    draw_name(page, is_upright, axis.name);
}

void rt_plot_begin(rt_page *page, const char *title)
{
    page->has_plots = true;
    rt_page_put(page,
                "<figure class=plot><figcaption>%s</figcaption><svg viewBox='0 0 720 380' "
                "role=img aria-label='%s'>",
                title, title);
}
