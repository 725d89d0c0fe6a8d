/* Giving an expression's free lists their meaning: every item, or the item that changed.
 *
 * The parts of a claim that `and` joins are judged one by one. So a part with nothing to judge
 * hides no other, and two lists in two parts cost their sum and not their product. */
#include "model/expression/evaluate.h"

typedef struct {
    rt_evaluation evaluation;
    const rt_expr *when;
    rt_expr_lists lists;      /* the free ones, of `when` and of the claim */
    const rt_expr_node *part; /* in hand */
    rt_expr_result result;    /* of that part */
    rt_words *values;         /* where the explanation of a failure goes, or NULL */
} judging;

static void list_values(judging *self, const rt_expr_node *node)
{
    rt_evaluation *evaluation = &self->evaluation;
    rt_arena *arena = evaluation->arena;
    if (node->op != RT_OP_PATH && !rt_expr_is_quantifier(node) && node->op != RT_OP_STEP &&
        node->op != RT_OP_TOTAL) {
        for (size_t i = 0; i < node->operands.count; i++)
            list_values(self, node->operands.at[i]);
        return;
    }
    rt_expr_result found = rt_expr_value_of(evaluation, node);
    rt_str name = node->op == RT_OP_PATH
                      ? rt_str_of(rt_expr_spell(evaluation, &node->path, node->path.parts.count))
                      : node->written;
    const char *verb = node->op == RT_OP_SOME ? "is" : "=";
    if (found.status == RT_EXPR_DONE)
        rt_words_add_once(arena, self->values,
                          rt_str_of(rt_format(arena, "%.*s %s %s", RT_FMT(name), verb,
                                              rt_expr_brief(arena, found))));
}

static rt_expr_result judge_item(void *context)
{
    judging *self = context;
    rt_expr_result guard =
        self->when ? rt_expr_truth_of(&self->evaluation, self->when->root) : rt_expr_boolean(true);
    if (guard.status == RT_EXPR_ERROR)
        return guard;
    return rt_expr_is_true(guard) ? rt_expr_truth_of(&self->evaluation, self->part)
                                  : (rt_expr_result){.status = RT_EXPR_PASSED_OVER};
}

static bool take_item(void *context, const rt_expr_result *found)
{
    judging *self = context;
    if (found->status == RT_EXPR_PASSED_OVER)
        return true;
    bool holds = rt_expr_is_true(*found);
    if (!holds || self->result.status == RT_EXPR_PASSED_OVER)
        self->result = *found;
    if (self->values && !holds)
        list_values(self, self->part);
    return holds;
}

static rt_expr_result judge_part(judging *self, const rt_expr_node *node)
{
    if (node->op == RT_OP_AND) {
        rt_expr_result first = judge_part(self, node->operands.at[0]);
        if (first.status != RT_EXPR_PASSED_OVER && !rt_expr_is_true(first))
            return first;
        rt_expr_result second = judge_part(self, node->operands.at[1]);
        return rt_expr_is_true(second) ? first : second;
    }
    for (size_t i = 0; i < self->lists.count; i++) {
        rt_expr_list *list = &self->lists.at[i];
        list->is_unread = !rt_expr_lists_find(node->inputs, list) &&
                          !(self->when && rt_expr_lists_find(self->when->root->inputs, list));
    }
    self->part = node;
    self->result = (rt_expr_result){.status = RT_EXPR_PASSED_OVER};
    const rt_item_task task = {node, self->when ? self->when->root : NULL, judge_item, take_item,
                               self};
    return rt_expr_each_item(&self->evaluation, self->lists, &task)
               ? self->result
               : rt_expr_too_many_items(&self->evaluation);
}

static rt_expr_result judge(judging *self, const rt_expr *holds)
{
    for (size_t i = 0; self->when && i < self->when->free_lists.count; i++)
        rt_expr_lists_add(self->evaluation.arena, &self->lists, self->when->free_lists.at[i]);
    RT_FOR_EACH (rt_expr_list, list, holds->free_lists)
        rt_expr_lists_add(self->evaluation.arena, &self->lists, *list);
    return judge_part(self, holds->root);
}

rt_expr_result rt_expr_judge(const rt_expr *when, const rt_expr *holds, const rt_scope *scope,
                             rt_arena *arena)
{
    return rt_expr_judge_next(when, holds, scope, NULL, arena);
}

rt_expr_result rt_expr_judge_next(const rt_expr *when, const rt_expr *holds, const rt_scope *scope,
                                  rt_expr_memory *memory, rt_arena *arena)
{
    return judge(&(judging){{.scope = scope, .arena = arena, .memory = memory}, .when = when},
                 holds);
}

const char *rt_expr_explain(const rt_expr *when, const rt_expr *holds, const rt_scope *scope,
                            rt_arena *arena)
{
    rt_words values = {0};
    judge(&(judging){{.scope = scope, .arena = arena}, when, .values = &values}, holds);
    return rt_words_join(arena, values, ", ");
}

rt_expr_result rt_expr_evaluate(const rt_expr *expr, const rt_scope *scope, rt_arena *arena)
{
    judging self = {.evaluation = {.scope = scope, .arena = arena}};
    if (expr->free_lists.count == 0)
        return rt_expr_value_of(&self.evaluation, expr->root);
    rt_expr_result result = judge(&self, expr);
    bool lacks_before = expr->reads_before && !scope->sources[RT_IN_BEFORE];
    return result.status == RT_EXPR_PASSED_OVER && self.evaluation.has_judged && !lacks_before
               ? rt_expr_boolean(true)
               : result;
}

rt_expr_result rt_expr_judge_change(const rt_expr *condition, const rt_scope *scope, rt_str path,
                                    rt_arena *arena)
{
    rt_evaluation evaluation = {.scope = scope, .arena = arena};
    RT_FOR_EACH (rt_expr_list, list, condition->free_lists) {
        rt_binding *item = RT_NEW(arena, rt_binding, 1);
        item->outer = evaluation.bindings;
        if (rt_expr_bind_to_change(&evaluation, list, path, item))
            evaluation.bindings = item;
    }
    return rt_expr_truth_of(&evaluation, condition->root);
}

bool rt_expr_is_bound_by(const rt_expr *condition, rt_str path)
{
    RT_FOR_EACH (rt_expr_list, list, condition->free_lists)
        if (rt_expr_bind_to_change(NULL, list, path, &(rt_binding){0}))
            return true;
    return false;
}
