/* Many scenarios share one pool, so that none waits for a round trip.
 *
 * A scenario explores its tree, and samples if that fails. Its requests form a fixed sequence and
 * traces come back in order, so `sent` and `received` are two cursors over that sequence, and
 * nothing is stored for a request in flight.
 *
 * A scenario whose trace calls a pool that is not known yet holds its traces, and waits. Pools are
 * followed only when all open scenarios wait, and in their order, so timing decides nothing. */
#include "search/odds/enumerate.h"

#include "core/progress.h"
#include "run/confirm.h"
#include "search/odds/advice.h"
#include "search/odds/held.h"
#include "search/odds/ignored.h"
#include "search/odds/leaf_sample.h"
#include "search/odds/pool_results.h"
#include "search/odds/pool_test.h"
#include "search/odds/probe.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_OPEN = 1024,     /* scenarios at once, which keeps every process busy */
    CAUTIOUS_WINDOW = 8, /* in flight, of a tree that will probably be sampled */
};

/* The two tests are those of pool_test.h, and come after a tree is whole. */
typedef enum { EXPLORING, PROBING, SAMPLING, TESTING_ALL, TESTING_SOME, ENDING } phase;

typedef struct open_scenario {
    rt_arena arena;
    size_t index;
    void *state;
    rt_scenario scenario;
    bool one_seed;

    phase phase;
    rt_tree tree;
    int64_t budget;
    bool looks_too_wide; /* to judge by its first trace */
    rt_probe probe;
    int64_t cuts; /* runs that led to no leaf */
    rt_tree_cursor sent, received;
    int64_t samples_sent, samples;
    int64_t in_flight, stale; /* the first `stale` in flight belong to a phase that is over */

    rt_held_traces held; /* these count as in flight */
    size_t unknown_call; /* in the first of them */
    rt_pool_test test;

    rt_leaf_sample kept;
    bool is_whole; /* every leaf or sample was visited */
    rt_enumerated result;

    bool is_ready;
    struct open_scenario *next; /* among the ready, or among the free */
} open_scenario;

typedef struct {
    rt_runner *runner;
    rt_pool *pool;
    rt_enumeration_limits limits;
    const rt_enumeration *caller;
    open_scenario *ready, *free;
    RT_ARRAY(open_scenario *) waiting;
    size_t opened, ended;
    rt_kept_leaves *rechecks;   /* for each scenario */
    rt_ignored_sample *ignored; /* the same */
    rt_arena arena, scratch, request;
    rt_buf text, preferred;
} enumerator;

static void enter(open_scenario *s, phase next, int64_t samples)
{
    s->phase = next;
    s->samples = samples;
    s->stale = s->in_flight;
}

static void begin_sampling(enumerator *self, open_scenario *s, const char *why)
{
    self->caller->restart(s->state);
    s->result = (rt_enumerated){.why_sampled = why};
    s->kept.count = 0;
    enter(s, self->limits.samples ? SAMPLING : ENDING, self->limits.samples);
}

/* `last` may be NULL. */
static void give_up_tree(enumerator *self, open_scenario *s, const rt_leaf *last)
{
    const char *advice = !last ? NULL
                               : rt_pool_advice(&s->arena, last->steps, last->trace->pools,
                                                self->caller->ignored_draws);
    begin_sampling(
        self, s,
        rt_format(&s->arena, "its dice can fall in more than %" PRId64 " way%s (--budget)%s%s",
                  s->budget, rt_plural(s->budget), advice ? "; " : "", advice ? advice : ""));
    s->result.advice = advice;
}

/* What is in flight when a tree is given up is wasted, so one that is likely to be keeps few. */
static bool has_request(open_scenario *s, rt_tree_path *path)
{
    *path = s->phase == PROBING ? s->probe.next : (rt_tree_path){0};
    if (rt_held_first(&s->held))
        return false;
    switch (s->phase) {
    case EXPLORING:
        return !(s->looks_too_wide && s->in_flight >= CAUTIOUS_WINDOW + s->result.leaves / 4) &&
               rt_tree_next(&s->tree, &s->sent, path);
    case PROBING:
        return s->in_flight == 0;
    case SAMPLING:
        return s->samples_sent < s->samples;
    case TESTING_ALL:
        return rt_tree_next(&s->tree, &s->sent, path);
    case TESTING_SOME:
        return s->test.unsent > 0;
    default:
        return false;
    }
}

