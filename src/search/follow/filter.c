/* The listing of a step from a saved state serves every game that comes to that state, so it is
 * kept by the follower. */
#include "search/follow/filter.h"

#include "core/digest.h"

enum {
    CACHE_BYTES = 96 << 20,   /* of listings, after which they are forgotten */
    FIRST_TEST_STEPS = 20000, /* until tests have cost so many, every step has one */
    STEPS_FOR_A_TEST = 4,     /* then each step of a test waits for so many of listing */
    TESTED_WAYS = 4,          /* of a sample */
    LONGEST_LOOK_AHEAD = 256,
};

static bool loads_states(const rt_filter *self)
{
    return self->loads_states && rt_follower_loads_states(self->follower);
}

static rt_arena *layer_of(rt_filter *self, size_t step)
{
    return &self->layers[step % 2];
}

static void begin_step(rt_filter *self)
{
    rt_arena *layer = layer_of(self, 0);
    if (self->kept.count == 0)
        *RT_PUSH(layer, self->kept.at, self->kept.count) =
            (rt_hidden_state){.chance = rt_fraction_of(layer, 1, 1), .histories = 1};
    rt_arena_reset(&self->step_arena);
    for (size_t i = 0; i < self->kept.count; i++) {
        const rt_history *history = self->kept.at[i].history;
        self->kept.at[i].listing =
            history && history->is_over
                ? rt_listing_of_one(&self->step_arena, &(rt_way){.is_over = true})
                : NULL;
    }
}

/* Steps with no fork are played many at a time, and so a game without dice costs little more than
 * its length. Returns false if it is spoilt. */
static bool look_ahead(rt_filter *self)
{
    rt_follower *follower = self->follower;
    rt_arena *arena = &self->ahead_arena;
    const rt_history *history = self->kept.at->history;
    size_t price = (size_t)rt_history_price(history, loads_states(self));
    size_t span = RT_MIN(RT_MAX(RT_MIN(self->streak, LONGEST_LOOK_AHEAD), price),
                         self->log->seen.count - self->step);
    rt_arena_reset(arena);
    rt_script_step *steps = RT_NEW(arena, rt_script_step, span);
    for (size_t i = 0; i < span; i++)
        steps[i] = rt_log_script_step(arena, self->log, self->step + i);
    const rt_scenario run =
        rt_history_go_on(arena, self->log, history, loads_states(self), steps, span);
    const rt_trace *traces[2];
    self->ahead.at = NULL;
    self->ahead.count = 0;
    self->ahead_from = self->step;
    if ((follower->end = rt_runner_play_one(&follower->runner, &run, traces, follower->err)) !=
        RT_WORK_DONE)
        return false;
    if (rt_trace_is_fault(traces[0])) /* that may be in a step that the log does not lead to */
        return true;
    const rt_played_ways played =
        rt_played_ways_of(arena, traces[0], rt_trace_steps(arena, traces[0]));
    for (size_t i = 0; i < span; i++) {
        const rt_way way = rt_played_way(&played, price - 1 + i);
        rt_follower_note_state(follower, way.state);
        if (rt_way_has_fork(self->log, self->step + i, &way))
            break;
        *RT_PUSH(arena, self->ahead.at, self->ahead.count) = rt_listing_of_one(arena, &way);
    }
    return true;
}

/* NULL if the step's ways depend on more than a state. */
static rt_table_entry *find_in_cache(rt_filter *self, const rt_history *history)
{
    if (rt_history_price(history, loads_states(self)) > 1)
        return NULL;
    rt_arena *arena = &self->step_arena;
    const rt_script_step step = rt_log_script_step(arena, self->log, self->step);
    const rt_scenario run = rt_history_go_on(arena, self->log, history, true, &step, 1);
    const uint64_t key[] = {rt_digest(run.rule), rt_digest(run.given), rt_digest(run.steps),
                            rt_digest(run.forced)};
    return rt_table_put(&self->follower->listings, (rt_str){(const char *)key, sizeof key});
}

