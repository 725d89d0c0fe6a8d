/* Plots with axes and a legend, as inline SVG. Each mark shows its tip on hover, with no script. */
#ifndef RT_REPORT_HTML_PLOT_H
#define RT_REPORT_HTML_PLOT_H

#include "report/html/plot_frame.h"

enum { RT_PLOT_COLOURS = 8 };

typedef struct {
    double number;    /* NaN leaves the mark out */
    double low, high; /* its interval; the same if it has none */
    const char *tip;
} rt_plot_mark;

typedef struct {
    const char *name;
    size_t colour;
    bool is_dashed;
    const rt_plot_mark *marks; /* one for each value of the axis */
} rt_plot_series;

typedef struct {
    const char *title, *measure; /* the second names what the marks are */
    bool is_share;               /* they are from 0 to 1, and shown in per cent */
    bool wants_bars;             /* even where the axis has numbers */
    rt_plot_axis across;
    RT_ARRAY(rt_plot_series) series;
} rt_plot;

/* Curves over numbers, and bars over anything else. */
void rt_page_plot(rt_page *page, const rt_plot *plot);

/* Each series is a row, for one value of `up`. The colours run from `least` to `most`. */
void rt_page_heat_map(rt_page *page, const rt_plot *plot, rt_plot_axis up, double least,
                      double most);

#endif