static rt_scenario write_request(enumerator *self, open_scenario *s, rt_tree_path path)
{
    rt_scenario request = s->scenario;
    request.marks_pools |= self->caller->pools && s->phase != SAMPLING;
    s->in_flight++;
    if (s->phase == TESTING_SOME) {
        rt_arena_reset(&self->request);
        return rt_pool_test_next(&s->test, &request, &self->request);
    }
    if (s->phase == SAMPLING && !s->one_seed)
        request.seed = rt_dice_mix((uint64_t)s->samples_sent);
    s->samples_sent += s->phase == SAMPLING;
    self->text.len = self->preferred.len = 0;
    rt_tree_write_forced(&s->tree, path, false, &self->text);
    rt_tree_write_preferred(path, &self->preferred);
    request.forced = rt_buf_str(&self->text);
    request.preferred = rt_buf_str(&self->preferred);
    request.is_brief = s->phase == EXPLORING && rt_tree_has_long_choice(path);
    return request;
}

static rt_tree_growth grow(enumerator *self, rt_tree *tree, rt_tree_path *path, const rt_leaf *leaf,
                           int64_t budget)
{
    const rt_trace *trace = leaf->trace;
    const rt_moves moves = trace->moves.len ? rt_trace_moves(&self->scratch, trace) : (rt_moves){0};
    if (trace->scenario.is_brief)
        rt_tree_restore_options(&self->scratch, *path, leaf->steps, moves);
    return rt_tree_grow(tree, path, leaf->steps, moves, budget);
}

static void go_on_probing(enumerator *self, open_scenario *s, rt_probe_step step,
                          const rt_leaf *last)
{
    if (step == RT_PROBE_TOO_WIDE)
        give_up_tree(self, s, last);
    else
        s->phase = step == RT_PROBE_FURTHER ? PROBING : EXPLORING;
}

/* Its forks go into a tree of their own, since exploring will find them again. It will also tell
 * if the engine is not deterministic. */
static void receive_probe(enumerator *self, open_scenario *s, const rt_leaf *leaf)
{
    rt_tree aside = rt_tree_bare(&s->tree);
    rt_tree_path path = s->probe.next;
    bool is_stable = grow(self, &aside, &path, leaf, s->budget) != RT_TREE_UNSTABLE;
    go_on_probing(self, s, rt_probe_take(&s->probe, is_stable ? &path : NULL), leaf);
}

static void count_leaf(enumerator *self, open_scenario *s, rt_tree_path path, const rt_leaf *leaf)
{
    s->result.leaves++;
    if (!self->caller->skips_rechecks)
        rt_leaf_sample_offer(&s->kept, s->result.leaves, path, leaf, &s->arena, &self->scratch,
                             &self->text);
    if (self->caller->ignored_draws.count && self->caller->answer && s->phase == EXPLORING)
        rt_ignored_sample_offer(&self->ignored[s->index], self->caller, leaf, &self->arena,
                                &self->scratch);
    if (self->caller->visit(s->state, leaf) == RT_VISIT_NO_MORE)
        enter(s, ENDING, 0);
}

static void receive_sample(enumerator *self, open_scenario *s, rt_leaf leaf)
{
    const rt_fraction weight = rt_fraction_of(&self->scratch, 1, (uint64_t)s->samples);
    leaf.weight = &weight;
    count_leaf(self, s, (rt_tree_path){0}, &leaf);
    s->is_whole = s->phase == SAMPLING && s->result.leaves == s->samples;
}

static void finish_tree(open_scenario *s)
{
    s->is_whole = true;
    rt_fraction_add(&s->arena, &s->result.unfollowed, &s->tree.unfollowed_in_pools);
    s->result.exact = rt_fraction_is_zero(&s->result.unfollowed);
    rt_pool_test_plan plan =
        rt_pool_test_begin(&s->test, s->scenario.seed, s->result.exact, s->budget);
    s->phase = plan == RT_TEST_ALL_WAYS    ? TESTING_ALL
               : plan == RT_TEST_SOME_WAYS ? TESTING_SOME
                                           : ENDING;
    if (plan == RT_TEST_ALL_WAYS) {
        s->tree = rt_tree_bare(&s->tree);
        s->sent = s->received = (rt_tree_cursor){0};
    }
}

