/* Scenarios are taken from each entry in turn, and their ties and threshold searches make a batch.
 * In each round, every search of the batch sends one probe. */
#include "search/boundary/boundary.h"

#include "core/progress.h"
#include "run/rounds.h"
#include "search/boundary/threshold.h"
#include "search/boundary/ties.h"

#include <stdlib.h>

enum {
    SEARCHES_AT_ONCE = 32,     /* so that a round keeps several processes busy */
    NUMBERS_PER_SCENARIO = 16, /* so that one with a long list leaves room for others */
    MAX_BATCH = SEARCHES_AT_ONCE + NUMBERS_PER_SCENARIO + RT_MAX_TIES,
    PROBES_PER_EDGE = RT_THRESHOLD_ANCHORS + 64, /* enough in any range */
};

/* A threshold search, or a tie, which has one probe. */
typedef struct {
    const rt_input_tree *tree;
    size_t steps;
    bool is_tie, is_over;
    rt_tie tie;
    rt_threshold_search threshold;
} item;

typedef struct {
    const rt_boundary_search *search;
    rt_boundary_counts *counts;
    rt_runner *runner;
    int64_t turn; /* of the next scenario of an entry */
    size_t entry;
    bool has_found_scenario; /* in this turn */

    rt_arena arena; /* for the batch */
    rt_input_tree trees[MAX_BATCH], draft;
    item items[MAX_BATCH];
    size_t tree_count, item_count;
    rt_buf text;
    rt_arena scratch; /* for one probe */
} searcher;

static bool may_have_boundaries(const rt_template *shape)
{
    for (size_t i = 0; i < shape->part_count && !shape->places.count; i++)
        if (may_have_boundaries(shape->parts[i].shape))
            return true;
    return shape->kind == RT_GEN_INT || shape->kind == RT_GEN_FLOAT ||
           (shape->kind == RT_GEN_LIST && shape->parts->shape->kind != RT_FIXED);
}

/* The entry's scenario for this turn, or -1. A large prime stride spreads turns over any sweep. */
static int64_t choose_scenario(const rt_boundary_search *search, const rt_entry *entry,
                               int64_t turn)
{
    rt_shard shard = search->shard;
    int64_t before = rt_shard_size(shard, entry->first),
            own = rt_shard_size(shard, entry->first + entry->count) - before;
    if (turn >= own || !(may_have_boundaries(entry->given) || may_have_boundaries(entry->steps)) ||
        !rt_words_have(search->rules, entry->rule))
        return -1;
    return rt_shard_first(shard) + (before + turn * 2147483647 % own) * rt_shard_stride(shard);
}

/* The number of the next scenario to vary, or -1 after the last. */
static int64_t next_scenario(searcher *self)
{
    const rt_corpus *corpus = self->search->corpus;
    for (int64_t number = -1; self->turn < self->search->max_probes;) {
        while (number < 0 && self->entry < corpus->entry_count)
            number = choose_scenario(self->search, &corpus->entries[self->entry++], self->turn);
        if (number >= 0 || !self->has_found_scenario) {
            self->has_found_scenario = number >= 0;
            return number;
        }
        self->turn++;
        self->entry = 0;
        self->has_found_scenario = false;
    }
    return -1;
}

/* How many threshold searches the rest of the budget can follow to their edges. */
static size_t searches_affordable(const searcher *self)
{
    const rt_boundary_counts *spent = self->counts;
    int64_t steps_each = spent->probes ? self->runner->steps / spent->probes
                                       : rt_runner_price(self->runner, self->search->longest_game);
    int64_t probes = RT_MIN(self->search->max_probes - spent->probes,
                            rt_runner_steps_left(self->runner) / RT_MAX(steps_each, 1));
    return (size_t)RT_MIN(RT_MAX(probes / PROBES_PER_EDGE, 1), SEARCHES_AT_ONCE);
}

/* How many steps to play after an edit of this node. */
static size_t steps_for(const searcher *self, const rt_input_tree *tree, size_t node)
{
    size_t steps = RT_MIN(tree->scenario.step_count, self->search->longest_game);
    size_t list = rt_input_tree_steps(tree), begun = 0;
    for (size_t at = list + 1; at <= node; at++)
        begun += tree->nodes[at].depth == 1;
    return node > list ? RT_MIN(steps, begun + RT_PROBE_LOOKAHEAD) : steps;
}

static void add_ties(searcher *self, const rt_input_tree *tree)
{
    rt_tie ties[RT_MAX_TIES];
    for (size_t i = 0, count = rt_ties_choose(tree, tree->scenario.seed, ties); i < count; i++) {
        size_t last = ties[i].kind == RT_TIE_ALL ? 0 : RT_MAX(ties[i].model, ties[i].changed);
        size_t steps = steps_for(self, tree, last) + (ties[i].kind == RT_TIE_ADDED);
        self->items[self->item_count++] =
            (item){.tree = tree, .steps = steps, .is_tie = true, .tie = ties[i]};
    }
}

/* Numbers are taken from `given` and from the steps by turns, starting at a place that the seed
 * chooses. Returns how many. */
static size_t add_thresholds(searcher *self, const rt_input_tree *tree, size_t most)
{
    size_t *numbers[2] = {0}, counts[2] = {0}, taken[2] = {0}, list = rt_input_tree_steps(tree);
    for (size_t at = 0; at < tree->count; at++)
        if (tree->nodes[at].kind == RT_INPUT_INT || tree->nodes[at].kind == RT_INPUT_FLOAT)
            *RT_PUSH(&self->arena, numbers[at > list], counts[at > list]) = at;
    most = RT_MIN(most, counts[0] + counts[1]);
    for (size_t i = 0; i < most; i++) {
        size_t part = (i + (size_t)(tree->scenario.seed >> 63)) % 2;
        part ^= taken[part] == counts[part];
        size_t node =
            numbers[part][(tree->scenario.seed % counts[part] + taken[part]++) % counts[part]];
        self->items[self->item_count++] = (item){
            .tree = tree, .threshold = rt_threshold_begin(tree, node, steps_for(self, tree, node))};
    }
    return most;
}