static rt_listing_end list_the_rest(rt_filter *self, rt_listing_budget budget)
{
    rt_follower *follower = self->follower;
    rt_listing_jobs jobs = {0};
    if (follower->cached_bytes > CACHE_BYTES)
        rt_follower_forget_listings(follower);
    for (rt_hidden_state *it = self->kept.at; it < self->kept.at + self->kept.count; it++) {
        const rt_table_entry *entry = it->listing ? NULL : find_in_cache(self, it->history);
        it->listing = entry ? entry->value : it->listing;
        if (!it->listing)
            *RT_PUSH(&self->step_arena, jobs.at, jobs.count) =
                (rt_listing_job){.history = it->history,
                                 .loads_state = loads_states(self),
                                 .arena = entry ? &follower->cache : &self->step_arena};
    }
    rt_listing_end end = rt_listings_make(follower, self->log, jobs, budget);
    const rt_listing_job *job = jobs.at;
    for (size_t i = 0; job && i < self->kept.count && end == RT_LISTED; i++) {
        rt_hidden_state *it = &self->kept.at[i];
        if (it->listing)
            continue;
        it->listing = job->listing;
        rt_table_entry *entry = find_in_cache(self, it->history);
        if (entry)
            entry->value = job->listing;
        job++;
    }
    return end;
}

static bool is_test_due(rt_filter *self)
{
    rt_follower *follower = self->follower;
    if (!self->loads_states || !rt_follower_has_states(follower) || self->step == 0)
        return false;
    return follower->test_steps * rt_follower_step_weight(follower) < FIRST_TEST_STEPS ||
           rt_runner_random_below(&follower->runner, STEPS_FOR_A_TEST * (self->step + 1)) == 0;
}

rt_listing_end rt_filter_list(rt_filter *self, rt_listing_budget budget)
{
    if (!rt_follower_can_go_on(self->follower))
        return RT_SPOILT;
    begin_step(self);
    size_t known = self->ahead_from + self->ahead.count;
    if (self->streak && self->step >= known && !self->kept.at->listing && !look_ahead(self))
        return RT_SPOILT;
    if (self->streak && self->step < self->ahead_from + self->ahead.count)
        self->kept.at->listing = self->ahead.at[self->step - self->ahead_from];
    rt_listing_end end = list_the_rest(self, budget);
    if (end != RT_LISTED)
        return end;
    RT_FOR_EACH (rt_hidden_state, it, self->kept) {
        self->has_unfollowed |= it->listing->has_unfollowed;
        self->unmerged_steps +=
            it->histories * (double)it->listing->ways.count * (double)(self->step + 1);
    }
    return is_test_due(self) ? rt_filter_test(self, 1) : RT_LISTED;
}

rt_listing_end rt_filter_sample(rt_filter *self, int64_t samples, bool is_paired)
{
    rt_runner *runner = &self->follower->runner;
    rt_listing_jobs jobs = {0};
    uint64_t seed = rt_runner_random(runner);
    begin_step(self);
    self->streak = 0;
    RT_FOR_EACH (rt_hidden_state, it, self->kept) {
        int64_t share = (int64_t)(rt_fraction_real(&it->chance) * (double)samples) + 1;
        if (!it->listing)
            *RT_PUSH(&self->step_arena, jobs.at, jobs.count) =
                (rt_listing_job){.history = it->history,
                                 .loads_state = loads_states(self),
                                 .samples = is_paired ? samples : RT_MIN(share, samples),
                                 .seed = is_paired ? seed : rt_runner_random(runner),
                                 .arena = &self->step_arena};
    }
    rt_listing_end end = rt_listings_sample(self->follower, self->log, jobs);
    const rt_listing_job *job = jobs.at;
    for (size_t i = 0; job && i < self->kept.count; i++)
        if (!self->kept.at[i].listing)
            self->kept.at[i].listing = job++->listing;
    return end == RT_LISTED && is_test_due(self) ? rt_filter_test_ways(self, TESTED_WAYS) : end;
}

rt_listing_end rt_filter_test(rt_filter *self, size_t count)
{
    enum { ROOM = 2 }; /* times the ways that there should be; more are a mismatch anyway */
    rt_follower *follower = self->follower;
    size_t first = rt_runner_random_below(&follower->runner, self->kept.count);
    for (size_t i = 0; i < RT_MIN(count, self->kept.count); i++) {
        const rt_hidden_state *it = &self->kept.at[(first + i) % self->kept.count];
        rt_listing_job job = {.history = it->history, .arena = &self->step_arena};
        int64_t steps = ROOM * (int64_t)(it->listing->ways.count * (self->step + 1));
        follower->test_steps += steps / ROOM;
        rt_listing_end end = rt_listings_make(
            follower, self->log, (rt_listing_jobs){&job, 1},
            (rt_listing_budget){it->listing->has_unfollowed ? INT32_MAX : steps, false});
        if (end == RT_SPOILT)
            return end;
        if (end == RT_TOO_WIDE || job.listing->digest != it->listing->digest) {
            rt_follower_note_mismatch(follower, self->log, self->step);
            return RT_SPOILT;
        }
    }
    return RT_LISTED;
}

