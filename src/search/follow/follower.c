/* States only save time. So one that proves not to be whole fails nothing, and is done without. */
#include "search/follow/follower.h"

#include "search/odds/enumerate.h"

enum { POOL_STEPS = 1000000 }; /* some seconds of a scripted engine, paid once for all games */

bool rt_follower_begin(rt_follower *self, rt_runner *whole, int side, rt_arena *arena,
                       rt_error *err)
{
    *self = (rt_follower){
        .runner = rt_runner_side(whole, side), .arena = arena, .err = err, .end = RT_WORK_DONE};
    self->runner.has_budget = true; /* so that it gives up after many faults */
    self->listings.arena = &self->cache;
    self->pools =
        rt_dice_pools_of(rt_runner_side(whole, side), RT_DEFAULT_BUDGET,
                         rt_runner_starts_often(&self->runner) ? 0 : POOL_STEPS, (rt_words){0});
    return rt_runner_forces_dice(&self->runner) ||
           rt_unfit_engine(err,
                           "the engine `%s` keeps its own dice, so it cannot be made to follow a "
                           "game\nroute its rolls through the kit",
                           rt_pool_engine(self->runner.pools[0])->label);
}

void rt_follower_free(rt_follower *self)
{
    rt_follower_forget_listings(self);
    rt_dice_pools_free(&self->pools);
}

void rt_follower_forget_listings(rt_follower *self)
{
    rt_arena_free(&self->cache);
    self->listings = (rt_table){.arena = &self->cache};
    self->cached_bytes = 0;
}

void rt_follower_note_fault(rt_follower *self, const rt_trace *fault)
{
    self->mishaps++;
    if (self->fault)
        return;
    rt_trace *copy = RT_NEW(self->arena, rt_trace, 1);
    *copy = rt_trace_copy(self->arena, fault);
    self->fault = copy;
}

void rt_follower_note_mismatch(rt_follower *self, const rt_log *log, size_t step)
{
    const char **cause = rt_follower_has_states(self) ? &self->flaw : &self->unstable;
    self->mishaps++;
    if (!*cause)
        *cause = rt_format(self->arena,
                           "step %zu of %s came out otherwise when the game was played again "
                           "from its start, with the same dice",
                           step, rt_scenario_name(self->arena, &log->start));
}

/* `last` is how its last step should go, or NULL if that should fit too. */
static bool accepts(rt_follower *self, const rt_log *log, const rt_trace *trace, const rt_way *last)
{
    if (rt_trace_is_fault(trace)) {
        rt_follower_note_fault(self, trace);
        return false;
    }
    rt_arena scratch = {0};
    size_t length = trace->scenario.step_count;
    const rt_played_ways played =
        rt_played_ways_of(&scratch, trace, rt_trace_steps(&scratch, trace));
    size_t fitting = rt_played_ways_fitting(&played, log, length - (last != NULL), &scratch);
    if (last && fitting + 1 == length) {
        const rt_way way = rt_played_way(&played, fitting);
        fitting += rt_value_equal(way.step.outcome, last->step.outcome) &&
                   rt_value_equal(way.step.options, last->step.options) &&
                   way.is_rejected == last->is_rejected;
    }
    rt_arena_free(&scratch);
    if (fitting < length)
        rt_follower_note_mismatch(self, log, fitting);
    return fitting == length;
}

bool rt_follower_accepts(rt_follower *self, const rt_log *log, const rt_trace *trace)
{
    return accepts(self, log, trace, NULL);
}

static const rt_trace *replay(rt_follower *self, const rt_log *log, const rt_scenario *game,
                              const rt_way *last, rt_arena *arena)
{
    const rt_trace *traces[2];
    if (!rt_follower_can_go_on(self) ||
        (self->end = rt_runner_play_one(&self->runner, game, traces, self->err)) != RT_WORK_DONE ||
        !accepts(self, log, traces[0], last))
        return NULL;
    rt_trace *copy = RT_NEW(arena, rt_trace, 1);
    *copy = rt_trace_copy(arena, traces[0]);
    return copy;
}

const rt_trace *rt_follower_replay_way(rt_follower *self, const rt_log *log,
                                       const rt_history *history, const rt_way *way,
                                       rt_arena *arena)
{
    const rt_scenario game =
        rt_history_scenario(arena, log, rt_history_add(arena, log, history, way), false);
    return replay(self, log, &game, way, arena);
}

const rt_trace *rt_follower_replay(rt_follower *self, const rt_log *log, const rt_history *history,
                                   bool saves, rt_arena *arena)
{
    const rt_scenario game = rt_history_scenario(arena, log, history, saves);
    return replay(self, log, &game, NULL, arena);
}
