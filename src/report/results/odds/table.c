/* `odds --csv`. A sweep has a row for each point; without one, each value has a row. Chances are
 * decimals, since a spreadsheet would read 3/4 as a date. */
#include "report/results/odds/parts.h"

#include "core/lookup.h"

#include <math.h>

typedef struct {
    rt_arena *arena;
    const rt_odds_result *odds;
    bool has_intervals;
    rt_value *rows, *row;
} table;

static void begin_row(table *self)
{
    self->row = rt_value_new(self->arena, RT_LIST);
    rt_list_add(self->arena, self->rows, self->row);
}

static void add_cell(table *self, const rt_value *cell)
{
    rt_list_add(self->arena, self->row, cell ? cell : rt_value_new(self->arena, RT_NULL));
}

static void add_text(table *self, const char *text)
{
    add_cell(self, text ? rt_value_text(self->arena, rt_str_of(text)) : NULL);
}

static void add_heading(table *self, const char *name)
{
    add_text(self, name);
    for (int is_high = 0; is_high < 2 && self->has_intervals; is_high++)
        add_text(self, rt_format(self->arena, "%s, %s", name, is_high ? "high" : "low"));
}

/* An exact figure among sampled ones has no interval. */
static void add_reading(table *self, rt_odds_reading reading)
{
    const double numbers[] = {reading.number, reading.interval.low, reading.interval.high};
    for (size_t i = 0; i < (self->has_intervals ? RT_COUNT(numbers) : 1); i++)
        add_cell(self, isfinite(numbers[i]) && (i == 0 || reading.is_sampled)
                           ? rt_value_number(self->arena, numbers[i])
                           : NULL);
}

static void add_sweep(table *self)
{
    const rt_odds_result *odds = self->odds;
    const rt_odds_figures figures = rt_odds_all_figures(self->arena, odds);
    size_t sides = rt_odds_sides(odds);
    begin_row(self);
    RT_FOR_EACH (rt_odds_axis, axis, odds->axes)
        add_text(self, axis->path);
    RT_FOR_EACH (rt_odds_figure, figure, figures)
        for (size_t side = 0; side < sides; side++)
            add_heading(self, rt_odds_on_side(self->arena, odds, figure->name, side));
    for (size_t i = 0; i < odds->points.count; i += sides) {
        begin_row(self);
        RT_FOR_EACH (rt_odds_axis, axis, odds->axes)
            add_cell(self, rt_get(odds->points.at[i].at, axis->path));
        RT_FOR_EACH (rt_odds_figure, figure, figures)
            for (size_t side = 0; side < sides; side++)
                add_reading(self, rt_odds_figure_at(figure, &odds->points.at[i + side]));
    }
}

static void add_distribution(table *self, const char *engine, const rt_odds_of *of)
{
    RT_FOR_EACH (rt_odds_value, row, of->values) {
        begin_row(self);
        if (engine)
            add_text(self, engine);
        add_text(self, of->expression);
        if (row->is_rejected)
            add_text(self, rt_format(self->arena, "(rejected: %.*s)", RT_FMT(row->rejection)));
        else if (row->is_passed_over)
            add_text(self, "(no value)");
        else
            add_cell(self, row->value);
        add_reading(
            self, (rt_odds_reading){row->chance.probability, NULL, row->is_sampled, row->interval});
    }
}

static void add_distributions(table *self)
{
    begin_row(self);
    if (self->odds->engines.count)
        add_text(self, "engine");
    add_text(self, "expression");
    add_text(self, "value");
    add_heading(self, "probability");
    for (size_t side = 0; side < rt_odds_sides(self->odds); side++) {
        const rt_odds_point point = rt_odds_side(self->arena, self->odds, side);
        RT_FOR_EACH (rt_odds_of, of, point.of)
            add_distribution(self, point.engine, of);
    }
}

const rt_value *rt_odds_table(rt_arena *arena, const void *result)
{
    const rt_odds_result *odds = result;
    table self = {arena, odds, !odds->whole.method.exact, .rows = rt_value_new(arena, RT_LIST)};
    if (odds->axes.count)
        add_sweep(&self);
    else
        add_distributions(&self);
    return self.rows;
}
