/* To the attempts, the game is a step whose draws have their step and their count in their labels.
 * The choices that were found stay as they are. Once
 * the steps in hand fit, one more is taken. */
#include "search/follow/whole.h"

#include "search/follow/attempts.h"

#include <inttypes.h>

enum { MOST_FORKS = 2000000 }; /* that the attempts at one length hold */

typedef struct {
    rt_follower *follower;
    const rt_log *log;
    rt_script_step *steps; /* the input of each, and the dice that fitted last */
    size_t length;         /* of those in hand */
    rt_table places;       /* from a label of the attempts to its `place` */
    rt_attempt_memory memory;
    rt_attempts attempts;
    rt_arena lasting, round, scratch;
    const rt_history *best;
} search;

typedef struct {
    size_t step;
    rt_script_die die;
} place;

static rt_str label_of(search *self, size_t step, const rt_draw *draw)
{
    const char *text =
        rt_format(&self->scratch, "%zu %" PRIu32 " %.*s", step, draw->n, RT_FMT(draw->label));
    rt_table_entry *entry = rt_table_put(&self->places, rt_str_of(text));
    if (!entry->value) {
        place *fresh = entry->value = RT_NEW(&self->lasting, place, 1);
        *fresh = (place){step, {rt_str_copy(&self->lasting, draw->label), draw->n, 0}};
    }
    return entry->key;
}

/* NULL if the follower cannot go on, or has met a fault. */
static const rt_trace *play(search *self, const rt_proposal *change)
{
    rt_arena *arena = &self->scratch;
    rt_follower *follower = self->follower;
    rt_script_step pinned = {0}, *steps = RT_NEW(arena, rt_script_step, self->length);
    for (size_t i = 0; i < self->length; i++) {
        steps[i] = change->base ? rt_log_script_step(arena, self->log, i) : self->steps[i];
        steps[i].input = self->steps[i].input;
    }
    if (change->base)
        rt_attempt_pin(change->base, change, arena, &pinned);
    RT_FOR_EACH (rt_script_die, die, pinned.dice) {
        const place *at = rt_table_get(&self->places, die->label);
        *RT_PUSH(arena, steps[at->step].dice.at, steps[at->step].dice.count) =
            (rt_script_die){at->die.label, at->die.n, die->value};
    }
    rt_scenario run = rt_history_go_on(arena, self->log, NULL, false, steps, self->length);
    const rt_trace *traces[2];
    run.save = (rt_str){0};
    follower->end = rt_runner_play_one(&follower->runner, &run, traces, follower->err);
    if (follower->end == RT_WORK_DONE && rt_trace_is_fault(traces[0]))
        rt_follower_note_fault(follower, traces[0]);
    return follower->end == RT_WORK_DONE && !rt_trace_is_fault(traces[0]) ? traces[0] : NULL;
}

/* Returns whether all the steps fit. */
static bool add_attempt(search *self, const rt_played_ways *played, rt_proposal change)
{
    rt_arena *arena = &self->scratch;
    rt_way whole = {0};
    rt_misfit all = {0};
    for (size_t at = 0; at < self->length; at++) {
        const rt_way way = rt_played_way(played, at);
        const rt_misfit misfit = rt_log_compare(self->log, at, &way, arena);
        all.distance += misfit.distance;
        RT_FOR_EACH (rt_deviation, it, misfit.deviations) {
            rt_deviation *copy = RT_PUSH(arena, all.deviations.at, all.deviations.count);
            *copy = *it;
            copy->path = rt_format(arena, "%zu %s", at, it->path);
        }
        for (size_t i = 0; i < way.step.draw_count; i++) {
            if (rt_step_find_draw(&self->log->seen.at[at], &way.step, i))
                continue;
            rt_draw *draw = RT_PUSH(arena, whole.step.draws, whole.step.draw_count);
            *draw = way.step.draws[i];
            draw->label = label_of(self, at, draw);
            draw->n = 0;
        }
    }
    rt_attempts_add(&self->attempts, &self->memory, change, &whole, &all);
    return all.deviations.count == 0;
}

static void take_one_more(search *self, const rt_history *fitting)
{
    self->best = fitting;
    self->length = RT_MIN(rt_history_length(fitting) + 1, self->log->seen.count);
    self->steps[self->length - 1] = rt_log_script_step(&self->lasting, self->log, self->length - 1);
    for (; fitting; fitting = fitting->before)
        self->steps[fitting->length - 1] = fitting->last;
    rt_arena_reset(&self->round);
    self->attempts = (rt_attempts){0};
    self->memory.forks = 0;
    rt_attempt_memory_see_more(&self->memory);
}

const rt_history *rt_fit_whole(rt_follower *follower, const rt_log *log, const rt_history *known,
                               rt_whole_limits limits, rt_arena *arena)
{
    search self = {.follower = follower, .log = log};
    self.steps = RT_NEW(&self.lasting, rt_script_step, log->seen.count);
    self.places.arena = &self.lasting;
    self.memory = (rt_attempt_memory){&self.round, log, {.arena = &self.lasting}, 0};
    take_one_more(&self, known);
    int64_t limit = follower->runner.steps + limits.budget, runs = 0;
    rt_proposal change;
    while (rt_history_length(self.best) < log->seen.count && runs++ < limits.patience &&
           follower->runner.steps < limit && self.memory.forks < MOST_FORKS &&
           rt_attempts_propose(&self.attempts, &self.memory, &change)) {
        rt_arena_reset(&self.scratch);
        const rt_trace *trace = play(&self, &change);
        if (!trace)
            break;
        const rt_played_ways played =
            rt_played_ways_of(&self.scratch, trace, rt_trace_steps(&self.scratch, trace));
        if (!add_attempt(&self, &played, change))
            continue;
        take_one_more(&self, rt_history_of(arena, log, &played, self.length));
        runs = 0;
    }
    rt_arena_free(&self.lasting);
    rt_arena_free(&self.round);
    rt_arena_free(&self.scratch);
    return self.best;
}
