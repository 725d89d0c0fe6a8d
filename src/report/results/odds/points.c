/* The tables of `odds --of` for several points. Two engines have their rows side by side, and a
 * sweep has one figure for each point. */
#include "report/results/odds/parts.h"

#include "core/lookup.h"
#include "wording/contrast.h"

#include <math.h>

enum { WIDEST_GRID = 64 };

rt_block *rt_odds_add_table(rt_block *parent, size_t columns, size_t labels)
{
    char *alignment = rt_arena_zeroed(parent->doc->arena, columns + 1, 1);
    memset(alignment, 'r', columns);
    memset(alignment, 'l', labels);
    return rt_doc_table(parent, (rt_table_layout){.alignment = alignment});
}

void rt_odds_add_side_by_side(rt_doc *doc, const rt_odds_result *odds,
                              const rt_odds_of *const of[2])
{
    rt_arena *arena = doc->arena;
    const rt_odds_pairs pairs = rt_odds_pair_values(arena, of);
    rt_block *table = rt_odds_add_table(doc->body, 5, 1);
    RT_DOC_CELLS(table, of[0]->expression, odds->engines.at[0], "", odds->engines.at[1], "");
    RT_FOR_EACH (rt_odds_pair, pair, pairs) {
        const rt_odds_value *const *rows = pair->sides;
        RT_DOC_CELLS(table, rt_odds_value_text(arena, rows[!rows[0]]));
        for (int side = 0; side < 2; side++)
            RT_DOC_CELLS(table, rt_odds_chance_text(arena, rows[side]),
                         rt_percent(arena, rows[side] ? rows[side]->chance.probability : 0));
    }
    if (of[0]->has_mean && of[1]->has_mean)
        RT_DOC_CELLS(table, "mean", rt_odds_mean_text(arena, of[0]), "",
                     rt_odds_mean_text(arena, of[1]), "");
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
                         : sole->kind == RT_MEAN ? rt_decimal(arena, number, RT_ODDS_BRIEF_DIGITS)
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

/* A row for each point, and a column for each expression and engine. */
static void add_list(rt_doc *doc, const rt_odds_result *odds)
{
    rt_arena *arena = doc->arena;
    size_t sides = rt_odds_sides(odds), figures = odds->points.at->of.count * sides;
    const rt_odds_figure **soles = RT_NEW(arena, const rt_odds_figure *, figures);
    rt_block *table = rt_odds_add_table(doc->body, odds->axes.count + figures, odds->axes.count);
    RT_FOR_EACH (rt_odds_axis, axis, odds->axes)
        RT_DOC_CELLS(table, axis->path);
    for (size_t i = 0; i < figures; i++) {
        soles[i] = rt_odds_sole_figure(arena, odds, i / sides);
        RT_DOC_CELLS(table, heading_of(arena, odds, i / sides, soles[i], i % sides));
    }
    for (const rt_odds_point *point = odds->points.at; point < odds->points.at + odds->points.count;
         point += sides) {
        RT_FOR_EACH (rt_odds_axis, axis, odds->axes)
            RT_DOC_CELLS(
                table, rt_reveal_value(arena, rt_get(point->at, axis->path), RT_ODDS_VALUE_BYTES));
        for (size_t i = 0; i < figures; i++)
            RT_DOC_CELLS(table, cell_of(arena, point + i % sides, i / sides, soles[i]));
    }
}

/* The axis with fewer values goes across. */
static void add_grid(rt_doc *doc, const rt_odds_result *odds, size_t expression, size_t side)
{
    rt_arena *arena = doc->arena;
    size_t sides = rt_odds_sides(odds), inner = odds->axes.at[1].values->count;
    bool is_turned = odds->axes.at[0].values->count < inner;
    const rt_odds_axis *down = &odds->axes.at[is_turned], *across = &odds->axes.at[!is_turned];
    const rt_odds_figure *sole = rt_odds_sole_figure(arena, odds, expression);
    const rt_words rows = rt_odds_labels(arena, down->values, RT_ODDS_VALUE_BYTES),
                   columns = rt_odds_labels(arena, across->values, RT_ODDS_VALUE_BYTES);
    rt_block *section = rt_doc_add(doc->body, RT_SECTION, 0);
    rt_doc_str(section, RT_BOLD, rt_str_of(heading_of(arena, odds, expression, sole, side)));
    rt_block *table = rt_odds_add_table(section, across->values->count + 1, 1);
    RT_DOC_CELLS(table, rt_format(arena, "%s \\ %s", down->path, across->path));
    for (size_t column = 0; column < columns.count; column++)
        RT_DOC_CELLS(table, columns.at[column]);
    for (size_t row = 0; row < rows.count; row++) {
        RT_DOC_CELLS(table, rows.at[row]);
        for (size_t column = 0; column < across->values->count; column++) {
            size_t number = is_turned ? column * inner + row : row * inner + column;
            RT_DOC_CELLS(table,
                         cell_of(arena, &odds->points.at[number * sides + side], expression, sole));
        }
    }
    rt_doc_gap(doc->body);
}

void rt_odds_add_sweep(rt_doc *doc, const rt_odds_result *odds)
{
    size_t sides = rt_odds_sides(odds);
    bool is_grid = odds->axes.count == 2 && RT_MIN(odds->axes.at[0].values->count,
                                                   odds->axes.at[1].values->count) <= WIDEST_GRID;
    if (!is_grid)
        add_list(doc, odds);
    for (size_t i = 0; i < odds->points.at->of.count * sides && is_grid; i++)
        add_grid(doc, odds, i / sides, i % sides);
}
