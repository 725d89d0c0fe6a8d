/* The tree is made by walking a value beside the template that yielded it. Where the template had a
 * choice, we take the first alternative that could have yielded the value. */
#include "search/input_tree.h"

#include "input/template_query.h"

#include <stdlib.h>

static void make_room(rt_input_tree *tree, size_t count)
{
    if (count <= tree->room)
        return;
    tree->room = RT_MAX(count, 2 * tree->room);
    tree->nodes = rt_realloc(tree->nodes, tree->room, sizeof *tree->nodes);
}

/* Sets the node's `shape` and `choice`. The shape stays NULL if the entry cannot make the value. */
static void choose_shape(rt_arena *arena, rt_input_node *node, const rt_value *value, bool is_steps)
{
    const rt_template *declared = node->declared;
    rt_choices choices = declared ? rt_template_choices(arena, declared) : (rt_choices){0};
    for (size_t i = 0; i < choices.count && !node->shape; i++) {
        if (is_steps ? rt_template_admits_start(choices.at[i], value)
                     : rt_template_admits(choices.at[i], value)) {
            node->shape = choices.at[i];
            node->choice = (uint32_t)i;
        }
    }
    if (!node->shape)
        node->declared = NULL;
}

static rt_input_kind kind_of(const rt_template *shape)
{
    static const rt_input_kind kinds[] = {
        [RT_FIELDS] = RT_INPUT_MAP,    [RT_ITEMS] = RT_INPUT_LIST,
        [RT_GEN_INT] = RT_INPUT_INT,   [RT_GEN_FLOAT] = RT_INPUT_FLOAT,
        [RT_GEN_BOOL] = RT_INPUT_BOOL, [RT_GEN_LIST] = RT_INPUT_LIST};
    return shape ? kinds[shape->kind] : RT_INPUT_FIXED;
}

/* Appends the subtree for a value. `place` has its depth, key and declared template. */
static void add_nodes(rt_input_tree *tree, rt_arena *arena, const rt_input_node *place,
                      const rt_value *value, bool is_steps)
{
    rt_input_node node = {.depth = place->depth,
                          .value = *value,
                          .key = place->key,
                          .declared = place->declared,
                          .lo = value->count,
                          .hi = value->count};
    choose_shape(arena, &node, value, is_steps);
    const rt_template *shape = node.shape;
    node.kind = is_steps ? RT_INPUT_LIST : kind_of(shape);
    if (shape && (shape->kind == RT_GEN_INT || shape->kind == RT_GEN_LIST)) {
        node.lo = shape->lo->integer;
        node.hi = shape->hi->integer;
    }
    if (is_steps)
        node.lo = 1;
    make_room(tree, tree->count + 1);
    tree->nodes[tree->count++] = node;

    bool is_map = node.kind == RT_INPUT_MAP;
    for (size_t i = 0; (is_map || node.kind == RT_INPUT_LIST) && i < value->count; i++) {
        rt_input_node child = {.depth = node.depth + 1,
                               .key = is_map ? value->members[i].key : (rt_str){0},
                               .declared = shape ? rt_template_of_part(shape, i) : NULL};
        add_nodes(tree, arena, &child, is_map ? value->members[i].value : value->items[i], false);
    }
}

rt_input_tree rt_input_tree_of(rt_arena *arena, const rt_scenario *scenario, const rt_entry *entry)
{
    rt_input_tree tree = {.scenario = rt_scenario_copy(arena, scenario)};
    add_nodes(&tree, arena, &(rt_input_node){.declared = entry ? entry->given : NULL},
              rt_json_parse(arena, tree.scenario.given), false);
    add_nodes(&tree, arena, &(rt_input_node){.declared = entry ? entry->steps : NULL},
              rt_json_parse(arena, tree.scenario.steps), true);
    return tree;
}

void rt_input_tree_copy(rt_input_tree *copy, const rt_input_tree *tree)
{
    copy->scenario = tree->scenario;
    rt_input_tree_splice(copy, 0, copy->count, tree->nodes, tree->count);
}

void rt_input_tree_free(rt_input_tree *tree)
{
    free(tree->nodes);
    *tree = (rt_input_tree){0};
}

size_t rt_input_tree_end(const rt_input_tree *tree, size_t at)
{
    size_t end = at + 1;
    while (end < tree->count && tree->nodes[end].depth > tree->nodes[at].depth)
        end++;
    return end;
}

size_t rt_input_tree_steps(const rt_input_tree *tree)
{
    return rt_input_tree_end(tree, 0);
}

static bool is_child(const rt_input_tree *tree, size_t parent, size_t at)
{
    return at < tree->count && tree->nodes[at].depth > tree->nodes[parent].depth &&
           !rt_input_is_attached(&tree->nodes[at]);
}

