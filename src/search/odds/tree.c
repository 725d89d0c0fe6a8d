/* A fork points to the path that reaches it, so the tree takes memory for each fork found and none
 * for the runs that are still to come. */
#include "search/odds/tree.h"

#include "core/choice.h"
#include "model/compare.h"

#include <stdlib.h>

struct rt_fork {
    rt_tree_path before;
    uint32_t step, depth;    /* the first fork of a path has depth 1 */
    rt_draw draw;            /* as first seen */
    const rt_value *options; /* of a choice, for which `draw` is a roll of their index; or NULL */
    rt_fork *next;
};

rt_tree rt_tree_of(rt_arena *arena, const rt_scenario *scenario)
{
    rt_str pins = scenario->forced;
    rt_tree tree = {.arena = arena,
                    .pins = pins,
                    .pinned.arena = arena,
                    .inputs = rt_json_parse(arena, scenario->steps),
                    .leaves = 1};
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
        if (!path.fork->options)
            rt_forced_write(out, (rt_forced){path.fork->step, draw.n, draw.label, draw.value});
    }
    rt_buf_putc(out, ']');
}

void rt_tree_write_preferred(rt_tree_path path, rt_buf *out)
{
    for (; path.fork; path = path.fork->before)
        if (path.fork->options)
            rt_preferred_write(out, path.fork->step, path.fork->draw.label,
                               path.fork->options->items[path.value]);
}

static bool is_same_fork(const rt_fork *fork, const rt_fork *seen)
{
    const rt_draw *known = &fork->draw, *draw = &seen->draw;
    return fork->step == seen->step && known->n == draw->n &&
           rt_str_equal(known->label, draw->label) && known->lo == draw->lo &&
           known->hi == draw->hi && known->cut_count == draw->cut_count &&
           (!draw->cut_count ||
            !memcmp(known->cuts, draw->cuts, draw->cut_count * sizeof *draw->cuts)) &&
           rt_value_equal(fork->options, seen->options);
}

static void add_fork(rt_tree *tree, rt_tree_path *path, const rt_fork *seen)
{
    const rt_draw *draw = &seen->draw;
    rt_fork *fork = RT_NEW(tree->arena, rt_fork, 1);
    *fork = (rt_fork){*path,
                      seen->step,
                      path->fork ? path->fork->depth + 1 : 1,
                      *draw,
                      rt_value_copy(tree->arena, seen->options),
                      NULL};
    fork->draw.label = rt_str_copy(tree->arena, draw->label);
    if (draw->cuts)
        fork->draw.cuts = memcpy(RT_NEW(tree->arena, int64_t, draw->cut_count), draw->cuts,
                                 draw->cut_count * sizeof *draw->cuts);
    *(tree->last ? &tree->last->next : &tree->first) = fork;
    tree->last = fork;
    tree->leaves += rt_draw_branch_count(draw) - 1;
    tree->has_open_choices |= seen->options != NULL;
    *path = (rt_tree_path){fork, draw->value};
}

/* One run, being followed down the tree. */
typedef struct {
    rt_tree *tree;
    rt_tree_path *path;
    int64_t budget;
    const rt_fork **known; /* the forks of the path, the last first */
    size_t pending;        /* of those */
    rt_tree_growth growth;
} descent;

static void pass_fork(descent *self, const rt_fork *seen)
{
    if (self->growth != RT_TREE_GROWN || rt_draw_branch_count(&seen->draw) == 1)
        return;
    if (self->pending == 0)
        add_fork(self->tree, self->path, seen);
    else if (!is_same_fork(self->known[--self->pending], seen))
        self->growth = RT_TREE_UNSTABLE;
    if (self->growth == RT_TREE_GROWN && self->tree->leaves > self->budget)
        self->growth = RT_TREE_TOO_WIDE;
}

static void pass_move(descent *self, const rt_move *move)
{
    if (rt_map_get(self->tree->inputs->items[move->step], move->name))
        return;
    const rt_draw roll = {.label = move->name,
                          .hi = (int64_t)move->options->count - 1,
                          .value = (int64_t)rt_choice_find(move->options, move->value)};
    pass_fork(self, &(rt_fork){.step = move->step, .draw = roll, .options = move->options});
}

rt_tree_growth rt_tree_grow(rt_tree *tree, rt_tree_path *path, rt_steps steps, rt_moves moves,
                            int64_t budget)
{
    descent self = {tree,   path,
                    budget, rt_alloc(path->fork ? path->fork->depth : 0, sizeof *self.known),
                    0,      RT_TREE_GROWN};
    for (const rt_fork *fork = path->fork; fork; fork = fork->before.fork)
        self.known[self.pending++] = fork;
    const rt_compare_options ignoring = {.ignored_draws = tree->ignored_draws};
    size_t next = 0;
    for (uint32_t at = 0; at < steps.count && self.growth == RT_TREE_GROWN; at++) {
        const rt_step *step = &steps.at[at];
        rt_dice_enter_step(&tree->pinned, at);
        for (size_t i = 0; i <= step->draw_count; i++) {
            while (next < moves.count && moves.at[next].step == at &&
                   moves.at[next].draws_before <= i)
                pass_move(&self, &moves.at[next++]);
            if (i < step->draw_count &&
                !rt_dice_find_forced(&tree->pinned, step->draws[i].label, step->draws[i].n) &&
                !rt_compare_ignores_draw(&ignoring, step->draws[i].label))
                pass_fork(&self, &(rt_fork){.step = at, .draw = step->draws[i]});
        }
    }
    free(self.known);
    return self.growth == RT_TREE_GROWN && self.pending ? RT_TREE_UNSTABLE : self.growth;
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
