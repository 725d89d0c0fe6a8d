/* Edits that drop, merge, move and reorder the items of lists. The steps are a list like any other,
 * and a step's dice go where it goes. */
#include "search/shrink/passes.h"

#include "input/template_query.h"
#include "search/shrink/order.h"

#include <stdlib.h>

enum {
    LONGEST_SLIDING_RUN = 3, /* longer runs are dropped by halving */
    MERGED_NUMBERS = 16,     /* this and the next two keep a pass linear in the input */
    LATER_LISTS = 8,
    LATER_SIBLINGS = 8,
};

/* The nodes from `from` up to `to`. */
typedef struct {
    size_t from, to;
} range;

static range items_of(const rt_input_tree *tree, size_t list, size_t first, size_t count)
{
    return (range){rt_input_tree_child(tree, list, first),
                   rt_input_tree_child(tree, list, first + count)};
}

/* The list's length, or 0 if the node is no list or cannot lose `count` items. */
static size_t droppable_length(const rt_shrinker *self, size_t at, size_t count)
{
    const rt_input_tree *best = &self->best;
    if (rt_shrinker_is_over(self) || at >= best->count || best->nodes[at].kind != RT_INPUT_LIST)
        return 0;
    size_t length = rt_input_tree_length(best, at);
    return length >= (size_t)best->nodes[at].lo + count ? length : 0;
}

static rt_input_tree *draft_without(rt_shrinker *self, range dropped)
{
    rt_input_tree *draft = rt_shrinker_draft(self, &self->best);
    rt_input_tree_splice(draft, dropped.from, dropped.to, NULL, 0);
    return draft;
}

static void drop_runs(rt_shrinker *self, size_t at, size_t run, size_t stride)
{
    for (size_t first = 0; first + run <= droppable_length(self, at, run);) {
        draft_without(self, items_of(&self->best, at, first, run));
        if (!rt_shrinker_attempt(self))
            first += stride;
    }
}

void rt_pass_drop_items(rt_shrinker *self, size_t at, rt_grain grain)
{
    size_t length = droppable_length(self, at, 1);
    if (length == 0)
        return;
    for (size_t run = length - (size_t)self->best.nodes[at].lo;
         run >= rt_shortest_run(length, grain); run /= 2)
        drop_runs(self, at, run, run);
    /* A few items may undo each other, as a move there and a move back. */
    for (size_t run = 2; grain == RT_FINE && run <= LONGEST_SLIDING_RUN; run++)
        drop_runs(self, at, run, 1);
}

void rt_pass_drop_and_renumber(rt_shrinker *self, size_t at)
{
    for (size_t item = 0, length; item < (length = droppable_length(self, at, 1));) {
        rt_input_tree *draft = draft_without(self, items_of(&self->best, at, item, 1));
        for (rt_input_node *node = draft->nodes; node < draft->nodes + draft->count; node++)
            if (node->kind == RT_INPUT_INT &&
                node->value.integer > RT_MAX((int64_t)item, node->lo) &&
                node->value.integer <= (int64_t)length)
                node->value.integer--;
        item += !rt_shrinker_attempt(self);
    }
}

static bool is_amount(const rt_input_node *node)
{
    return node->kind == RT_INPUT_INT || (node->kind == RT_INPUT_DIE && !node->cuts);
}

static bool are_alike(const rt_input_node *a, const rt_input_node *b)
{
    return a->kind == b->kind && a->lo == b->lo && a->hi == b->hi && !a->cuts == !b->cuts &&
           rt_str_equal(a->key, b->key);
}

/* Adds as much of the amount as the node's range has room for, and returns the rest. With `wraps`
 * it takes all, as a counter of that range would. */
static int64_t add_amount(rt_input_node *node, int64_t amount, bool wraps)
{
    uint64_t value = (uint64_t)node->value.integer, lo = (uint64_t)node->lo,
             hi = (uint64_t)node->hi;
    uint64_t size = amount < 0 ? -(uint64_t)amount : (uint64_t)amount;
    uint64_t room = amount < 0 ? value - lo : hi - value, span = hi - lo + 1;
    if (wraps && size > room) {
        uint64_t past = span ? (size - room - 1) % span : size - room - 1;
        node->value.integer = (int64_t)(amount < 0 ? hi - past : lo + past);
        return 0;
    }
    uint64_t added = amount < 0 ? -RT_MIN(size, room) : RT_MIN(size, room);
    node->value.integer = (int64_t)(value + added);
    return (int64_t)((uint64_t)amount - added);
}

/* Shares a dropped number among its like: those of its own list first, and later ones first. */
static void share_out(rt_input_tree *draft, size_t list, const rt_input_node *dropped, bool wraps)
{
    int64_t amount = dropped->value.integer;
    size_t end = rt_input_tree_end(draft, list);
    for (size_t i = 1; i <= draft->count && amount; i++) {
        rt_input_node *node = &draft->nodes[(end + draft->count - i) % draft->count];
        if (are_alike(node, dropped))
            amount = add_amount(node, amount, wraps);
    }
}

static bool merge_item(rt_shrinker *self, size_t at, size_t item, bool wraps)
{
    range dropped = items_of(&self->best, at, item, 1);
    rt_input_tree *draft = draft_without(self, dropped);
    for (size_t i = dropped.from, count = 0; i < dropped.to && count < MERGED_NUMBERS; i++) {
        const rt_input_node *node = &self->best.nodes[i];
        if (is_amount(node)) {
            share_out(draft, at, node, wraps && node->lo < 0);
            count++;
        }
    }
    return rt_shrinker_attempt(self);
}

