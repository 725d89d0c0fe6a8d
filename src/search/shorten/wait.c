/* Hill climbing. A game is better if the move is offered sooner; or else, if less is lacking. Any
 * die may be changed, even one that set the game up, as long as the moves so far stay legal. */
#include "search/shorten/wait.h"

#include <math.h>

enum {
    FEW_DICE = 8,      /* a first step with more has those that set the game up */
    ROUNDS_AHEAD = 12, /* that are added to a wait which has not ended */
    SKIPS_FOR_A_TRY = 8,
    TRIES_FOR_NO_CHANGE = 4, /* in the record of an edit: it may not suit this game at all */
    MOST_PATIENT = 4,        /* times the patience, for a long wait */
};

#define NEVER SIZE_MAX

typedef struct {
    rt_played game;
    size_t arrival; /* the step that offers the move, or NEVER */
    double lack;
    bool keeps_moves; /* of the steps before the wait. If not, it is of no use */
} result;

typedef struct {
    const rt_wait *wait;
    rt_shortener *search;
    const rt_script *guess;
    size_t horizon; /* the length of a try, until the move has been offered */
    result best;
    rt_try_end end;       /* of the last try */
    bool changed_nothing; /* the last try had the same moves and dice as the best */
    rt_arena arenas[2];   /* one has the best, and the other the next try */
} climb;

static bool keeps_moves(const climb *self, rt_steps game)
{
    for (size_t step = 0; step < self->wait->start; step++)
        if (step >= game.count || !game.at[step].outcome ||
            !rt_step_offers_all(&game.at[step], self->guess->steps.at[step].moves))
            return false;
    return true;
}

static result judge(const climb *self, rt_played game)
{
    const rt_wait *wait = self->wait;
    result it = {game, NEVER, INFINITY, game.steps.count && keeps_moves(self, game.steps)};
    if (!it.keeps_moves)
        return it;
    rt_steering_observe(wait->steering, &game);
    for (size_t step = wait->earliest; wait->move && step < game.steps.count && it.arrival == NEVER;
         step += wait->steering->turns->round)
        if (rt_step_offers(&game.steps.at[step], wait->move->key, wait->move->value))
            it.arrival = step;
    it.lack = it.arrival == NEVER
                  ? rt_steering_least_lack(wait->steering, &game, wait->start, game.steps.count)
                  : rt_steering_least_lack(wait->steering, &game, it.arrival, it.arrival + 1);
    return it;
}

static result play(climb *self, const rt_script *script)
{
    rt_played game = {0};
    self->end = RT_TRY_SKIPPED;
    if (!self->wait->move)
        self->end = rt_shortener_try(self->search, script, RT_JUDGE, &game);
    if (self->end == RT_TRY_SKIPPED && (self->wait->move || !self->best.keeps_moves))
        self->end = rt_shortener_try(self->search, script, RT_ONLY_WATCH, &game);
    return judge(self, game);
}

/* The best game so far, and then idle steps. */
static rt_script copy_best(const climb *self, rt_arena *arena, size_t count)
{
    const rt_steps played = self->best.game.steps;
    rt_script script = rt_open_script(self->search, arena, count);
    for (size_t step = 0; step < script.steps.count; step++) {
        if (step < played.count)
            rt_copy_step(self->search, &script, step, &played.at[step]);
        else
            script.steps.at[step].moves = self->wait->steering->turns->idle_moves;
    }
    return script;
}

static rt_wait_edit begin_edit(climb *self)
{
    rt_arena *arena = &self->arenas[self->best.game.arena == self->arenas];
    size_t count = self->best.arrival == NEVER ? self->horizon : self->best.arrival + 1;
    rt_arena_reset(arena);
    return (rt_wait_edit){self->wait, &self->best.game, .script = copy_best(self, arena, count)};
}

static bool changes_set_up(const rt_wait_edit *edit)
{
    bool does = false;
    RT_FOR_EACH (rt_rerolled_die, it, edit->reroll)
        does |= it->step == 0 && edit->game->steps.at->draw_count > FEW_DICE;
    return does;
}

/* A shuffle that is changed throughout loses the cards of the later moves. So of its new dice, only
 * those that bring the move sooner are kept, which halving finds. */
static result keep_useful_dice(climb *self, rt_reroll useful, result best)
{
    for (size_t misses = 0; useful.count > 1 && misses < 2;) {
        size_t half = useful.count / 2;
        rt_reroll part = misses ? (rt_reroll){useful.at + half, useful.count - half}
                                : (rt_reroll){useful.at, half};
        rt_script script = copy_best(self, best.game.arena, best.arrival + 1);
        rt_reroll_apply(part, &script);
        const result next = play(self, &script);
        if (next.arrival <= best.arrival) {
            useful = part;
            best = next;
        }
        misses = useful.count == part.count ? 0 : misses + 1;
    }
    rt_reroll_protect(&self->wait->memory->risks, useful);
    return best;
}

