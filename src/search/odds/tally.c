/* Two values are the same if their text is, and a computed number's text is its fraction. */
#include "search/odds/tally.h"

#include "core/order.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    rt_value_chance of; /* all but the chance */
    rt_unreduced chance;
} value_sum;

rt_odds_tally rt_odds_tally_of(const rt_odds_question *question, rt_arena *arena)
{
    size_t count = question->expressions.count;
    rt_odds_tally tally = {.question = question,
                           .arena = arena,
                           .values = RT_NEW(arena, rt_table, count),
                           .passed_over = RT_NEW(arena, rt_unreduced, count)};
    for (size_t i = 0; i < count; i++)
        tally.values[i].arena = arena;
    return tally;
}

const rt_expr_result *rt_odds_evaluate(const rt_odds_question *question, const rt_scope *scope,
                                       rt_arena *scratch, rt_arena *keep, const char **error)
{
    rt_expr_result *results = RT_NEW(scratch, rt_expr_result, question->expressions.count);
    for (size_t i = 0; i < question->expressions.count; i++) {
        const rt_expr *expr = question->expressions.at[i];
        results[i] = rt_expr_evaluate(expr, scope, scratch);
        if (results[i].status == RT_EXPR_ERROR) {
            *error = rt_format(keep, "%s: in step %" PRId64 ", %s", rt_expr_text(expr), scope->step,
                               results[i].message);
            return NULL;
        }
    }
    return results;
}

static rt_value_chance copy_value(rt_arena *arena, const rt_value *value, const rt_fraction *exact)
{
    rt_fraction *own = exact ? RT_NEW(arena, rt_fraction, 1) : NULL;
    if (own)
        rt_fraction_add(arena, own, exact);
    return (rt_value_chance){rt_value_copy(arena, value), own, {0}};
}

static void add_value(rt_table *values, rt_str key, const rt_value *value, const rt_fraction *exact,
                      const rt_unreduced *chance)
{
    rt_table_entry *entry = rt_table_put(values, key);
    if (!entry->value) {
        value_sum *fresh = entry->value = RT_NEW(values->arena, value_sum, 1);
        fresh->of = copy_value(values->arena, value, exact);
    }
    rt_unreduced_add(values->arena, &((value_sum *)entry->value)->chance, chance);
}

void rt_odds_tally_add(rt_odds_tally *tally, const rt_expr_result *results,
                       const rt_unreduced *chance, rt_arena *scratch)
{
    for (size_t i = 0; i < tally->question->expressions.count; i++) {
        if (results[i].status == RT_EXPR_DONE)
            add_value(&tally->values[i], rt_expr_exact_text(scratch, results[i]), results[i].value,
                      results[i].exact, chance);
        else
            rt_unreduced_add(tally->arena, &tally->passed_over[i], chance);
    }
}

void rt_odds_tally_merge(rt_odds_tally *tally, const rt_odds_tally *other)
{
    for (size_t i = 0; i < tally->question->expressions.count; i++) {
        for (size_t k = 0; k < other->values[i].count; k++) {
            const rt_table_entry *entry = &other->values[i].entries[k];
            const value_sum *row = entry->value;
            add_value(&tally->values[i], entry->key, row->of.value, row->of.exact, &row->chance);
        }
        rt_unreduced_add(tally->arena, &tally->passed_over[i], &other->passed_over[i]);
    }
    rt_unreduced_add(tally->arena, &tally->rejected, &other->rejected);
    rt_unreduced_add(tally->arena, &tally->not_ended, &other->not_ended);
}

static int compare_rows(const void *left, const void *right)
{
    const rt_value_chance *a = left, *b = right;
    return a->exact && b->exact ? rt_fraction_compare(a->exact, b->exact)
                                : rt_value_order(a->value, b->value);
}

rt_step_odds rt_odds_tally_finish(const rt_odds_tally *tally, rt_arena *arena)
{
    rt_step_odds odds = {.of = RT_NEW(arena, rt_expr_odds, tally->question->expressions.count)};
    for (size_t i = 0; i < tally->question->expressions.count; i++) {
        rt_expr_odds *of = &odds.of[i];
        for (size_t k = 0; k < tally->values[i].count; k++) {
            const value_sum *row = tally->values[i].entries[k].value;
            rt_value_chance copy = copy_value(arena, row->of.value, row->of.exact);
            copy.chance = rt_unreduced_value(arena, &row->chance);
            *RT_PUSH(arena, of->values.at, of->values.count) = copy;
        }
        if (of->values.count)
            qsort(of->values.at, of->values.count, sizeof *of->values.at, compare_rows);
        of->passed_over = rt_unreduced_value(arena, &tally->passed_over[i]);
    }
    odds.rejected = rt_unreduced_value(arena, &tally->rejected);
    odds.not_ended = rt_unreduced_value(arena, &tally->not_ended);
    return odds;
}
