/* The tree is made by walking a value beside the template that yielded it. Where the template had a
 * choice, we take the first alternative that could have yielded the value. */
#include "search/input_tree.h"

#include "input/template_query.h"
#include "model/replay.h"

#include <assert.h>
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
    size_t choice = 0;
    if (declared && is_steps) {
        const rt_choices choices = rt_template_choices(arena, declared);
        while (choice < choices.count && !rt_template_admits_start(choices.at[choice], value))
            choice++;
        node->shape = choice < choices.count ? choices.at[choice] : NULL;
    } else if (declared) {
        node->shape = rt_template_find_choice(declared, value, &choice);
    }
    node->choice = node->shape ? (uint32_t)choice : 0;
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
    copy->has_moves = tree->has_moves;
    copy->has_dice = tree->has_dice;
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

void rt_input_tree_narrow(rt_input_tree *tree, rt_arena *arena, const rt_scenario *scenario)
{
    rt_input_tree fresh = {.scenario = rt_scenario_copy(arena, scenario)};
    size_t at = rt_input_tree_steps(tree) + 1;
    rt_input_tree_splice(&fresh, 0, 0, tree->nodes, at);
    RT_EACH (input, rt_json_parse(arena, scenario->steps)) {
        while (at < tree->count && !rt_value_equal(input, rt_input_tree_value(tree, arena, at)))
            at = rt_input_tree_end(tree, at);
        assert(at < tree->count);
        rt_input_tree_splice(&fresh, fresh.count, fresh.count, tree->nodes + at,
                             rt_input_tree_child(tree, at, SIZE_MAX) - at);
        at = rt_input_tree_end(tree, at);
    }
    rt_input_tree_free(tree);
    *tree = fresh;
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

/* Each item may be one that the entry could make, and yet the list not be. */
static bool is_admitted_list(const rt_input_tree *tree, rt_arena *arena, size_t at)
{
    const rt_template *shape = tree->nodes[at].shape;
    if (!shape || shape->kind != RT_GEN_LIST || (!shape->unique && shape->combinations == 1))
        return true;
    rt_table seen = {.arena = arena};
    const rt_value *items = rt_input_tree_value(tree, arena, at);
    for (size_t i = 0; shape->unique && i < items->count; i++)
        rt_table_put(&seen, rt_value_json(arena, items->items[i]));
    return (!shape->unique || seen.count == items->count) &&
           (shape->combinations == 1 || rt_template_find_combination(shape, items, &(int64_t){0}));
}

/* The likeliest cause of a failure is the first split die of the last step to have one, so that is
 * the one that the seed carries. */
static void add_step(const rt_input_tree *tree, size_t at, const rt_script *own, rt_script *script)
{
    size_t step = rt_script_add_step(script, rt_input_tree_value(tree, script->arena, at));
    if (step < own->steps.count && !tree->has_moves)
        script->steps.at[step].moves = own->steps.at[step].moves;
    if (step < own->steps.count && !tree->has_dice)
        script->steps.at[step].dice = own->steps.at[step].dice;
    bool is_carried = false;
    for (size_t end = rt_input_tree_end(tree, at); at < end; at++) {
        const rt_input_node *node = &tree->nodes[at];
        if (node->kind == RT_INPUT_MOVE)
            rt_script_prefer(script, step, node->key, &node->value);
        if (node->kind == RT_INPUT_DIE)
            rt_script_add_die(script, step,
                              (rt_script_die){node->key, node->n, node->value.integer});
        if (node->kind == RT_INPUT_SPLIT_DIE && !is_carried)
            script->start.seed = rt_seed_moving_roll(tree->scenario.seed, node->key,
                                                     node->rolled_in, (uint32_t)step);
        is_carried |= node->kind == RT_INPUT_SPLIT_DIE;
    }
}

bool rt_input_tree_write(const rt_input_tree *tree, rt_arena *arena, rt_scenario *scenario)
{
    bool lays_down = (tree->scenario.forced.len && !tree->has_dice) ||
                     (tree->scenario.preferred.len && !tree->has_moves);
    const rt_script own = lays_down ? rt_script_of(arena, &tree->scenario) : (rt_script){0};
    rt_script script = rt_script_begin(arena, &tree->scenario);
    script.start.given = rt_value_json(arena, rt_input_tree_value(tree, arena, 0));
    for (size_t at = rt_input_tree_steps(tree) + 1; at < tree->count;
         at = rt_input_tree_end(tree, at))
        add_step(tree, at, &own, &script);
    *scenario = rt_script_write(arena, &script);
    for (size_t at = 0; at < tree->count; at++)
        if (!is_admitted_list(tree, arena, at))
            return false;
    return true;
}
