/* Many surveys share one pool, so that none waits for a round trip.
 *
 * A survey explores its tree or samples, and then runs some of its leaves again. Its requests form
 * a fixed sequence and traces come back in order, so `sent` and `received` are two cursors over
 * that sequence, and nothing is stored for a request in flight. */
#include "search/odds/enumerate.h"

#include "core/digest.h"
#include "core/number.h"
#include "core/progress.h"
#include "search/odds/tree.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_OPEN = 1024,
    KEPT_LEAVES = 16,
    FEWEST_RECHECKS = 3,
    RECHECKS_IN_ALL = 512, /* shared among the scenarios, when that gives each more */
    SLOW_REPLY_US = 20000,
};

typedef enum { EXPLORING, SAMPLING, RECHECKING, ENDING } phase;

typedef struct {
    rt_tree_path path;
    uint64_t seed, digest;
} kept_leaf;

typedef struct {
    rt_tree_cursor tree;
    int64_t count;
} cursor;

typedef struct survey {
    rt_arena arena;
    void *state;
    rt_scenario scenario;
    bool one_seed;
    phase phase;
    rt_tree tree;
    cursor sent, received;
    int64_t planned;          /* requests in this phase, unless it is EXPLORING */
    int64_t in_flight, stale; /* the first `stale` in flight belong to a phase that is over */
    kept_leaf *kept;
    size_t kept_count;
    rt_survey_result result;
    bool is_ready;
    struct survey *next; /* among the ready, or among the free */
} survey;

typedef struct {
    rt_pool *pool;
    rt_enumeration_limits options;
    const rt_surveyor *surveyor;
    size_t count;
    survey *ready, *free;
    rt_arena scratch;
    rt_buf text;
} surveys;

static void enter(survey *s, phase next, int64_t planned)
{
    s->phase = next;
    s->planned = planned;
    s->stale = s->in_flight;
    s->sent = s->received = (cursor){0};
}

static void begin_sampling(surveys *all, survey *s, const char *why)
{
    all->surveyor->restart(s->state);
    s->result = (rt_survey_result){.why_sampled = why};
    s->kept_count = 0;
    enter(s, all->options.samples ? SAMPLING : ENDING, all->options.samples);
}

static int64_t rechecks_due(const surveys *all)
{
    if (all->options.rechecks)
        return all->options.rechecks;
    if (rt_pool_best_latency_us(all->pool) > SLOW_REPLY_US)
        return FEWEST_RECHECKS;
    return (int64_t)RT_MAX(RT_MIN(RECHECKS_IN_ALL / all->count, KEPT_LEAVES), FEWEST_RECHECKS);
}

/* Writes the next request, if the survey has one for now. */
static bool next_request(surveys *all, survey *s, rt_scenario *request)
{
    rt_tree_path path = {0};
    int64_t count = s->sent.count;
    if (s->phase == EXPLORING ? !rt_tree_next(&s->tree, &s->sent.tree, &path) : count >= s->planned)
        return false;
    s->sent.count++;
    *request = s->scenario;
    if (s->phase == SAMPLING && !s->one_seed)
        request->seed = rt_dice_mix((uint64_t)count);
    if (s->phase == RECHECKING) {
        const kept_leaf *leaf = &s->kept[(size_t)count % s->kept_count];
        path = leaf->path;
        request->seed =
            s->result.exact && !s->one_seed ? rt_dice_mix((uint64_t)count + 1) : leaf->seed;
    }
    all->text.len = 0;
    rt_tree_write_forced(&s->tree, path, s->phase == RECHECKING, &all->text);
    request->forced = rt_buf_str(&all->text);
    return true;
}

/* Covers all that must be the same when a leaf is run again: a draw counts by its branch. */
static uint64_t leaf_digest(surveys *all, const rt_trace *trace)
{
    rt_steps steps;
    if (trace->cuts.len == 0 || !rt_steps_unpack(&all->scratch, trace, &steps))
        return rt_digest(trace->played) + trace->status;
    for (size_t i = 0; i < steps.count; i++)
        for (size_t k = 0; k < steps.at[i].draw_count; k++)
            steps.at[i].draws[k].value = rt_draw_branch_taken(&steps.at[i].draws[k]);
    rt_trace by_branch;
    rt_steps_pack(steps, &by_branch, &all->scratch, &all->text);
    return rt_digest(by_branch.played) + trace->status;
}

/* Keeps a fixed, even sample of the leaves. */
static void keep_leaf(surveys *all, survey *s, rt_tree_path path, const rt_trace *trace)
{
    uint64_t seen = (uint64_t)s->result.leaves, slot = rt_dice_scale(rt_dice_mix(seen), seen);
    kept_leaf *leaf = s->kept_count < KEPT_LEAVES ? RT_PUSH(&s->arena, s->kept, s->kept_count)
                      : slot < KEPT_LEAVES        ? &s->kept[slot]
                                                  : NULL;
    if (leaf)
        *leaf = (kept_leaf){path, trace->scenario.seed, leaf_digest(all, trace)};
}

static void find_unstable(survey *s, const char *how)
{
    s->result.unstable = how;
    enter(s, ENDING, 0);
}

