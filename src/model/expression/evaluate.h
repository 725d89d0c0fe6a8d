/* The value of one node of an expression, with its free lists bound. */
#ifndef RT_MODEL_EXPRESSION_EVALUATE_H
#define RT_MODEL_EXPRESSION_EVALUATE_H

#include "model/expression/items.h"

rt_expr_result rt_expr_value_of(rt_evaluation *self, const rt_expr_node *node);

/* The same where it must be true or false. */
rt_expr_result rt_expr_truth_of(rt_evaluation *self, const rt_expr_node *node);

rt_expr_result rt_expr_boolean(bool flag);
rt_expr_result rt_expr_too_many_items(rt_evaluation *self);

/* For messages: a value as JSON, cut short if it is long, or a computed number as a fraction. */
const char *rt_expr_brief(rt_arena *arena, rt_expr_result result);

#endif
