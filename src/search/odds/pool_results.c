/* An engine cannot be asked to call a pool alone. So the game in which the call was met is played
 * again and again, with all draws before the call forced, and the tree is of those inside it.
 *
 * The rest of each game comes for nothing, and tests that only the result matters: under one seed,
 * leaves with the same result must go on in the same way. Later dice depend on how often their
 * label has been rolled, so leaves are compared if they agree in that, or if no die follows. */
#include "search/odds/pool_results.h"

#include "model/replay.h"
#include "search/odds/held.h"
#include "search/odds/tree.h"
#include "search/odds/witness.h"

enum {
    SHARE_OF_REMOTE_ROLLS = 20, /* since each of many pools has a tree of its own */
    /* Pools that wait for one another. A chain of more has no end, as when a coin is tossed until
     * tails and the count is an argument. An engine's stack may give out well before that. */
    LONGEST_CHAIN = 250,
    LONG_CHAIN = 32,
};

/* What the pools that are followed for one call share. */
typedef struct {
    rt_dice_pools *pools;
    rt_arena *arena;
    rt_enumerated *failure;
    bool leaves_pins; /* of the scenario, so a crash need not be one that it could meet */
    int depth;
    rt_error *err;
    rt_arena scratch;
    rt_buf text;
} work;

typedef struct {
    uint64_t digest;
    rt_tree_path path;
} continuation;

typedef struct {
    work *work;
    rt_dice_pool *pool;
    size_t index; /* of the call, which is the same in each run */
    rt_pool_call call;
    rt_scenario scenario;
    rt_tree tree;
    rt_tree_cursor sent, received;
    rt_held_traces held;
    size_t unknown; /* the call for which they are held */
    int64_t steps_left;
    rt_table continuations;
    const rt_trace *odd; /* NULL, or a leaf that goes on otherwise than the path `usual` */
    rt_tree_path usual;
    rt_arena arena;
} follower;

/* The steps that the tree sees: up to the end of the call. */
static rt_steps up_to_end(rt_arena *arena, rt_steps steps, const rt_pool_call *call)
{
    rt_steps cut = {RT_NEW(arena, rt_step, call->step + 1), call->step + 1};
    cut.at[call->step] = steps.at[call->step];
    cut.at[call->step].draw_count = call->end;
    return cut;
}

static void compare_continuation(follower *self, uint64_t key, const continuation *seen,
                                 const rt_trace *trace)
{
    rt_table_entry *entry = rt_table_put(&self->continuations, rt_key_of(&key));
    if (!entry->value)
        *(continuation *)(entry->value = RT_NEW(&self->arena, continuation, 1)) = *seen;
    const continuation *first = entry->value;
    if (first->digest == seen->digest || self->odd)
        return;
    rt_trace *odd = RT_NEW(&self->arena, rt_trace, 1);
    *odd = rt_trace_copy(&self->arena, trace);
    self->odd = odd;
    self->usual = first->path;
    self->pool->status = RT_POOL_GIVEN_UP;
}

static void test_continuation(follower *self, const rt_trace *trace, rt_steps steps,
                              rt_tree_path path)
{
    const rt_pool_call *call = &trace->pools.at[self->index];
    rt_step *step = &steps.at[call->step];
    uint64_t labels = 1;
    for (size_t i = call->first; i < call->end; i++)
        labels += rt_dice_mix(rt_dice_hash_label(step->draws[i].label));
    step->draws += call->end;
    step->draw_count -= call->end;
    step->pooled = NULL;
    const continuation seen = {rt_game_digest(trace, (rt_steps){step, steps.count - call->step},
                                              &self->work->scratch, &self->work->text),
                               path};
    compare_continuation(self, call->result + labels, &seen, trace);
    if (step->draw_count == 0)
        compare_continuation(self, call->result, &seen, trace);
}

static void give_up(follower *self, rt_enumerated failure)
{
    self->pool->status = RT_POOL_GIVEN_UP;
    if (failure.fault && self->work->depth > LONG_CHAIN)
        rt_digest_set_add(&self->work->pools->endless, self->call.name);
    else if (!(failure.fault && self->work->leaves_pins))
        rt_enumerated_overturn(self->work->failure, &failure, self->work->arena);
}

static bool is_same_call(const follower *self, const rt_trace *trace)
{
    const rt_pool_call *call =
        self->index < trace->pools.count ? &trace->pools.at[self->index] : NULL;
    return call && call->key == self->call.key && call->step == self->call.step &&
           call->first == self->call.first && call->end > call->first;
}

