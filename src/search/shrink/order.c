/* Input, moves and dice stand mixed in one array, so each is compared in a walk that skips the
 * others. */
#include "search/shrink/order.h"

#include "core/order.h"
#include "input/template.h"

#include <math.h>

typedef enum { VALUES, MOVES, DICE } node_class;

typedef struct {
    const rt_input_node *at, *end;
} cursor;

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

int rt_decimals_of(const rt_value *number)
{
    int decimals = 0;
    for (double scale = 1; number->type == RT_REAL && decimals < RT_MANY_DECIMALS; scale *= 10) {
        if (round(number->real * scale) / scale == number->real)
            break;
        decimals++;
    }
    return decimals;
}

static bool is_idle(const rt_input_node *move)
{
    return move->has_idle && rt_value_equal(&move->value, move->options->items[0]);
}

static int compare_values(const rt_input_node *a, const rt_input_node *b)
{
    if (a->depth != b->depth)
        return compare_sizes(a->depth, b->depth);
    if (a->choice != b->choice)
        return compare_sizes(a->choice, b->choice);
    if (a->kind != b->kind)
        return compare_sizes(a->kind, b->kind);
    if (a->kind == RT_INPUT_MOVE && is_idle(a) != is_idle(b))
        return is_idle(b) - is_idle(a);
    if (a->kind == RT_INPUT_MOVE)
        return rt_value_order_by_bytes(&a->value, &b->value);
    if (a->kind == RT_INPUT_BOOL)
        return a->value.flag - b->value.flag;
    if (a->kind != RT_INPUT_INT && a->kind != RT_INPUT_FLOAT && a->kind != RT_INPUT_DIE)
        return 0;
    int by_decimals = rt_decimals_of(&a->value) - rt_decimals_of(&b->value);
    return by_decimals ? by_decimals : rt_compare_magnitudes(&a->value, &b->value);
}

static node_class class_of(const rt_input_node *node)
{
    return rt_input_is_die(node) ? DICE : node->kind == RT_INPUT_MOVE ? MOVES : VALUES;
}

static const rt_input_node *next_node(cursor *walk, node_class wanted)
{
    while (walk->at < walk->end && class_of(walk->at) != wanted)
        walk->at++;
    return walk->at < walk->end ? walk->at++ : NULL;
}

static int compare_in_turn(cursor a, cursor b, node_class wanted)
{
    for (;;) {
        const rt_input_node *left = next_node(&a, wanted), *right = next_node(&b, wanted);
        int order = left && right ? compare_values(left, right) : (left != NULL) - (right != NULL);
        if (order || !left)
            return order;
    }
}

static size_t count_nodes(cursor walk, node_class wanted)
{
    size_t count = 0;
    while (next_node(&walk, wanted))
        count++;
    return count;
}

int rt_order_nodes(const rt_input_node *a, size_t a_count, const rt_input_node *b, size_t b_count)
{
    cursor left = {a, a + a_count}, right = {b, b + b_count};
    int order = compare_in_turn(left, right, VALUES);
    for (node_class next = MOVES; next <= DICE && !order; next++) {
        order = compare_sizes(count_nodes(left, next), count_nodes(right, next));
        order = order ? order : compare_in_turn(left, right, next);
    }
    return order;
}

static size_t count_steps(const rt_input_tree *tree)
{
    return rt_input_tree_length(tree, rt_input_tree_steps(tree));
}

static size_t count_values(const rt_input_tree *tree)
{
    return count_nodes((cursor){tree->nodes, tree->nodes + tree->count}, VALUES);
}

int rt_order_trees(const rt_input_tree *a, const rt_input_tree *b)
{
    int order = compare_sizes(count_steps(a), count_steps(b));
    if (!order)
        order = compare_sizes(count_values(a), count_values(b));
    return order ? order : rt_order_nodes(a->nodes, a->count, b->nodes, b->count);
}
