/* Following the paths of an expression, and going through the items of its lists. */
#ifndef RT_MODEL_EXPRESSION_ITEMS_H
#define RT_MODEL_EXPRESSION_ITEMS_H

#include "model/expression/syntax.h"

/* The item that a list stands for. Bindings form a stack, and the newest of a list counts. */
typedef struct rt_binding {
    const struct rt_binding *outer;
    rt_str list;
    size_t index;
    rt_str key; /* in a map */
} rt_binding;

typedef struct {
    const rt_scope *scope;
    rt_arena *arena;
    const rt_binding *bindings;
    int64_t items; /* gone through so far */
} rt_evaluation;

static inline rt_expr_result rt_expr_done(const rt_value *value)
{
    return (rt_expr_result){.status = RT_EXPR_DONE, .value = value};
}

rt_expr_result rt_expr_error(rt_evaluation *self, const char *format, ...) RT_PRINTF(2, 3);

/* The value at a path. If it `may_be_absent`, then a missing one is NULL and no error. */
rt_expr_result rt_expr_follow(rt_evaluation *self, const rt_expr_path *path, bool may_be_absent);

/* The first `count` parts of a path, with the bound items filled in: "team[2].hp". */
const char *rt_expr_spell(const rt_evaluation *self, const rt_expr_path *path, size_t count);

/* Calls `visit` with the lists bound to each combination of their items, for as long as it returns
 * true. A list that is missing is bound all the same, so that a guard can keep it from being read.
 * Returns false if there are more combinations than the limit. */
RT_MUST_USE bool rt_expr_each_item(rt_evaluation *self, rt_expr_lists lists,
                                   bool (*visit)(void *context), void *context);

/* Whether the list lies on the path of a changed field, and then at which item. */
bool rt_expr_bind_to_change(const rt_expr_list *list, rt_str changed, rt_binding *binding);

#endif