rt_listing_end rt_filter_test_ways(rt_filter *self, size_t count)
{
    rt_follower *follower = self->follower;
    for (size_t i = 0; i < count; i++) {
        const rt_hidden_state *it =
            &self->kept.at[rt_runner_random_below(&follower->runner, self->kept.count)];
        const rt_way *way =
            &it->listing->ways
                 .at[rt_runner_random_below(&follower->runner, it->listing->ways.count)]
                 .way;
        follower->test_steps += (int64_t)self->step + 1;
        if (!rt_follower_replay_way(follower, self->log, it->history, way, &self->step_arena))
            return RT_SPOILT;
    }
    return RT_LISTED;
}

/* The ways that fit, and lead to one hidden state. */
typedef struct {
    const rt_hidden_state *from;
    const rt_way *way; /* one of them */
    rt_fraction chance;
    double histories;
    size_t count;
} arrival;

typedef RT_ARRAY(arrival *) arrivals;

static void arrive(rt_filter *self, arrivals *all, rt_table *by_state, const rt_hidden_state *from,
                   const rt_listed_way *listed)
{
    rt_arena *arena = &self->step_arena;
    const rt_way *way = &listed->way;
    bool is_last = way->is_over || self->step + 1 == self->log->seen.count;
    const uint64_t digest = is_last ? 0 : rt_digest(way->state);
    rt_table_entry *entry = is_last || (loads_states(self) && way->state.len)
                                ? rt_table_put(by_state, rt_key_of(&digest))
                                : &(rt_table_entry){0};
    if (!entry->value)
        entry->value = *RT_PUSH(arena, all->at, all->count) = RT_NEW(arena, arrival, 1);
    arrival *to = entry->value;
    if (rt_runner_random_below(&self->follower->runner, ++to->count) == 0) {
        to->from = from;
        to->way = way;
    }
    const rt_fraction chance = rt_fraction_combine(arena, &from->chance, '*', &listed->chance);
    rt_fraction_add(arena, &to->chance, &chance);
    to->histories += from->histories;
}

static arrivals find_arrivals(rt_filter *self)
{
    rt_arena *arena = &self->step_arena;
    arrivals all = {0};
    rt_table by_state = {.arena = arena}, unfit = {.arena = arena};
    RT_FOR_EACH (rt_hidden_state, from, self->kept) {
        RT_FOR_EACH (rt_listed_way, listed, from->listing->ways) {
            if (rt_table_get(&unfit, rt_key_of(&listed->result)) ||
                !rt_log_has_same_dice(self->log, self->step, &listed->way))
                continue;
            if (rt_log_fits(self->log, self->step, &listed->way, arena))
                arrive(self, &all, &by_state, from, listed);
            else
                rt_table_put(&unfit, rt_key_of(&listed->result))->value = self;
        }
    }
    return all;
}

/* Systematic resampling. They are in the order of their histories, so what an early step has hidden
 * keeps its share. */
static void thin(rt_filter *self, arrivals *all, size_t most, const rt_fraction *total)
{
    double offset = rt_runner_random_real(&self->follower->runner), passed = 0;
    uint64_t taken = 0;
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        arrival *it = all->at[i];
        const rt_fraction share = rt_fraction_combine(&self->step_arena, &it->chance, '/', total);
        uint64_t times = 0;
        passed += rt_fraction_real(&share) * (double)most;
        for (; offset + (double)taken < passed; taken++)
            times++;
        it->chance = rt_fraction_of(&self->step_arena, times, 1);
        if (times)
            all->at[count++] = it;
    }
    all->count = count;
    self->is_partial = true;
}

static rt_fraction total_of(rt_arena *arena, arrivals all)
{
    rt_fraction total = {0};
    for (size_t i = 0; i < all.count; i++)
        rt_fraction_add(arena, &total, &all.at[i]->chance);
    return total;
}

/* Only the last step of a history keeps its state. */
static rt_arena *begin_layer(rt_filter *self, size_t step)
{
    RT_FOR_EACH (rt_hidden_state, it, self->kept)
        if (it->history)
            it->history->state = (rt_str){0};
    self->kept.at = NULL;
    self->kept.count = 0;
    self->step = step;
    rt_arena_reset(layer_of(self, step));
    return layer_of(self, step);
}

