/* Many scenarios share one pool, so that none waits for a round trip.
 *
 * A scenario explores its tree, and samples if that fails. Its requests form a fixed sequence and
 * traces come back in order, so `sent` and `received` are two cursors over that sequence, and
 * nothing is stored for a request in flight.
 *
 * A first run may suggest far more leaves than the budget, as a shuffle does, but so does a long
 * chain whose other branches all end at once. Probing tells them apart in a few runs: it takes
 * another branch at the first fork, then at the second, and so on, and counts only the forks whose
 * other branch looks as wide. */
#include "search/odds/enumerate.h"

#include "core/progress.h"
#include "run/confirm.h"
#include "search/odds/ignored.h"
#include "search/odds/recheck.h"
#include "search/odds/tree.h"

#include <assert.h>
#include <inttypes.h>

enum {
    MAX_OPEN = 1024,            /* scenarios at once, which keeps every process busy */
    KEPT_LEAVES = 16,           /* to play again, as a sample of all */
    FEWEST_RECHECKS = 2,        /* however many the scenarios are */
    RECHECK_STEPS_IN_ALL = 512, /* shared among the scenarios, when that gives each more */
    CAUTIOUS_WINDOW = 8,        /* in flight, of a tree that will probably be sampled */
    /* Times the budget. A walk by even chances overrates a tree so much at most once in as many. */
    SURELY_TOO_WIDE = 100,
    MOST_PROBES = 100, /* enough for coins, where three forks in four end the game */
};

/* For an engine that starts a process for each scenario. */
enum { SLOW_BUDGET = 2000, SLOW_SAMPLES = 200, SLOW_RECHECKS = 4, SAMPLES_WITH_NO_SEED = 2 };

typedef enum { EXPLORING, PROBING, SAMPLING, ENDING } phase;

typedef struct {
    rt_tree_path path;
    uint64_t seed, fingerprint;
    rt_str all_moves;
} sampled_leaf;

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
    struct {
        rt_tree_path wide, next; /* the last run that looked wide, and its deviation */
        uint32_t depth;
        double width, next_width; /* of the forks so far that were counted; and with this one */
    } probe;
    int64_t cuts; /* runs that led to no leaf */
    rt_tree_cursor sent, received;
    int64_t samples_sent, samples;
    int64_t in_flight, stale; /* the first `stale` in flight belong to a phase that is over */

    sampled_leaf *kept;
    size_t kept_count;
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
    size_t opened, ended;
    rt_kept_leaves *rechecks;   /* for each scenario */
    rt_ignored_sample *ignored; /* the same */
    rt_arena arena, scratch;
    rt_buf text, preferred;
} enumerator;

static void enter(open_scenario *s, phase next, int64_t samples)
{
    s->phase = next;
    s->samples = samples;
    s->stale = s->in_flight;
}

const char rt_bot_rolls[] = "a bot rolls dice of its own";

static void begin_sampling(enumerator *self, open_scenario *s, const char *why)
{
    self->caller->restart(s->state);
    s->result = (rt_enumerated){.why_sampled = why};
    s->kept_count = 0;
    enter(s, self->limits.samples ? SAMPLING : ENDING, self->limits.samples);
}

static void give_up_tree(enumerator *self, open_scenario *s)
{
    begin_sampling(self, s,
                   rt_format(&s->arena,
                             "its dice can fall in more than %" PRId64 " way%s (--budget)",
                             s->budget, rt_plural(s->budget)));
}

/* What is in flight when a tree is given up is wasted, so one that is likely to be keeps few. */
static bool has_request(open_scenario *s, rt_tree_path *path)
{
    *path = s->phase == PROBING ? s->probe.next : (rt_tree_path){0};
    if (s->phase != EXPLORING)
        return s->phase == PROBING ? s->in_flight == 0
                                   : s->phase == SAMPLING && s->samples_sent < s->samples;
    return !(s->looks_too_wide && s->in_flight >= CAUTIOUS_WINDOW + s->result.leaves / 4) &&
           rt_tree_next(&s->tree, &s->sent, path);
}

static rt_scenario write_request(enumerator *self, open_scenario *s, rt_tree_path path)
{
    rt_scenario request = s->scenario;
    if (s->phase == SAMPLING && !s->one_seed)
        request.seed = rt_dice_mix((uint64_t)s->samples_sent);
    s->samples_sent += s->phase == SAMPLING;
    s->in_flight++;
    self->text.len = self->preferred.len = 0;
    rt_tree_write_forced(&s->tree, path, false, &self->text);
    rt_tree_write_preferred(path, &self->preferred);
    request.forced = rt_buf_str(&self->text);
    request.preferred = rt_buf_str(&self->preferred);
    request.is_brief = s->phase == EXPLORING && rt_tree_has_long_choice(path);
    return request;
}

