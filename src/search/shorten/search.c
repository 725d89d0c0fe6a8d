#include "search/shorten/search.h"

#include "core/choice.h"
#include "core/dice.h"
#include "core/digest.h"
#include "core/lookup.h"
#include "search/shrink/moves.h"

#include <math.h>

static const double MEMORY = 0.98; /* of a record: what works changes as a game gets shorter */

static rt_played played_of(rt_arena *arena, const rt_trace *trace)
{
    rt_played game = {.arena = arena};
    if (trace && !rt_trace_is_fault(trace))
        game.steps = rt_trace_steps(arena, &(rt_trace){.played = rt_str_copy(arena, trace->played),
                                                       .cuts = rt_str_copy(arena, trace->cuts)});
    game.positions = RT_NEW(arena, rt_position_row, game.steps.count + 1);
    return game;
}

/* Steps may go, but the corpus may not allow them in another order. */
static bool keeps_order(const rt_shortener *self, const rt_script *script)
{
    size_t kept = 0;
    RT_FOR_EACH (rt_script_step, step, self->script.steps)
        kept +=
            kept < script->steps.count && rt_value_equal(script->steps.at[kept].input, step->input);
    return kept == script->steps.count;
}

rt_try_end rt_shortener_try(rt_shortener *self, const rt_script *script, rt_try_kind kind,
                            rt_played *played)
{
    const rt_trace *traces[2] = {0};
    const rt_scenario scenario = rt_script_write(script->arena, script);
    rt_try_end end = keeps_order(self, script)
                         ? rt_shrinker_try(self->shrinker, &scenario, kind, traces)
                         : RT_TRY_SKIPPED;
    if (played && end != RT_TRY_FAILS)
        *played = played_of(script->arena, end == RT_TRY_PASSES ? rt_furthest_trace(traces) : NULL);
    return end;
}

rt_position_row rt_played_position(const rt_shortener *self, const rt_played *game, size_t step)
{
    step = RT_MIN(step, game->steps.count);
    if (!game->positions[step])
        game->positions[step] = rt_position_before(&self->columns, game->arena, game->steps, step);
    return game->positions[step];
}

void rt_copy_step(const rt_shortener *self, rt_script *script, size_t step, const rt_step *played)
{
    rt_script_pin(script, step, played,
                  self->shrinker->forces_dice ? RT_MOVES_AND_DICE : RT_MOVES_ALONE);
}

/* A die that fell otherwise on the other build is left to the seed; see shrink/dice.c. */
static void pin_last_step(rt_shortener *self, size_t last, const rt_trace *other)
{
    rt_step own = self->best.steps.at[last];
    rt_step twin = rt_steps_at(played_of(&self->of_best, other).steps, last);
    size_t shared = 0;
    while (shared < own.draw_count &&
           (shared >= twin.draw_count || own.draws[shared].value == twin.draws[shared].value))
        shared++;
    self->script.steps.at[last].moves = own.choices;
    for (const rt_draw *draw = own.draws; self->shrinker->forces_dice && draw < own.draws + shared;
         draw++)
        rt_script_force(&self->script, last, (rt_script_die){draw->label, draw->n, draw->value});
}

/* A crash has no steps, so the game is played up to it. */
static void take_best(rt_shortener *self, const rt_scenario *scenario)
{
    rt_arena *arena = &self->of_best;
    const rt_trace *own = self->shrinker->example->traces;
    const rt_trace *traces[2] = {own,
                                 self->shrinker->problem->property.builds > 1 ? own + 1 : NULL};
    const rt_trace *furthest = rt_furthest_trace(traces);
    const rt_scenario copy = rt_scenario_copy(arena, scenario);
    self->script = rt_script_of(arena, &copy);
    self->best = played_of(arena, furthest);
    size_t last = rt_best_length(self) - 1;
    if (self->best.steps.count == 0 && last > 0) {
        const rt_script before = rt_script_part(&self->script, 0, last);
        rt_shortener_try(self, &before, RT_ONLY_WATCH, &self->best);
    }
    for (size_t step = 0; step < RT_MIN(last, self->best.steps.count); step++)
        rt_copy_step(self, &self->script, step, &self->best.steps.at[step]);
    if (last < self->best.steps.count)
        pin_last_step(self, last, traces[furthest == own]);
}