static void receive_test(enumerator *self, open_scenario *s, const rt_leaf *game)
{
    const char *unsound = rt_pool_test_judge(&s->test, game, &self->scratch, &self->text);
    rt_tree_path path;
    if (unsound) {
        s->result.unsound = rt_format(&s->arena, "%s", unsound);
    } else if (s->phase == TESTING_ALL && rt_tree_next(&s->tree, &s->received, &path)) {
        for (size_t i = 0; i < game->steps.count; i++)
            game->steps.at[i].pooled = NULL;
        rt_tree_growth growth = grow(self, &s->tree, &path, game, INT32_MAX);
        s->result.unstable = growth == RT_TREE_UNSTABLE ? rt_other_rolls : NULL;
    }
    if (rt_enumerated_is_spoilt(&s->result))
        enter(s, ENDING, 0);
}

static void receive_leaf(enumerator *self, open_scenario *s, rt_leaf leaf)
{
    rt_fraction weight = {0};
    leaf.weight = &weight;
    rt_tree_path path;
    rt_tree_next(&s->tree, &s->received, &path);
    bool is_first = !path.fork;
    rt_tree_growth growth = grow(self, &s->tree, &path, &leaf, s->budget);
    if (growth == RT_TREE_UNSTABLE) {
        s->result.unstable =
            rt_pool_has_bots(self->pool)
                ? rt_format(&s->arena, "%s; if a bot chose otherwise, `ruletrace doctor` says so",
                            rt_other_rolls)
                : rt_other_rolls;
        enter(s, ENDING, 0);
        return;
    }
    if (growth == RT_TREE_GROWN || growth == RT_TREE_CUT)
        weight = rt_tree_weight(&self->scratch, path);
    if (growth == RT_TREE_CUT) {
        rt_fraction_add(&s->arena, &s->result.unfollowed, &weight);
        s->result.exact = false;
        s->cuts++;
    } else { /* a leaf of a tree that is given up is a true run too, and may be a counter-example */
        leaf.ways = rt_tree_ways(path);
        count_leaf(self, s, path, &leaf);
        if (self->caller->pools)
            rt_pool_test_add_leaf(&s->test, &leaf, &self->scratch, &self->text);
    }
    if (s->phase == ENDING)
        return;
    s->looks_too_wide |= is_first && rt_tree_estimate(path, 0) > (double)s->budget;
    if (growth == RT_TREE_BOT_ROLLS)
        begin_sampling(self, s, rt_bot_rolls);
    else if (growth == RT_TREE_TOO_DEEP)
        begin_sampling(self, s, "its runs of dice are too long to follow (--budget)");
    else if (growth == RT_TREE_TOO_WIDE || (s->looks_too_wide && self->limits.max_steps))
        give_up_tree(self, s, &leaf);
    else if (s->result.leaves + s->cuts == s->tree.leaves)
        finish_tree(s);
    else if (is_first)
        go_on_probing(self, s, rt_probe_begin(&s->probe, path, s->budget), &leaf);
}

static void make_ready(enumerator *self, open_scenario *s)
{
    if (s->is_ready)
        return;
    s->is_ready = true;
    s->next = self->ready; /* the newest first, so that few trees are large at once */
    self->ready = s;
}

static void spoil(open_scenario *s, const rt_enumerated *by)
{
    rt_enumerated_overturn(&s->result, by, &s->arena);
    enter(s, ENDING, 0);
}

