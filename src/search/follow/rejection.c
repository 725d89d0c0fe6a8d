/* A first batch tells whether the rest is worth playing. */
#include "search/follow/rejection.h"

#include "core/dice.h"

enum { FIRST_GAMES = 1000, FEWEST_FITS = 100, ENOUGH_FITS = 2000 };

typedef struct {
    rt_filter *filter;
    rt_scenario game;
    int64_t sent, games;
    RT_ARRAY(const rt_history *) fits;
    rt_arena *arena, scratch;
} sampler;

static rt_feed next_game(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    sampler *self = context;
    (void)tag;
    (void)err;
    if (self->sent == self->games)
        return RT_FEED_NOTHING;
    *scenario = self->game;
    scenario->seed = rt_dice_mix(self->game.seed + (uint64_t)self->sent++);
    return RT_FEED_SCENARIO;
}

static bool take_game(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    sampler *self = context;
    const rt_filter *filter = self->filter;
    rt_arena *scratch = &self->scratch;
    (void)tag;
    (void)err;
    if (rt_trace_is_fault(traces[0])) {
        rt_follower_note_fault(filter->follower, traces[0]);
        self->games = self->sent;
        return true;
    }
    rt_arena_reset(scratch);
    const rt_played_ways played =
        rt_played_ways_of(scratch, traces[0], rt_trace_steps(scratch, traces[0]));
    if (rt_played_ways_fitting(&played, filter->log, filter->step, scratch) == filter->step)
        *RT_PUSH(self->arena, self->fits.at, self->fits.count) =
            rt_history_of(self->arena, filter->log, &played, filter->step);
    return true;
}

static void play(sampler *self, int64_t games)
{
    rt_follower *follower = self->filter->follower;
    self->games = RT_MAX(games, self->sent);
    if (rt_follower_can_go_on(follower) && !follower->fault)
        follower->end =
            rt_runner_play(&follower->runner, (rt_task){next_game, take_game, self}, follower->err);
}

int64_t rt_filter_take_fair_sample(rt_filter *filter, int64_t budget, rt_arena *arena)
{
    size_t length = filter->step;
    rt_script_step *steps = RT_NEW(arena, rt_script_step, length);
    for (size_t i = 0; i < length; i++)
        steps[i] = rt_log_script_step(arena, filter->log, i);
    sampler self = {.filter = filter,
                    .game = rt_history_go_on(arena, filter->log, NULL, false, steps, length),
                    .arena = arena};
    self.game.seed = rt_runner_random(&filter->follower->runner);
    self.game.save = (rt_str){0};
    int64_t most = budget / RT_MAX((int64_t)length, 1);
    play(&self, RT_MIN(most / 8, FIRST_GAMES));
    int64_t found = (int64_t)self.fits.count;
    if (found && found * most >= 2 * self.games * FEWEST_FITS)
        play(&self, RT_MIN(most, self.games * ENOUGH_FITS / found));
    rt_arena_free(&self.scratch);
    if (self.fits.count < FEWEST_FITS)
        return 0;
    rt_filter_take(filter, self.fits.at, self.fits.count);
    return (int64_t)self.fits.count;
}
