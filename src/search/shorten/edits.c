#include "search/shorten/edits.h"

enum { LONGEST_RUN = 8 }; /* of idle moves that are changed together */

static rt_shortener *search_of(const rt_wait_edit *self)
{
    return self->wait->steering->search;
}

static rt_turns *turns_of(const rt_wait_edit *self)
{
    return self->wait->steering->turns;
}

static size_t any_below(const rt_wait_edit *self, size_t count)
{
    return rt_any_below(search_of(self), count);
}

static size_t any_step_of_wait(const rt_wait_edit *self)
{
    return self->wait->start + any_below(self, self->script.steps.count - self->wait->start);
}

/* The first step stays, since it has the dice that set the game up. */
static size_t any_later_step(const rt_wait_edit *self)
{
    size_t step = any_step_of_wait(self);
    return RT_MAX(step, 1);
}

/* The steps that are in the script, and were played. */
static size_t known_length(const rt_wait_edit *self)
{
    return RT_MIN(self->script.steps.count, self->game->steps.count);
}

void rt_put_awaited_step(const rt_wait *wait, rt_script *script, size_t step, bool keeps_own_dice)
{
    rt_script_step *at = &script->steps.at[step];
    size_t own = at->dice.count, place = 0;
    at->moves = wait->step->moves;
    RT_FOR_EACH (rt_script_die, die, wait->step->dice) {
        if (!rt_script_find_die(&(rt_script_step){.dice = {at->dice.at, own}}, die, &place))
            rt_script_add_die(script, step, *die);
        else if (!keeps_own_dice)
            at->dice.at[place].value = die->value;
    }
}

static bool try_last_step(rt_wait_edit *self)
{
    const rt_wait *wait = self->wait;
    size_t round = turns_of(self)->round, count = self->script.steps.count;
    if (wait->move || wait->earliest >= count)
        return false;
    size_t rounds = (count - wait->earliest + round - 1) / round;
    size_t skipped = any_below(self, 2) ? rounds - rt_any_size(search_of(self), rounds) : 0;
    bool keeps_own_dice = any_below(self, 3) == 0;
    for (size_t step = wait->earliest + skipped * round; step < count; step += round)
        rt_put_awaited_step(wait, &self->script, step, keeps_own_dice);
    return true;
}

static bool steer_from(rt_wait_edit *self, size_t from, bool is_loose)
{
    if (!rt_steer(self->wait->steering, self->game, from, is_loose, &self->script))
        return false;
    if (any_below(self, 2))
        try_last_step(self);
    return true;
}

static bool steer(rt_wait_edit *self)
{
    return steer_from(self, self->wait->start, false);
}

static bool steer_loosely(rt_wait_edit *self)
{
    return steer_from(self, any_below(self, 2) ? self->wait->start : any_step_of_wait(self), true);
}

/* Where its moves are not offered, only its dice are repeated. */
static bool repeat_step(rt_wait_edit *self)
{
    const rt_step *played = self->game->steps.at;
    size_t start = self->wait->start, end = known_length(self);
    size_t from = any_below(self, 2) ? any_step_of_wait(self) : any_below(self, end);
    if (from == 0 || from >= end || rt_awaited_move(turns_of(self), &played[from]))
        return false;
    size_t step = any_step_of_wait(self), stride = any_below(self, 3) ? turns_of(self)->round : 1;
    if (any_below(self, 2))
        step = start + (step - start) % stride;
    size_t count = rt_any_size(search_of(self), 4 * end);
    for (step += step ? 0 : stride; count-- > 0 && step < end; step += stride) {
        const rt_value *own = self->script.steps.at[step].moves;
        rt_copy_step(search_of(self), &self->script, step, &played[from]);
        if (!rt_step_offers_all(&played[step], played[from].choices))
            self->script.steps.at[step].moves = own;
    }
    return true;
}

/* The later rounds move up, and the last are idle. */
static bool skip_rounds(rt_wait_edit *self)
{
    rt_script_step *steps = self->script.steps.at;
    size_t round = turns_of(self)->round, count = self->script.steps.count;
    size_t step = any_later_step(self), rounds = (count - self->wait->start) / round;
    size_t skipped = round * rt_any_size(search_of(self), rounds / 2 + 1);
    if (step + skipped >= count)
        return false;
    for (const rt_script_step idle = {.moves = turns_of(self)->idle_moves}; step < count; step++) {
        const rt_value *input = steps[step].input;
        steps[step] = step + skipped < count ? steps[step + skipped] : idle;
        steps[step].input = input;
    }
    return true;
}

static bool reroll_dice(rt_wait_edit *self)
{
    self->reroll = rt_reroll_of(search_of(self), &self->wait->memory->risks, self->script.arena,
                                self->game->steps, self->script.steps.count);
    rt_reroll_apply(self->reroll, &self->script);
    return self->reroll.count > 0;
}

static bool change_moves(rt_wait_edit *self)
{
    size_t step = any_step_of_wait(self), stride = any_below(self, 2) ? turns_of(self)->round : 1;
    rt_step changed = rt_steps_at(self->game->steps, step);
    if (!changed.options || !changed.choices || changed.options->count == 0)
        return false;
    const rt_member *choice = &changed.options->members[any_below(self, changed.options->count)];
    const rt_value *move = choice->value->items[any_below(self, choice->value->count)];
    const rt_value *made = changed.choices;
    rt_script_prefer(&self->script, step, choice->key, move);
    changed.choices = self->script.steps.at[step].moves;
    if (rt_value_equal(made, changed.choices) || rt_awaited_move(turns_of(self), &changed))
        return false;
    for (size_t count = rt_any_size(search_of(self), LONGEST_RUN);
         count-- > 0 && step < known_length(self) &&
         rt_step_offers(&self->game->steps.at[step], choice->key, move);
         step += stride)
        rt_script_prefer(&self->script, step, choice->key, move);
    return true;
}

/* Any move may lead to the failure, but only idle ones are made in the wait for another. */
static bool play_anew(rt_wait_edit *self)
{
    const rt_value *moves =
        self->wait->move || any_below(self, 2) ? turns_of(self)->idle_moves : NULL;
    for (size_t step = any_later_step(self); step < self->script.steps.count; step++)
        self->script.steps.at[step] =
            (rt_script_step){self->script.steps.at[step].input, .moves = moves};
    rt_change_seed(search_of(self), &self->script);
    return true;
}

bool rt_wait_edit_apply(rt_wait_edit *self, rt_wait_edit_kind kind)
{
    static bool (*const edits[RT_WAIT_EDITS])(rt_wait_edit *) = {[RT_STEER] = steer,
                                                                 [RT_STEER_LOOSELY] = steer_loosely,
                                                                 [RT_REPEAT_STEP] = repeat_step,
                                                                 [RT_SKIP_ROUNDS] = skip_rounds,
                                                                 [RT_REROLL_DICE] = reroll_dice,
                                                                 [RT_CHANGE_MOVES] = change_moves,
                                                                 [RT_PLAY_ANEW] = play_anew,
                                                                 [RT_TRY_LAST_STEP] =
                                                                     try_last_step};
    return edits[kind](self);
}
