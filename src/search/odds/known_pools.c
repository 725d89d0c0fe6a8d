/* Of each leaf of a pool only a digest is kept, of its dice and its result. Every later call must
 * be among those, wherever it is made, which tests that nothing else decides the result. */
#include "search/odds/known_pools.h"

#include "core/reservoir.h"
#include "search/odds/witness.h"

#include <inttypes.h>

enum {
    WITNESS_DICE = 96, /* kept of one result, in at least two witnesses and at most eight */
    FEWEST_WITNESSES = 2,
    MOST_WITNESSES = 8,
};

/* A pool with no end drops results of less chance, which would only widen the trees that call it.
 */
static const double NEGLIGIBLE = RT_REMOTE / 1000;

rt_dice_pools rt_dice_pools_of(rt_runner runner, int64_t most_leaves, int64_t most_steps,
                               rt_words ignored_draws)
{
    return (rt_dice_pools){.runner = runner,
                           .steps_left = most_steps,
                           .most_leaves = most_leaves,
                           .ignored_draws = ignored_draws};
}

void rt_dice_pools_free(rt_dice_pools *pools)
{
    rt_digest_set_free(&pools->leaves);
    rt_digest_set_free(&pools->rolling);
    rt_digest_set_free(&pools->endless);
    rt_arena_free(&pools->arena);
}

static uint64_t arguments_key(const rt_trace *trace, size_t call)
{
    return rt_dice_mix(trace->pools.at[call].key + rt_dice_hash_label(trace->scenario.rule));
}

/* A label may name the actor, or the function that called a stand-in. Such calls force other draws,
 * and so are followed apart. The call has rolled. */
static uint64_t key_of(const rt_trace *trace, rt_steps steps, size_t call)
{
    const rt_pool_call *it = &trace->pools.at[call];
    return rt_dice_mix(arguments_key(trace, call) +
                       rt_dice_hash_label(steps.at[it->step].draws[it->first].label));
}

typedef struct {
    uint64_t result, leaf;
} call_digests;

/* An exception or a rejection may say anything, so each leaf that ends in one is a result alone. */
static call_digests digests_of(const rt_dice_pools *pools, const rt_dice_pool *pool,
                               const rt_pool_call *call, const rt_step *step)
{
    uint64_t result = pool->key + call->result;
    uint64_t leaf =
        rt_dice_digest(rt_dice_mix(result), step, call->first, call->end, pools->ignored_draws);
    return (call_digests){call->result ? result : leaf, leaf};
}

rt_dice_pool *rt_dice_pools_add(rt_dice_pools *pools, const rt_trace *trace, rt_steps steps,
                                size_t call)
{
    rt_arena *arena = pools->by_key.arena = pools->by_result.arena = &pools->arena;
    rt_dice_pool *pool = RT_NEW(arena, rt_dice_pool, 1);
    pool->key = key_of(trace, steps, call);
    pool->name = rt_pool_call_name(arena, &trace->pools, call);
    rt_digest_set_add(&pools->rolling, arguments_key(trace, call));
    return rt_table_put(&pools->by_key, rt_key_of(&pool->key))->value = pool;
}

static void offer_witness(rt_arena *arena, rt_pool_result *result, const rt_pooled_call *call,
                          const rt_step *step)
{
    size_t room = result->witnesses.count ? result->witnesses.at->count : 1;
    room = RT_MIN(RT_MAX(WITNESS_DICE / room, FEWEST_WITNESSES), MOST_WITNESSES);
    size_t slot = rt_reservoir_slot((uint64_t)result->leaves, room, call->pool->key);
    if (slot >= room)
        return;
    if (slot >= result->witnesses.count) {
        slot = result->witnesses.count;
        RT_APPEND(arena, result->witnesses);
    }
    result->witnesses.at[slot] = rt_pool_dice_of(
        arena, call, step, rt_pool_rolls_before(arena, call->pool, step, call->first));
}

static void add_label(rt_arena *arena, rt_dice_pool *pool, rt_str label)
{
    if (rt_pool_label_index(pool, label) == pool->labels.count)
        *RT_PUSH(arena, pool->labels.at, pool->labels.count) = rt_str_copy(arena, label);
}

