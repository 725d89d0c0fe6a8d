/* Whether a `finally` can still hold after some step is told by playing on from there in other
 * ways. One game that holds is proof, but that none does is only evidence. */
#include "jobs/check/long_example.h"

#include "core/lookup.h"
#include "model/replay.h"
#include "model/script.h"
#include "search/stated.h"

#include <math.h>

enum {
    MOST_TRIES = 32, /* from one step; they nearly always find a way that one game in ten takes */
    FEWEST_TRIES = 4,
};

typedef struct {
    rt_games *games;
    rt_stated_test test;
    rt_game game;
    rt_script script; /* with its moves and dice */
    rt_runner runner;
    int64_t tries;
    bool has_held; /* in some game that was tried */
    rt_arena arena, scratch;
    rt_buf text;
} study;

/* The option with that index, for each choice of the step that has so many; or NULL. */
static const rt_value *nth_options(rt_arena *arena, const rt_value *options, size_t index)
{
    rt_value *moves = NULL;
    for (size_t i = 0; options && i < options->count; i++) {
        const rt_value *move = rt_item(options->members[i].value, index);
        if (move)
            rt_map_append(arena, moves = moves ? moves : rt_value_new(arena, RT_MAP),
                          options->members[i].key, move);
    }
    return moves;
}

/* The example's first `kept` steps, and then those of another game of its entry, which prefer the
 * `steady` moves if there are any. An engine with its own dice needs the same seed to get that far.
 */
static rt_scenario splice(study *self, size_t kept, const rt_scenario *other,
                          const rt_value *steady)
{
    rt_script script = rt_script_of(&self->scratch, other);
    script.start = self->script.start;
    if (rt_runner_forces_dice(&self->runner))
        script.start.seed = other->seed;
    for (size_t i = 0; i < RT_MIN(kept, script.steps.count); i++)
        script.steps.at[i] = self->script.steps.at[i];
    for (size_t i = kept; steady && i < script.steps.count; i++)
        script.steps.at[i].moves = steady;
    return rt_script_write(&self->scratch, &script);
}

/* Random play seldom keeps to one move for long, so every other try does, while options last. */
RT_MUST_USE static bool can_hold(study *self, size_t kept, bool *holds, rt_error *err)
{
    const rt_entry *entry = self->test.entry;
    *holds = false;
    for (int64_t i = 0; i < self->tries && !*holds && !rt_runner_has_given_up(&self->runner); i++) {
        rt_scenario other;
        const rt_trace *traces[2];
        rt_arena_reset(&self->scratch);
        if (!rt_entry_scenario(self->games->check->corpus, entry, i, &self->text, &other, err))
            return false;
        const rt_value *options = i % 2 ? rt_steps_at(self->game.steps, kept).options : NULL;
        other = splice(self, kept, &other, nth_options(&self->scratch, options, (size_t)i / 2));
        if (rt_runner_play_one(&self->runner, &other, traces, err) != RT_WORK_DONE)
            return false;
        const rt_game game = rt_game_of(&self->scratch, traces[0]);
        *holds = game.finished >= kept &&
                 rt_stated_judge(&self->scratch, self->test.stated, entry, &game).held;
    }
    return true;
}

/* The step that last made the claim false, or RT_STEP_UNKNOWN. */
static size_t last_made_false(study *self)
{
    for (size_t step = self->game.finished; step--;) {
        const rt_scope scope = rt_game_scope(&self->game, step);
        if (rt_expr_is_true(rt_expr_judge(NULL, self->test.stated->holds, &scope, &self->arena)))
            return step + 1;
    }
    return RT_STEP_UNKNOWN;
}

