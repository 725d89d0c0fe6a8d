/* A listing is an enumeration of the scenario that plays one step after a history. All else in that
 * scenario is forced, so it has no other fork. */
#include "search/follow/listing.h"

#include "core/dice.h"
#include "core/digest.h"
#include "search/odds/enumerate.h"
#include "search/odds/witness.h"

enum { REMOTE_ROLLS = 2000 }; /* of a tree with no end; each of many steps has its own */

typedef struct {
    rt_follower *follower;
    const rt_log *log;
    rt_listing_jobs jobs;
    rt_listing_end end;
    rt_table shared; /* from a digest to the first way that has it, or to a state */
    rt_arena arena, scratch;
    rt_buf text;

    size_t next_job; /* to be sampled */
    int64_t next_sample;
} lister;

static bool is_free(const rt_log *log, size_t step, const rt_way *way, size_t index)
{
    return rt_draw_branch_count(&way->step.draws[index]) > 1 &&
           !rt_step_find_draw(&log->seen.at[step], &way->step, index);
}

bool rt_way_has_fork(const rt_log *log, size_t step, const rt_way *way)
{
    const rt_value *options = way->step.options;
    for (size_t i = 0; options && i < options->count; i++)
        if (options->members[i].value->count > 1 &&
            !rt_map_get(log->inputs->items[step], options->members[i].key))
            return true;
    for (size_t i = 0; i < way->step.draw_count; i++)
        if (is_free(log, step, way, i))
            return true;
    return false;
}

static bool has_late_choice(lister *self, const rt_trace *trace, size_t step, const rt_way *way)
{
    size_t fixed = 0;
    while (fixed < way->step.draw_count && !is_free(self->log, step, way, fixed))
        fixed++;
    if (fixed == way->step.draw_count || !way->step.options)
        return false;
    const rt_moves moves = rt_trace_moves(&self->scratch, trace);
    RT_FOR_EACH (rt_move, move, moves)
        if (move->step + 1 == trace->scenario.step_count && move->draws_before > fixed)
            return true;
    return false;
}

static uint64_t digest_of_result(const rt_way *way, rt_buf *text)
{
    const rt_value *const parts[] = {way->step.outcome, way->step.choices, way->step.options};
    text->len = 0;
    for (size_t i = 0; i < RT_COUNT(parts); i++) {
        if (parts[i])
            rt_json_write(text, parts[i]);
        rt_buf_putc(text, way->is_rejected ? '!' : ',');
    }
    return rt_digest(rt_buf_str(text));
}

static uint64_t digest_of_dice(const rt_step *step)
{
    return rt_dice_digest(0, step, 0, step->draw_count, (rt_words){0});
}

static void copy_result(rt_arena *arena, rt_way *way)
{
    way->step.outcome = rt_value_copy(arena, way->step.outcome);
    way->step.choices = rt_value_copy(arena, way->step.choices);
    way->step.options = rt_value_copy(arena, way->step.options);
    way->message = rt_str_copy(arena, way->message);
}

static void copy_draws(rt_arena *arena, rt_step *step)
{
    rt_draw *draws = RT_NEW(arena, rt_draw, step->draw_count);
    for (size_t i = 0; i < step->draw_count; i++) {
        rt_draw *draw = &draws[i];
        *draw = step->draws[i];
        draw->label = rt_str_copy(arena, draw->label);
        if (draw->cuts)
            draw->cuts = memcpy(RT_NEW(arena, int64_t, draw->cut_count), draw->cuts,
                                draw->cut_count * sizeof *draw->cuts);
    }
    step->draws = draws;
}

rt_listing *rt_listing_of_one(rt_arena *arena, const rt_way *way)
{
    rt_buf text = {0};
    rt_listing *listing = RT_NEW(arena, rt_listing, 1);
    rt_listed_way *only = RT_APPEND(arena, listing->ways);
    *only = (rt_listed_way){*way, rt_fraction_of(arena, 1, 1), digest_of_result(way, &text)};
    copy_result(arena, &only->way);
    copy_draws(arena, &only->way.step);
    only->way.state = rt_str_copy(arena, way->state);
    listing->digest = rt_dice_mix(only->result + digest_of_dice(&way->step));
    rt_buf_free(&text);
    return listing;
}

