/* A named value is given to only some of the places that can take it, since its effect may need a
 * contrast: one player with the item, and one without. */
#include "search/aim/inputs.h"

#include "input/template_query.h"
#include "search/input_tree.h"

#include <math.h>

enum {
    ANY_ENTRY_ONE_IN = 4, /* a change may be reached by a way that its names do not tell */
    KEPT_ENTRIES = 64,    /* for a change: a table may name a card in thousands of rows */
    NUMBER_ONE_IN = 4,    /* of those in the change, most have nothing to do with a given field */
};

static const double SURE_WEIGHT = 0.5; /* of a name that is used at the full chance */

typedef struct {
    rt_mention mention;
    const rt_template *shape;
} named_alternative;

typedef RT_ARRAY(named_alternative) named_alternatives;

typedef struct rt_named_entries {
    struct {
        const rt_entry *entry;
        double weight;
    } at[KEPT_ENTRIES];
    size_t count;
} named_entries;

static bool comes_up(rt_aimed_inputs *self, double chance)
{
    return rt_runner_random_real(self->runner) < chance;
}

static size_t below(rt_aimed_inputs *self, size_t count)
{
    return rt_runner_random_below(self->runner, count);
}

/* Adds what the template's fixed values mention, each with `owner` as its shape. */
static void collect(rt_names *names, rt_arena *arena, const rt_template *shape,
                    const rt_template *owner, named_alternatives *found)
{
    const rt_mentions mentions = shape->kind == RT_FIXED
                                     ? rt_mentions_in_value(names, arena, shape->value)
                                     : (rt_mentions){0};
    RT_FOR_EACH (rt_mention, mention, mentions)
        *RT_PUSH(arena, found->at, found->count) = (named_alternative){*mention, owner};
    for (size_t i = 0; shape->kind != RT_FIXED && i < shape->part_count; i++)
        collect(names, arena, shape->parts[i].shape, owner, found);
}

static void note_entry(named_entries *entries, const rt_entry *entry, double weight)
{
    size_t at = entries->count - (entries->count && entries->at[entries->count - 1].entry == entry);
    for (size_t i = 0; at == KEPT_ENTRIES && i < KEPT_ENTRIES; i++)
        at = entries->at[i].weight < weight ? i : at;
    if (at == KEPT_ENTRIES)
        return;
    entries->count = RT_MAX(entries->count, at + 1);
    entries->at[at].entry = entry;
    entries->at[at].weight = fmax(entries->at[at].weight, weight);
}

rt_aimed_inputs rt_aimed_inputs_of(const rt_corpus *corpus, rt_names *names, rt_runner *runner)
{
    rt_aimed_inputs self = {
        corpus, names, runner, .by_template.arena = names->arena,
        .entries = RT_NEW(names->arena, named_entries, names->edit->changes.count + 1)};
    rt_arena scratch = {0};
    for (const rt_entry *entry = corpus->entries; entry < corpus->entries + corpus->entry_count;
         entry++) {
        named_alternatives found = {0};
        rt_arena_reset(&scratch);
        collect(names, &scratch, entry->given, NULL, &found);
        collect(names, &scratch, entry->steps, NULL, &found);
        RT_FOR_EACH (named_alternative, it, found)
            RT_FOR_EACH (rt_name_use, use, it->mention.match.name->uses)
                note_entry(&self.entries[use->change], entry,
                           rt_mention_weight(&it->mention, use->change));
    }
    rt_arena_free(&scratch);
    return self;
}

bool rt_aimed_inputs_have(const rt_aimed_inputs *self, size_t change)
{
    return self->entries[change].count > 0;
}

const rt_entry *rt_aimed_inputs_choose_entry(rt_aimed_inputs *self, size_t change)
{
    const named_entries *named = &self->entries[change];
    const rt_entry *chosen = &self->corpus->entries[below(self, self->corpus->entry_count)];
    double total = 0;
    for (size_t i = 0, count = below(self, ANY_ENTRY_ONE_IN) ? named->count : 0; i < count; i++) {
        total += named->at[i].weight;
        chosen = comes_up(self, named->at[i].weight / total) ? named->at[i].entry : chosen;
    }
    return chosen;
}

static const named_alternatives *alternatives_of(rt_aimed_inputs *self, const rt_template *declared)
{
    rt_arena *arena = self->by_template.arena;
    uintptr_t address = (uintptr_t)declared;
    rt_table_entry *entry =
        rt_table_put(&self->by_template, (rt_str){(const char *)&address, sizeof address});
    if (!entry->value) {
        const rt_choices choices = rt_template_choices(arena, declared);
        entry->value = RT_NEW(arena, named_alternatives, 1);
        for (size_t i = 0; choices.count > 1 && i < choices.count; i++)
            collect(self->names, arena, choices.at[i], choices.at[i], entry->value);
    }
    return entry->value;
}

typedef struct {
    rt_aimed_inputs *inputs;
    rt_arena *arena;
    rt_input_variation how;
    rt_input_tree tree;
} variation;