static void clear_batch(searcher *self)
{
    for (size_t i = 0; i < self->tree_count; i++)
        rt_input_tree_free(&self->trees[i]);
    self->tree_count = self->item_count = 0;
    rt_arena_reset(&self->arena);
}

/* Leaves the batch empty when the corpus has no more scenarios. */
RT_MUST_USE static bool fill_batch(searcher *self, rt_error *err)
{
    const rt_corpus *corpus = self->search->corpus;
    size_t wanted = searches_affordable(self), searches = 0;
    clear_batch(self);
    for (int64_t number; searches < wanted && self->item_count < SEARCHES_AT_ONCE &&
                         (number = next_scenario(self)) >= 0;) {
        rt_scenario scenario;
        if (!rt_corpus_scenario(corpus, number, &self->text, &scenario, err))
            return false;
        scenario.choosing = RT_EVENLY; /* a bot would cost too much, and move with each probe */
        size_t before = self->item_count;
        rt_input_tree *tree = &self->trees[self->tree_count++];
        *tree = rt_input_tree_of(&self->arena, &scenario, rt_corpus_entry_at(corpus, number));
        add_ties(self, tree);
        searches += add_thresholds(self, tree, RT_MIN(wanted, NUMBERS_PER_SCENARIO));
        if (self->item_count == before)
            rt_input_tree_free(&self->trees[--self->tree_count]);
    }
    return true;
}

/* False if the entry could not have made the probe. The scenario lasts until the next call. */
static bool write_probe(searcher *self, const item *it, int64_t at, size_t steps,
                        rt_scenario *scenario)
{
    rt_input_tree_copy(&self->draft, it->tree);
    if (it->is_tie)
        rt_tie_apply(it->tie, it->tree, &self->draft);
    else
        rt_threshold_place(&it->threshold, at, &self->draft);
    rt_input_tree_cut(&self->draft, steps);
    rt_arena_reset(&self->scratch);
    return rt_input_tree_write(&self->draft, &self->scratch, scenario);
}

static void add_probes(searcher *self, rt_round *round)
{
    int64_t most = self->search->max_probes - self->counts->probes;
    for (item *it = self->items;
         it < self->items + self->item_count && (int64_t)rt_round_size(round) < most; it++) {
        if (it->is_over)
            continue;
        rt_scenario scenario;
        size_t steps = it->steps;
        int64_t at = it->is_tie ? 0 : rt_threshold_next(&it->threshold, &steps);
        it->is_over = !write_probe(self, it, at, steps, &scenario);
        if (!it->is_over)
            rt_round_add(round, &scenario, it);
    }
}

static bool is_batch_over(const searcher *self)
{
    for (size_t i = 0; i < self->item_count; i++)
        if (!self->items[i].is_over)
            return false;
    return true;
}

/* The round stays empty once the corpus is used up, or the budget. */
static bool plan_probes(void *context, rt_round *round, rt_error *err)
{
    searcher *self = context;
    rt_progress("searching boundaries", self->counts->probes, self->search->max_probes);
    for (add_probes(self, round); rt_round_size(round) == 0 && is_batch_over(self);
         add_probes(self, round)) {
        if (!fill_batch(self, err))
            return false;
        if (self->item_count == 0)
            break;
    }
    return true;
}

static void take_point(searcher *self, item *it, const rt_trace *traces[2], bool is_marked)
{
    const rt_boundary_search *search = self->search;
    rt_probed_value point = rt_point_of(&self->arena, traces, &search->fields);
    rt_span edges[2];
    point.is_marked = is_marked;
    for (size_t i = 0, count = rt_threshold_take(&it->threshold, point, edges); i < count; i++) {
        self->counts->edges++;
        for (const rt_probed_value *end = edges[i].ends; end < edges[i].ends + 2; end++) {
            rt_scenario scenario;
            if (end->is_marked && write_probe(self, it, end->at, edges[i].steps, &scenario))
                search->keep(search->context, &scenario);
        }
    }
    it->is_over = rt_threshold_is_over(&it->threshold);
}

static bool take_probe(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    searcher *self = context;
    const rt_boundary_search *search = self->search;
    item *it = tag;
    (void)err;
    bool is_marked = search->judge(search->context, traces);
    if (it->is_tie && is_marked)
        search->keep(search->context, &traces[traces[0] ? 0 : 1]->scenario);
    if (it->is_tie)
        it->is_over = true;
    else
        take_point(self, it, traces, is_marked);
    self->counts->probes++;
    return true;
}

rt_work_end rt_boundary_run(rt_runner *runner, const rt_boundary_search *search,
                            rt_boundary_counts *counts, rt_error *err)
{
    searcher *self = rt_alloc(1, sizeof *self);
    self->search = search;
    self->counts = counts;
    self->runner = runner;
    *counts = (rt_boundary_counts){0};
    rt_work_end end =
        rt_runner_search(runner, (rt_search){plan_probes, take_probe, .context = self}, err);
    clear_batch(self);
    rt_input_tree_free(&self->draft);
    rt_arena_free(&self->arena);
    rt_arena_free(&self->scratch);
    rt_buf_free(&self->text);
    free(self);
    return end;
}
