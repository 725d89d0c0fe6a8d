/* Which figures a sweep has is decided over all its points, so that each has the same. */
#include "report/results/odds/figures.h"

#include "core/lookup.h"
#include "core/order.h"
#include "core/table.h"
#include "search/odds/statistics.h"
#include "wording/contrast.h"

#include <math.h>
#include <stdlib.h>

enum { NAMED_VALUES = 7, VALUE_BYTES = 60 };

static bool has_value(const rt_odds_value *row)
{
    return !row->is_rejected && !row->is_passed_over;
}

static const rt_value *list_of(rt_arena *arena, const rt_value *item)
{
    rt_value *list = rt_value_new(arena, RT_LIST);
    rt_list_add(arena, list, item);
    return list;
}

const rt_odds_figure *rt_odds_sole_figure(rt_arena *arena, const rt_odds_result *odds,
                                          size_t expression)
{
    bool all_numbers = true, all_tests = true;
    RT_FOR_EACH (rt_odds_point, point, odds->points) {
        RT_FOR_EACH (rt_odds_value, row, point->of.at[expression].values) {
            all_numbers &= !has_value(row) || rt_value_is_number(row->value);
            all_tests &= !has_value(row) || row->value->type == RT_BOOL;
        }
    }
    if (!all_numbers && !all_tests)
        return NULL;
    rt_odds_figure *figure = RT_NEW(arena, rt_odds_figure, 1);
    *figure = (rt_odds_figure){all_numbers ? RT_MEAN : RT_ONE_OF, expression,
                               list_of(arena, rt_value_bool(arena, true)),
                               rt_format(arena, "%s %s", all_numbers ? "mean" : "chance of",
                                         odds->points.at->of.at[expression].expression)};
    return figure;
}

typedef struct {
    const rt_value *value;
    double weight;
} weighed;

static int by_value(const void *a, const void *b)
{
    return rt_value_order(((const weighed *)a)->value, ((const weighed *)b)->value);
}

static int by_weight(const void *a, const void *b)
{
    double first = ((const weighed *)a)->weight, second = ((const weighed *)b)->weight;
    return first == second ? by_value(a, b) : first < second ? 1 : -1;
}

/* Every value of the expression, the commonest first. */
static weighed *weigh_values(rt_arena *arena, const rt_odds_result *odds, size_t expression,
                             size_t *count)
{
    rt_table seen = {.arena = arena};
    RT_FOR_EACH (rt_odds_point, point, odds->points) {
        RT_FOR_EACH (rt_odds_value, row, point->of.at[expression].values) {
            if (!has_value(row))
                continue;
            rt_table_entry *entry = rt_table_put(&seen, rt_value_json(arena, row->value));
            weighed *sum = entry->value = entry->value ? entry->value : RT_NEW(arena, weighed, 1);
            *sum = (weighed){row->value, sum->weight + row->chance.probability};
        }
    }
    weighed *values = RT_NEW(arena, weighed, *count = seen.count);
    for (size_t i = 0; i < seen.count; i++)
        values[i] = *(const weighed *)seen.entries[i].value;
    qsort(values, seen.count, sizeof *values, by_weight);
    return values;
}

static void add_figure(rt_arena *arena, rt_odds_figures *figures, rt_odds_figure figure)
{
    *RT_PUSH(arena, figures->at, figures->count) = figure;
}

rt_odds_figures rt_odds_figures_of(rt_arena *arena, const rt_odds_result *odds, size_t expression)
{
    const rt_odds_figure *sole = rt_odds_sole_figure(arena, odds, expression);
    const char *text = odds->points.at->of.at[expression].expression;
    rt_odds_figures figures = {0};
    if (sole) {
        add_figure(arena, &figures, *sole);
        return figures;
    }
    size_t count;
    weighed *values = weigh_values(arena, odds, expression, &count);
    size_t named = count > NAMED_VALUES + 1 ? NAMED_VALUES : count;
    rt_value *all_named = rt_value_new(arena, RT_LIST);
    qsort(values, named, sizeof *values, by_value);
    for (size_t i = 0; i < named; i++)
        rt_list_add(arena, all_named, values[i].value);
    const rt_words labels = rt_odds_labels(arena, all_named, VALUE_BYTES);
    for (size_t i = 0; i < named; i++)
        add_figure(arena, &figures,
                   (rt_odds_figure){RT_ONE_OF, expression, list_of(arena, values[i].value),
                                    rt_format(arena, "chance of %s = %s", text, labels.at[i])});
    if (named < count)
        add_figure(arena, &figures,
                   (rt_odds_figure){RT_NONE_OF, expression, all_named,
                                    rt_format(arena, "chance of any other %s", text)});
    return figures;
}

static void add_unless_zero(rt_arena *arena, const rt_odds_result *odds, rt_odds_figures *figures,
                            rt_odds_figure figure)
{
    bool occurs = false;
    RT_FOR_EACH (rt_odds_point, point, odds->points)
        occurs |= rt_odds_figure_at(&figure, point).number > 0;
    if (occurs)
        add_figure(arena, figures, figure);
}

