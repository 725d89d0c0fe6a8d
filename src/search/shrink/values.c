/* Edits that give a place another of the values that it may have. */
#include "search/shrink/passes.h"

#include "core/choice.h"
#include "input/template_query.h"
#include "search/shrink/order.h"

static int64_t nearest_zero(int64_t lo, int64_t hi)
{
    return RT_MIN(RT_MAX(0, lo), hi);
}

/* A map or a list is left to its children, unless it is the result of a later choice. */
static void reset_node(rt_input_tree *draft, rt_arena *arena, size_t at)
{
    rt_input_node *node = &draft->nodes[at];
    if (node->choice > 0 && node->depth > 0) {
        rt_input_tree_set(draft, arena, at, rt_template_simplest(arena, node->declared, NULL));
    } else if (node->kind == RT_INPUT_MOVE) {
        node->value = *node->options->items[0];
    } else if (node->kind == RT_INPUT_INT || rt_input_is_die(node)) {
        node->kind = rt_input_is_die(node) ? RT_INPUT_DIE : RT_INPUT_INT;
        node->value.integer = nearest_zero(node->lo, node->hi);
    } else if (node->kind == RT_INPUT_BOOL || node->kind == RT_INPUT_FLOAT) {
        node->value = *rt_template_simplest(arena, node->shape, NULL);
    }
}

static bool is_simplest(const rt_input_node *node)
{
    if (node->choice > 0 || node->kind == RT_INPUT_SPLIT_DIE)
        return false;
    if (node->kind == RT_INPUT_INT || node->kind == RT_INPUT_DIE)
        return node->value.integer == nearest_zero(node->lo, node->hi);
    if (node->kind == RT_INPUT_MOVE)
        return rt_value_equal(&node->value, node->options->items[0]);
    if (node->kind == RT_INPUT_FLOAT)
        return rt_value_real(&node->value) == 0;
    return node->kind != RT_INPUT_BOOL || !node->value.flag;
}

static void reset_run(rt_shrinker *self, size_t from, size_t to)
{
    rt_input_tree *draft = NULL;
    for (size_t at = to; at-- > from;) { /* backwards, since a choice may change in size */
        if (is_simplest(&self->best.nodes[at]))
            continue;
        if (!draft)
            draft = rt_shrinker_draft(self, &self->best);
        reset_node(draft, &self->arena, at);
    }
    if (draft)
        rt_shrinker_attempt(self);
}

void rt_pass_reset_values(rt_shrinker *self, rt_grain grain)
{
    size_t shortest = rt_shortest_run(self->best.count, grain);
    for (size_t run = self->best.count; run >= shortest; run /= 2)
        for (size_t at = 0; at < self->best.count && !rt_shrinker_is_over(self); at += run)
            reset_run(self, at, RT_MIN(at + run, self->best.count));
}

static bool attempt_value(rt_shrinker *self, size_t at, const rt_value *value)
{
    rt_input_tree_set(rt_shrinker_draft(self, &self->best), &self->arena, at, value);
    return rt_shrinker_attempt(self);
}

/* An alternative is tried with what it shares with the present one, and then at its simplest. */
static void choose_alternative(rt_shrinker *self, size_t at)
{
    const rt_input_node node = self->best.nodes[at];
    rt_arena *arena = &self->arena;
    rt_choices choices = rt_template_choices(arena, node.declared);
    const rt_value *present = rt_input_tree_value(&self->best, arena, at);
    /* A later alternative is the simpler only by being smaller. */
    size_t count =
        node.kind == RT_INPUT_MAP || node.kind == RT_INPUT_LIST ? choices.count : node.choice;
    for (size_t i = 0; i < count && !rt_shrinker_is_over(self); i++)
        if (i != node.choice &&
            (attempt_value(self, at, rt_template_simplest(arena, choices.at[i], present)) ||
             attempt_value(self, at, rt_template_simplest(arena, choices.at[i], NULL))))
            return;
}

static void choose_branch(rt_shrinker *self, size_t at)
{
    const rt_input_node die = self->best.nodes[at];
    for (size_t i = 0; i <= die.cut_count && !rt_shrinker_is_over(self); i++) {
        int64_t first = i == 0 ? die.lo : die.cuts[i - 1];
        int64_t last = i == die.cut_count ? die.hi : die.cuts[i] - 1;
        rt_input_node other = die;
        other.kind = RT_INPUT_DIE;
        other.value.integer = nearest_zero(first, last);
        if (first > last || rt_order_nodes(&other, 1, &die, 1) >= 0) /* before a draft is copied */
            continue;
        rt_shrinker_draft(self, &self->best)->nodes[at] = other;
        if (rt_shrinker_attempt(self))
            return;
    }
}

static void choose_move(rt_shrinker *self, size_t at)
{
    const rt_input_node move = self->best.nodes[at];
    size_t earlier = rt_choice_find(move.options, &move.value);
    for (size_t i = 0; i < earlier && !rt_shrinker_is_over(self); i++) {
        rt_shrinker_draft(self, &self->best)->nodes[at].value = *move.options->items[i];
        if (rt_shrinker_attempt(self))
            return;
    }
}

void rt_pass_choose_again(rt_shrinker *self, size_t at)
{
    const rt_input_node *node = &self->best.nodes[at];
    if (node->options)
        choose_move(self, at);
    else if (node->cuts)
        choose_branch(self, at);
    else if (node->declared != node->shape)
        choose_alternative(self, at);
}
