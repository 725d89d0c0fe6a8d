/* All the logs are searched together, with little patience. One that has no fit is then listed if
 * that looks cheap. The rest are searched as whole games, and further by steps. Those that are
 * left are listed if that is affordable, and at last searched as whole games with more patience. */
#include "search/follow/verdict.h"

#include "core/dice.h"
#include "run/budget.h"
#include "search/follow/filter.h"
#include "search/follow/fit.h"
#include "search/follow/whole.h"

#include <math.h>

enum {
    FIRST_PATIENCE = 200, /* runs: about what listing a small game costs */
    FURTHER_RUNS = 20000, /* that the games with no fit then share */
    MORE_FOR_A_STEP = 20, /* of any game of the batch */
    LONGEST_PATIENCE = 6000,
    RESTARTS = 32,
    FIRST_WHOLE_PATIENCE = 400,
    LAST_WHOLE_PATIENCE = 3000, /* about twice the changes that a shuffle of 52 cards has */
    HEAVIEST_WHOLE_STEP = 8,
    CHEAP_LISTING = 1000,   /* runs, beyond a game's own budget */
    RUNS_FOR_A_STEP = 200,  /* of a game's own budget, for the search and again for listing */
    RESERVE = 1000000,      /* steps: some seconds of a scripted engine */
    SHARE_OF_RESERVE = 3,   /* one game may take one in so many of those that are left */
    MOST_STEPS = 20000000,  /* of a game's own, since a long one with no states costs its square */
    OVERRATING = 4,         /* by which the search's widths may pass the true ones */
    UNMERGED_STEPS = 50000, /* so few are worth a proof that rests on no state */
    TESTING_ROUNDS = 12,    /* otherwise, each with other histories */
    TESTED_STATES = 4,      /* in a round */
    FEWEST_REPLAYS = 24,    /* so that an engine which is not deterministic has no luck */
};

typedef struct {
    rt_follower *follower;
    rt_following_budget *budget;
    rt_arena *arena;
    rt_followed_log *logs;
    rt_fit *fits;
    const rt_history **wholes; /* for each log, the best that the search of whole games has found */
    const char *flaw;          /* of the follower, when the batch was begun */
    size_t count, next, repeats;
    rt_arena scratch;
} batch;

rt_following_budget rt_following_budget_of(double effort)
{
    return (rt_following_budget){effort, rt_with_effort(RESERVE, effort)};
}

int64_t rt_log_price(const rt_follower *follower, size_t length)
{
    return (int64_t)(rt_follower_has_states(follower) ? length : length * (length + 1) / 2);
}

static int64_t own_budget(const batch *self, size_t length, int64_t more_runs)
{
    int64_t price = rt_log_price(self->follower, length);
    int64_t last = price - rt_log_price(self->follower, length - 1);
    return rt_with_effort(RT_MIN(RUNS_FOR_A_STEP * price + more_runs * last, MOST_STEPS),
                          self->budget->effort);
}

static bool is_open(const rt_followed_log *it)
{
    return it->verdict == RT_UNDECIDED && !it->is_spoilt && it->log.seen.count;
}

/* The first after `last`, which may be NULL. There is none once the work would be in vain. */
static rt_followed_log *next_open(const batch *self, rt_followed_log *last)
{
    if (self->flaw != self->follower->flaw || !rt_follower_can_go_on(self->follower))
        return NULL;
    for (rt_followed_log *it = last ? last + 1 : self->logs; it < self->logs + self->count; it++)
        if (is_open(it))
            return it;
    return NULL;
}