/* False if it must wait for a pool. */
static bool receive(enumerator *self, open_scenario *s, const rt_trace *trace)
{
    bool stale = s->stale > 0, is_fault = rt_trace_is_fault(trace);
    rt_leaf leaf = {.trace = trace};
    rt_pool_reading read = {.unknown = SIZE_MAX};
    rt_arena_reset(&self->scratch);
    if (!stale && !is_fault)
        leaf.steps = rt_trace_steps(&self->scratch, trace);
    if (!stale && !is_fault && self->caller->pools)
        read = rt_dice_pools_read(self->caller->pools, trace, leaf.steps, &s->tree.pinned,
                                  &self->scratch);
    s->unknown_call = read.unknown;
    if (!read.unsound && read.unknown != SIZE_MAX && s->phase <= PROBING)
        return false;
    s->stale -= stale;
    s->in_flight--;
    if (stale) /* how many those are depends on timing */
        rt_runner_refund(self->runner, trace);
    if (is_fault && !s->result.fault)
        spoil(s, &(rt_enumerated){.fault = trace});
    else if (stale)
        return true;
    else if (read.unsound)
        spoil(s, &(rt_enumerated){.unsound = read.unsound});
    else if (s->phase == EXPLORING)
        receive_leaf(self, s, leaf);
    else if (s->phase == PROBING)
        receive_probe(self, s, &leaf);
    else if (s->phase == SAMPLING)
        receive_sample(self, s, leaf);
    else
        receive_test(self, s, &leaf);
    return true;
}

static bool take_leaf(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    enumerator *self = context;
    open_scenario *s = tag;
    bool was_waiting = rt_held_first(&s->held);
    (void)err;
    if (rt_trace_is_fault(traces[0]) && !s->result.fault)
        rt_pool_cancel(self->pool, s);
    if (was_waiting || !receive(self, s, traces[0]))
        rt_held_add(&s->held, traces[0]);
    if (!was_waiting && rt_held_first(&s->held))
        *RT_PUSH(&self->arena, self->waiting.at, self->waiting.count) = s;
    make_ready(self, s);
    if (self->caller->phase)
        rt_progress(self->caller->phase, (int64_t)self->ended, (int64_t)self->caller->count);
    return true;
}

static int compare_places(const void *left, const void *right)
{
    size_t a = (*(open_scenario *const *)left)->index, b = (*(open_scenario *const *)right)->index;
    return (a > b) - (a < b);
}

RT_MUST_USE static rt_work_end follow_pools(enumerator *self, rt_error *err)
{
    rt_work_end end = RT_WORK_DONE;
    qsort(self->waiting.at, self->waiting.count, sizeof(open_scenario *), compare_places);
    for (size_t i = 0; i < self->waiting.count; i++) {
        open_scenario *s = self->waiting.at[i];
        for (const rt_trace *trace; end == RT_WORK_DONE && (trace = rt_held_first(&s->held));) {
            rt_enumerated failure = {0};
            if (receive(self, s, trace))
                rt_held_drop_first(&s->held);
            else
                end = rt_follow_pool(self->caller->pools, &s->scenario, trace, s->unknown_call,
                                     &s->arena, &failure, err);
            if (rt_enumerated_is_spoilt(&failure))
                spoil(s, &failure);
        }
        make_ready(self, s);
    }
    self->waiting.count = 0;
    return end;
}

static void open_next(enumerator *self)
{
    const rt_enumeration *caller = self->caller;
    open_scenario *s = self->free;
    self->free = s->next;
    *s = (open_scenario){
        .index = self->opened++, .budget = self->limits.budget, .result.exact = true};
    s->scenario = caller->scenario(caller->context, s->index, &s->arena, &s->one_seed);
    s->state = caller->begin(caller->context, s->index, &s->arena);
    s->tree = rt_tree_of(&s->arena, &s->scenario);
    s->tree.ignored_draws = caller->ignored_draws;
    s->tree.most_remote_rolls = self->limits.remote_rolls ? self->limits.remote_rolls : s->budget;
    self->ignored[s->index].index = s->index;
    s->test = (rt_pool_test){caller, s->index, &s->tree.pinned, .arena = &s->arena};
    if (self->limits.max_steps)
        s->budget = RT_MIN(s->budget, self->limits.max_steps / (int64_t)s->scenario.step_count -
                                          self->limits.rechecks);
    if (s->one_seed)
        enter(s, SAMPLING, 1);
    else if (rt_pool_greeting(self->pool)->own_dice)
        begin_sampling(self, s, "the engine keeps its own dice");
    else if (s->budget < 1)
        give_up_tree(self, s, NULL);
    make_ready(self, s);
}

