/* What curves, bars and heat maps share: the area that they are drawn in, and its axes. */
#ifndef RT_REPORT_HTML_PLOT_FRAME_H
#define RT_REPORT_HTML_PLOT_FRAME_H

#include "report/html/page.h"

/* In the units of the SVG. */
#define RT_PLOT_LEFT 96.0
#define RT_PLOT_RIGHT 700.0
#define RT_PLOT_TOP 12.0
#define RT_PLOT_BOTTOM 332.0

/* An axis of numbers, which runs between round ones. */
typedef struct {
    double low, high; /* in strides */
    double stride;
    bool is_upright, is_share;
} rt_plot_scale;

rt_plot_scale rt_plot_scale_over(double least, double most, bool is_upright, bool is_share);
double rt_plot_place(const rt_plot_scale *scale, double number);
const char *rt_plot_number(rt_arena *arena, double number, bool is_share);

/* An axis of values gives each a band of this width. */
double rt_plot_band(rt_plot_axis axis, bool is_upright);

void rt_plot_draw_scale(rt_page *page, const rt_plot_scale *scale, const char *name);
void rt_plot_draw_bands(rt_page *page, rt_plot_axis axis, bool is_upright);

/* The legend, if there is one, is written after the end of the SVG and before that of the figure.
 */
void rt_plot_begin(rt_page *page, const char *title);

#endif