static void search(batch *self, int64_t patience)
{
    rt_follower *follower = self->follower;
    RT_ARRAY(rt_fit *) open = {0};
    for (size_t i = 0; i < self->count; i++) {
        rt_fit *fit = &self->fits[i];
        if (!is_open(&self->logs[i]))
            continue;
        fit->patience = rt_with_effort(patience, self->budget->effort);
        fit->budget = own_budget(self, fit->length, 2 * patience);
        *RT_PUSH(self->arena, open.at, open.count) = fit;
    }
    if (rt_follower_can_go_on(follower))
        follower->end = rt_fit_search(&follower->runner, open.at, open.count, follower->err);
    for (size_t i = 0; i < open.count; i++) {
        const rt_fit *fit = open.at[i];
        rt_followed_log *it = &self->logs[fit - self->fits];
        if (fit->best)
            rt_follower_note_state(follower, rt_history_cut(fit->best, 1)->state);
        if ((it->is_spoilt = fit->fault != NULL))
            rt_follower_note_fault(follower, fit->fault);
        if (rt_history_length(fit->best) < it->step) /* an earlier search got further */
            continue;
        it->nearest.count = rt_history_length(fit->best) == it->step ? it->nearest.count : 0;
        it->step = rt_history_length(fit->best);
        if (rt_fit_is_found(fit) || it->listing_steps < HUGE_VAL)
            it->listing_steps = fit->listing_steps;
        it->free_labels = rt_fit_free_labels(fit, self->arena);
        for (size_t k = 0; k < fit->nearest.count; k++)
            rt_nearest_ways_offer(&it->nearest, &fit->nearest.at[k], self->arena);
    }
}

static rt_feed next_replay(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    batch *self = context;
    (void)err;
    while (self->next < self->count) {
        size_t at = self->next++;
        const rt_fit *fit = &self->fits[at];
        if (!fit->best || !rt_fit_is_found(fit))
            continue;
        rt_arena_reset(&self->scratch);
        *scenario = rt_history_scenario(&self->scratch, fit->log, fit->best, false);
        *tag = &self->logs[at];
        return RT_FEED_SCENARIO;
    }
    return RT_FEED_NOTHING;
}

static bool take_replay(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    batch *self = context;
    rt_followed_log *it = tag;
    (void)err;
    it->is_spoilt = it->is_spoilt || !rt_follower_accepts(self->follower, &it->log, traces[0]);
    it->verdict = it->is_spoilt ? RT_UNDECIDED : RT_POSSIBLE;
    if (!it->is_spoilt && !it->game) {
        rt_trace *game = RT_NEW(self->arena, rt_trace, 1);
        *game = rt_trace_copy(self->arena, traces[0]);
        it->game = game;
    }
    return true;
}

/* Plays each fit that has been found from the start, and is then done with its search. */
static void confirm_fits(batch *self)
{
    rt_follower *follower = self->follower;
    self->next = 0;
    if (rt_follower_can_go_on(follower))
        follower->end = rt_runner_play(&follower->runner, (rt_task){next_replay, take_replay, self},
                                       follower->err);
    for (size_t i = 0; i < self->count; i++)
        if (!is_open(&self->logs[i]))
            rt_fit_free(&self->fits[i]);
}

static rt_feed next_repeat(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    batch *self = context;
    (void)err;
    while (self->next < FEWEST_REPLAYS * self->count && !self->logs[self->next % self->count].game)
        self->next++;
    if (self->next == FEWEST_REPLAYS * self->count || self->repeats >= FEWEST_REPLAYS)
        return RT_FEED_NOTHING;
    rt_followed_log *it = *tag = &self->logs[self->next++ % self->count];
    *scenario = it->game->scenario;
    self->repeats++;
    return RT_FEED_SCENARIO;
}

/* Each possible game has been played from the start once, however it was found. */
static void repeat_games(batch *self)
{
    rt_follower *follower = self->follower;
    self->next = self->repeats = 0;
    for (size_t i = 0; i < self->count; i++)
        self->repeats += self->logs[i].game != NULL;
    if (rt_follower_can_go_on(follower))
        follower->end = rt_runner_play(&follower->runner, (rt_task){next_repeat, take_replay, self},
                                       follower->err);
}

/* Passes steps until one is not listed, or has no fit, or the log ends. */
static rt_listing_end list_steps(rt_filter *filter, int64_t budget)
{
    const rt_runner *runner = &filter->follower->runner;
    int64_t limit = runner->steps + budget;
    rt_listing_end end = RT_LISTED;
    rt_filter_free(filter);
    while (filter->step < filter->log->seen.count &&
           (end = rt_filter_list(filter, (rt_listing_budget){limit - runner->steps, false})) ==
               RT_LISTED)
        if (!rt_filter_pass(filter))
            break;
    return end;
}

