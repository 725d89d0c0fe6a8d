/* One forced value serves both builds, so it cannot stand for a draw that fell differently on each,
 * as after a change of range. Such a split die is left to the seed. With all other dice forced the
 * seed is free, and the dice function can be inverted, so we choose the seed that carries it. */
#include "search/shrink/dice.h"

#include "core/dice.h"
#include "model/steps.h"

#include <stdlib.h>

typedef struct {
    rt_arena arena;
    rt_table *texts;
    rt_dice forced; /* as the traces were asked to roll */
    rt_steps sides[2];
    rt_input_tree *tree;
} attaching;

static int compare_cuts(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* Between two cuts of either build, no value is told from another. */
static void merge_cuts(attaching *self, rt_input_node *die, const rt_draw *draw,
                       const rt_draw *twin)
{
    size_t count = (size_t)draw->cut_count + twin->cut_count;
    int64_t *cuts = RT_NEW(&self->arena, int64_t, count);
    memcpy(cuts, draw->cuts, draw->cut_count * sizeof *cuts);
    memcpy(cuts + draw->cut_count, twin->cuts, twin->cut_count * sizeof *cuts);
    qsort(cuts, count, sizeof *cuts, compare_cuts);
    const void *kept =
        rt_table_put(self->texts, (rt_str){(char *)cuts, count * sizeof *cuts})->key.at;
    die->cuts = kept;
    die->cut_count = (uint32_t)count;
}

/* `twin` is the same draw on the other build, or else `draw` itself. */
static void add_die(attaching *self, const rt_draw *draw, const rt_draw *twin)
{
    const rt_forced *forced = rt_dice_find_forced(&self->forced, draw->label, draw->n);
    bool was_forced = forced && (forced->value == draw->value || forced->value == twin->value);
    rt_input_node die = {
        .kind = was_forced || draw->value == twin->value ? RT_INPUT_DIE : RT_INPUT_SPLIT_DIE,
        .depth = 2,
        .value = {.type = RT_INT, .integer = was_forced ? forced->value : draw->value},
        .key = rt_table_put(self->texts, draw->label)->key,
        .lo = RT_MIN(draw->lo, twin->lo),
        .hi = RT_MAX(draw->hi, twin->hi),
        .n = draw->n,
        .rolled_in = self->forced.step};
    if (draw->cuts && twin->cuts)
        merge_cuts(self, &die, draw, twin);
    rt_input_tree_splice(self->tree, self->tree->count, self->tree->count, &die, 1);
}

static rt_str identity_of(rt_arena *arena, const rt_draw *draw)
{
    char *bytes = rt_arena_take(arena, sizeof draw->n + draw->label.len);
    memcpy(bytes, &draw->n, sizeof draw->n);
    if (draw->label.len)
        memcpy(bytes + sizeof draw->n, draw->label.at, draw->label.len);
    return (rt_str){bytes, sizeof draw->n + draw->label.len};
}

/* The first build's dice come in the order that it rolled them, and then the second's own. */
static void add_dice(attaching *self, uint32_t step)
{
    rt_step first = rt_steps_at(self->sides[0], step), second = rt_steps_at(self->sides[1], step);
    rt_table unpaired = {.arena = &self->arena};
    rt_dice_enter_step(&self->forced, step);
    for (size_t i = 0; i < second.draw_count; i++)
        rt_table_put(&unpaired, identity_of(&self->arena, &second.draws[i]))->value =
            &second.draws[i];
    for (size_t i = 0; i < first.draw_count; i++) {
        rt_table_entry *twin = rt_table_put(&unpaired, identity_of(&self->arena, &first.draws[i]));
        add_die(self, &first.draws[i], twin->value ? twin->value : &first.draws[i]);
        twin->value = NULL;
    }
    for (size_t i = 0; i < unpaired.count; i++)
        if (unpaired.entries[i].value)
            add_die(self, unpaired.entries[i].value, unpaired.entries[i].value);
}

void rt_dice_attach(rt_input_tree *tree, rt_table *texts, const rt_trace *const traces[2])
{
    /* A crash reports no draws. If no build has any to report, those that were forced stay. */
    bool keeps_dice = rt_trace_is_fault(traces[0]) && (!traces[1] || rt_trace_is_fault(traces[1]));
    if (keeps_dice && !tree->has_dice && tree->scenario.forced.len)
        return;
    rt_input_tree fresh = {tree->scenario, tree->has_moves, .has_dice = true};
    attaching self = {.texts = texts, .forced.arena = &self.arena, .tree = &fresh};
    fresh.scenario.seed = traces[0]->scenario.seed;
    for (size_t i = 0; i < 2 && traces[i]; i++)
        self.sides[i] = rt_trace_steps(&self.arena, traces[i]);
    if (traces[0]->scenario.forced.len) {
        rt_json json = rt_json_reader(&self.arena, traces[0]->scenario.forced);
        rt_dice_read_forced(&self.forced, &json);
    }

    size_t at = rt_input_tree_steps(tree) + 1;
    rt_input_tree_splice(&fresh, 0, 0, tree->nodes, at);
    for (uint32_t step = 0; at < tree->count; step++, at = rt_input_tree_end(tree, at)) {
        size_t end = rt_input_tree_end(tree, at);
        while (!keeps_dice && rt_input_is_die(&tree->nodes[end - 1]))
            end--;
        rt_input_tree_splice(&fresh, fresh.count, fresh.count, tree->nodes + at, end - at);
        add_dice(&self, step);
    }
    rt_input_tree_free(tree);
    *tree = fresh;
    rt_arena_free(&self.arena);
}