static void add_leaf(follower *self, const rt_trace *trace, rt_steps steps)
{
    rt_dice_pools *pools = self->work->pools;
    rt_arena *scratch = &self->work->scratch;
    const rt_pool_call *call = &trace->pools.at[self->index];
    rt_tree_path path;
    rt_tree_next(&self->tree, &self->received, &path);
    rt_tree_growth growth = rt_tree_grow(&self->tree, &path, up_to_end(scratch, steps, call),
                                         (rt_moves){0}, pools->most_leaves);
    self->steps_left -= (int64_t)self->scenario.step_count;
    if (growth == RT_TREE_UNSTABLE) {
        give_up(self, (rt_enumerated){.unstable = rt_other_rolls});
    } else if (growth != RT_TREE_GROWN && growth != RT_TREE_CUT) {
        give_up(self, (rt_enumerated){0});
    } else {
        const rt_fraction chance = rt_tree_weight(scratch, path);
        if (growth == RT_TREE_CUT) {
            rt_fraction_add(&pools->arena, &self->pool->unfollowed, &chance);
            return;
        }
        rt_dice_pool_add_leaf(pools, self->pool, call, &steps.at[call->step], &chance,
                              rt_tree_ways(path));
        if (call->result)
            test_continuation(self, trace, steps, path);
    }
}

/* False if it must wait for another pool. */
static bool receive(follower *self, const rt_trace *trace)
{
    work *all = self->work;
    if (self->pool->status != RT_POOL_OPEN) { /* how many those are depends on timing */
        rt_runner_refund(&all->pools->runner, trace);
        return true;
    }
    if (rt_trace_is_fault(trace) || !is_same_call(self, trace)) {
        give_up(self, rt_trace_is_fault(trace) ? (rt_enumerated){.fault = trace}
                                               : (rt_enumerated){.unstable = rt_other_rolls});
        return true;
    }
    rt_arena_reset(&all->scratch);
    const rt_steps steps = rt_trace_steps(&all->scratch, trace);
    const rt_pool_reading read =
        rt_dice_pools_read_inside(all->pools, trace, steps, self->index, &all->scratch);
    if (read.unsound)
        give_up(self, (rt_enumerated){.unsound = read.unsound});
    else if (read.has_given_up || all->pools->steps_left < (int64_t)self->scenario.step_count)
        give_up(self, (rt_enumerated){0});
    else if ((self->unknown = read.unknown) != SIZE_MAX)
        return false;
    else
        add_leaf(self, trace, steps);
    return true;
}

static rt_scenario request_for(follower *self, rt_tree_path path)
{
    rt_buf *forced = &self->work->text;
    rt_scenario request = self->scenario;
    forced->len = 0;
    rt_tree_write_forced(&self->tree, path, false, forced);
    request.forced = rt_buf_str(forced);
    return request;
}

static rt_feed next_run(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    follower *self = *tag = context;
    rt_tree_path path;
    (void)err;
    if (self->pool->status != RT_POOL_OPEN || rt_held_first(&self->held) ||
        !rt_tree_next(&self->tree, &self->sent, &path))
        return RT_FEED_NOTHING;
    *scenario = request_for(self, path);
    return RT_FEED_SCENARIO;
}

static bool take_run(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    follower *self = context;
    (void)err;
    if (rt_trace_is_fault(traces[0]))
        rt_pool_cancel(self->work->pools->runner.pools[0], tag);
    if (rt_held_first(&self->held) || !receive(self, traces[0]))
        rt_held_add(&self->held, traces[0]);
    return true;
}

/* "a = 1 (1..6)", and then how the game goes on in that step. */
static const char *describe_leaf(rt_arena *arena, const rt_trace *trace, size_t index, size_t at)
{
    const rt_pool_call *call = &trace->pools.at[index];
    const rt_steps steps = rt_trace_steps(arena, trace);
    const rt_step own = {.draws = steps.at[call->step].draws + call->first,
                         .draw_count = call->end - call->first};
    rt_step rest = rt_steps_at(steps, at);
    rest.draws = at == call->step ? rest.draws + call->end : rest.draws;
    rest.draw_count -= at == call->step ? call->end : 0;
    rt_str state =
        at < trace->scenario.step_count ? rt_trace_states(arena, trace)[at] : (rt_str){0};
    return rt_format(arena, "rolled   %.300s\nstep %-3zu %.200s gives %.250s%s%.*s",
                     rt_witness_text(arena, &own), at, rt_witness_text(arena, &rest),
                     rest.outcome ? rt_value_json(arena, rest.outcome).at : "no outcome",
                     state.len ? " and the state " : "", (int)RT_MIN(state.len, 200),
                     state.len ? state.at : "");
}

