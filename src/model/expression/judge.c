/* Giving an expression's free lists their meaning: every item, or the item that changed. */
#include "model/expression/evaluate.h"

typedef struct {
    rt_evaluation evaluation;
    const rt_expr *when, *holds;
    rt_expr_result result;
    rt_words *values; /* where the explanation of a failure goes, or NULL */
} judging;

static void list_values(judging *self, const rt_expr_node *node)
{
    rt_evaluation *evaluation = &self->evaluation;
    rt_arena *arena = evaluation->arena;
    if (node->op != RT_OP_PATH && !rt_expr_is_quantifier(node) && node->op != RT_OP_STEP) {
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

static bool judge_item(void *context)
{
    judging *self = context;
    rt_expr_result found =
        self->when ? rt_expr_truth_of(&self->evaluation, self->when->root) : rt_expr_boolean(true);
    if (found.status != RT_EXPR_ERROR && !rt_expr_is_true(found))
        return true;
    if (found.status != RT_EXPR_ERROR)
        found = rt_expr_truth_of(&self->evaluation, self->holds->root);
    if (found.status == RT_EXPR_PASSED_OVER)
        return true;
    self->result = found;
    if (self->values && !rt_expr_is_true(found))
        list_values(self, self->holds->root);
    return rt_expr_is_true(found);
}

static bool lacks_before(const rt_expr *expr, const rt_scope *scope)
{
    return expr && expr->reads_before && !scope->sources[RT_IN_BEFORE];
}

static rt_expr_result judge(const rt_expr *when, const rt_expr *holds, const rt_scope *scope,
                            rt_arena *arena, rt_words *values)
{
    judging self = {
        {.scope = scope, .arena = arena}, when, holds, {.status = RT_EXPR_PASSED_OVER}, values};
    if (lacks_before(when, scope) || lacks_before(holds, scope))
        return self.result;
    rt_expr_lists lists = holds->free_lists;
    if (when && when->free_lists.count) {
        lists = (rt_expr_lists){0};
        RT_FOR_EACH (rt_expr_list, list, when->free_lists)
            rt_expr_lists_add(arena, &lists, *list);
        RT_FOR_EACH (rt_expr_list, list, holds->free_lists)
            rt_expr_lists_add(arena, &lists, *list);
    }
    return rt_expr_each_item(&self.evaluation, lists, judge_item, &self)
               ? self.result
               : rt_expr_too_many_items(&self.evaluation);
}

rt_expr_result rt_expr_judge(const rt_expr *when, const rt_expr *holds, const rt_scope *scope,
                             rt_arena *arena)
{
    return judge(when, holds, scope, arena, NULL);
}

const char *rt_expr_explain(const rt_expr *when, const rt_expr *holds, const rt_scope *scope,
                            rt_arena *arena)
{
    rt_words values = {0};
    judge(when, holds, scope, arena, &values);
    return rt_words_join(arena, values, ", ");
}

rt_expr_result rt_expr_evaluate(const rt_expr *expr, const rt_scope *scope, rt_arena *arena)
{
    if (expr->free_lists.count)
        return rt_expr_judge(NULL, expr, scope, arena);
    if (lacks_before(expr, scope))
        return (rt_expr_result){.status = RT_EXPR_PASSED_OVER};
    return rt_expr_value_of(&(rt_evaluation){.scope = scope, .arena = arena}, expr->root);
}

rt_expr_result rt_expr_judge_change(const rt_expr *condition, const rt_scope *scope, rt_str path,
                                    rt_arena *arena)
{
    rt_evaluation evaluation = {.scope = scope, .arena = arena};
    RT_FOR_EACH (rt_expr_list, list, condition->free_lists) {
        rt_binding *item = RT_NEW(arena, rt_binding, 1);
        item->outer = evaluation.bindings;
        if (rt_expr_bind_to_change(list, path, item))
            evaluation.bindings = item;
    }
    return rt_expr_truth_of(&evaluation, condition->root);
}

bool rt_expr_is_bound_by(const rt_expr *condition, rt_str path)
{
    RT_FOR_EACH (rt_expr_list, list, condition->free_lists)
        if (rt_expr_bind_to_change(list, path, &(rt_binding){0}))
            return true;
    return false;
}
