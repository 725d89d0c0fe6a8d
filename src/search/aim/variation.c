/* No one kind of variation suits every game, so each is used part of the time, apart from the
 * others. */
#include "search/aim/variation.h"

#include <math.h>

enum {
    OTHER_START_ONE_IN = 3,
    FORCED_DICE_ONE_IN = 2,
    REPEATED_MOVE_ONE_IN = 2,
    TO_THE_END_ONE_IN = 6, /* an effect may show only in the final score */
    FEWEST_NEW_STEPS = 4,  /* of the most that a game gets, for an effect to show */
    NAMED_DRAW_WEIGHT = 8, /* beside one that the change does not name */
};

typedef struct {
    rt_aimed_inputs *inputs;
    size_t change;
    const rt_approach *approach;
    rt_steps played;
    rt_mentions mentions;
    rt_script script;
    size_t kept; /* steps, with their moves and dice */
} variation;

static size_t below(const variation *self, size_t count)
{
    return rt_runner_random_below(self->inputs->runner, count);
}

static bool one_in(const variation *self, size_t count)
{
    return below(self, count) == 0;
}

/* Adds to a total of weights, and tells whether this one is now the pick among them. */
static bool is_picked(const variation *self, double *total, double weight)
{
    *total += weight;
    return rt_runner_random_real(self->inputs->runner) * *total < weight;
}

/* The step itself is played again as often as not, and at times some before it. */
static size_t choose_kept_steps(const variation *self)
{
    size_t step = self->approach->step;
    if (self->approach->offered)
        return step;
    if (one_in(self, 2))
        return RT_MIN(step + 1, self->played.count);
    while (step > 0 && one_in(self, 2))
        step -= 1 + below(self, (step + 1) / 2);
    return step;
}

/* One with the name, in the step of the approach. */
static void take_offer(variation *self)
{
    const rt_mention *chosen = NULL;
    double total = 0;
    RT_FOR_EACH (rt_mention, it, self->mentions)
        if (it->kind == RT_NAMED_OPTION && it->step == self->approach->step &&
            it->match.name == self->approach->offered && is_picked(self, &total, it->match.part))
            chosen = it;
    if (chosen)
        rt_script_prefer(&self->script, chosen->step, chosen->choice, chosen->value);
}

/* Where a preferred move is not legal, the first option is taken, which makes for poor play. So a
 * move is picked by how often it was on offer. */
static void repeat_a_move(variation *self, size_t first)
{
    const rt_mention *chosen = NULL;
    double total = 0;
    RT_FOR_EACH (rt_mention, it, self->mentions)
        if (it->choice.len && is_picked(self, &total, rt_mention_weight(it, self->change)))
            chosen = it;
    size_t gap = 1 + below(self, 2);
    for (size_t at = first; chosen && at < self->script.steps.count; at++)
        if (one_in(self, gap))
            rt_script_prefer(&self->script, at, chosen->choice, chosen->value);
}

/* Each branch is as likely as any other, however rare it is. A plain roll gets an end of its range,
 * or a number of the change, as often as any value. */
static int64_t choose_value(const variation *self, const rt_draw *draw)
{
    const rt_numbers numbers = self->inputs->names->numbers[self->change];
    int64_t first, last;
    rt_draw_branch_bounds(draw, (int64_t)below(self, (size_t)rt_draw_branch_count(draw)), &first,
                          &last);
    if (draw->cuts || one_in(self, 2))
        return one_in(self, 2) ? first : last;
    double number =
        numbers.count ? numbers.at[below(self, numbers.count)] - (double)below(self, 2) : NAN;
    if (number >= (double)draw->lo && number <= (double)draw->hi && one_in(self, 2))
        return (int64_t)number;
    return one_in(self, 2) ? draw->lo : draw->hi;
}

/* A draw from the steps that are played again, or one that the change names. */
static void force_a_draw(variation *self)
{
    const rt_draw *chosen = NULL;
    size_t step = self->kept;
    double total = 0;
    for (size_t at = RT_MIN(self->kept, self->approach->step);
         at <= self->approach->step + 1 && at < self->played.count; at++) {
        for (size_t i = 0; i < self->played.at[at].draw_count; i++) {
            if (is_picked(self, &total, 1)) {
                chosen = &self->played.at[at].draws[i];
                step = RT_MAX(at, self->kept);
            }
        }
    }
    RT_FOR_EACH (rt_mention, it, self->mentions)
        if (it->draw && is_picked(self, &total,
                                  (double)NAMED_DRAW_WEIGHT * rt_mention_weight(it, self->change)))
            chosen = it->draw;
    if (!chosen)
        return;
    const rt_script_die die = {chosen->label, chosen->n, choose_value(self, chosen)};
    size_t end = one_in(self, 2) ? step + 1 : self->script.steps.count;
    for (; step < RT_MIN(end, self->script.steps.count); step++)
        rt_script_force(&self->script, step, die);
}

static bool has_freedom(rt_steps steps)
{
    for (size_t i = 0; i < steps.count; i++)
        if (steps.at[i].draw_count || steps.at[i].options)
            return true;
    return false;
}

rt_script rt_vary_approach(rt_aimed_inputs *inputs, rt_arena *arena, size_t change,
                           const rt_approach *approach, rt_scenario *whole)
{
    const rt_trace *trace = &approach->game->trace;
    variation self = {inputs, change, approach, .played = rt_trace_steps(arena, trace)};
    self.mentions = rt_mentions_in(inputs->names, arena, &trace->scenario, self.played);
    self.kept = RT_MIN(choose_kept_steps(&self), self.played.count);
    bool forces_dice = rt_runner_forces_dice(inputs->runner);
    bool starts_otherwise =
        !approach->offered && (one_in(&self, OTHER_START_ONE_IN) || !has_freedom(self.played));

    *whole = approach->game->whole;
    const rt_input_variation how = {change, .named = (double)below(&self, 3) / 4,
                                    .fresh_given =
                                        starts_otherwise ? (double)(1 + below(&self, 3)) : 0,
                                    .kept_steps = self.kept};
    rt_aimed_inputs_vary(inputs, arena, how, whole);
    if (!starts_otherwise)
        whole->given = trace->scenario.given;
    if (forces_dice || self.kept == 0)
        whole->seed = rt_runner_random(inputs->runner);

    size_t length = approach->step + 2 + below(&self, FEWEST_NEW_STEPS + approach->step / 2);
    self.script = rt_script_of_game(arena, whole, (rt_steps){self.played.at, self.kept},
                                    forces_dice ? RT_MOVES_AND_DICE : RT_MOVES_ALONE);
    if (approach->offered)
        take_offer(&self);
    if (one_in(&self, REPEATED_MOVE_ONE_IN))
        repeat_a_move(&self, self.kept + (approach->offered != NULL));
    while (forces_dice && one_in(&self, FORCED_DICE_ONE_IN))
        force_a_draw(&self);
    return rt_script_part(&self.script, 0, one_in(&self, TO_THE_END_ONE_IN) ? SIZE_MAX : length);
}