static void plan_rechecks(enumerator *self, const open_scenario *s)
{
    int64_t runs =
        rt_rechecks_of_one(self->limits, self->pool, self->caller->count * s->scenario.step_count);
    rt_kept_leaves *plan = &self->rechecks[s->index];
    *plan = rt_leaf_sample_keep(s->kept, &s->tree, runs, &self->arena);
    plan->takes_any_seed =
        !s->result.why_sampled && !s->one_seed && self->ignored[s->index].seen == 0;
}

static void free_scenario(open_scenario *s)
{
    rt_digest_set_free(&s->test.leaves);
    rt_held_free(&s->held);
    rt_arena_free(&s->arena);
}

static void close_scenario(enumerator *self, open_scenario *s)
{
    if (s->result.fault && s->result.fault->status == RT_CRASHED &&
        s->result.fault->fault_cause != RT_WRONG_DICE)
        self->rechecks[s->index] = rt_keep_crash(s->result.fault, &self->arena);
    else if (s->is_whole && !rt_enumerated_is_spoilt(&s->result) && !self->caller->skips_rechecks)
        plan_rechecks(self, s);
    if (!s->is_whole || s->result.why_sampled || rt_enumerated_is_spoilt(&s->result))
        self->ignored[s->index].kept.count = 0;
    s->result.has_open_choices = s->tree.has_open_choices;
    s->result.has_pools = s->tree.has_pools && !s->result.why_sampled;
    self->caller->end(s->state, &s->result);
    free_scenario(s);
    s->next = self->free;
    self->free = s;
    self->ended++;
}

static rt_feed next_leaf(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    enumerator *self = context;
    (void)err;
    while (self->ready || (self->free && self->opened < self->caller->count)) {
        if (!self->ready)
            open_next(self);
        open_scenario *s = *tag = self->ready;
        assert(s);
        rt_tree_path path;
        if (has_request(s, &path)) {
            *scenario = write_request(self, s, path);
            return RT_FEED_SCENARIO;
        }
        self->ready = s->next;
        s->is_ready = false;
        if (s->in_flight == 0)
            close_scenario(self, s);
    }
    return RT_FEED_NOTHING;
}

rt_work_end rt_enumerate(rt_runner *build, rt_enumeration_limits limits,
                         const rt_enumeration *enumeration, rt_error *err)
{
    enumerator self = {.runner = build,
                       .pool = build->pools[0],
                       .limits = rt_fit_limits(limits, build->pools[0]),
                       .caller = enumeration};
    size_t slot_count = RT_MIN(enumeration->count, MAX_OPEN);
    open_scenario *slots = RT_NEW(&self.arena, open_scenario, slot_count);
    for (size_t i = 0; i < slot_count; i++) {
        slots[i].next = self.free;
        self.free = &slots[i];
    }
    self.rechecks = RT_NEW(&self.arena, rt_kept_leaves, enumeration->count);
    self.ignored = RT_NEW(&self.arena, rt_ignored_sample, enumeration->count);

    const rt_task task = {next_leaf, take_leaf, &self};
    rt_work_end end = rt_runner_play(build, task, err);
    while (end == RT_WORK_DONE && self.waiting.count &&
           (end = follow_pools(&self, err)) == RT_WORK_DONE)
        end = rt_runner_play(build, task, err);
    if (end == RT_WORK_DONE && !enumeration->skips_rechecks)
        end = rt_recheck_leaves(build, enumeration, self.rechecks,
                                limits.max_steps ? 0 : RT_FRESH_ROUNDS + limits.fresh_rounds, err);
    for (size_t i = 0; i < enumeration->count && end == RT_WORK_DONE; i++)
        if (!self.rechecks[i].is_overturned)
            end = rt_ignored_sample_test(&self.ignored[i], build, enumeration, err);

    for (size_t i = 0; i < slot_count; i++)
        free_scenario(&slots[i]);
    rt_arena_free(&self.arena);
    rt_arena_free(&self.scratch);
    rt_arena_free(&self.request);
    rt_buf_free(&self.text);
    rt_buf_free(&self.preferred);
    return end;
}
