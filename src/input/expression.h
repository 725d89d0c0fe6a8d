/* Reading an expression from a file or an option, with a mistake named at its place. */
#ifndef RT_INPUT_EXPRESSION_H
#define RT_INPUT_EXPRESSION_H

#include "input/node.h"
#include "model/expression/expression.h"

/* `what` is the key that it stands under. NULL on error. */
RT_MUST_USE const rt_expr *rt_node_expression(rt_reading *in, const rt_node *node, const char *what,
                                              rt_expr_use use);

/* `option` is spelt as the user gave it: "--where". NULL on error. */
RT_MUST_USE const rt_expr *rt_option_expression(rt_reading *in, const char *option,
                                                const char *text, rt_expr_use use);

#endif