rt_odds_figures rt_odds_all_figures(rt_arena *arena, const rt_odds_result *odds)
{
    rt_odds_figures all = {0};
    for (size_t i = 0; i < odds->points.at->of.count; i++) {
        const rt_odds_figures own = rt_odds_figures_of(arena, odds, i);
        RT_FOR_EACH (rt_odds_figure, figure, own)
            add_figure(arena, &all, *figure);
        add_unless_zero(arena, odds, &all,
                        (rt_odds_figure){RT_NO_RESULT, i, NULL,
                                         rt_format(arena, "chance that %s has no value",
                                                   odds->points.at->of.at[i].expression)});
    }
    add_unless_zero(arena, odds, &all,
                    (rt_odds_figure){RT_REJECTS, .name = "chance of a rejection"});
    add_unless_zero(arena, odds, &all,
                    (rt_odds_figure){RT_GOES_ON, .name = "chance that the game has not ended"});
    return all;
}

static bool counts_row(const rt_odds_figure *figure, const rt_odds_value *row)
{
    bool is_listed = false;
    RT_EACH (value, figure->values)
        is_listed |= rt_value_equal(value, row->value);
    if (has_value(row))
        return figure->kind == (is_listed ? RT_ONE_OF : RT_NONE_OF);
    return figure->kind == (row->is_rejected ? RT_REJECTS : RT_NO_RESULT);
}

rt_odds_reading rt_odds_figure_at(const rt_odds_figure *figure, const rt_odds_point *point)
{
    const rt_odds_of *of = &point->of.at[figure->expression];
    int64_t samples = point->method.samples;
    if (figure->kind == RT_MEAN)
        return (rt_odds_reading){of->has_mean ? of->mean : (double)NAN, of->exact_mean,
                                 of->is_sampled, of->mean_interval};
    if (figure->kind == RT_GOES_ON && !point->not_ended)
        return (rt_odds_reading){.number = NAN};

    rt_chance sum = figure->kind == RT_GOES_ON ? *point->not_ended : (rt_chance){"0", 0};
    size_t rows = 0;
    RT_FOR_EACH (rt_odds_value, row, of->values)
        if (counts_row(figure, row))
            sum = (rt_chance){rows++ ? NULL : row->chance.text,
                              sum.probability + row->chance.probability};
    rt_odds_reading reading = {sum.probability, samples ? NULL : sum.text,
                               .is_sampled = samples > 0};
    if (samples)
        rt_sample_interval(llround(sum.probability * (double)samples), samples,
                           &reading.interval.low, &reading.interval.high);
    return reading;
}

const char *rt_odds_on_side(rt_arena *arena, const rt_odds_result *odds, const char *name,
                            size_t side)
{
    return odds->engines.count ? rt_format(arena, "%s, %s", name, odds->engines.at[side]) : name;
}

rt_words rt_odds_labels(rt_arena *arena, const rt_value *values, size_t bytes)
{
    const rt_words labels = {RT_NEW(arena, const char *, values->count), values->count};
    rt_table last_with = {.arena = arena}; /* a label, and the place of the last that had it */
    RT_EACH (value, values) {
        labels.at[value_at] = rt_reveal_value(arena, value, bytes);
        rt_table_entry *entry = rt_table_put(&last_with, rt_str_of(labels.at[value_at]));
        const char **twin = entry->value;
        if (twin) {
            *twin = rt_reveal_value(arena, values->items[twin - labels.at], SIZE_MAX);
            labels.at[value_at] = rt_reveal_value(arena, value, SIZE_MAX);
        }
        entry->value = (void *)&labels.at[value_at];
    }
    return labels;
}

static int order_rows(const rt_odds_value *a, const rt_odds_value *b)
{
    if (!a || !b)
        return a ? -1 : 1;
    int by_kind = 2 * (a->is_rejected - b->is_rejected) + a->is_passed_over - b->is_passed_over;
    return by_kind ? by_kind : rt_value_order(a->value, b->value);
}

rt_odds_pairs rt_odds_pair_values(rt_arena *arena, const rt_odds_of *const of[2])
{
    rt_odds_pairs pairs = {0};
    for (size_t at[2] = {0};;) {
        const rt_odds_value *rows[2];
        for (size_t side = 0; side < 2; side++)
            rows[side] = of[side] && at[side] < of[side]->values.count
                             ? &of[side]->values.at[at[side]]
                             : NULL;
        if (!rows[0] && !rows[1])
            return pairs;
        int order = order_rows(rows[0], rows[1]);
        *RT_PUSH(arena, pairs.at, pairs.count) =
            (rt_odds_pair){{order <= 0 ? rows[0] : NULL, order >= 0 ? rows[1] : NULL}};
        at[0] += order <= 0;
        at[1] += order >= 0;
    }
}

rt_odds_point rt_odds_side(rt_arena *arena, const rt_odds_result *odds, size_t side)
{
    rt_odds_point point = odds->points.count ? odds->points.at[side] : odds->whole;
    if (!odds->has_outcomes)
        return point;
    rt_odds_of *of = RT_APPEND(arena, point.of);
    of->expression = "outcome";
    RT_FOR_EACH (rt_odds_outcome, outcome, odds->outcomes)
        *RT_PUSH(arena, of->values.at, of->values.count) = (rt_odds_value){
            .value = rt_length(outcome->steps) == 1 ? outcome->steps->items[0] : outcome->steps,
            .is_rejected = outcome->is_rejected,
            .rejection = outcome->rejection,
            .chance = outcome->chance,
            .is_sampled = outcome->is_sampled,
            .interval = outcome->interval};
    return point;
}