bool rt_filter_pass(rt_filter *self)
{
    arrivals all = find_arrivals(self);
    if (all.count == 0)
        return false;
    rt_fraction total = total_of(&self->step_arena, all);
    if (self->most_kept && all.count > self->most_kept) {
        thin(self, &all, self->most_kept, &total);
        total = total_of(&self->step_arena, all);
    }
    bool had_no_fork = self->kept.count == 1 && self->kept.at->listing->ways.count == 1 &&
                       !rt_way_has_fork(self->log, self->step, all.at[0]->way);
    self->streak = had_no_fork ? self->streak + 1 : 0;
    self->ahead.count = had_no_fork ? self->ahead.count : 0;

    rt_arena *layer = begin_layer(self, self->step + 1);
    for (size_t i = 0; i < all.count; i++) {
        const arrival *it = all.at[i];
        rt_way way = *it->way;
        way.state = rt_str_copy(layer, way.state);
        *RT_PUSH(layer, self->kept.at, self->kept.count) = (rt_hidden_state){
            rt_history_add(&self->histories, self->log, it->from->history, &way),
            rt_fraction_combine(layer, &it->chance, '/', &total), it->histories, NULL};
    }
    return true;
}

void rt_filter_merge(rt_filter *self, const uint64_t *digests)
{
    rt_arena *layer = layer_of(self, self->step);
    rt_table by_digest = {.arena = layer};
    for (size_t i = 0; i < self->kept.count; i++) {
        const rt_hidden_state it = self->kept.at[i];
        rt_table_entry *entry = rt_table_put(&by_digest, rt_key_of(&digests[i]));
        rt_hidden_state *first = entry->value;
        if (first) {
            rt_fraction_add(layer, &first->chance, &it.chance);
            first->histories += it.histories;
        } else {
            *(rt_hidden_state *)(entry->value = &self->kept.at[by_digest.count - 1]) = it;
        }
    }
    self->is_partial |= by_digest.count < self->kept.count;
    self->kept.count = by_digest.count;
}

void rt_filter_take(rt_filter *self, const rt_history *const *histories, size_t count)
{
    rt_arena *layer = begin_layer(self, rt_history_length(histories[0]));
    rt_table by_state = {.arena = layer};
    const rt_fraction share = rt_fraction_of(layer, 1, count);
    self->kept.at = RT_NEW(layer, rt_hidden_state, count);
    for (size_t i = 0; i < count && self->step; i++) {
        rt_table_entry *entry = loads_states(self) && histories[i]->state.len
                                    ? rt_table_put(&by_state, histories[i]->state)
                                    : &(rt_table_entry){0};
        if (!entry->value) {
            rt_history *copy = RT_NEW(&self->histories, rt_history, 1);
            *copy = *histories[i];
            copy->state = entry->key;
            entry->value = &self->kept.at[self->kept.count++];
            *(rt_hidden_state *)entry->value = (rt_hidden_state){.history = copy, .histories = 1};
        }
        rt_fraction_add(layer, &((rt_hidden_state *)entry->value)->chance, &share);
    }
    self->is_partial = self->step > 0;
    self->streak = self->ahead.count = 0;
}

rt_nearest_ways rt_filter_nearest(const rt_filter *self, rt_arena *arena)
{
    rt_nearest_ways nearest = {0};
    rt_arena scratch = {0};
    RT_FOR_EACH (rt_hidden_state, from, self->kept) {
        RT_FOR_EACH (rt_listed_way, listed, from->listing->ways) {
            rt_arena_reset(&scratch);
            const rt_misfit misfit = rt_log_compare(self->log, self->step, &listed->way, &scratch);
            rt_nearest_ways_offer(&nearest, &misfit, arena);
        }
    }
    rt_arena_free(&scratch);
    return nearest;
}

void rt_filter_free(rt_filter *self)
{
    rt_arena *const arenas[] = {&self->histories, &self->layers[0], &self->layers[1],
                                &self->step_arena, &self->ahead_arena};
    for (size_t i = 0; i < RT_COUNT(arenas); i++)
        rt_arena_free(arenas[i]);
    *self = (rt_filter){.follower = self->follower,
                        .log = self->log,
                        .loads_states = self->loads_states,
                        .most_kept = self->most_kept};
}
