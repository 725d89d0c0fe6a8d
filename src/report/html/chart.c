/* Timelines: a small chart for each number or flag that moves from step to step, or that differs.
 */
#include "report/html/chart.h"

#include "core/lookup.h"
#include "core/table.h"
#include "model/fields.h"

#include <math.h>

enum { MAX_CHARTS = 4, MAX_FIELDS = 48, MAX_POINTS = 100, LIST_ITEMS = 2, MARKED_POINTS = 24 };
enum { LEFT = 44, RIGHT = 252, TOP = 8, BOTTOM = 72 };

typedef struct {
    double values[2][MAX_POINTS]; /* old and new; NaN where there is none */
    bool is_flag;
} series;

static void gather(rt_table *fields, rt_buf *path, const rt_value *value, int side, size_t point)
{
    bool is_map = value->type == RT_MAP;
    for (size_t i = 0; i < (is_map ? value->count : RT_MIN(rt_length(value), LIST_ITEMS)); i++) {
        size_t len =
            is_map ? rt_path_push_key(path, value->members[i].key) : rt_path_push_index(path, i);
        gather(fields, path, is_map ? value->members[i].value : value->items[i], side, point);
        path->len = len;
    }
    if (value->type != RT_BOOL && !rt_value_is_number(value))
        return;
    series *line = rt_table_get(fields, rt_buf_str(path));
    if (!line && fields->count < MAX_FIELDS) {
        line = rt_table_put(fields, rt_buf_str(path))->value = RT_NEW(fields->arena, series, 1);
        line->is_flag = value->type == RT_BOOL;
        for (size_t i = 0; i < MAX_POINTS; i++)
            line->values[0][i] = line->values[1][i] = NAN;
    }
    if (line)
        line->values[side][point] = value->type == RT_BOOL ? value->flag : rt_value_real(value);
}

static void find_range(const series *line, double *lo, double *hi)
{
    *lo = INFINITY;
    *hi = -INFINITY;
    for (size_t i = 0; i < 2 * (size_t)MAX_POINTS; i++) {
        *lo = fmin(*lo, line->values[i % 2][i / 2]);
        *hi = fmax(*hi, line->values[i % 2][i / 2]);
    }
}

static bool sides_differ(const series *line)
{
    for (size_t i = 0; i < MAX_POINTS; i++)
        if (islessgreater(line->values[0][i], line->values[1][i]))
            return true;
    return false;
}

static void draw_line(rt_page *page, const double *values, size_t points, const char *side,
                      double lo, double hi)
{
    rt_page_put(page, "<g class='%s'>", side);
    for (int marks = 0; marks <= (points <= MARKED_POINTS); marks++) {
        rt_page_put(page, marks ? "" : "<polyline points='");
        for (size_t i = 0; i < points; i++)
            if (!isnan(values[i]))
                rt_page_put(page, marks ? "<circle cx='%f' cy='%f' r='2.5'/>" : "%f,%f ",
                            LEFT + (RIGHT - LEFT) * (double)i / (double)(points - 1),
                            BOTTOM - (BOTTOM - TOP) * (values[i] / 2 - lo / 2) / (hi / 2 - lo / 2));
        rt_page_put(page, marks ? "" : "'/>");
    }
    rt_page_put(page, "</g>");
}

static void draw_chart(rt_page *page, rt_str name, const series *line, size_t points, size_t steps)
{
    double lo, hi;
    find_range(line, &lo, &hi);
    rt_page_put(page,
                "<figure><figcaption><code>%S</code></figcaption><svg viewBox='0 0 260 92' "
                "role=img aria-label='%S by step'>"
                "<path class=axis d='M44 8H252M44 72H252'/><text x=38 y=12 "
                "text-anchor=end>%s</text><text x=38 y=76 text-anchor=end>%s</text>"
                "<text x=44 y=88>step 0</text><text x=252 y=88 text-anchor=end>%d</text>",
                name, name, line->is_flag ? "true" : rt_format(page->arena, "%.4g", hi),
                line->is_flag ? "false" : rt_format(page->arena, "%.4g", lo), (int64_t)steps - 1);
    draw_line(page, line->values[0], points, "old", lo, hi);
    draw_line(page, line->values[1], points, "new", lo, hi);
    rt_page_put(page, "</svg></figure>");
}

void rt_page_timeline(rt_page *page, const rt_value *old, const rt_value *new)
{
    size_t steps = RT_MAX(rt_length(old), rt_length(new)), points = RT_MIN(steps, MAX_POINTS),
           drawn = 0;
    rt_arena scratch = {0};
    rt_table fields = {.arena = &scratch};
    rt_buf path = {0};
    for (size_t i = 0; points > 1 && i < 2 * points; i++) {
        const rt_value *outcome = rt_item(i % 2 ? new : old, i / 2 * (steps - 1) / (points - 1));
        if (outcome)
            gather(&fields, &path, outcome, (int)(i % 2), i / 2);
    }
    for (int differing = 1; differing >= 0; differing--) {
        for (size_t i = 0; i < fields.count && drawn < MAX_CHARTS; i++) {
            const rt_table_entry *field = &fields.entries[i];
            double lo, hi;
            find_range(field->value, &lo, &hi);
            if (lo / 2 < hi / 2 && sides_differ(field->value) == differing) {
                rt_page_put(page, drawn++ ? "" : "<div class=charts>");
                draw_chart(page, field->key, field->value, points, steps);
            }
        }
    }
    rt_page_put(page, drawn ? "</div>" : "");
    rt_buf_free(&path);
    rt_arena_free(&scratch);
}
