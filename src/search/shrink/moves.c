/* A choice that the step's own input makes is one of its values, and is left to its corpus entry.
 */
#include "search/shrink/moves.h"

#include "core/choice.h"
#include "core/lookup.h"
#include "model/moves.h"

static const rt_value *with_first(rt_arena *arena, const rt_value *options, size_t first)
{
    rt_value *list = rt_value_new(arena, RT_LIST);
    rt_list_add(arena, list, options->items[first]);
    RT_EACH (option, options)
        if (option_at != first)
            rt_list_add(arena, list, option);
    return list;
}

static rt_input_node node_of(const rt_move *move, const rt_value *idle, rt_table *texts,
                             rt_arena *scratch)
{
    size_t first = idle ? rt_choice_find(move->options, idle) : move->options->count;
    bool has_idle = first < move->options->count;
    const rt_value *ordered = has_idle ? with_first(scratch, move->options, first) : move->options;
    rt_table_entry *kept = rt_table_put(texts, rt_value_json(scratch, ordered));
    if (!kept->value)
        kept->value = rt_value_copy(texts->arena, ordered);
    const rt_value *options = kept->value;
    return (rt_input_node){.kind = RT_INPUT_MOVE,
                           .depth = 2,
                           .value = *options->items[rt_choice_find(options, move->value)],
                           .key = rt_table_put(texts, move->name)->key,
                           .options = options,
                           .has_idle = has_idle};
}

static void append(rt_input_tree *tree, const rt_input_node *nodes, size_t count)
{
    rt_input_tree_splice(tree, tree->count, tree->count, nodes, count);
}

/* A process that died has told of no moves. */
const rt_trace *rt_furthest_trace(const rt_trace *const traces[2])
{
    const rt_trace *best = NULL;
    for (size_t i = 0; i < 2 && traces[i]; i++)
        if ((!rt_trace_is_fault(traces[i]) || traces[i]->moves.len) &&
            (!best || traces[i]->steps_begun > best->steps_begun))
            best = traces[i];
    return best;
}

void rt_moves_attach(rt_input_tree *tree, rt_table *texts, const rt_value *idle_moves,
                     const rt_trace *const traces[2])
{
    const rt_trace *trace = rt_furthest_trace(traces);
    if (!trace)
        return;
    rt_arena scratch = {0};
    rt_moves moves = rt_trace_moves(&scratch, trace);

    const rt_value *inputs = moves.count ? rt_json_parse(&scratch, trace->scenario.steps) : NULL;
    rt_input_tree fresh = {tree->scenario, .has_moves = true, .has_dice = tree->has_dice};
    size_t at = rt_input_tree_steps(tree) + 1, next = 0;
    append(&fresh, tree->nodes, at);
    for (uint32_t step = 0; at < tree->count; step++) {
        size_t attached = rt_input_tree_child(tree, at, SIZE_MAX),
               end = rt_input_tree_end(tree, at);
        append(&fresh, tree->nodes + at, attached - at);
        for (; next < moves.count && moves.at[next].step == step; next++) {
            const rt_move *move = &moves.at[next];
            if (rt_map_get(rt_item(inputs, step), move->name) ||
                rt_choice_find(move->options, move->value) == move->options->count)
                continue;
            const rt_input_node node =
                node_of(move, rt_map_get(idle_moves, move->name), texts, &scratch);
            append(&fresh, &node, 1);
        }
        for (at = attached; at < end; at++)
            append(&fresh, tree->nodes + at, rt_input_is_die(&tree->nodes[at]));
    }
    rt_input_tree_free(tree);
    *tree = fresh;
    rt_arena_free(&scratch);
}
