/* Heat maps. The colours are one hue from light to dark, which also reads in grey. */
#include "report/html/plot_frame.h"

#include <math.h>

/* A cell of this size shows its number. */
static const double LABELLED_WIDTH = 40, LABELLED_HEIGHT = 16;

/* plot.css has the same two ends, for the legend. */
static const char *colour_of(rt_arena *arena, double share)
{
    static const double light[] = {0xee, 0xf4, 0xfc}, dark[] = {0x0b, 0x3c, 0x86};
    unsigned rgb = 0;
    for (size_t i = 0; i < RT_COUNT(light); i++)
        rgb = rgb << 8 | (unsigned)lround(light[i] + share * (dark[i] - light[i]));
    return rt_format(arena, "#%06x", rgb);
}

void rt_page_heat_map(rt_page *page, const rt_plot *plot)
{
    const rt_plot_axis up = plot->up;
    const double least = plot->least, most = plot->most;
    rt_arena *arena = page->arena;
    double width = rt_plot_band(plot->across, false), height = rt_plot_band(up, true);
    rt_plot_begin(page, plot->title);
    rt_plot_draw_bands(page, plot->across, false);
    rt_plot_draw_bands(page, up, true);
    rt_page_put(page, "<g class=heat>");
    for (size_t row = 0; row < plot->series.count; row++) {
        for (size_t i = 0; i < plot->across.values->count; i++) {
            const rt_plot_mark *mark = &plot->series.at[row].marks[i];
            double x = RT_PLOT_LEFT + width * (double)i,
                   y = RT_PLOT_BOTTOM - height * (double)(row + 1);
            double share =
                least / 2 < most / 2 ? (mark->number / 2 - least / 2) / (most / 2 - least / 2) : 0;
            rt_page_put(
                page,
                "<rect x='%f' y='%f' width='%f' height='%f' fill='%s'><title>%s</title></rect>", x,
                y, width + 0.1, height + 0.1,
                isnan(mark->number) ? "transparent" : colour_of(arena, share), mark->tip);
            if (width >= LABELLED_WIDTH && height >= LABELLED_HEIGHT && !isnan(mark->number))
                rt_page_put(page, "<text class=%s x='%f' y='%f'>%s</text>",
                            share > 0.55 ? "light" : "dark", x + width / 2, y + height / 2 + 4,
                            plot->is_share ? rt_percent(arena, mark->number)
                                           : rt_format(arena, "%.3g", mark->number));
        }
        rt_page_put(page, "\n");
    }
    rt_page_put(page, "</g></svg><p class='legend ramp'>%s %s<i></i>%s</p></figure>\n",
                plot->measure, rt_plot_number(arena, least, plot->is_share),
                rt_plot_number(arena, most, plot->is_share));
}
