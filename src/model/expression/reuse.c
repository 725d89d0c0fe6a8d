/* Most items of a long list are the very values that they were a step before. So a loop remembers,
 * for each item, the values that it read there and what came of them.
 *
 * Each path is cut at the loop's list, or else at its first computed index. What the loop works out
 * for an item depends only on the values at those cuts, unless it has a loop of its own, or reads
 * `step` or a `total`. An error names its item, and is never kept. */
#include "model/expression/evaluate.h"

enum {
    FEWEST_ITEMS = 4,    /* a shorter list is gone through sooner than it is looked up */
    MOST_BYTES = 8 << 20 /* for a game; the loops that come after that are worked out in full */
};

typedef struct {
    const rt_expr_path *path;
    size_t cut;            /* the parts before it are followed */
    const rt_value *value; /* there, in the present step */
} reading;

typedef RT_ARRAY(reading) readings;

struct rt_loop_memory {
    rt_str list;
    readings lists, others; /* paths that go through the loop's list, and the rest */
    bool is_unfit;
    /* For each item, its result or NULL, and then its value in each of `lists`. */
    const rt_value **rows;
    size_t row_count;
};

static const rt_value passed_over; /* stands for that result */

static bool is_list(const rt_expr_part *part, rt_str list)
{
    return rt_expr_part_is_list(part) && rt_str_equal(part->list, list);
}

static void add_path(rt_arena *arena, rt_loop_memory *self, const rt_expr_path *path, rt_str list)
{
    size_t count = path->parts.count, cut = 0;
    while (cut < count && !is_list(&path->parts.at[cut], list))
        cut++;
    bool is_of_item = cut < count;
    for (size_t i = count; !is_of_item && i-- > 0;)
        cut = path->parts.at[i].computed ? i : cut;
    for (size_t i = cut + 1; i < count; i++)
        self->is_unfit |= rt_expr_part_is_list(&path->parts.at[i]);
    readings *all = is_of_item ? &self->lists : &self->others;
    *RT_PUSH(arena, all->at, all->count) = (reading){path, cut, NULL};
}

static void add_paths(rt_arena *arena, rt_loop_memory *self, const rt_expr_node *node, rt_str list)
{
    self->is_unfit |= node->op == RT_OP_STEP || node->op == RT_OP_TOTAL || node->lists.count > 0;
    if (node->op == RT_OP_PATH)
        add_path(arena, self, &node->path, list);
    for (size_t i = 0; i < node->operands.count; i++)
        add_paths(arena, self, node->operands.at[i], list);
}

/* A loop within others has a memory for each of their items. A clash of keys only costs time. */
static rt_loop_memory *memory_of(rt_evaluation *self, const rt_item_task *task, rt_str list)
{
    rt_expr_memory *memory = self->memory;
    uintptr_t key[2] = {(uintptr_t)task->node, 0};
    for (const rt_binding *outer = self->bindings; outer; outer = outer->outer)
        key[1] = key[1] * 1000003 + outer->index;
    const rt_str name = {(const char *)key, sizeof key};
    rt_loop_memory *loop = rt_table_get(&memory->loops, name);
    if (loop || memory->bytes > MOST_BYTES)
        return loop;
    memory->loops.arena = self->arena;
    memory->bytes += sizeof *loop;
    loop = rt_table_put(&memory->loops, name)->value = RT_NEW(self->arena, rt_loop_memory, 1);
    add_paths(self->arena, loop, task->node, list);
    if (task->guard)
        add_paths(self->arena, loop, task->guard, list);
    loop->list = list;
    return loop;
}

static size_t row_width(const rt_loop_memory *loop)
{
    return 1 + loop->lists.count;
}

static const rt_value *value_at_cut(rt_evaluation *self, const reading *read)
{
    const rt_expr_result found = rt_expr_follow_start(self, read->path, read->cut);
    return found.status == RT_EXPR_DONE ? found.value : NULL;
}

/* Finds what is read in this step. False if any of it is missing, or is no list or map. */
static bool read_cuts(rt_evaluation *self, rt_loop_memory *loop, rt_type type)
{
    for (size_t i = 0; i < loop->lists.count; i++) {
        reading *read = &loop->lists.at[i];
        if (!rt_value_is(read->value = value_at_cut(self, read), type))
            return false;
    }
    for (size_t k = 0; k < loop->others.count; k++) {
        reading *read = &loop->others.at[k];
        const rt_value *value = value_at_cut(self, read);
        if (!value)
            return false;
        if (rt_value_equal(value, read->value))
            continue;
        read->value = value;
        for (size_t i = 0; i < loop->row_count; i++)
            loop->rows[i * row_width(loop)] = NULL;
    }
    return true;
}

rt_loop_memory *rt_loop_begin(rt_evaluation *self, const rt_item_task *task, rt_str list,
                              const rt_value *items)
{
    rt_loop_memory *loop =
        self->memory && items->count >= FEWEST_ITEMS ? memory_of(self, task, list) : NULL;
    if (!loop || loop->is_unfit || !rt_str_equal(loop->list, list))
        return NULL;
    if (loop->row_count < items->count) {
        size_t count = items->count + items->count / 2; /* the list may go on growing */
        if ((self->memory->bytes += count * row_width(loop) * sizeof *loop->rows) > MOST_BYTES)
            return NULL;
        loop->rows = RT_NEW(self->arena, const rt_value *, count *row_width(loop));
        loop->row_count = count;
    }
    return read_cuts(self, loop, items->type) ? loop : NULL;
}

bool rt_loop_visit(rt_loop_memory *loop, const rt_item_task *task, const rt_binding *item)
{
    const rt_value **row = loop->rows + item->index * row_width(loop);
    bool is_known = row[0] != NULL;
    for (size_t i = 0; i < loop->lists.count; i++) {
        const rt_value *value = rt_binding_item(item, loop->lists.at[i].value);
        is_known &= row[1 + i] == value;
        row[1 + i] = value;
    }
    if (is_known && row[0] == &passed_over)
        return task->take(task->context, &(rt_expr_result){.status = RT_EXPR_PASSED_OVER});
    if (is_known)
        return task->take(task->context, &(rt_expr_result){RT_EXPR_DONE, .value = row[0]});
    const rt_expr_result result = task->evaluate(task->context);
    row[0] = result.status == RT_EXPR_PASSED_OVER                              ? &passed_over
             : result.status == RT_EXPR_DONE && !result.exact && !result.items ? result.value
                                                                               : NULL;
    return task->take(task->context, &result);
}