void rt_pass_merge_items(rt_shrinker *self, size_t at)
{
    for (size_t item = 0; item < droppable_length(self, at, 1);)
        item += !merge_item(self, at, item, false) && !merge_item(self, at, item, true);
}

static bool is_generated_list(const rt_input_node *node)
{
    return node->kind == RT_INPUT_LIST && node->depth > 0 && node->shape->kind == RT_GEN_LIST;
}

/* Moves the last items of one list to the front of a later one: as many as may go, or else one. */
static bool move_items(rt_shrinker *self, size_t from, size_t to)
{
    const rt_input_tree *best = &self->best;
    size_t length = rt_input_tree_length(best, from);
    size_t most = RT_MIN(length - (size_t)best->nodes[from].lo,
                         (size_t)best->nodes[to].hi - rt_input_tree_length(best, to));
    for (size_t count = most; count > 0; count = count > 1) {
        range moved = items_of(best, from, length - count, count);
        size_t size = moved.to - moved.from, place = to + 1 - size;
        rt_input_tree *draft = draft_without(self, moved);
        rt_input_tree_splice(draft, place, place, best->nodes + moved.from, size);
        for (size_t i = place; i < place + size; i++)
            draft->nodes[i].depth += best->nodes[to].depth - best->nodes[from].depth;
        if (rt_shrinker_attempt(self))
            return true;
    }
    return false;
}

void rt_pass_move_items(rt_shrinker *self, size_t at)
{
    const rt_input_tree *best = &self->best;
    if (!droppable_length(self, at, 1) || !is_generated_list(&best->nodes[at]))
        return;
    const rt_template *item = rt_template_of_part(best->nodes[at].shape, 0);
    size_t tried = 0;
    for (size_t to = rt_input_tree_end(best, at); to < best->count && tried < LATER_LISTS; to++) {
        const rt_input_node *node = &best->nodes[to];
        if (!is_generated_list(node) ||
            !rt_template_equal(rt_template_of_part(node->shape, 0), item))
            continue;
        if (move_items(self, at, to))
            return;
        tried++;
    }
}

typedef struct {
    const rt_input_node *nodes;
    size_t count;
} subtree;

static subtree subtree_at(const rt_input_tree *tree, size_t at)
{
    return (subtree){tree->nodes + at, rt_input_tree_end(tree, at) - at};
}

static int compare_subtrees(const void *left, const void *right)
{
    const subtree *a = left, *b = right;
    int order = rt_order_nodes(a->nodes, a->count, b->nodes, b->count);
    return order ? order : a->nodes < b->nodes ? -1 : 1;
}

static void sort_items(rt_shrinker *self, size_t at)
{
    const rt_input_tree *best = &self->best;
    size_t length = rt_input_tree_length(best, at), end = rt_input_tree_end(best, at);
    subtree *items = rt_alloc(length, sizeof *items);
    for (size_t i = 0, child = at + 1; i < length; child += items[i++].count)
        items[i] = subtree_at(best, child);
    qsort(items, length, sizeof *items, compare_subtrees);

    rt_input_tree *draft = rt_shrinker_draft(self, best);
    for (size_t i = 0, place = at + 1; place < end; place += items[i++].count)
        rt_input_tree_splice(draft, place, place + items[i].count, items[i].nodes, items[i].count);
    free(items);
    rt_shrinker_attempt(self);
}

/* Two steps with the same fixed input still differ in their moves. */
static bool are_interchangeable(subtree a, subtree b)
{
    if (a.count > 1 && a.nodes->kind == RT_INPUT_FIXED && a.nodes[1].kind == RT_INPUT_MOVE)
        return b.nodes->kind == RT_INPUT_FIXED && rt_value_equal(&a.nodes->value, &b.nodes->value);
    return a.nodes->declared && rt_template_equal(a.nodes->declared, b.nodes->declared);
}

/* Each place keeps its own key. */
static void swap_siblings(rt_shrinker *self, size_t first, size_t second)
{
    subtree a = subtree_at(&self->best, first), b = subtree_at(&self->best, second);
    if (!are_interchangeable(a, b) || compare_subtrees(&a, &b) < 0)
        return;
    rt_input_tree *draft = rt_shrinker_draft(self, &self->best);
    rt_input_tree_splice(draft, second, second + b.count, a.nodes, a.count);
    draft->nodes[second].key = b.nodes->key;
    rt_input_tree_splice(draft, first, first + a.count, b.nodes, b.count);
    draft->nodes[first].key = a.nodes->key;
    rt_shrinker_attempt(self);
}

/* The sibling `distance` places after a node, or 0. */
static size_t sibling_after(const rt_input_tree *tree, size_t at, size_t distance)
{
    size_t sibling = at;
    for (; distance > 0 && sibling < tree->count; distance--) {
        sibling = rt_input_tree_end(tree, sibling);
        if (sibling == tree->count || tree->nodes[sibling].depth != tree->nodes[at].depth)
            return 0;
    }
    return sibling < tree->count ? sibling : 0;
}

void rt_pass_reorder(rt_shrinker *self, size_t at)
{
    const rt_input_node *node = &self->best.nodes[at];
    bool is_root = node->depth == 0;
    if (node->kind == RT_INPUT_LIST && node->shape && node->shape->kind == RT_GEN_LIST)
        sort_items(self, at);
    for (size_t distance = 1, sibling; !is_root && distance <= LATER_SIBLINGS &&
                                       (sibling = sibling_after(&self->best, at, distance));
         distance++)
        swap_siblings(self, at, sibling);
}