size_t rt_input_tree_length(const rt_input_tree *tree, size_t at)
{
    size_t length = 0;
    for (size_t child = at + 1; is_child(tree, at, child); child = rt_input_tree_end(tree, child))
        length++;
    return length;
}

size_t rt_input_tree_child(const rt_input_tree *tree, size_t at, size_t index)
{
    size_t child = at + 1;
    for (; index > 0 && is_child(tree, at, child); index--)
        child = rt_input_tree_end(tree, child);
    return child;
}

void rt_input_tree_splice(rt_input_tree *tree, size_t from, size_t to, const rt_input_node *nodes,
                          size_t count)
{
    size_t after = tree->count - to;
    make_room(tree, from + count + after);
    if (after && from + count != to)
        memmove(tree->nodes + from + count, tree->nodes + to, after * sizeof *nodes);
    if (count)
        memcpy(tree->nodes + from, nodes, count * sizeof *nodes);
    tree->count = from + count + after;
}

void rt_input_tree_cut(rt_input_tree *tree, size_t count)
{
    tree->count = rt_input_tree_child(tree, rt_input_tree_steps(tree), count);
}

void rt_input_tree_set(rt_input_tree *tree, rt_arena *arena, size_t at, const rt_value *value)
{
    bool is_steps = at > 0 && tree->nodes[at].depth == 0;
    rt_input_tree fresh = {0};
    add_nodes(&fresh, arena, &tree->nodes[at], value, is_steps);
    rt_input_tree_splice(tree, at, rt_input_tree_child(tree, at, SIZE_MAX), fresh.nodes,
                         fresh.count);
    rt_input_tree_free(&fresh);
}

void rt_input_set_real(rt_input_node *node, double real)
{
    bool is_whole = real >= -0x1p63 && real < 0x1p63 && (double)(int64_t)real == real;
    node->value = is_whole ? (rt_value){.type = RT_INT, .integer = (int64_t)real}
                           : (rt_value){.type = RT_REAL, .real = real};
}

static bool has_children(const rt_input_node *node)
{
    return node->kind == RT_INPUT_MAP || node->kind == RT_INPUT_LIST;
}

const rt_value *rt_input_tree_value(const rt_input_tree *tree, rt_arena *arena, size_t at)
{
    const rt_input_node *node = &tree->nodes[at];
    if (!has_children(node))
        return rt_value_copy(arena, &node->value);
    rt_value *value = rt_value_new(arena, node->kind == RT_INPUT_MAP ? RT_MAP : RT_LIST);
    for (size_t child = at + 1; is_child(tree, at, child); child = rt_input_tree_end(tree, child)) {
        const rt_value *part = rt_input_tree_value(tree, arena, child);
        if (value->type == RT_MAP)
            rt_map_append(arena, value, tree->nodes[child].key, part);
        else
            rt_list_add(arena, value, part);
    }
    return value;
}

static bool write_node(rt_buf *out, const rt_input_tree *tree, size_t at)
{
    const rt_input_node *node = &tree->nodes[at];
    if (!has_children(node)) {
        rt_json_write(out, &node->value);
        return true;
    }
    bool is_map = node->kind == RT_INPUT_MAP, is_valid = true;
    rt_arena scratch = {0};
    rt_table seen = {.arena = &scratch};
    rt_buf_putc(out, is_map ? '{' : '[');
    for (size_t child = at + 1, count = 0; is_child(tree, at, child);
         child = rt_input_tree_end(tree, child)) {
        rt_buf_puts(out, count++ ? "," : "");
        if (is_map) {
            rt_json_write_text(out, tree->nodes[child].key);
            rt_buf_putc(out, ':');
        }
        size_t start = out->len;
        is_valid &= write_node(out, tree, child);
        if (node->shape && node->shape->unique) {
            rt_table_put(&seen, (rt_str){out->at + start, out->len - start});
            is_valid &= seen.count == count;
        }
    }
    rt_buf_putc(out, is_map ? '}' : ']');
    if (is_valid && node->shape && node->shape->kind == RT_GEN_LIST &&
        node->shape->combinations > 1)
        is_valid = rt_template_find_combination(
            node->shape, rt_input_tree_value(tree, &scratch, at), &(int64_t){0});
    rt_arena_free(&scratch);
    return is_valid;
}

bool rt_input_tree_write(const rt_input_tree *tree, rt_buf *text, rt_scenario *scenario)
{
    size_t steps = rt_input_tree_steps(tree);
    text->len = 0;
    bool is_valid = write_node(text, tree, 0);
    size_t given_len = text->len;
    is_valid &= write_node(text, tree, steps);

    *scenario = tree->scenario;
    scenario->given = (rt_str){text->at, given_len};
    scenario->steps = (rt_str){text->at + given_len, text->len - given_len};
    scenario->step_count = rt_input_tree_length(tree, steps);
    return is_valid;
}