void rt_shortener_begin(rt_shortener *self, rt_shrinker *shrinker)
{
    rt_scenario scenario;
    *self = (rt_shortener){.shrinker = shrinker, .runner = shrinker->problem->runner};
    rt_input_tree_write(&shrinker->best, &self->scratch, &scenario);
    take_best(self, &scenario);
    RT_FOR_EACH (rt_script_step, step, self->script.steps)
        self->has_freedom |= step->moves || step->dice.count;
    self->columns = rt_columns_of(&self->arena, self->best.steps);
}

void rt_shortener_take_best(rt_shortener *self)
{
    rt_arena_reset(&self->of_best);
    take_best(self, &self->shrinker->example->traces->scenario);
}

void rt_shortener_free(rt_shortener *self)
{
    rt_arena_free(&self->arena);
    rt_arena_free(&self->of_best);
    rt_arena_free(&self->scratch);
}

rt_script rt_open_script(const rt_shortener *self, rt_arena *arena, size_t count)
{
    rt_script script = rt_script_begin(arena, &self->script.start);
    for (size_t step = 0; step < RT_MIN(count, rt_best_length(self)); step++)
        rt_script_add_step(&script, self->script.steps.at[step].input);
    return script;
}

void rt_change_seed(rt_shortener *self, rt_script *script)
{
    if (self->shrinker->forces_dice)
        script->start.seed = rt_runner_random(self->runner);
}

rt_script_step rt_keep_step(const rt_shortener *self, rt_arena *arena, const rt_step *played)
{
    rt_script_step step = {.moves = rt_value_copy(arena, played->choices)};
    for (size_t i = 0; i < played->draw_count && self->shrinker->forces_dice; i++) {
        const rt_draw *draw = &played->draws[i];
        *RT_PUSH(arena, step.dice.at, step.dice.count) =
            (rt_script_die){rt_str_copy(arena, draw->label), draw->n, draw->value};
    }
    return step;
}

uint64_t rt_step_digest(rt_arena *arena, const rt_step *step, uint64_t seed)
{
    uint64_t digest =
        rt_dice_mix(seed) + (step->choices ? rt_digest(rt_value_json(arena, step->choices)) : 0);
    for (size_t i = 0; i < step->draw_count; i++)
        digest = rt_dice_mix(digest + rt_digest(step->draws[i].label)) +
                 (uint64_t)rt_draw_branch_taken(&step->draws[i]);
    return digest;
}

bool rt_step_offers(const rt_step *step, rt_str name, const rt_value *move)
{
    const rt_value *options = rt_map_get(step->options, name);
    return options && rt_choice_find(options, move) < options->count;
}

bool rt_step_offers_all(const rt_step *step, const rt_value *moves)
{
    for (size_t i = 0; moves && i < moves->count; i++)
        if (!rt_step_offers(step, moves->members[i].key, moves->members[i].value))
            return false;
    return true;
}

static double rate_of(const rt_record *record, size_t way)
{
    return (record->wins[way] + 0.5) / (record->tries[way] + 2);
}

size_t rt_record_choose(rt_shortener *self, const rt_record *record, size_t count)
{
    double sum = 0;
    for (size_t way = 0; way < count; way++)
        sum += rate_of(record, way);
    double left = sum * rt_runner_random_real(self->runner);
    size_t way = 0;
    while (way + 1 < count && (left -= rate_of(record, way)) >= 0)
        way++;
    return way;
}

void rt_record_add(rt_record *record, size_t way, bool has_worked)
{
    record->tries[way] = MEMORY * record->tries[way] + 1;
    record->wins[way] = MEMORY * record->wins[way] + has_worked;
}

size_t rt_any_size(rt_shortener *self, size_t most)
{
    return (size_t)pow((double)most + 1, rt_runner_random_real(self->runner));
}
