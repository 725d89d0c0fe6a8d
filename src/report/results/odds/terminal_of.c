/* `odds --of` on the terminal. One point is shown in full, and two engines with their rows side by
 * side. A sweep has one figure for each point. */
#include "report/results/odds/report.h"

#include "core/lookup.h"
#include "core/order.h"
#include "report/results/odds/figures.h"
#include "report/results/odds/wording.h"
#include "wording/contrast.h"
#include "wording/format.h"

#include <math.h>

enum { BAR_WIDTH = 20, SHOWN_VALUES = 60, VALUE_BYTES = 60, WIDEST_GRID = 64 };

static void put_distribution(rt_text *text, const rt_odds_of *of)
{
    rt_arena *arena = text->arena;
    size_t shown = text->verbose ? of->values.count : RT_MIN(of->values.count, SHOWN_VALUES),
           width = 0;
    double likeliest = 0;
    for (size_t i = 0; i < shown; i++) {
        width = RT_MAX(width, strlen(rt_odds_chance_text(arena, &of->values.at[i])));
        likeliest = RT_MAX(likeliest, of->values.at[i].chance.probability);
    }
    rt_text_line(text, RT_BOLD, "%s", of->expression);
    for (const rt_odds_value *row = of->values.at; row < of->values.at + shown; row++) {
        rt_text_put(text, RT_BOLD, "  %*s", (int)width, rt_odds_chance_text(arena, row));
        rt_text_put(text, RT_PLAIN, " %7s  ", rt_percent(arena, row->chance.probability));
        rt_text_bar(text, likeliest > 0 ? row->chance.probability / likeliest : 0, BAR_WIDTH);
        rt_text_line(text, RT_PLAIN, "  %s%s%.*s", rt_odds_value_text(arena, row),
                     row->is_rejected ? ": " : "", RT_FMT(row->rejection));
    }
    if (shown < of->values.count)
        rt_text_line(text, RT_FAINT, "  and %zu more; --verbose shows all",
                     of->values.count - shown);
    if (of->has_mean)
        rt_text_line(text, RT_PLAIN, "  mean %s", rt_odds_mean_text(arena, of));
}

static int order_rows(const rt_odds_value *a, const rt_odds_value *b)
{
    int by_kind = 2 * (a->is_rejected - b->is_rejected) + a->is_passed_over - b->is_passed_over;
    return by_kind ? by_kind : rt_value_order(a->value, b->value);
}

static void put_side_by_side(rt_text *text, const rt_odds_result *odds, size_t expression)
{
    rt_arena *arena = text->arena;
    const rt_odds_of *sides[2] = {&odds->points.at[0].of.at[expression],
                                  &odds->points.at[1].of.at[expression]};
    rt_words cells = {0};
    RT_ADD_ROW(arena, &cells, sides[0]->expression, odds->engines.at[0], "", odds->engines.at[1],
               "");
    for (size_t at[2] = {0}; at[0] < sides[0]->values.count || at[1] < sides[1]->values.count;) {
        int order = at[0] == sides[0]->values.count ? 1
                    : at[1] == sides[1]->values.count
                        ? -1
                        : order_rows(&sides[0]->values.at[at[0]], &sides[1]->values.at[at[1]]);
        const rt_odds_value *rows[2] = {order <= 0 ? &sides[0]->values.at[at[0]++] : NULL,
                                        order >= 0 ? &sides[1]->values.at[at[1]++] : NULL};
        rt_words_add(arena, &cells, rt_odds_value_text(arena, rows[order > 0]));
        for (int side = 0; side < 2; side++)
            RT_ADD_ROW(arena, &cells, rt_odds_chance_text(arena, rows[side]),
                       rt_percent(arena, rows[side] ? rows[side]->chance.probability : 0));
    }
    if (sides[0]->has_mean && sides[1]->has_mean)
        RT_ADD_ROW(arena, &cells, "mean", rt_odds_mean_text(arena, sides[0]), "",
                   rt_odds_mean_text(arena, sides[1]), "");
    rt_text_table(text, "", "lrrrr", cells);
}

static const char *likeliest_value(rt_arena *arena, const rt_odds_of *of)
{
    const rt_odds_value *likeliest = of->values.at;
    RT_FOR_EACH (rt_odds_value, row, of->values)
        likeliest = row->chance.probability > likeliest->chance.probability ? row : likeliest;
    const char *value = rt_odds_value_text(arena, likeliest);
    return of->values.count == 1 ? value
                                 : rt_format(arena, "%s (%s)", value,
                                             rt_percent(arena, likeliest->chance.probability));
}

