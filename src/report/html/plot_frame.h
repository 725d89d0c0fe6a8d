/* What curves, bars and heat maps share: scales, labels and tips.
 *
 * All text is HTML and all places are in per cent, so a plot takes any width and its text keeps its
 * size. An element with a `title` is a target for the tooltip of plot.js. */
#ifndef RT_REPORT_HTML_PLOT_FRAME_H
#define RT_REPORT_HTML_PLOT_FRAME_H

#include "report/html/page.h"
#include "wording/contrast.h"

/* The letters of labels that fit across a plot on a phone. */
enum { RT_PLOT_LETTERS = 36 };

typedef struct {
    double least, most;
    bool is_whole; /* then so are the ticks */
    bool is_share;
} rt_plot_range;

/* An axis of numbers, which runs between round ones. */
typedef struct {
    double low, high; /* in strides */
    double stride;
    bool is_share;
} rt_plot_scale;

/* The range of all marks and intervals, and of 0. */
rt_plot_range rt_plot_range_of_marks(const rt_plot *plot);

/* To 1, 2 or 5 times a power of ten. */
double rt_plot_round_up(double rough);

/* Its ticks fit a phone, whether they go across or up. */
rt_plot_scale rt_plot_scale_over(rt_plot_range range, bool is_upright);

/* From 0 to 100. */
double rt_plot_place(const rt_plot_scale *scale, double number);

void rt_plot_write_ticks(rt_page *page, const rt_plot_scale *scale, const char *side);

/* The labels of the two ends of a range: short, but alike only if the numbers are. */
rt_contrast rt_plot_ends(rt_arena *arena, rt_plot_range range);

/* Writes the `title` for a value of the axis, with the marks of `count` series from `first` on. */
void rt_plot_write_tip(rt_page *page, const rt_plot *plot, size_t index, size_t first,
                       size_t count);

/* In heat_map.c: one panel's cells, and the legend of all. */
void rt_plot_write_heat_map(rt_page *page, const rt_plot *plot, size_t panel);
void rt_plot_write_ramp(rt_page *page, const rt_plot *plot);

#endif