static const rt_value *any_value(variation *self, const rt_template *shape)
{
    uint64_t key = rt_runner_random(self->inputs->runner);
    return rt_template_value(self->arena, shape, key,
                             (int64_t)below(self->inputs, (size_t)shape->combinations));
}

/* Unless the value is NULL, or its list must have it only once and has it already. */
static void set(variation *self, size_t at, const rt_value *value)
{
    rt_input_tree *tree = &self->tree;
    size_t parent = at;
    while (parent > 0 && tree->nodes[parent].depth >= tree->nodes[at].depth &&
           tree->nodes[at].depth)
        parent--;
    const rt_template *list = tree->nodes[parent].shape;
    RT_EACH (item, list && list->unique ? rt_input_tree_value(tree, self->arena, parent) : NULL)
        value = rt_value_equal(item, value) ? NULL : value;
    if (value)
        rt_input_tree_set(tree, self->arena, at, value);
}

/* A word that many values share, as "Potion" may be, weighs no more in all of them than in one. */
static double weight_of(const named_alternative *alternative, size_t change)
{
    const rt_name_match match = alternative->mention.match;
    return rt_mention_weight(&alternative->mention, change) /
           (match.part < 1 ? sqrt((double)RT_MAX(match.name->texts, 1)) : 1);
}

static const rt_value *named_value(variation *self, const rt_input_node *node)
{
    const rt_template *chosen = NULL;
    double total = 0;
    RT_FOR_EACH (named_alternative, it, *alternatives_of(self->inputs, node->declared)) {
        double weight = weight_of(it, self->how.change);
        total += weight;
        chosen = weight > 0 && comes_up(self->inputs, weight / total) ? it->shape : chosen;
    }
    bool is_due = chosen && comes_up(self->inputs, self->how.named * fmin(total / SURE_WEIGHT, 1));
    return is_due ? any_value(self, chosen) : NULL;
}

/* One of the change's own numbers, or one next to that. A field that it names gets one more often,
 * or else an end of its range. */
static const rt_value *named_number(variation *self, const rt_input_node *node)
{
    rt_names *names = self->inputs->names;
    const rt_numbers numbers = names->numbers[self->how.change];
    const rt_name_matches matches = rt_names_match(names, self->arena, node->key);
    double weight = 1 / (double)NUMBER_ONE_IN;
    RT_FOR_EACH (rt_name_match, match, matches)
        weight = fmax(weight, rt_name_weight(match->name, self->how.change) * match->part);
    size_t pick = below(self->inputs, numbers.count + 1);
    if (!comes_up(self->inputs, self->how.named * weight))
        return NULL;
    if (pick == numbers.count)
        return weight < SURE_WEIGHT     ? NULL
               : below(self->inputs, 2) ? node->shape->lo
                                        : node->shape->hi;
    size_t side = below(self->inputs, 4);
    const rt_value *number =
        rt_value_number(self->arena, numbers.at[pick] + (side == 0) - (side == 1));
    return rt_template_admits(node->shape, number) ? number : NULL;
}

static bool is_generated(const rt_input_node *node)
{
    return node->declared && node->declared->kind > RT_ITEMS;
}

/* A list is seldom made anew, since that loses all that was right about it. */
static double share_of_change(const rt_input_node *node)
{
    return !is_generated(node) ? 0 : node->kind == RT_INPUT_LIST ? 0.25 : 1;
}

static void vary_tree(variation *self)
{
    rt_input_tree *tree = &self->tree;
    double places = 0;
    for (size_t at = 0, end = rt_input_tree_steps(tree); at < end; at++)
        places += share_of_change(&tree->nodes[at]);
    size_t step = 0;
    bool is_given = true;
    for (size_t at = 0; at < tree->count; at++) {
        const rt_input_node *node = &tree->nodes[at];
        is_given &= at == 0 || node->depth > 0;
        step += !is_given && node->depth == 1;
        if (!node->declared || node->declared->kind == RT_FIXED ||
            (!is_given && step <= self->how.kept_steps))
            continue;
        if (is_given ? comes_up(self->inputs,
                                self->how.fresh_given * share_of_change(node) / fmax(places, 1))
                     : node->depth == 1 && node->declared->combinations == 1)
            set(self, at, any_value(self, node->declared));
        set(self, at, named_value(self, &tree->nodes[at]));
        if (tree->nodes[at].kind == RT_INPUT_INT || tree->nodes[at].kind == RT_INPUT_FLOAT)
            set(self, at, named_number(self, &tree->nodes[at]));
    }
}

void rt_aimed_inputs_vary(rt_aimed_inputs *self, rt_arena *arena, rt_input_variation how,
                          rt_scenario *scenario)
{
    const rt_entry *entry = rt_corpus_entry_of(self->corpus, scenario);
    if (!entry || (entry->given->kind == RT_FIXED && entry->steps->kind == RT_FIXED))
        return;
    variation work = {self, arena, how, rt_input_tree_of(arena, scenario, entry)};
    rt_scenario varied;
    vary_tree(&work);
    if (rt_input_tree_write(&work.tree, arena, &varied))
        *scenario = varied;
    rt_input_tree_free(&work.tree);
}