/* `sole` is from rt_odds_sole_figure(). */
static const char *cell_of(rt_arena *arena, const rt_odds_point *point, size_t expression,
                           const rt_odds_figure *sole)
{
    const rt_odds_of *of = &point->of.at[expression];
    double number = sole ? rt_odds_figure_at(sole, point).number : (double)NAN;
    const char *figure = isnan(number)           ? likeliest_value(arena, of)
                         : sole->kind == RT_MEAN ? rt_format(arena, "%.5g", number)
                                                 : rt_percent(arena, number);
    RT_FOR_EACH (rt_odds_value, row, of->values)
        if ((row->is_rejected || row->is_passed_over) && of->values.count > 1)
            figure =
                rt_format(arena, "%s (%s %s)", figure, rt_percent(arena, row->chance.probability),
                          rt_odds_value_text(arena, row));
    return rt_format(arena, "%s%s", point->method.samples ? "~" : "", figure);
}

static const char *heading_of(rt_arena *arena, const rt_odds_result *odds, size_t expression,
                              const rt_odds_figure *sole, size_t side)
{
    return rt_odds_on_side(arena, odds,
                           sole ? sole->name : odds->points.at->of.at[expression].expression, side);
}

static void put_table(rt_text *text, rt_words cells, size_t columns, size_t labels)
{
    char *alignment = rt_arena_zeroed(text->arena, columns + 1, 1);
    memset(alignment, 'r', columns);
    memset(alignment, 'l', labels);
    rt_text_table(text, "", alignment, cells);
}

/* A row for each point, and a column for each expression and engine. */
static void put_list(rt_text *text, const rt_odds_result *odds)
{
    rt_arena *arena = text->arena;
    size_t sides = rt_odds_sides(odds), figures = odds->points.at->of.count * sides;
    const rt_odds_figure **soles = RT_NEW(arena, const rt_odds_figure *, figures);
    rt_words cells = {0};
    RT_FOR_EACH (rt_odds_axis, axis, odds->axes)
        rt_words_add(arena, &cells, axis->path);
    for (size_t i = 0; i < figures; i++) {
        soles[i] = rt_odds_sole_figure(arena, odds, i / sides);
        rt_words_add(arena, &cells, heading_of(arena, odds, i / sides, soles[i], i % sides));
    }
    for (const rt_odds_point *point = odds->points.at; point < odds->points.at + odds->points.count;
         point += sides) {
        RT_FOR_EACH (rt_odds_axis, axis, odds->axes)
            rt_words_add(arena, &cells,
                         rt_reveal_value(arena, rt_get(point->at, axis->path), VALUE_BYTES));
        for (size_t i = 0; i < figures; i++)
            rt_words_add(arena, &cells, cell_of(arena, point + i % sides, i / sides, soles[i]));
    }
    put_table(text, cells, odds->axes.count + figures, odds->axes.count);
}

/* The axis with fewer values goes across. */
static void put_grid(rt_text *text, const rt_odds_result *odds, size_t expression, size_t side)
{
    rt_arena *arena = text->arena;
    size_t sides = rt_odds_sides(odds), inner = odds->axes.at[1].values->count;
    bool is_turned = odds->axes.at[0].values->count < inner;
    const rt_odds_axis *down = &odds->axes.at[is_turned], *across = &odds->axes.at[!is_turned];
    const rt_odds_figure *sole = rt_odds_sole_figure(arena, odds, expression);
    rt_words cells = {0};
    rt_text_line(text, RT_BOLD, "%s", heading_of(arena, odds, expression, sole, side));
    rt_words_add(arena, &cells, rt_format(arena, "%s \\ %s", down->path, across->path));
    RT_EACH (column, across->values)
        rt_words_add(arena, &cells, rt_reveal_value(arena, column, VALUE_BYTES));
    RT_EACH (row, down->values) {
        rt_words_add(arena, &cells, rt_reveal_value(arena, row, VALUE_BYTES));
        for (size_t column = 0; column < across->values->count; column++) {
            size_t number = is_turned ? column * inner + row_at : row_at * inner + column;
            rt_words_add(arena, &cells,
                         cell_of(arena, &odds->points.at[number * sides + side], expression, sole));
        }
    }
    put_table(text, cells, across->values->count + 1, 1);
}

void rt_odds_put_points(rt_text *text, const rt_odds_result *odds)
{
    size_t sides = rt_odds_sides(odds), count = odds->points.count ? odds->points.at->of.count : 0;
    bool is_grid = odds->axes.count == 2 && RT_MIN(odds->axes.at[0].values->count,
                                                   odds->axes.at[1].values->count) <= WIDEST_GRID;
    RT_FOR_EACH (rt_odds_of, of, odds->whole.of)
        put_distribution(text, of);
    if (odds->axes.count && !is_grid)
        put_list(text, odds);
    for (size_t i = 0; i < count && odds->axes.count == 0; i++)
        put_side_by_side(text, odds, i);
    for (size_t i = 0; i < count * sides && is_grid; i++) {
        put_grid(text, odds, i / sides, i % sides);
        rt_text_end(text);
    }
}