static bool is_start_of(rt_played game, rt_played whole)
{
    for (size_t i = 0; i < game.steps.count; i++)
        if (i == whole.steps.count || rt_step_digest(game.arena, &game.steps.at[i], 0) !=
                                          rt_step_digest(game.arena, &whole.steps.at[i], 0))
            return false;
    return true;
}

/* One that is as good is taken too, so that the next edits start from elsewhere. Returns whether
 * the move has come nearer. */
static bool try_edit(climb *self, const rt_wait_edit *edit)
{
    const result next = play(self, &edit->script), old = self->best;
    if (self->end != RT_TRY_PASSES)
        return false;
    self->changed_nothing = is_start_of(next.game, old.game);
    rt_reroll_learn(&self->wait->memory->risks, edit->reroll, !next.keeps_moves);
    if (next.arrival < old.arrival) {
        self->best = changes_set_up(edit) ? keep_useful_dice(self, edit->reroll, next) : next;
        return true;
    }
    if (!next.keeps_moves || next.arrival > old.arrival || next.lack > old.lack ||
        changes_set_up(edit))
        return false;
    self->best = next;
    return self->wait->move && next.arrival == NEVER && next.lack < old.lack;
}

static bool is_over(const climb *self)
{
    return self->end == RT_TRY_FAILS || !self->best.keeps_moves ||
           self->best.arrival == self->wait->earliest || self->horizon <= self->wait->start ||
           rt_shrinker_is_over(self->search->shrinker);
}

/* The longer the wait, the more there is to gain. */
static size_t patience_of(const climb *self)
{
    const rt_wait *wait = self->wait;
    size_t rounds = self->best.arrival == NEVER
                        ? 1
                        : (self->best.arrival - wait->earliest) / wait->steering->turns->round;
    return wait->patience * RT_MIN(rounds, MOST_PATIENT);
}

/* Steering comes first, and twice, since the first try shows it what steps add now. */
static void improve(climb *self)
{
    const rt_wait *wait = self->wait;
    const rt_wait_edit_kind first[] = {wait->move ? RT_STEER : RT_TRY_LAST_STEP, RT_STEER};
    rt_record *record = &wait->memory->edits[!wait->move];
    size_t tries = 0, skips = 0;
    for (size_t i = 0;
         tries < patience_of(self) && skips < SKIPS_FOR_A_TRY * wait->patience && !is_over(self);
         i++) {
        rt_wait_edit_kind kind =
            i < RT_COUNT(first)
                ? first[i]
                : (rt_wait_edit_kind)rt_record_choose(self->search, record, RT_WAIT_EDITS);
        rt_wait_edit edit = begin_edit(self);
        self->end = RT_TRY_SKIPPED;
        bool is_nearer = rt_wait_edit_apply(&edit, kind) && try_edit(self, &edit);
        if (self->end == RT_TRY_SKIPPED) {
            skips++;
            continue;
        }
        rt_record_add(record, kind, is_nearer || self->end == RT_TRY_FAILS);
        record->tries[kind] += self->changed_nothing ? TRIES_FOR_NO_CHANGE : 0;
        tries = is_nearer ? 0 : tries + 1;
    }
}

rt_wait_end rt_wait_for(const rt_wait *wait, rt_script *script)
{
    rt_shortener *search = wait->steering->search;
    size_t ahead = script->steps.count + ROUNDS_AHEAD * wait->steering->turns->round;
    climb self = {wait, search, script,
                  .horizon = RT_MIN(ahead, rt_best_length(search) - !wait->move)};
    rt_script guess = *script;
    guess.arena = self.arenas;
    self.best = play(&self, &guess);
    if (!is_over(&self) && self.best.arrival == NEVER && self.horizon > guess.steps.count) {
        const rt_wait_edit longer = begin_edit(&self);
        try_edit(&self, &longer);
    }
    improve(&self);

    rt_wait_end end = self.end == RT_TRY_FAILS     ? RT_WAIT_FAILS
                      : self.best.arrival == NEVER ? RT_WAIT_IN_VAIN
                                                   : RT_WAIT_ENDS;
    if (end == RT_WAIT_ENDS) {
        *script = rt_open_script(search, script->arena, 0);
        for (size_t step = 0; step <= self.best.arrival; step++) {
            rt_script_step kept =
                rt_keep_step(search, script->arena, &self.best.game.steps.at[step]);
            kept.input = search->script.steps.at[step].input;
            *RT_PUSH(script->arena, script->steps.at, script->steps.count) = kept;
        }
        rt_put_awaited_step(wait, script, self.best.arrival, true);
    }
    rt_arena_free(&self.arenas[0]);
    rt_arena_free(&self.arenas[1]);
    return end;
}
