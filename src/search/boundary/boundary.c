/* Scenarios are taken from each entry in turn, and their ties and threshold searches make a batch.
 * A batch goes in rounds: each search sends one probe, and all come back before the next round. So
 * every choice rests on a fixed set of traces, and never on how many happened to be in flight. */
#include "search/boundary/boundary.h"

#include "core/progress.h"

#include "search/boundary/threshold.h"
#include "search/boundary/ties.h"

#include <stdlib.h>

enum {
    SEARCHES_AT_ONCE = 32,
    NUMBERS_PER_SCENARIO = 16,
    MAX_BATCH = SEARCHES_AT_ONCE + NUMBERS_PER_SCENARIO + RT_MAX_TIES,
    PROBES_PER_EDGE = RT_THRESHOLD_ANCHORS + 64, /* enough in any range */
    MAX_LOST_PROCESSES = 32,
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
    int64_t build_count, lost_processes;
    bool has_timed_out;
    int64_t turn; /* of the next scenario of an entry */
    size_t entry;
    bool has_found_scenario; /* in this turn */

    rt_arena arena; /* for the batch */
    rt_input_tree trees[MAX_BATCH], draft;
    item items[MAX_BATCH];
    size_t tree_count, item_count;
    rt_buf text;

    /* `counts` takes these in only at the end of a round. */
    struct {
        size_t cursor;
        int64_t sent, received, steps_asked, steps_played;
    } round;
} searcher;

static bool may_have_boundaries(const rt_template *shape)
{
    for (size_t i = 0; i < shape->part_count; i++)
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
    int64_t steps_each = spent->probes ? spent->steps / spent->probes
                                       : self->build_count * (int64_t)self->search->longest_game;
    int64_t probes = RT_MIN(self->search->max_probes - spent->probes,
                            (self->search->max_steps - spent->steps) / RT_MAX(steps_each, 1));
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
    return rt_input_tree_write(&self->draft, &self->text, scenario);
}

static bool is_affordable(const searcher *self, size_t steps)
{
    return !self->counts->gave_up &&
           self->counts->probes + self->round.sent < self->search->max_probes &&
           self->counts->steps + self->round.steps_asked + self->build_count * (int64_t)steps <=
               self->search->max_steps;
}

/* The next item of this round that has a probe to send, or NULL. */
static item *next_in_round(searcher *self, rt_scenario *scenario)
{
    while (self->round.cursor < self->item_count) {
        item *it = &self->items[self->round.cursor++];
        if (it->is_over)
            continue;
        size_t steps = it->steps;
        int64_t at = it->is_tie ? 0 : rt_threshold_next(&it->threshold, &steps);
        if (!is_affordable(self, steps))
            continue;
        it->is_over = !write_probe(self, it, at, steps, scenario);
        if (!it->is_over)
            return it;
    }
    return NULL;
}

static bool is_batch_over(const searcher *self)
{
    for (size_t i = 0; i < self->item_count; i++)
        if (!self->items[i].is_over)
            return false;
    return true;
}

/* After a time-out or many crashes the caller has a failure to report, and more are costly. */
static void end_round(searcher *self)
{
    rt_boundary_counts *counts = self->counts;
    counts->probes += self->round.received;
    counts->steps += self->round.steps_played;
    memset(&self->round, 0, sizeof self->round);
    if (self->has_timed_out)
        counts->gave_up = "a time-out";
    else if (self->lost_processes >= MAX_LOST_PROCESSES)
        counts->gave_up = "too many crashes";
    rt_progress("searching boundaries", counts->probes, self->search->max_probes);
}

static rt_feed next_probe(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    searcher *self = context;
    while (!(*tag = next_in_round(self, scenario))) {
        if (self->round.received < self->round.sent)
            return RT_FEED_NOTHING;
        bool has_sent = self->round.sent > 0, needs_batch = is_batch_over(self);
        end_round(self);
        if (needs_batch && !fill_batch(self, err))
            return RT_FEED_FAILED;
        if (needs_batch ? self->item_count == 0 : !has_sent)
            return RT_FEED_NOTHING; /* the corpus is used up, or the budget */
    }
    self->round.sent++;
    self->round.steps_asked += self->build_count * (int64_t)scenario->step_count;
    return RT_FEED_SCENARIO;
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

static void count_trace(searcher *self, const rt_trace *trace)
{
    self->round.steps_played += rt_trace_cost(trace);

    self->lost_processes += rt_trace_ended_process(trace);
    self->has_timed_out |= trace->status == RT_TIMED_OUT;
}

static bool take_probe(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    searcher *self = context;
    const rt_boundary_search *search = self->search;
    item *it = tag;
    (void)err;
    for (size_t side = 0; side < 2; side++)
        if (traces[side])
            count_trace(self, traces[side]);
    bool is_marked = search->judge(search->context, traces);
    if (it->is_tie && is_marked)
        search->keep(search->context, &traces[traces[0] ? 0 : 1]->scenario);
    if (it->is_tie)
        it->is_over = true;
    else
        take_point(self, it, traces, is_marked);
    self->round.received++;
    return true;
}

rt_work_end rt_boundary_run(const rt_builds *builds, const rt_boundary_search *search,
                            rt_boundary_counts *counts, rt_error *err)
{
    searcher *self = rt_alloc(1, sizeof *self);
    self->search = search;
    self->counts = counts;
    self->build_count = (builds->pools[0] != NULL) + (builds->pools[1] != NULL);
    *counts = (rt_boundary_counts){0};

    rt_work_end end = rt_drive(builds, (rt_task){next_probe, take_probe, self}, err);
    end_round(self);

    clear_batch(self);
    rt_input_tree_free(&self->draft);
    rt_arena_free(&self->arena);
    rt_buf_free(&self->text);
    free(self);
    return end;
}
