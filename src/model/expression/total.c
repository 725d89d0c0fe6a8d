/* `total`: a sum over the steps so far. A history keeps the sum after each step, under the text of
 * the total, so judging every step of a game takes linear time, in whatever order.
 *
 * A step that cannot be added makes the total an error from there on. That is a value like any
 * other until the total is read, so a guard around it still works. */
#include "model/expression/evaluate.h"

#include "core/lookup.h"

#include <assert.h>
#include <inttypes.h>

typedef RT_ARRAY(rt_expr_result) sums;

/* A total is carried as a whole number, as the text of a fraction, or as a list of its error. */
static const rt_value *carry(rt_arena *arena, rt_expr_result sum)
{
    if (sum.exact)
        return rt_value_text(arena, rt_str_of(rt_fraction_text(arena, sum.exact)));
    if (sum.status == RT_EXPR_DONE)
        return rt_value_copy(arena, sum.value);
    rt_value *error = rt_value_new(arena, RT_LIST);
    rt_list_add(arena, error, rt_value_text(arena, rt_str_of(sum.message)));
    return error;
}

static rt_expr_result take_carried(rt_evaluation *self, const rt_value *carried)
{
    if (carried->type == RT_LIST)
        return rt_expr_error(self, "%.*s", RT_FMT(rt_value_str(carried->items[0])));
    return carried->type == RT_TEXT
               ? rt_expr_of_fraction(self, rt_fraction_of_text(self->arena, rt_value_str(carried)))
               : rt_expr_done(carried);
}

/* The step is evaluated apart, so that no item that is bound around the total reaches into it. */
static rt_expr_result add_step(const rt_expr_node *node, rt_expr_result sum, const rt_scope *scope,
                               rt_arena *arena)
{
    if (sum.status == RT_EXPR_ERROR)
        return sum;
    rt_evaluation step = {.scope = scope, .arena = arena};
    const rt_expr_node *operand = node->operands.at[0];
    rt_expr_result term = rt_expr_value_of(&step, operand);
    if (term.status == RT_EXPR_PASSED_OVER)
        return sum;
    if (rt_value_is(term.value, RT_BOOL))
        term = rt_expr_done(rt_value_int(arena, term.value->flag));
    if (term.status == RT_EXPR_DONE && !rt_value_is_number(term.value))
        term = rt_expr_wrong_type(&step, operand, term, "a number or a test");
    return term.status == RT_EXPR_DONE
               ? rt_expr_combine(&step, sum, '+', term)
               : rt_expr_error(&step, "`%.*s` cannot add step %" PRId64 ": %s",
                               RT_FMT(node->written), scope->step, term.message);
}

static rt_expr_result keep(rt_arena *arena, rt_expr_result sum)
{
    if (sum.status == RT_EXPR_ERROR)
        sum.message = rt_str_copy(arena, rt_str_of(sum.message)).at;
    sum.value = rt_value_copy(arena, sum.value);
    if (sum.exact) {
        rt_fraction *own = RT_NEW(arena, rt_fraction, 1);
        *own = rt_fraction_combine(arena, &(rt_fraction){0}, '+', sum.exact);
        sum.exact = own;
    }
    return sum;
}

static rt_expr_result sum_at_start(rt_evaluation *self, const rt_expr_node *node)
{
    static const rt_value zero = {.type = RT_INT};
    const rt_expr_history *history = self->scope->history;
    if (self->scope->step == 0 && !history)
        return rt_expr_done(&zero);
    assert(history);
    const rt_value *carried =
        history->first_step ? rt_map_get(history->carried, node->written) : &zero;
    assert(carried);
    return take_carried(self, carried);
}

rt_expr_result rt_expr_total(rt_evaluation *self, const rt_expr_node *node)
{
    rt_expr_history *history = self->scope->history;
    if (!history || !history->scope_at)
        return add_step(node, sum_at_start(self, node), self->scope, self->arena);
    rt_arena *arena = history->sums.arena, scratch = {0};
    rt_table_entry *entry = rt_table_put(&history->sums, node->written);
    sums *known = entry->value ? entry->value : (entry->value = RT_NEW(arena, sums, 1));
    size_t wanted = (size_t)(self->scope->step - history->first_step);
    while (known->count <= wanted) {
        const rt_scope scope = history->scope_at(history->game, known->count);
        rt_expr_result sum = known->count ? known->at[known->count - 1] : sum_at_start(self, node);
        rt_arena_reset(&scratch);
        sum = add_step(node, sum, &scope, known->count == wanted ? self->arena : &scratch);
        *RT_PUSH(arena, known->at, known->count) = keep(arena, sum);
    }
    rt_arena_free(&scratch);
    return known->at[wanted];
}

void rt_expr_carry_totals(const rt_expr *expr, const rt_scope *scope, rt_arena *arena,
                          rt_value *totals)
{
    rt_evaluation evaluation = {.scope = scope, .arena = arena};
    for (size_t i = 0; i < expr->totals.count; i++) {
        const rt_expr_node *node = expr->totals.at[i];
        rt_map_put(arena, totals, node->written, carry(arena, rt_expr_total(&evaluation, node)));
    }
}