static void receive_leaf(surveys *all, survey *s, const rt_trace *trace)
{
    rt_fraction weight = rt_fraction_of(1, (uint64_t)RT_MAX(s->planned, 1));
    rt_leaf leaf = {trace, {0}, &weight};
    rt_steps_unpack(&all->scratch, trace, &leaf.steps);
    rt_tree_path path = {0};
    rt_tree_growth growth = RT_TREE_GROWN;
    if (s->phase == EXPLORING) {
        rt_tree_next(&s->tree, &s->received.tree, &path);
        growth = rt_tree_grow(&s->tree, &path, leaf.steps, all->options.budget, &weight);
    }
    if (growth == RT_TREE_UNSTABLE) {
        find_unstable(s, "after the same draws, it went on to roll something else");
        return;
    }
    /* A leaf of a tree that is given up is still a true run, and may be a counter-example. */
    s->result.leaves++;
    keep_leaf(all, s, path, trace);
    if (growth != RT_TREE_GROWN)
        weight = rt_fraction_of(0, 1);
    rt_survey_order order = all->surveyor->visit(s->state, &leaf);
    if (order == RT_SURVEY_STOP)
        enter(s, ENDING, 0);
    else if (growth == RT_TREE_TOO_WIDE)
        begin_sampling(all, s,
                       rt_format(&s->arena,
                                 "its dice can fall in more than %" PRId64 " way%s (--budget)",
                                 all->options.budget, rt_plural(all->options.budget)));
    else if (growth == RT_TREE_TOO_FINE || order == RT_SURVEY_OVERFLOW)
        begin_sampling(all, s, "its exact odds need too many digits");
}

static void receive_recheck(surveys *all, survey *s, const rt_trace *trace)
{
    int64_t count = s->received.count++;
    if (leaf_digest(all, trace) == s->kept[(size_t)count % s->kept_count].digest)
        return;
    if (!s->result.exact || s->one_seed)
        find_unstable(s, "the same seed gave another result when it was run again");
    else if (trace->cuts.len)
        find_unstable(s, "draws between the same cuts gave another result; it has a source of "
                         "chance or state besides its dice, or reports cuts that are not true");
    else
        find_unstable(s, "the same draws gave another result; it has a source of chance or state "
                         "besides its dice");
}

static void receive(surveys *all, survey *s, const rt_trace *trace)
{
    bool stale = s->stale > 0;
    s->stale -= stale;
    s->in_flight--;
    rt_arena_reset(&all->scratch);
    if (rt_trace_is_fault(trace) && !s->result.fault) {
        rt_trace *fault = RT_NEW(&s->arena, rt_trace, 1);
        *fault = rt_trace_copy(&s->arena, trace);
        s->result.fault = fault;
        enter(s, ENDING, 0);
        rt_pool_cancel(all->pool, s);
    } else if (!stale) {
        (s->phase == RECHECKING ? receive_recheck : receive_leaf)(all, s, trace);
    }
    if ((s->phase == EXPLORING && s->result.leaves == s->tree.leaves) ||
        (s->phase == SAMPLING && s->result.leaves == s->planned))
        enter(s, RECHECKING, rechecks_due(all));
}

static void make_ready(surveys *all, survey *s)
{
    if (s->is_ready)
        return;
    s->is_ready = true;
    s->next = all->ready; /* the newest first, so that few trees are large at once */
    all->ready = s;
}

static void open_survey(surveys *all, void *context, size_t index)
{
    survey *s = all->free;
    all->free = s->next;
    *s = (survey){.result.exact = true};
    s->state = all->surveyor->begin(context, index, &s->arena, &s->scenario, &s->one_seed);
    s->tree = rt_tree_of(&s->arena, s->scenario.forced);
    if (s->one_seed)
        enter(s, SAMPLING, 1);
    else if (rt_pool_greeting(all->pool)->own_dice)
        begin_sampling(all, s, "the engine keeps its own dice");
    make_ready(all, s);
}

/* Submits a request of the first ready survey, or else takes it off the list, and ends it if it is
 * over. Returns whether one ended. */
static bool serve_ready(surveys *all)
{
    survey *s = all->ready;
    rt_scenario request;
    if (next_request(all, s, &request)) {
        rt_pool_submit(all->pool, &request, s);
        s->in_flight++;
        return false;
    }
    all->ready = s->next;
    s->is_ready = false;
    if (s->in_flight)
        return false;
    all->surveyor->end(s->state, &s->result);
    rt_arena_free(&s->arena);
    s->next = all->free;
    all->free = s;
    return true;
}

bool rt_survey_all(rt_pool *pool, rt_enumeration_limits options, const rt_surveyor *surveyor,
                   void *context, size_t count, const char *task, rt_error *err)
{
    surveys all = {.pool = pool, .options = options, .surveyor = surveyor, .count = count};
    size_t slot_count = RT_MIN(count, MAX_OPEN), opened = 0, ended = 0;
    survey *slots = rt_alloc(slot_count, sizeof *slots);
    for (size_t i = 0; i < slot_count; i++) {
        slots[i].next = all.free;
        all.free = &slots[i];
    }
    while (ended < count) {
        bool has_room = rt_pool_has_room(pool);
        if (has_room && all.ready) {
            ended += serve_ready(&all);
        } else if (has_room && all.free && opened < count) {
            open_survey(&all, context, opened++);
        } else {
            void *tag;
            const rt_trace *trace = rt_pool_next(pool, &tag, err);
            if (!trace)
                break;
            receive(&all, tag, trace);
            make_ready(&all, tag);
            if (task)
                rt_progress(task, (int64_t)ended, (int64_t)count);
        }
    }
    for (size_t i = 0; i < slot_count; i++)
        rt_arena_free(&slots[i].arena);
    free(slots);
    rt_arena_free(&all.scratch);
    rt_buf_free(&all.text);
    return ended == count;
}