void rt_dice_pool_add_leaf(rt_dice_pools *pools, rt_dice_pool *pool, const rt_pool_call *call,
                           const rt_step *step, const rt_fraction *chance, double ways)
{
    rt_arena *arena = &pools->arena;
    const call_digests digests = digests_of(pools, pool, call, step);
    rt_table_entry *entry = rt_table_put(&pools->by_result, rt_key_of(&digests.result));
    if (!entry->value)
        entry->value = *RT_PUSH(arena, pool->results.at, pool->results.count) =
            RT_NEW(arena, rt_pool_result, 1);
    rt_pool_result *result = entry->value;
    rt_fraction_add(arena, &result->chance, chance);
    result->ways += ways;
    result->leaves++;
    for (rt_step_walk walk = {step, call->first, .end = call->end}; rt_step_walk_on(&walk);) {
        add_label(arena, pool, walk.draw->label);
        for (size_t i = 0; walk.call && i < walk.call->pool->labels.count; i++)
            add_label(arena, pool, walk.call->pool->labels.at[i]);
    }
    offer_witness(arena, result, &(rt_pooled_call){pool, call->first, .end = call->end}, step);
    rt_digest_set_add(&pools->leaves, digests.leaf);
}

void rt_dice_pool_finish(rt_dice_pools *pools, rt_dice_pool *pool)
{
    bool is_endless = !rt_fraction_is_zero(&pool->unfollowed);
    size_t kept = 0;
    for (size_t i = 0; i < pool->results.count; i++) {
        rt_pool_result *result = pool->results.at[i];
        result->rough_chance = rt_fraction_real(&result->chance);
        result->index = is_endless && result->rough_chance < NEGLIGIBLE ? SIZE_MAX : kept;
        if (result->index == SIZE_MAX)
            rt_fraction_add(&pools->arena, &pool->unfollowed, &result->chance);
        else
            pool->results.at[kept++] = result;
    }
    pool->results.count = kept;
    pool->status = RT_POOL_FOLLOWED;
    pool->rank = pools->followed++;
}

typedef struct {
    const rt_dice_pools *pools;
    const rt_trace *trace;
    rt_steps steps;
    const rt_dice *pinned;
    size_t first_pin; /* of the step in hand */
    rt_arena *arena;
    rt_pooled_call *whole; /* for each call that is a leaf of its pool; otherwise zeroed */
    rt_pool_reading result;
} reader;

static const rt_dice_pool *pool_of(const reader *self, size_t call)
{
    const uint64_t key = key_of(self->trace, self->steps, call);
    return rt_table_get(&self->pools->by_key, rt_key_of(&key));
}

static const char *describe_unsound(const reader *self, size_t index)
{
    rt_arena *arena = self->arena;
    const rt_pool_calls *calls = &self->trace->pools;
    const rt_pool_call *call = &calls->at[index];
    rt_step own = {.draw_count = call->end - call->first};
    own.draws = own.draw_count ? self->steps.at[call->step].draws + call->first : NULL;
    return rt_format(arena,
                     "the pool \"%s\" depends on more than its arguments and its dice\n"
                     "called   %s in step %" PRIu32 ", with the given %.200s\n"
                     "rolled   %.300s\ngave     %s\n"
                     "which it never did when its dice were followed; %s",
                     rt_pool_call_name(arena, calls, index).at,
                     rt_pool_call_text(arena, calls, index), call->step,
                     rt_str_copy(arena, self->trace->scenario.given).at,
                     rt_witness_text(arena, &own), rt_pool_result_text(arena, calls, index),
                     rt_witness_ignored(&own, self->pools->ignored_draws).at
                         ? "an ignored draw may matter to it"
                         : "pass it all that it reads, even for a label");
}

/* The calls from `first` to `end` that a pool of this rank takes whole. */
static rt_pooled_calls take_whole(const reader *self, size_t first, size_t end, int64_t rank)
{
    rt_pooled_calls taken = {0};
    for (size_t i = first; i < end;) {
        bool is_whole = self->whole[i].pool && self->whole[i].pool->rank < rank;
        if (is_whole)
            *RT_PUSH(self->arena, taken.at, taken.count) = self->whole[i];
        i = is_whole ? self->trace->pools.at[i].after : i + 1;
    }
    return taken;
}

/* The calls inside it have been tested. One that goes on past what was followed, as an exploding
 * die may when it is forced to, is no leaf and no mistake. One whose dice are all certain is no
 * fork. */