RT_MUST_USE static rt_work_end explain_odd_leaf(follower *self)
{
    work *all = self->work;
    rt_arena *arena = &self->arena;
    const rt_scenario request = request_for(self, self->usual);
    const rt_trace *traces[2], *odd = self->odd;
    rt_work_end end = rt_runner_play_one(&all->pools->runner, &request, traces, all->err);
    if (end != RT_WORK_DONE || !is_same_call(self, traces[0])) {
        give_up(self, (rt_enumerated){.unstable = rt_other_rolls});
        return end;
    }
    const rt_steps steps[2] = {rt_trace_steps(arena, traces[0]), rt_trace_steps(arena, odd)};
    size_t at = self->call.step;
    while (at < steps[0].count &&
           rt_value_equal(steps[0].at[at].outcome, rt_steps_at(steps[1], at).outcome))
        at++;
    at = at < RT_MAX(steps[0].count, steps[1].count) ? at : self->call.step;
    const char *message = rt_format(
        arena,
        "the dice of the pool \"%s\" matter outside its result\ncalled   %s, which gave %s both "
        "times\n%s\n%s\nhave it return all that the game needs of its dice, and change nothing",
        self->pool->name.at, rt_pool_call_text(arena, &odd->pools, self->index),
        rt_pool_result_text(arena, &odd->pools, self->index),
        describe_leaf(arena, traces[0], self->index, at),
        describe_leaf(arena, odd, self->index, at));
    give_up(self, (rt_enumerated){.unsound = message});
    return end;
}

/* The game of the trace up to the call, with no later die of that step forced. */
static rt_scenario scenario_up_to(rt_arena *arena, const rt_scenario *scenario, uint64_t seed,
                                  rt_steps steps, const rt_pool_call *call)
{
    rt_script script = rt_script_of(arena, scenario);
    steps.at[call->step].draw_count = call->first;
    for (size_t i = 0; i <= call->step; i++)
        rt_script_pin(&script, i, &steps.at[i], RT_MOVES_AND_DICE);
    rt_scenario result = rt_script_write(arena, &script);
    result.seed = seed;
    result.save = scenario->save;
    result.marks_pools = true;
    return result;
}

static void begin(follower *self, const rt_scenario *scenario, const rt_trace *trace)
{
    work *all = self->work;
    rt_dice_pools *pools = all->pools;
    rt_arena_reset(&all->scratch);
    const rt_steps steps = rt_trace_steps(&all->scratch, trace);
    self->call = trace->pools.at[self->index];
    self->pool = rt_dice_pools_add(pools, trace, steps, self->index);
    self->continuations.arena = &self->arena;
    const rt_scenario start =
        scenario_up_to(&all->scratch, scenario, trace->scenario.seed, steps, &self->call);
    self->scenario = rt_scenario_copy(&self->arena, &start);
    self->tree = rt_tree_of(&self->arena, &self->scenario);
    self->tree.ignored_draws = pools->ignored_draws;
    self->tree.most_remote_rolls = pools->most_leaves / SHARE_OF_REMOTE_ROLLS + 1;
    if (all->depth > LONGEST_CHAIN)
        rt_digest_set_add(&pools->endless, self->call.name);
    if (all->depth > LONGEST_CHAIN || pools->steps_left <= 0)
        self->pool->status = RT_POOL_GIVEN_UP;
}

RT_MUST_USE static rt_work_end follow(work *all, const rt_scenario *scenario, const rt_trace *trace,
                                      size_t index)
{
    rt_dice_pools *pools = all->pools;
    follower self = {.work = all, .index = index};
    all->depth++;
    begin(&self, scenario, trace);
    rt_work_end end = RT_WORK_DONE;
    for (bool has_waited = true; has_waited && end == RT_WORK_DONE;) {
        end = rt_runner_play(&pools->runner, (rt_task){next_run, take_run, &self}, all->err);
        has_waited = rt_held_first(&self.held);
        for (const rt_trace *next; end == RT_WORK_DONE && (next = rt_held_first(&self.held));)
            if (receive(&self, next))
                rt_held_drop_first(&self.held);
            else
                end = follow(all, &self.scenario, next, self.unknown);
    }
    if (end == RT_WORK_DONE && self.odd)
        end = explain_odd_leaf(&self);
    if (end == RT_WORK_DONE && self.pool->status == RT_POOL_OPEN) {
        rt_fraction_add(&pools->arena, &self.pool->unfollowed, &self.tree.unfollowed_in_pools);
        rt_dice_pool_finish(pools, self.pool);
    } else {
        self.pool->status = RT_POOL_GIVEN_UP;
    }
    all->depth--;
    rt_held_free(&self.held);
    rt_arena_free(&self.arena);
    return end;
}

rt_work_end rt_follow_pool(rt_dice_pools *pools, const rt_scenario *scenario, const rt_trace *trace,
                           size_t call, rt_arena *arena, rt_enumerated *failure, rt_error *err)
{
    work all = {.pools = pools, .arena = arena, .failure = failure, .err = err};
    all.leaves_pins =
        rt_script_of(&all.scratch, scenario).steps.at[trace->pools.at[call].step].dice.count > 0;
    rt_work_end end = follow(&all, scenario, trace, call);
    rt_arena_free(&all.scratch);
    rt_buf_free(&all.text);
    return end;
}