/* Only what lives in one arena can be shared. Returns the slot for what has that digest. */
static void **shared_slot(lister *self, const rt_listing_job *job, uint64_t digest)
{
    const uint64_t key = digest + rt_dice_mix((uint64_t)(job - self->jobs.at));
    return &rt_table_put(&self->shared, rt_key_of(&key))->value;
}

static void share_values(lister *self, const rt_listing_job *job, rt_listed_way *listed)
{
    enum { BYTES_FOR_A_BYTE = 8 }; /* of JSON, once it is a value */
    rt_way *way = &listed->way;
    size_t bytes = sizeof *listed + 2 * way->step.draw_count * sizeof *way->step.draws;
    void **slot = shared_slot(self, job, listed->result);
    if (!*slot) {
        rt_way *first = *slot = RT_NEW(&self->arena, rt_way, 1);
        *first = *way;
        copy_result(job->arena, first);
        bytes += BYTES_FOR_A_BYTE * self->text.len;
    }
    const rt_way *first = *slot;
    way->step = (rt_step){way->step.draws, way->step.draw_count, first->step.outcome,
                          first->step.choices, .options = first->step.options};
    way->message = first->message;
    copy_draws(job->arena, &way->step);
    if (!*(slot = shared_slot(self, job, rt_digest(way->state)))) {
        *slot = (void *)rt_str_copy(job->arena, way->state).at;
        bytes += way->state.len;
    }
    way->state.at = *slot;
    self->follower->cached_bytes += job->arena == &self->follower->cache ? bytes : 0;
}

static void add_way(lister *self, const rt_listing_job *job, const rt_trace *trace, rt_steps steps,
                    const rt_fraction *chance)
{
    rt_listing *listing = job->listing;
    size_t step = rt_history_length(job->history), last = trace->scenario.step_count - 1;
    const rt_played_ways played = rt_played_ways_of(&self->scratch, trace, steps);
    size_t fitting = listing->ways.count
                         ? last
                         : rt_played_ways_fitting(&played, self->log, last, &self->scratch);
    if (fitting < last) {
        rt_follower_note_mismatch(self->follower, self->log, fitting);
        self->end = RT_SPOILT;
    }
    rt_listed_way *listed = RT_APPEND(job->arena, listing->ways);
    listed->way = rt_played_way(&played, last);
    listed->result = digest_of_result(&listed->way, &self->text);
    rt_fraction_add(job->arena, &listed->chance, chance);
    listing->digest += rt_dice_mix(listed->result + digest_of_dice(&listed->way.step));
    listing->has_late_choice =
        listing->has_late_choice || has_late_choice(self, trace, step, &listed->way);
    rt_follower_note_state(self->follower, listed->way.state);
    share_values(self, job, listed);
}

static rt_scenario scenario_for(const lister *self, const rt_listing_job *job, rt_arena *arena)
{
    const rt_script_step step =
        rt_log_script_step(arena, self->log, rt_history_length(job->history));
    rt_scenario scenario =
        rt_history_go_on(arena, self->log, job->history, job->loads_state, &step, 1);
    scenario.seed = job->seed;
    return scenario;
}

typedef struct {
    lister *all;
    const rt_listing_job *job;
} open_job;

static rt_scenario scenario_of(void *context, size_t index, rt_arena *arena, bool *one_seed)
{
    const lister *self = context;
    *one_seed = false;
    return scenario_for(self, &self->jobs.at[index], arena);
}

static void *begin(void *context, size_t index, rt_arena *arena)
{
    lister *self = context;
    open_job *open = RT_NEW(arena, open_job, 1);
    *open = (open_job){self, &self->jobs.at[index]};
    return open;
}

static rt_visit visit(void *state, const rt_leaf *leaf)
{
    const open_job *open = state;
    lister *self = open->all;
    rt_arena_reset(&self->scratch);
    if (self->end == RT_LISTED)
        add_way(self, open->job, leaf->trace, leaf->steps, leaf->weight);
    /* If one is too wide the others go on, or what that costs would depend on timing. */
    return self->end == RT_SPOILT ? RT_VISIT_NO_MORE : RT_VISIT_MORE;
}

static void give_up(void *state)
{
    lister *self = ((open_job *)state)->all;
    self->end = RT_MAX(self->end, RT_TOO_WIDE);
}