static void test_call(reader *self, size_t index)
{
    const rt_pool_call *call = &self->trace->pools.at[index];
    if (call->first == call->end) {
        if (rt_digest_set_has(&self->pools->rolling, arguments_key(self->trace, index)))
            self->result.unsound = describe_unsound(self, index);
        return;
    }
    const rt_dice_pool *pool = pool_of(self, index);
    if (!pool || pool->status != RT_POOL_FOLLOWED)
        return;
    const rt_pooled_calls inside = take_whole(self, index + 1, call->after, pool->rank);
    rt_step step = self->steps.at[call->step];
    step.pooled = &inside;
    const call_digests digests = digests_of(self->pools, pool, call, &step);
    const rt_pool_result *result =
        rt_table_get(&self->pools->by_result, rt_key_of(&digests.result));
    bool is_endless = !rt_fraction_is_zero(&pool->unfollowed);
    if (!result || result->index == SIZE_MAX ||
        !rt_digest_set_has(&self->pools->leaves, digests.leaf)) {
        if (!is_endless || !rt_dice_are_remote(&step, call->first, call->end))
            self->result.unsound = describe_unsound(self, index);
    } else if (is_endless || pool->results.count > 1 || result->ways > 1) {
        self->whole[index] = (rt_pooled_call){pool, call->first, call->end, result->index};
    }
}

/* Whether the scenario pins a draw that the call could make. Of one whose pool is not known, only
 * the first draw is the same however its dice fall. */
static bool is_pinned(reader *self, const rt_pool_call *call, const rt_dice_pool *pool)
{
    const rt_step *step = &self->steps.at[call->step];
    rt_dice pinned = *self->pinned;
    pinned.step = call->step;
    if (rt_dice_find_forced(&pinned, step->draws[call->first].label, step->draws[call->first].n))
        return true;
    while (self->first_pin < pinned.forced_count &&
           pinned.forced[self->first_pin].step < call->step)
        self->first_pin++;
    for (size_t i = self->first_pin;
         pool && i < pinned.forced_count && pinned.forced[i].step == call->step; i++) {
        const rt_forced *pin = &pinned.forced[i];
        if (rt_pool_label_index(pool, pin->label) < pool->labels.count &&
            pin->n >= rt_rolls_before(step, call->first, pin->label))
            return true;
    }
    return false;
}

/* Inner pools are followed first, so that an outer one need not wait for them. */
static void note_other_call(reader *self, size_t index)
{
    const rt_pool_call *calls = self->trace->pools.at;
    const rt_dice_pool *pool = pool_of(self, index);
    size_t *unknown = &self->result.unknown;
    if (pool ? pool->status == RT_POOL_GIVEN_UP
             : rt_digest_set_has(&self->pools->endless, calls[index].name))
        self->result.has_given_up = true;
    else if (!pool && (*unknown == SIZE_MAX || index < calls[*unknown].after))
        *unknown = index;
}

static rt_pool_reading read_calls(reader *self, size_t first, size_t end)
{
    const rt_pool_call *calls = self->trace->pools.at;
    self->result.unknown = SIZE_MAX;
    self->whole = first < end ? RT_NEW(self->arena, rt_pooled_call, end) : NULL;
    for (size_t i = end; i-- > first && !self->result.unsound;)
        test_call(self, i);
    for (size_t i = first; i < end;) {
        const rt_pool_call *call = &calls[i];
        const rt_dice_pool *pool = self->whole[i].pool;
        if (call->first == call->end || (self->pinned && is_pinned(self, call, pool))) {
            i++;
        } else if (pool) {
            rt_step *step = &self->steps.at[call->step];
            rt_pooled_calls *taken = step->pooled ? (rt_pooled_calls *)step->pooled
                                                  : RT_NEW(self->arena, rt_pooled_calls, 1);
            *RT_PUSH(self->arena, taken->at, taken->count) = self->whole[i];
            step->pooled = taken;
            i = call->after;
        } else {
            note_other_call(self, i++);
        }
    }
    return self->result;
}

rt_pool_reading rt_dice_pools_read(const rt_dice_pools *pools, const rt_trace *trace,
                                   rt_steps steps, const rt_dice *pinned, rt_arena *arena)
{
    reader self = {pools, trace, steps, pinned, .arena = arena};
    return read_calls(&self, 0, trace->pools.count);
}

rt_pool_reading rt_dice_pools_read_inside(const rt_dice_pools *pools, const rt_trace *trace,
                                          rt_steps steps, size_t call, rt_arena *arena)
{
    reader self = {pools, trace, steps, .arena = arena};
    return read_calls(&self, call + 1, trace->pools.at[call].after);
}
