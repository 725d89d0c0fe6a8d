/* A fork points to the path that reaches it, so the tree takes memory for each fork found and none
 * for the runs that are still to come. */
#include "search/odds/tree.h"

#include <stdlib.h>

struct rt_fork {
    rt_tree_path before;
    uint32_t step, depth; /* the first fork of a path has depth 1 */
    rt_draw draw;         /* as first seen */
    rt_fork *next;
};

rt_tree rt_tree_of(rt_arena *arena, rt_str pins)
{
    rt_tree tree = {.arena = arena, .pins = pins, .pinned.arena = arena, .leaves = 1};
    if (pins.len) {
        rt_json json = rt_json_reader(arena, pins);
        rt_dice_read_forced(&tree.pinned, &json);
    }
    return tree;
}

bool rt_tree_next(const rt_tree *tree, rt_tree_cursor *cursor, rt_tree_path *path)
{
    *path = (rt_tree_path){0};
    if (!cursor->past_root)
        return cursor->past_root = true;
    if (!cursor->fork && !(cursor->fork = tree->first))
        return false;
    for (;;) {
        const rt_draw *draw = &cursor->fork->draw;
        cursor->branch += cursor->branch == rt_draw_branch_taken(draw);
        if (cursor->branch < rt_draw_branch_count(draw)) {
            int64_t last;
            path->fork = cursor->fork;
            rt_draw_branch_bounds(draw, cursor->branch++, &path->value, &last);
            return true;
        }
        if (!cursor->fork->next)
            return false;
        cursor->fork = cursor->fork->next;
        cursor->branch = 0;
    }
}

void rt_tree_write_forced(const rt_tree *tree, rt_tree_path path, bool far, rt_buf *out)
{
    rt_buf_add(out, tree->pins.len ? (rt_str){tree->pins.at, tree->pins.len - 1} : RT_STR("["));
    for (; path.fork; path = path.fork->before) {
        rt_draw draw = path.fork->draw;
        draw.value = path.value;
        if (far) {
            int64_t first, last;
            rt_draw_branch_bounds(&draw, rt_draw_branch_taken(&draw), &first, &last);
            draw.value = draw.value == last ? first : last;
        }
        rt_forced_write(out, (rt_forced){path.fork->step, draw.n, draw.label, draw.value});
    }
    rt_buf_putc(out, ']');
}

static bool is_same_fork(const rt_fork *fork, uint32_t step, const rt_draw *draw)
{
    const rt_draw *known = &fork->draw;
    return fork->step == step && known->n == draw->n && rt_str_equal(known->label, draw->label) &&
           known->lo == draw->lo && known->hi == draw->hi && known->cut_count == draw->cut_count &&
           (!draw->cut_count ||
            !memcmp(known->cuts, draw->cuts, draw->cut_count * sizeof *draw->cuts));
}

static void add_fork(rt_tree *tree, rt_tree_path *path, uint32_t step, const rt_draw *draw)
{
    rt_fork *fork = RT_NEW(tree->arena, rt_fork, 1);
    *fork = (rt_fork){*path, step, path->fork ? path->fork->depth + 1 : 1, *draw, NULL};
    fork->draw.label = rt_str_copy(tree->arena, draw->label);
    if (draw->cuts)
        fork->draw.cuts = memcpy(RT_NEW(tree->arena, int64_t, draw->cut_count), draw->cuts,
                                 draw->cut_count * sizeof *draw->cuts);
    *(tree->last ? &tree->last->next : &tree->first) = fork;
    tree->last = fork;
    tree->leaves += rt_draw_branch_count(draw) - 1;
    *path = (rt_tree_path){fork, draw->value};
}

/* `known` has the forks of the path, the last first. */
static rt_tree_growth follow(rt_tree *tree, rt_tree_path *path, rt_steps steps, int64_t budget,
                             const rt_fork **known, size_t pending)
{
    for (uint32_t step = 0; step < steps.count; step++) {
        rt_dice_enter_step(&tree->pinned, step);
        for (size_t i = 0; i < steps.at[step].draw_count; i++) {
            const rt_draw *draw = &steps.at[step].draws[i];
            if (rt_draw_branch_count(draw) == 1 ||
                rt_dice_find_forced(&tree->pinned, draw->label, draw->n))
                continue;
            if (pending == 0)
                add_fork(tree, path, step, draw);
            else if (!is_same_fork(known[--pending], step, draw))
                return RT_TREE_UNSTABLE;
            if (tree->leaves > budget)
                return RT_TREE_TOO_WIDE;
        }
    }
    return pending ? RT_TREE_UNSTABLE : RT_TREE_GROWN;
}

rt_tree_growth rt_tree_grow(rt_tree *tree, rt_tree_path *path, rt_steps steps, int64_t budget)
{
    size_t depth = 0;
    const rt_fork **known = rt_alloc(path->fork ? path->fork->depth : 0, sizeof *known);
    for (const rt_fork *fork = path->fork; fork; fork = fork->before.fork)
        known[depth++] = fork;
    rt_tree_growth growth = follow(tree, path, steps, budget, known, depth);
    free(known);
    return growth;
}

rt_fraction rt_tree_weight(rt_arena *arena, rt_tree_path path)
{
    /* Factors are gathered in 64 bits for as long as they fit. */
    rt_fraction weight = rt_fraction_of(arena, 1, 1);
    uint64_t numerator = 1, denominator = 1;
    for (; path.fork; path = path.fork->before) {
        rt_draw draw = path.fork->draw;
        int64_t first, last;
        draw.value = path.value;
        rt_draw_branch_bounds(&draw, rt_draw_branch_taken(&draw), &first, &last);
        uint64_t span = (uint64_t)(draw.hi - draw.lo + 1);
        if (denominator > UINT64_MAX / span) {
            rt_fraction_scale(arena, &weight, numerator, denominator);
            numerator = denominator = 1;
        }
        numerator *= (uint64_t)(last - first + 1);
        denominator *= span;
    }
    if (denominator > 1)
        rt_fraction_scale(arena, &weight, numerator, denominator);
    return weight;
}

double rt_tree_estimate(rt_tree_path path)
{
    double leaves = 1;
    for (const rt_fork *fork = path.fork; fork; fork = fork->before.fork)
        leaves *= (double)rt_draw_branch_count(&fork->draw);
    return leaves;
}
