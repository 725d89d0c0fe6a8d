/* Timelines: a small chart for each number or flag that moves from step to step, or that differs.
 */
#include "report/html/plot_frame.h"

#include "core/lookup.h"
#include "model/fields.h"
#include "report/html/game_fields.h"

#include <math.h>

enum { MAX_CHARTS = 4, MAX_FIELDS = 300, MAX_POINTS = 200, MARKED_POINTS = 24 };
enum { WIDTH = 260, LETTER_WIDTH = 8, MARGIN_LETTERS = 4 }; /* a longer label widens the chart */
static const double LEFT = 44, RIGHT = 252, TOP = 8, BOTTOM = 72;

typedef struct {
    double values[2][MAX_POINTS]; /* old and new; NaN where there is none */
    bool is_flag;
} series;

static series series_of(const rt_value *const sides[2], const char *path, size_t points,
                        size_t steps)
{
    series line = {.is_flag = true};
    for (size_t i = 0; i < 2 * (size_t)MAX_POINTS; i++) {
        size_t side = i % 2, point = i / 2;
        const rt_value *outcome =
            point < points ? rt_item(sides[side], point * (steps - 1) / (points - 1)) : NULL;
        const rt_value *value = outcome ? rt_path_get(outcome, rt_str_of(path)) : NULL;
        line.is_flag &= !rt_value_is_number(value);
        line.values[side][point] = rt_value_is(value, RT_BOOL) ? (double)value->flag
                                   : rt_value_is_number(value) ? rt_value_real(value)
                                                               : (double)NAN;
    }
    return line;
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

/* Whether the line would be the same without this point. */
static bool is_level(const double *values, size_t at, size_t points)
{
    return at > 0 && at + 1 < points && values[at - 1] == values[at] &&
           values[at] == values[at + 1];
}

static void draw_line(rt_page *page, const double *values, size_t points, const char *side,
                      double lo, double hi)
{
    rt_page_put(page, "<g class='%s'>", side);
    for (int marks = 0; marks <= (points <= MARKED_POINTS); marks++) {
        rt_page_put(page, marks ? "" : "<polyline points='");
        for (size_t i = 0; i < points; i++)
            if (!isnan(values[i]) && !(points > MARKED_POINTS && is_level(values, i, points)))
                rt_page_put(page, marks ? "<circle cx='%f' cy='%f' r='2.5'/>" : "%f,%f ",
                            LEFT + (RIGHT - LEFT) * (double)i / (double)(points - 1),
                            BOTTOM - (BOTTOM - TOP) * (values[i] / 2 - lo / 2) / (hi / 2 - lo / 2));
        rt_page_put(page, marks ? "" : "'/>");
    }
    rt_page_put(page, "</g>");
}

static void draw_chart(rt_page *page, rt_str name, const series *line, size_t points, size_t steps,
                       size_t first_step)
{
    double lo, hi;
    find_range(line, &lo, &hi);
    const rt_contrast ends =
        line->is_flag ? (rt_contrast){"false", "true"}
                      : rt_plot_ends(page->arena, (rt_plot_range){.least = lo, .most = hi});
    size_t letters = RT_MAX(RT_MAX(strlen(ends.first), strlen(ends.second)), MARGIN_LETTERS);
    double more = (double)LETTER_WIDTH * (double)(letters - MARGIN_LETTERS);
    rt_page_put(page, "<figure style='width:%fpx'><figcaption><code>", (double)WIDTH + more);
    rt_page_name(page, name);
    rt_page_put(page,
                "</code></figcaption><svg "
                "viewBox='%f 0 %f 94' role=img aria-label='%S by step' data-last=%s>"
                "<path class=cursor d='M44 4V76'/><path class=axis d='M44 8H252M44 72H252'/>"
                "<text x=38 y=12 text-anchor=end>%s</text><text x=38 y=76 text-anchor=end>%s</text>"
                "<text x=44 y=90>step %d</text><text x=252 y=90 text-anchor=end>%d</text>",
                -more, (double)WIDTH + more, name, rt_format(page->arena, "%zu", steps - 1),
                ends.second, ends.first, (int64_t)first_step, (int64_t)(first_step + steps) - 1);
    draw_line(page, line->values[0], points, "old", lo, hi);
    draw_line(page, line->values[1], points, "new", lo, hi);
    rt_page_put(page, "</svg></figure>");
}

void rt_page_timeline(rt_page *page, const rt_value *old, const rt_value *new, size_t first_step)
{
    size_t steps = RT_MAX(rt_length(old), rt_length(new)), points = RT_MIN(steps, MAX_POINTS),
           drawn = 0;
    if (steps < 2)
        return;
    rt_arena scratch = {0};
    rt_words fields = rt_game_fields(&scratch, old, new, MAX_FIELDS);
    /* A flag that is the same on both sides says least, so those come last. */
    for (int is_minor = 0; is_minor < 2; is_minor++) {
        for (size_t i = 0; i < fields.count && drawn < MAX_CHARTS; i++) {
            const series line =
                series_of((const rt_value *const[]){old, new}, fields.at[i], points, steps);
            double lo, hi;
            find_range(&line, &lo, &hi);
            if (lo / 2 < hi / 2 && (line.is_flag && !sides_differ(&line)) == is_minor) {
                rt_page_put(page, drawn++ ? "" : "<div class=charts>");
                draw_chart(page, rt_str_of(fields.at[i]), &line, points, steps, first_step);
            }
        }
    }
    rt_page_put(page, drawn ? "</div>" : "");
    rt_arena_free(&scratch);
}