/* It can hold after the first `low` steps, and not after the first `high`. */
RT_MUST_USE static bool find_lost_step(study *self, size_t *step, rt_error *err)
{
    size_t low = 0, high = self->game.finished;
    if (!can_hold(self, low, &self->has_held, err))
        return false;
    if (!self->has_held) {
        *step = last_made_false(self);
        return true;
    }
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        bool holds;
        if (!can_hold(self, middle, &holds, err))
            return false;
        *(holds ? &low : &high) = middle;
    }
    *step = rt_runner_has_given_up(&self->runner) ? RT_STEP_UNKNOWN : low;
    return true;
}

RT_MUST_USE static bool study_finally(rt_games *games, const rt_property_tally *tally, size_t *step,
                                      rt_error *err)
{
    rt_verdict *verdict = tally->verdict;
    int64_t budget = rt_tally_budget(games, tally, games->check->effort);
    study self = {games,
                  {verdict->golden->stated, verdict->entry},
                  .runner = rt_runner_share(&games->build, budget)};
    self.game = rt_game_of(&self.arena, verdict->example);
    self.script = rt_script_of_game(&self.arena, &verdict->example->scenario, self.game.steps,
                                    RT_MOVES_AND_DICE);
    double length = fmax((double)self.game.finished, (double)tally->steps / (double)tally->games);
    self.tries = (int64_t)fmin((double)budget / (length * log2(2 * length)), MOST_TRIES);
    self.tries = self.tries < FEWEST_TRIES ? 0 : self.tries;
    bool ok = self.game.finished <= RT_SHORT_GAME_STEPS || find_lost_step(&self, step, err);
    if (*step >= self.game.finished)
        *step = RT_STEP_UNKNOWN;
    verdict->is_only_last_change = *step != RT_STEP_UNKNOWN && !self.has_held;
    rt_arena_free(&self.arena);
    rt_arena_free(&self.scratch);
    rt_buf_free(&self.text);
    return ok;
}

/* A crash reports no steps, and without them none is known to matter. */
RT_MUST_USE static bool play_up_to_crash(rt_games *games, rt_verdict *verdict, rt_error *err)
{
    rt_arena *arena = games->check->arena;
    const rt_scenario *whole = &verdict->example->scenario;
    if (verdict->example->status != RT_CRASHED || whole->step_count <= RT_SHORT_GAME_STEPS)
        return true;
    const rt_scenario start = rt_scenario_part(arena, whole, 0, whole->step_count - 1);
    const rt_trace *traces[2];
    if (rt_runner_play_one(&games->build, &start, traces, err) != RT_WORK_DONE)
        return false;
    const rt_trace played = rt_trace_copy(arena, traces[0]);
    verdict->steps_before_crash = rt_trace_steps(arena, &played);
    return true;
}

bool rt_long_example_study(rt_games *games, const rt_property_tally *tally, rt_error *err)
{
    rt_verdict *verdict = tally->verdict;
    const rt_stated_test test = {verdict->golden->stated, verdict->entry};
    bool is_fault = !tally->games_broken;
    if (!verdict->example || verdict->nondeterministic ||
        (!is_fault && test.stated->kind == RT_SAVE_AND_LOAD))
        return true;
    if (!play_up_to_crash(games, verdict, err))
        return false;
    rt_position_problem problem = {.property = is_fault ? rt_no_fault_property()
                                                        : rt_stated_property(&test),
                                   .runner = &games->build,
                                   .needed_step = RT_STEP_UNKNOWN};
    if (!is_fault && test.stated->kind == RT_FINALLY && !tally->is_in_error &&
        !study_finally(games, tally, &problem.needed_step, err))
        return false;
    verdict->is_lost = problem.needed_step != RT_STEP_UNKNOWN;
    verdict->lost_at = verdict->is_lost ? (int64_t)problem.needed_step : 0;
    if (!is_fault && (rt_expr_has_totals(test.stated->holds) ||
                      (test.stated->when && rt_expr_has_totals(test.stated->when))))
        return true; /* from a position, it would count from 0 again */
    return rt_position_find(&problem, &(rt_example){.traces = {*verdict->example}},
                            games->check->arena, &verdict->position, err) == RT_WORK_DONE;
}