/* The filter has found a step with no fit. Afterwards it stands at one that can be relied on. */
static rt_listing_end test_listing(rt_filter *filter, int64_t budget)
{
    const rt_follower *follower = filter->follower;
    bool has_loaded = rt_follower_has_states(follower) && filter->step;
    if (has_loaded && filter->unmerged_steps <= (double)UNMERGED_STEPS) {
        size_t step = filter->step;
        filter->loads_states = false;
        rt_listing_end end = list_steps(filter, 2 * (int64_t)UNMERGED_STEPS);
        if (end != RT_SPOILT && (end == RT_TOO_WIDE || filter->step != step)) {
            rt_follower_note_mismatch(filter->follower, filter->log, RT_MIN(step, filter->step));
            return RT_SPOILT;
        }
        return end;
    }
    int64_t limit = follower->runner.steps + budget;
    rt_listing_end end = rt_filter_test(filter, has_loaded ? TESTED_STATES : 1);
    for (int round = 1;
         has_loaded && round < TESTING_ROUNDS && end == RT_LISTED && follower->runner.steps < limit;
         round++)
        if ((end = list_steps(filter, budget)) == RT_LISTED)
            end = rt_filter_test(filter, TESTED_STATES);
    return end;
}

/* Unless that looks as if it would take more than `most` steps. */
static void list(batch *self, rt_followed_log *it, double most)
{
    rt_follower *follower = self->follower;
    int64_t own = own_budget(self, it->step + 1, 0), before = follower->runner.steps;
    int64_t weight = rt_follower_step_weight(follower);
    int64_t budget = own + self->budget->reserve / SHARE_OF_RESERVE / weight;
    if (it->listing_steps > fmin(most, (double)OVERRATING * (double)budget))
        return;
    it->listing_steps = HUGE_VAL;
    rt_filter filter = {.follower = follower, .log = &it->log, .loads_states = true};
    rt_listing_end end = list_steps(&filter, budget);
    self->budget->reserve -=
        RT_MIN(weight * RT_MAX(follower->runner.steps - before - own, 0), self->budget->reserve);
    if (end == RT_LISTED && filter.step == it->log.seen.count) {
        it->game =
            rt_follower_replay(follower, &it->log, filter.kept.at->history, false, self->arena);
        it->verdict = it->game ? RT_POSSIBLE : RT_UNDECIDED;
        it->listing_steps = (double)(follower->runner.steps - before);
        end = it->game ? end : RT_SPOILT;
    } else if (end == RT_LISTED && !filter.has_unfollowed &&
               (end = test_listing(&filter, budget)) == RT_LISTED) {
        it->verdict = RT_IMPOSSIBLE;
        it->step = filter.step;
        it->nearest = rt_filter_nearest(&filter, self->arena);
    }
    it->is_spoilt = end == RT_SPOILT;
    rt_filter_free(&filter);
}

/* A state that is not whole may be why no fit was found. */
static void test_last_state(batch *self, rt_followed_log *it, const rt_history *best)
{
    rt_follower *follower = self->follower;
    if (!best || !best->state.len)
        return;
    rt_arena_reset(&self->scratch);
    rt_listing_job job = {
        .history = best, .loads_state = true, .samples = 1, .arena = &self->scratch};
    if ((it->is_spoilt =
             rt_listings_sample(follower, &it->log, (rt_listing_jobs){&job, 1}) != RT_LISTED))
        return;
    const rt_way *way = &job.listing->ways.at->way;
    it->is_spoilt = !rt_follower_replay_way(follower, &it->log, best, way, &self->scratch);
}

/* A search changes one thing at a time. Where a hidden count must come out right, as of the turns
 * in which a unit could not act, new dice for the whole game get there sooner. */
static void search_further(batch *self)
{
    const rt_follower *follower = self->follower;
    int64_t runs = FURTHER_RUNS, open = 0;
    for (rt_followed_log *it = NULL; (it = next_open(self, it));)
        open++;
    if (open == 0)
        return;
    for (size_t i = 0; i < self->count; i++)
        runs += MORE_FOR_A_STEP * (int64_t)self->fits[i].length;
    int64_t limit = follower->runner.games + rt_with_effort(runs, self->budget->effort);
    int64_t most_steps = follower->runner.steps + rt_with_effort(MOST_STEPS, self->budget->effort);
    search(self, RT_MIN(RT_MAX(runs / 4 / open, FIRST_PATIENCE), LONGEST_PATIENCE));
    confirm_fits(self);
    for (int round = 0;
         round < rt_with_effort(RESTARTS, self->budget->effort) && follower->runner.games < limit &&
         follower->runner.steps < most_steps && next_open(self, NULL);
         round++) {
        for (size_t i = 0; i < self->count; i++) {
            rt_fit_free(&self->fits[i]);
            self->fits[i].seed = rt_dice_mix(self->fits[i].seed + 1);
        }
        search(self, FIRST_PATIENCE);
        confirm_fits(self);
    }
}

