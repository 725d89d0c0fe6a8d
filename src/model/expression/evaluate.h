/* The value of one node of an expression, with its free lists bound. Values need paths, and a path
 * needs the values of its indexes, so this is the header of both. */
#ifndef RT_MODEL_EXPRESSION_EVALUATE_H
#define RT_MODEL_EXPRESSION_EVALUATE_H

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
    rt_expr_memory *memory; /* of earlier steps, or NULL */
} rt_evaluation;

/* The bound item of a list or map, or NULL. That need not be the one that it was bound in. */
static inline const rt_value *rt_binding_item(const rt_binding *item, const rt_value *owner)
{
    bool is_within = item->index < owner->count;
    if (owner->type == RT_LIST)
        return is_within ? owner->items[item->index] : NULL;
    return is_within && rt_str_equal(owner->members[item->index].key, item->key)
               ? owner->members[item->index].value
               : rt_map_get(owner, item->key);
}

/* What to do for each item: work something out, and then take that in. */
typedef struct {
    const rt_expr_node *node, *guard; /* all that `evaluate` reads; the guard may be NULL */
    rt_expr_result (*evaluate)(void *context);
    bool (*take)(void *context, const rt_expr_result *result); /* returns whether to go on */
    void *context;
} rt_item_task;

static inline rt_expr_result rt_expr_done(const rt_value *value)
{
    return (rt_expr_result){.status = RT_EXPR_DONE, .value = value};
}

rt_expr_result rt_expr_error(rt_evaluation *self, const char *format, ...) RT_PRINTF(2, 3);

/* Paths and items, in items.c. */

/* The value at a path. If it `may_be_absent`, then a missing one is NULL and no error. */
rt_expr_result rt_expr_follow(rt_evaluation *self, const rt_expr_path *path, bool may_be_absent);

/* The value at its first `count` parts, which may be absent. */
rt_expr_result rt_expr_follow_start(rt_evaluation *self, const rt_expr_path *path, size_t count);

/* The first `count` parts of a path, with its items and indexes filled in: "team[2].hp". */
const char *rt_expr_spell(rt_evaluation *self, const rt_expr_path *path, size_t count);

/* The serial of the newest of these lists' items, or 0 if none is bound. */
int64_t rt_expr_newest_item(const rt_evaluation *self, rt_expr_lists lists);

/* Whether any of these lists is bound, and has no item. */
bool rt_expr_is_of_no_item(const rt_evaluation *self, rt_expr_lists lists);

/* Whether it names a source that is missing, or a list that is bound and has no item. */
bool rt_expr_reads_nothing(const rt_evaluation *self, const rt_expr_node *node);

/* Does the task with the lists bound to each combination of their items, for as long as it goes
 * on. A list that is missing is bound all the same, so that a guard can keep it from being read.
 * So is an empty one, so that what does not read it is judged. Returns false if there are more
 * combinations than the limit. */
RT_MUST_USE bool rt_expr_each_item(rt_evaluation *self, rt_expr_lists lists,
                                   const rt_item_task *task);

/* Whether the list lies on the path of a changed field, and then at which item. With no
 * evaluation, an index that is an expression may be any. */
bool rt_expr_bind_to_change(rt_evaluation *self, const rt_expr_list *list, rt_str changed,
                            rt_binding *binding);

/* The results of earlier steps, in reuse.c. */

typedef struct rt_loop_memory rt_loop_memory;

/* Before the task's innermost list is bound to `items`. NULL if nothing can be reused. */
rt_loop_memory *rt_loop_begin(rt_evaluation *self, const rt_item_task *task, rt_str list,
                              const rt_value *items);

/* Does the task for one item, and evaluates it only if the result is not known. */
bool rt_loop_visit(rt_loop_memory *loop, const rt_item_task *task, const rt_binding *item);

/* Values, in evaluate.c and total.c. */

rt_expr_result rt_expr_value_of(rt_evaluation *self, const rt_expr_node *node);

/* The same where it must be true or false. */
rt_expr_result rt_expr_truth_of(rt_evaluation *self, const rt_expr_node *node);

/* The value of a `total`. */
rt_expr_result rt_expr_total(rt_evaluation *self, const rt_expr_node *node);

/* Exact arithmetic. `sign` is one of + - * and /, and a divisor is never 0. */
rt_expr_result rt_expr_combine(rt_evaluation *self, rt_expr_result a, char sign, rt_expr_result b);
rt_expr_result rt_expr_of_fraction(rt_evaluation *self, rt_fraction fraction);

/* The error for a node whose value is `found`. */
rt_expr_result rt_expr_wrong_type(rt_evaluation *self, const rt_expr_node *node,
                                  rt_expr_result found, const char *wanted);

rt_expr_result rt_expr_boolean(bool flag);
rt_expr_result rt_expr_too_many_items(rt_evaluation *self);

/* For messages: a value as JSON, cut short if it is long, or a computed number as a fraction. */
const char *rt_expr_brief(rt_arena *arena, rt_expr_result result);

#endif