/* Keeps a fixed, even sample of the leaves. They will be run again in full. */
static void keep_leaf(enumerator *self, open_scenario *s, rt_tree_path path, const rt_leaf *leaf)
{
    uint64_t seen = (uint64_t)s->result.leaves, slot = rt_dice_scale(rt_dice_mix(seen), seen);
    sampled_leaf *kept = s->kept_count < KEPT_LEAVES ? RT_PUSH(&s->arena, s->kept, s->kept_count)
                         : slot < KEPT_LEAVES        ? &s->kept[slot]
                                                     : NULL;
    if (!kept)
        return;
    rt_trace trace = *leaf->trace;
    if (trace.scenario.is_brief)
        rt_steps_pack(leaf->steps, &trace, &self->scratch, &self->text);
    *kept = (sampled_leaf){path, trace.scenario.seed, rt_leaf_fingerprint(&trace),
                           trace.bots.len ? rt_str_copy(&s->arena, trace.scenario.preferred)
                                          : (rt_str){0}};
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

static bool is_surely_too_wide(const open_scenario *s, double leaves)
{
    return leaves > (double)SURELY_TOO_WIDE * (double)s->budget;
}

static void probe_further(open_scenario *s)
{
    uint32_t depth = ++s->probe.depth;
    s->probe.next = s->probe.wide;
    s->probe.next_width = s->probe.width * (double)rt_tree_deviate(&s->probe.next, depth, depth);
    s->phase = s->probe.next_width > 0 && depth <= MOST_PROBES ? PROBING : EXPLORING;
}

static void begin_probing(open_scenario *s, rt_tree_path first)
{
    s->probe.wide = first;
    s->probe.width = 1;
    probe_further(s);
}

/* Its forks go into a tree of their own, since exploring will find them again. */
static void receive_probe(enumerator *self, open_scenario *s, const rt_trace *trace)
{
    const rt_leaf leaf = {trace, rt_trace_steps(&self->scratch, trace), NULL};
    rt_tree aside = s->tree;
    rt_tree_path path = s->probe.next;
    aside.first = aside.last = NULL;
    aside.leaves = aside.deep_rolls = aside.remote_rolls = 0;
    if (grow(self, &aside, &path, &leaf, s->budget) != RT_TREE_UNSTABLE && /* exploring will tell */
        is_surely_too_wide(s, s->probe.next_width * rt_tree_estimate(path, s->probe.depth))) {
        s->probe.wide = path;
        s->probe.width = s->probe.next_width;
    }
    if (is_surely_too_wide(s, s->probe.width))
        give_up_tree(self, s);
    else
        probe_further(s);
}

static void count_leaf(enumerator *self, open_scenario *s, rt_tree_path path, const rt_leaf *leaf)
{
    s->result.leaves++;
    keep_leaf(self, s, path, leaf);
    if (self->caller->ignored_draws.count && self->caller->answer && s->phase == EXPLORING)
        rt_ignored_sample_offer(&self->ignored[s->index], self->caller, leaf, &self->arena,
                                &self->scratch);
    if (self->caller->visit(s->state, leaf) == RT_VISIT_NO_MORE)
        enter(s, ENDING, 0);
}

static void receive_sample(enumerator *self, open_scenario *s, const rt_trace *trace)
{
    const rt_fraction weight = rt_fraction_of(&self->scratch, 1, (uint64_t)s->samples);
    count_leaf(self, s, (rt_tree_path){0},
               &(rt_leaf){trace, rt_trace_steps(&self->scratch, trace), &weight});
    s->is_whole = s->phase == SAMPLING && s->result.leaves == s->samples;
}

static void receive_leaf(enumerator *self, open_scenario *s, const rt_trace *trace)
{
    rt_fraction weight = {0};
    const rt_leaf leaf = {trace, rt_trace_steps(&self->scratch, trace), &weight};
    rt_tree_path path;
    rt_tree_next(&s->tree, &s->received, &path);
    bool is_first = !path.fork;
    rt_tree_growth growth = grow(self, &s->tree, &path, &leaf, s->budget);
    if (growth == RT_TREE_UNSTABLE) {
        s->result.unstable = rt_pool_has_bots(self->pool)
                                 ? "after the same draws, it went on to roll something else; if a "
                                   "bot chose otherwise, `ruletrace doctor` says so"
                                 : "after the same draws, it went on to roll something else";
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
        count_leaf(self, s, path, &leaf);
    }
    if (s->phase == ENDING)
        return;
    s->looks_too_wide |= is_first && rt_tree_estimate(path, 0) > (double)s->budget;
    if (growth == RT_TREE_BOT_ROLLS)
        begin_sampling(self, s, rt_bot_rolls);
    else if (growth == RT_TREE_TOO_DEEP)
        begin_sampling(self, s, "its runs of dice are too long to follow (--budget)");
    else if (growth == RT_TREE_TOO_WIDE || (s->looks_too_wide && self->limits.max_steps))
        give_up_tree(self, s);
    else if (is_first && is_surely_too_wide(s, rt_tree_estimate(path, 0)))
        begin_probing(s, path);
    else
        s->is_whole = s->result.leaves + s->cuts == s->tree.leaves;
}

static void make_ready(enumerator *self, open_scenario *s)
{
    if (s->is_ready)
        return;
    s->is_ready = true;
    s->next = self->ready; /* the newest first, so that few trees are large at once */
    self->ready = s;
}

static bool take_leaf(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    enumerator *self = context;
    open_scenario *s = tag;
    bool stale = s->stale > 0;
    (void)err;
    s->stale -= stale;
    s->in_flight--;
    if (stale) /* how many those are depends on timing */
        rt_runner_refund(self->runner, traces[0]);
    rt_arena_reset(&self->scratch);
    if (rt_trace_is_fault(traces[0]) && !s->result.fault) {
        rt_trace *fault = RT_NEW(&s->arena, rt_trace, 1);
        *fault = rt_trace_copy(&s->arena, traces[0]);
        s->result.fault = fault;
        enter(s, ENDING, 0);
        rt_pool_cancel(self->pool, s);
    } else if (!stale) {
        (s->phase == EXPLORING ? receive_leaf
         : s->phase == PROBING ? receive_probe
                               : receive_sample)(self, s, traces[0]);
    }
    make_ready(self, s);
    if (self->caller->phase)
        rt_progress(self->caller->phase, (int64_t)self->ended, (int64_t)self->caller->count);
    return true;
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
    if (self->limits.max_steps)
        s->budget = RT_MIN(s->budget, self->limits.max_steps / (int64_t)s->scenario.step_count -
                                          self->limits.rechecks);
    if (s->one_seed)
        enter(s, SAMPLING, 1);
    else if (rt_pool_greeting(self->pool)->own_dice)
        begin_sampling(self, s, "the engine keeps its own dice");
    else if (s->budget < 1)
        give_up_tree(self, s);
    make_ready(self, s);
}

static void plan_rechecks(enumerator *self, const open_scenario *s)
{
    size_t affordable = RECHECK_STEPS_IN_ALL / self->caller->count / s->scenario.step_count;
    if (rt_engine_starts_often(rt_pool_engine(self->pool)))
        affordable = RT_MIN(affordable, SLOW_RECHECKS);
    rt_kept_leaves *plan = &self->rechecks[s->index];
    plan->runs = self->limits.rechecks
                     ? self->limits.rechecks
                     : (int64_t)RT_MAX(RT_MIN(affordable, KEPT_LEAVES), FEWEST_RECHECKS);
    plan->takes_any_seed =
        !s->result.why_sampled && !s->one_seed && self->ignored[s->index].seen == 0;
    plan->count = RT_MIN(s->kept_count, (size_t)plan->runs);
    plan->leaves = RT_NEW(&self->arena, rt_kept_leaf, plan->count);
    for (size_t i = 0; i < plan->count; i++) {
        self->text.len = self->preferred.len = 0;
        rt_tree_write_forced(&s->tree, s->kept[i].path, true, &self->text);
        rt_tree_write_preferred(s->kept[i].path, &self->preferred);
        plan->leaves[i] =
            (rt_kept_leaf){rt_str_copy(&self->arena, rt_buf_str(&self->text)),
                           rt_str_copy(&self->arena, rt_buf_str(&self->preferred)), s->kept[i].seed,
                           s->kept[i].fingerprint, rt_str_copy(&self->arena, s->kept[i].all_moves)};
    }
}

static void keep_crash(enumerator *self, const open_scenario *s)
{
    const rt_trace *crash = s->result.fault;
    rt_kept_leaf *leaf = RT_NEW(&self->arena, rt_kept_leaf, 1);
    *leaf = (rt_kept_leaf){rt_str_copy(&self->arena, crash->scenario.forced),
                           rt_str_copy(&self->arena, crash->scenario.preferred),
                           crash->scenario.seed, .fingerprint = rt_leaf_fingerprint(crash)};
    self->rechecks[s->index] = (rt_kept_leaves){.leaves = leaf, .count = 1, .has_crashed = true};
}

static void close_scenario(enumerator *self, open_scenario *s)
{
    if (s->result.fault && s->result.fault->status == RT_CRASHED &&
        s->result.fault->fault_cause != RT_WRONG_DICE)
        keep_crash(self, s);
    else if (s->is_whole && !s->result.fault && !self->caller->skips_rechecks)
        plan_rechecks(self, s);
    if (!s->is_whole || s->result.why_sampled || s->result.fault)
        self->ignored[s->index].kept.count = 0;
    s->result.has_open_choices = s->tree.has_open_choices;
    self->caller->end(s->state, &s->result);
    rt_arena_free(&s->arena);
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

static rt_enumeration_limits fit_limits(rt_enumeration_limits limits, const rt_pool *pool)
{
    if (!rt_engine_starts_often(rt_pool_engine(pool)))
        return limits;
    if (!limits.is_budget_chosen)
        limits.budget = RT_MIN(limits.budget, SLOW_BUDGET);
    if (!limits.are_samples_chosen)
        limits.samples = RT_MIN(limits.samples,
                                rt_pool_is_given_seeds(pool) ? SLOW_SAMPLES : SAMPLES_WITH_NO_SEED);
    return limits;
}

rt_enumerated rt_enumerated_copy(rt_arena *arena, const rt_enumerated *result)
{
    rt_enumerated copy = *result;
    copy.why_sampled = copy.why_sampled ? rt_format(arena, "%s", copy.why_sampled) : NULL;
    copy.unfollowed = (rt_fraction){0};
    rt_fraction_add(arena, &copy.unfollowed, &result->unfollowed);
    copy.unstable = copy.unstable ? rt_format(arena, "%s", copy.unstable) : NULL;
    copy.unsound = copy.unsound ? rt_format(arena, "%s", copy.unsound) : NULL;
    if (result->fault) {
        rt_trace *fault = RT_NEW(arena, rt_trace, 1);
        *fault = rt_trace_copy(arena, result->fault);
        copy.fault = fault;
    }
    return copy;
}

void rt_enumerated_overturn(rt_enumerated *result, const rt_enumerated *by, rt_arena *arena)
{
    const rt_enumerated copy = rt_enumerated_copy(arena, by);
    result->fault = copy.fault;
    result->unstable = copy.unstable;
    result->unsound = copy.unsound;
}

rt_work_end rt_enumerate(rt_runner *build, rt_enumeration_limits limits,
                         const rt_enumeration *enumeration, rt_error *err)
{
    enumerator self = {.runner = build,
                       .pool = build->pools[0],
                       .limits = fit_limits(limits, build->pools[0]),
                       .caller = enumeration};
    size_t slot_count = RT_MIN(enumeration->count, MAX_OPEN);
    open_scenario *slots = RT_NEW(&self.arena, open_scenario, slot_count);
    for (size_t i = 0; i < slot_count; i++) {
        slots[i].next = self.free;
        self.free = &slots[i];
    }
    self.rechecks = RT_NEW(&self.arena, rt_kept_leaves, enumeration->count);
    self.ignored = RT_NEW(&self.arena, rt_ignored_sample, enumeration->count);

    rt_work_end end = rt_runner_play(build, (rt_task){next_leaf, take_leaf, &self}, err);
    if (end == RT_WORK_DONE && !enumeration->skips_rechecks)
        end = rt_recheck_leaves(build, enumeration, self.rechecks,
                                limits.max_steps ? 0 : RT_FRESH_ROUNDS + limits.fresh_rounds, err);
    for (size_t i = 0; i < enumeration->count && end == RT_WORK_DONE; i++)
        if (!self.rechecks[i].is_overturned)
            end = rt_ignored_sample_test(&self.ignored[i], build, enumeration, err);

    for (size_t i = 0; i < slot_count; i++)
        rt_arena_free(&slots[i].arena);
    rt_arena_free(&self.arena);
    rt_arena_free(&self.scratch);
    rt_buf_free(&self.text);
    rt_buf_free(&self.preferred);
    return end;
}