static void end(void *state, const rt_enumerated *result)
{
    const open_job *open = state;
    lister *self = open->all;
    open->job->listing->has_unfollowed = !rt_fraction_is_zero(&result->unfollowed);
    if (result->fault)
        rt_follower_note_fault(self->follower, result->fault);
    else if (result->unsound && !self->follower->unsound)
        self->follower->unsound = rt_format(self->follower->arena, "%s", result->unsound);
    else if (result->unstable)
        rt_follower_note_mismatch(self->follower, self->log, rt_history_length(open->job->history));
    self->follower->mishaps += result->unsound != NULL;
    self->end = rt_enumerated_is_spoilt(result) ? RT_SPOILT : self->end;
}

static lister *prepare(lister *self)
{
    self->shared.arena = &self->arena;
    for (size_t i = 0; i < self->jobs.count; i++)
        self->jobs.at[i].listing = RT_NEW(self->jobs.at[i].arena, rt_listing, 1);
    return self;
}

static rt_listing_end finish(lister *self)
{
    rt_arena_free(&self->arena);
    rt_arena_free(&self->scratch);
    rt_buf_free(&self->text);
    return rt_follower_can_go_on(self->follower) ? self->end : RT_SPOILT;
}

rt_listing_end rt_listings_make(rt_follower *follower, const rt_log *log, rt_listing_jobs jobs,
                                rt_listing_budget budget)
{
    int64_t price = 0;
    RT_FOR_EACH (rt_listing_job, job, jobs)
        price += rt_history_price(job->history, job->loads_state);
    if (price == 0 || price > budget.steps)
        return price ? RT_TOO_WIDE : RT_LISTED;
    lister self = {.follower = follower, .log = log, .jobs = jobs};
    const rt_enumeration_limits limits = {.budget = budget.steps / price,
                                          .is_budget_chosen = true,
                                          .max_steps = budget.is_impatient ? budget.steps : 0,
                                          .remote_rolls = REMOTE_ROLLS};
    const rt_enumeration enumeration = {.scenario = scenario_of,
                                        .begin = begin,
                                        .visit = visit,
                                        .restart = give_up,
                                        .end = end,
                                        .context = prepare(&self),
                                        .count = jobs.count,
                                        .pools =
                                            follower->lists_single_dice ? NULL : &follower->pools,
                                        .pool_testing = RT_TEST_AS_ONE_OF_MANY,
                                        .skips_rechecks = true};
    if (rt_follower_can_go_on(follower))
        follower->end = rt_enumerate(&follower->runner, limits, &enumeration, follower->err);
    return finish(&self);
}

static rt_feed next_sample(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    lister *self = context;
    (void)err;
    if (self->next_job == self->jobs.count || self->end != RT_LISTED)
        return RT_FEED_NOTHING;
    const rt_listing_job *job = *tag = &self->jobs.at[self->next_job];
    rt_arena_reset(&self->scratch);
    *scenario = scenario_for(self, job, &self->scratch);
    scenario->seed = rt_dice_mix(job->seed + (uint64_t)self->next_sample);
    if (++self->next_sample == job->samples) {
        self->next_sample = 0;
        self->next_job++;
    }
    return RT_FEED_SCENARIO;
}

static bool take_sample(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    lister *self = context;
    const rt_listing_job *job = tag;
    (void)err;
    rt_arena_reset(&self->scratch);
    const rt_fraction chance = rt_fraction_of(&self->scratch, 1, (uint64_t)job->samples);
    if (self->end != RT_LISTED) { /* how many those are depends on timing */
        rt_runner_refund(&self->follower->runner, traces[0]);
    } else if (rt_trace_is_fault(traces[0])) {
        rt_follower_note_fault(self->follower, traces[0]);
        rt_pool_cancel(self->follower->runner.pools[0], tag);
        self->end = RT_SPOILT;
    } else {
        add_way(self, job, traces[0], rt_trace_steps(&self->scratch, traces[0]), &chance);
    }
    return true;
}

rt_listing_end rt_listings_sample(rt_follower *follower, const rt_log *log, rt_listing_jobs jobs)
{
    lister self = {.follower = follower, .log = log, .jobs = jobs};
    const rt_task task = {next_sample, take_sample, prepare(&self)};
    if (rt_follower_can_go_on(follower))
        follower->end = rt_runner_play(&follower->runner, task, follower->err);
    return finish(&self);
}