/* Its runs are long, so an engine with large states goes without. Only a search that fails is
 * charged, so that many games can have one, and yet a wrong engine costs little. */
static void search_whole(batch *self, rt_followed_log *it, int64_t patience)
{
    rt_follower *follower = self->follower;
    double effort = self->budget->effort;
    const rt_history **best = &self->wholes[it - self->logs],
                     *found = self->fits[it - self->logs].best;
    const rt_whole_limits limits = {rt_with_effort(patience, effort),
                                    rt_with_effort(MOST_STEPS, effort)};
    const rt_history *known = rt_history_length(*best) > rt_history_length(found) ? *best : found;
    if (!known || rt_follower_step_weight(follower) > HEAVIEST_WHOLE_STEP ||
        self->budget->reserve == 0)
        return;
    int64_t mishaps = follower->mishaps, before = follower->runner.steps;
    found = rt_fit_whole(follower, &it->log, known, limits, self->arena);
    *best = found == known ? *best : found; /* that of a fit does not last */
    if (found->length == it->log.seen.count) {
        it->game = rt_follower_replay(follower, &it->log, found, false, self->arena);
        it->verdict = it->game ? RT_POSSIBLE : RT_UNDECIDED;
    } else {
        self->budget->reserve -= RT_MIN(follower->runner.steps - before, self->budget->reserve);
        it->nearest.count = found->length > it->step ? 0 : it->nearest.count;
        it->step = RT_MAX(it->step, found->length);
    }
    it->is_spoilt = follower->mishaps > mishaps;
}

static void follow_batch(batch *self)
{
    for (size_t i = 0; i < self->count; i++) {
        rt_followed_log *it = &self->logs[i];
        *it = (rt_followed_log){.log = it->log, .verdict = RT_UNDECIDED};
        self->fits[i] = (rt_fit){.log = &it->log,
                                 .length = it->log.seen.count,
                                 .seed = rt_dice_mix((uint64_t)it->log.start.number + 1),
                                 .loads_states = rt_follower_loads_states(self->follower)};
    }
    self->flaw = self->follower->flaw;
    search(self, FIRST_PATIENCE);
    confirm_fits(self);
    for (rt_followed_log *it = NULL; (it = next_open(self, it));)
        test_last_state(self, it, self->fits[it - self->logs].best);
    for (rt_followed_log *it = NULL; (it = next_open(self, it));)
        list(self, it, (double)own_budget(self, it->step + 1, CHEAP_LISTING));
    for (rt_followed_log *it = NULL; (it = next_open(self, it));)
        search_whole(self, it, FIRST_WHOLE_PATIENCE);
    search_further(self);
    for (rt_followed_log *it = NULL; (it = next_open(self, it));)
        list(self, it, HUGE_VAL);
    for (rt_followed_log *it = NULL; (it = next_open(self, it));)
        search_whole(self, it, LAST_WHOLE_PATIENCE);
    repeat_games(self);
    for (size_t i = 0; i < self->count; i++)
        rt_fit_free(&self->fits[i]);
}

void rt_follow_logs(rt_follower *follower, rt_followed_log *logs, size_t count,
                    rt_following_budget *budget, rt_arena *arena)
{
    batch self = {.follower = follower,
                  .budget = budget,
                  .arena = arena,
                  .logs = logs,
                  .fits = RT_NEW(arena, rt_fit, count),
                  .wholes = RT_NEW(arena, const rt_history *, count),
                  .count = count};
    const char *flaw = follower->flaw, *unstable = follower->unstable;
    follow_batch(&self);
    if (flaw != follower->flaw) { /* it explains all other mismatches too */
        follower->unstable = unstable;
        follow_batch(&self);
    }
    for (size_t i = 0; i < count && follower->unsound; i++) /* not every way was tried, then */
        if (logs[i].verdict == RT_IMPOSSIBLE)
            logs[i] = (rt_followed_log){logs[i].log, RT_UNDECIDED, true, .step = logs[i].step};
    rt_arena_free(&self.scratch);
}
