/* Following the paths of an expression, and going through the items of its lists. */
#ifndef RT_MODEL_EXPRESSION_ITEMS_H
#define RT_MODEL_EXPRESSION_ITEMS_H

#include "core/table.h"
#include "model/expression/syntax.h"

/* The item that a list stands for. Bindings form a stack, and the newest of a list counts. */
typedef struct rt_binding {
    const struct rt_binding *outer;
    rt_str list;
    size_t index;
    rt_str key;     /* in a map */
    bool is_empty;  /* the list has no item, and what reads one is passed over */
    int64_t serial; /* rises with each item that is bound */
} rt_binding;

typedef struct {
    const rt_scope *scope;
    rt_arena *arena;
    const rt_binding *bindings;
    int64_t items;   /* gone through so far */
    bool has_judged; /* some test has come out true or false */
    rt_table known;  /* what need not be worked out again for the next item, by its address */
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

/* The serial of the newest of these lists' items, or 0 if none is bound. */
int64_t rt_expr_newest_item(const rt_evaluation *self, rt_expr_lists lists);

/* Whether any of these lists is bound, and has no item. */
bool rt_expr_is_of_no_item(const rt_evaluation *self, rt_expr_lists lists);

/* Whether it names a source that is missing, or a list that is bound and has no item. */
bool rt_expr_reads_nothing(const rt_evaluation *self, const rt_expr_node *node);

/* Calls `visit` with the lists bound to each combination of their items, for as long as it returns
 * true. A list that is missing is bound all the same, so that a guard can keep it from being read.
 * So is an empty one, so that what does not read it is judged. Returns false if there are more
 * combinations than the limit. */
RT_MUST_USE bool rt_expr_each_item(rt_evaluation *self, rt_expr_lists lists,
                                   bool (*visit)(void *context), void *context);

/* Whether the list lies on the path of a changed field, and then at which item. */
bool rt_expr_bind_to_change(const rt_expr_list *list, rt_str changed, rt_binding *binding);

#endif
