/* A scenario has too many pairs to try, so each gets a few at random. A long game has far more
 * numbers in its steps than in `given`, so half of the picks keep to `given`. */
#include "search/boundary/ties.h"

#include "core/dice.h"
#include "input/template_query.h"

enum {
    PAIRS = 4,          /* of one scenario; other scenarios try other pairs */
    REPEATS = 3,        /* likewise */
    PICKS_FOR_EACH = 4, /* since a pick may not fit its range */
};

typedef struct {
    size_t *at;
    size_t count, in_given;
} node_list;

typedef struct {
    const rt_input_tree *tree;
    uint64_t key;
    rt_tie *ties;
    size_t count;
} choosing;

static bool is_number(const rt_input_node *node)
{
    return node->kind == RT_INPUT_INT || node->kind == RT_INPUT_FLOAT;
}

static bool may_have_repeats(const rt_input_node *node)
{
    return node->kind == RT_INPUT_LIST && node->shape && node->shape->kind == RT_GEN_LIST &&
           !node->shape->unique;
}

static node_list find_nodes(rt_arena *arena, const rt_input_tree *tree,
                            bool (*wanted)(const rt_input_node *))
{
    node_list found = {0};
    for (size_t at = 0, steps = rt_input_tree_steps(tree); at < tree->count; at++) {
        if (wanted(&tree->nodes[at])) {
            *RT_PUSH(arena, found.at, found.count) = at;
            found.in_given += at < steps;
        }
    }
    return found;
}

static size_t pick_below(choosing *self, size_t bound)
{
    return (size_t)rt_dice_scale(self->key = rt_dice_mix(self->key + 1), bound);
}

static size_t pick_node(choosing *self, node_list nodes)
{
    bool keeps_to_given = nodes.in_given && pick_below(self, 2);
    return nodes.at[pick_below(self, keeps_to_given ? nodes.in_given : nodes.count)];
}

/* Returns whether the tie is new. */
static bool add_tie(choosing *self, rt_tie tie)
{
    for (const rt_tie *known = self->ties; known < self->ties + self->count; known++) {
        bool is_mirrored = known->model == tie.changed && known->changed == tie.model &&
                           known->offset == -tie.offset;
        bool is_same = known->model == tie.model && known->changed == tie.changed &&
                       known->offset == tie.offset;
        if (known->kind == tie.kind && (is_same || is_mirrored))
            return false;
    }
    self->ties[self->count++] = tie;
    return true;
}

/* False if the changed number cannot have that value, or has it already. */
static bool tied_value(const rt_input_tree *tree, rt_tie tie, rt_value *value)
{
    const rt_input_node *changed = &tree->nodes[tie.changed];
    *value = tree->nodes[tie.model].value;
    if (tie.offset &&
        (value->type != RT_INT || value->integer == (tie.offset < 0 ? INT64_MIN : INT64_MAX)))
        return false;
    if (tie.offset)
        value->integer += tie.offset;
    return rt_template_admits(changed->shape, value) && !rt_value_equal(&changed->value, value);
}

static void choose_pairs(choosing *self, node_list numbers)
{
    for (size_t picks = 0, pairs = 0; picks < (size_t)PAIRS * PICKS_FOR_EACH && pairs < PAIRS;
         picks++) {
        rt_tie tie = {.kind = RT_TIE_TWO, .model = pick_node(self, numbers)};
        rt_value value;
        bool is_new = false;
        tie.changed = pick_node(self, numbers);
        for (tie.offset = -1; tie.offset <= 1 && tie.model != tie.changed; tie.offset++)
            is_new |= tied_value(self->tree, tie, &value) && add_tie(self, tie);
        pairs += is_new;
    }
    if (numbers.count > 2)
        add_tie(self, (rt_tie){.kind = RT_TIE_ALL, .model = pick_node(self, numbers)});
}

static void choose_repeats(choosing *self, node_list lists)
{
    const rt_input_tree *tree = self->tree;
    for (size_t picks = 0, repeats = 0;
         picks < (size_t)REPEATS * PICKS_FOR_EACH && repeats < REPEATS; picks++) {
        size_t list = pick_node(self, lists), length = rt_input_tree_length(tree, list);
        if (length == 0)
            continue;
        size_t model = rt_input_tree_child(tree, list, pick_below(self, length));
        size_t changed = rt_input_tree_child(tree, list, pick_below(self, length));
        if (model != changed)
            repeats += add_tie(self, (rt_tie){RT_TIE_ITEMS, 0, model, changed});
        else if ((int64_t)length < tree->nodes[list].hi)
            repeats += add_tie(self, (rt_tie){RT_TIE_ADDED, 0, model, model});
    }
}

size_t rt_ties_choose(const rt_input_tree *tree, uint64_t key, rt_tie ties[RT_MAX_TIES])
{
    _Static_assert(3 * PAIRS + 1 + REPEATS <= RT_MAX_TIES, "the ties must fit");
    rt_arena arena = {0};
    choosing self = {tree, key, ties, 0};
    node_list numbers = find_nodes(&arena, tree, is_number);
    node_list lists = find_nodes(&arena, tree, may_have_repeats);
    if (numbers.count > 1)
        choose_pairs(&self, numbers);
    if (lists.count > 0)
        choose_repeats(&self, lists);
    rt_arena_free(&arena);
    return self.count;
}

void rt_tie_apply(rt_tie tie, const rt_input_tree *tree, rt_input_tree *draft)
{
    rt_value value;
    if (tie.kind == RT_TIE_TWO && tied_value(tree, tie, &value))
        draft->nodes[tie.changed].value = value;
    for (size_t at = 0; tie.kind == RT_TIE_ALL && at < tree->count; at++)
        if (is_number(&tree->nodes[at]) &&
            tied_value(tree, (rt_tie){.model = tie.model, .changed = at}, &value))
            draft->nodes[at].value = value;
    if (tie.kind == RT_TIE_ITEMS || tie.kind == RT_TIE_ADDED) {
        size_t end = rt_input_tree_end(tree, tie.changed);
        rt_input_tree_splice(draft, tie.kind == RT_TIE_ADDED ? end : tie.changed, end,
                             &tree->nodes[tie.model],
                             rt_input_tree_end(tree, tie.model) - tie.model);
    }
}
