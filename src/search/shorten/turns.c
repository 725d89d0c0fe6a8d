#include "search/shorten/turns.h"

#include "core/lookup.h"

#include <math.h>

enum {
    LONGEST_ROUND = 16,
    IDLE_STEPS = 4 * LONGEST_ROUND, /* in which a round is looked for */
    ONE_IN_OFFERED = 6,             /* steps at least, for an idle move: a round may have phases */
    FEWEST_OFFERS = 3,
    MOST_STEPS_FOR_PLAYERS = 4, /* in a round that has one turn for each */
    WINS_FOR_FIT = 3,           /* the tries that it is worth, if the example fits a guess */
};

/* Each is a factor by which one figure must beat another, so that it is not by chance. */
static const double SLIGHTLY_MORE = 1.03, MORE = 1.12, FAR_MORE = 1.5;
/* What it is worth, in columns, if a player is offered the same again. */
static const double FOR_SAME_OPTIONS = 4;

/* With no move, how often the choice was asked. */
static size_t *offers_of(rt_turns *self, rt_str name, const rt_value *move)
{
    self->key.len = 0;
    rt_buf_add(&self->key, name);
    rt_buf_putc(&self->key, '\0');
    if (move)
        rt_json_write(&self->key, move);
    rt_table_entry *entry = rt_table_put(&self->offers, rt_buf_str(&self->key));
    return entry->value ? entry->value : (entry->value = RT_NEW(self->offers.arena, size_t, 1));
}

static const rt_value *most_offered(rt_turns *self, rt_str name, const rt_value *options)
{
    const rt_value *best = rt_item(options, 0);
    RT_EACH (option, options)
        best = *offers_of(self, name, option) > *offers_of(self, name, best) ? option : best;
    return best;
}

const rt_member *rt_awaited_move(rt_turns *self, const rt_step *step)
{
    for (size_t i = 0; step->choices && i < step->choices->count; i++) {
        const rt_member *move = &step->choices->members[i];
        const rt_value *options = rt_map_get(step->options, move->key);
        size_t offers = *offers_of(self, move->key, move->value);
        if (rt_length(options) > 1 &&
            (offers * ONE_IN_OFFERED < *offers_of(self, move->key, NULL) ||
             offers < FEWEST_OFFERS ||
             FAR_MORE * (double)offers <
                 (double)*offers_of(self, move->key, most_offered(self, move->key, options))))
            return move;
    }
    return NULL;
}

static void count_offers(rt_turns *self, rt_steps game)
{
    for (const rt_step *step = game.at; step < game.at + game.count; step++) {
        for (size_t i = 0; step->options && i < step->options->count; i++) {
            const rt_member *choice = &step->options->members[i];
            ++*offers_of(self, choice->key, NULL);
            RT_EACH (option, choice->value)
                ++*offers_of(self, choice->key, option);
        }
    }
}

/* A step that has one option takes it anyway, so it is the others that count. */
static void find_idle_moves(rt_turns *self, rt_steps game)
{
    rt_arena *arena = self->offers.arena;
    for (const rt_step *step = game.at; step < game.at + game.count; step++) {
        for (size_t i = 0; step->options && i < step->options->count; i++) {
            rt_str name = step->options->members[i].key;
            const rt_value *options = step->options->members[i].value;
            const rt_value *idle = most_offered(self, name, options);
            const rt_value *known = rt_map_get(self->idle_moves, name);
            if (options->count > 1 &&
                (!known || *offers_of(self, name, idle) > *offers_of(self, name, known)))
                rt_map_put(arena, self->idle_moves, rt_str_copy(arena, name),
                           rt_value_copy(arena, idle));
        }
    }
}

/* Whether it is offered in nearly every step that has a choice, and no other move is. */
static bool stands_alone(rt_turns *self, rt_steps game, const rt_member *idle)
{
    size_t with = 0, without = 0, own = *offers_of(self, idle->key, idle->value);
    for (const rt_step *step = game.at; step < game.at + game.count; step++) {
        const rt_value *options = rt_map_get(step->options, idle->key);
        if (rt_length(options) > 1)
            ++*(rt_step_offers(step, idle->key, idle->value) ? &with : &without);
        RT_EACH (option, rt_length(options) > 1 ? options : NULL)
            if (*offers_of(self, idle->key, option) == own && !rt_value_equal(option, idle->value))
                return false;
    }
    return without * ONE_IN_OFFERED < with;
}

/* How unlike two steps are, in what they offer and in which fields they raise. */
static size_t count_unlike(const rt_shortener *search, const rt_played *game, size_t a, size_t b)
{
    const rt_value *options[2] = {game->steps.at[a].options, game->steps.at[b].options};
    rt_position_row from[2] = {rt_played_position(search, game, a),
                               rt_played_position(search, game, b)};
    rt_position_row to[2] = {rt_played_position(search, game, a + 1),
                             rt_played_position(search, game, b + 1)};
    size_t count = options[0] && options[1] && !rt_value_equal(options[0], options[1]);
    for (size_t i = RT_FIRST_FIELD; i < search->columns.count; i++)
        count += (to[0][i] > from[0][i]) != (to[1][i] > from[1][i]);
    return count;
}

/* The best game, in which the players go idle at `from` and every step has the same dice. */
static rt_played play_idle(rt_shortener *search, rt_turns *self, size_t from)
{
    const rt_steps best = search->best.steps;
    rt_script script = rt_open_script(search, &search->scratch, from + IDLE_STEPS);
    rt_played game;
    size_t donor = best.count - 1;
    while (donor > 1 && (!best.at[donor].draw_count || rt_awaited_move(self, &best.at[donor])))
        donor--;
    memcpy(script.steps.at, search->script.steps.at, from * sizeof *script.steps.at);
    for (size_t step = from; step < script.steps.count; step++) {
        rt_copy_step(search, &script, step, &best.at[donor]);
        script.steps.at[step].moves = self->idle_moves;
    }
    rt_shortener_try(search, &script, RT_ONLY_WATCH, &game);
    return game;
}

/* The shortest distance at which idle steps repeat. It is looked for late in the example, when the
 * players differ in what they have. */
static size_t find_round(rt_shortener *search, rt_turns *self)
{
    size_t length = rt_best_length(search), round = 1;
    size_t from = RT_MAX(length - RT_MIN(length, IDLE_STEPS), length / 4);
    const rt_played game = search->has_freedom ? play_idle(search, self, from) : search->best;
    from++;
    size_t end = rt_steps_finished(game.steps);
    double least = INFINITY;
    for (size_t lag = 1; lag <= LONGEST_ROUND && from + 2 * lag <= end; lag++) {
        double unlike = 0;
        for (size_t step = from; step + lag < end; step++)
            unlike += (double)count_unlike(search, &game, step, step + lag);
        unlike = (unlike + 1) / (double)(end - lag - from);
        if (unlike * FAR_MORE < least) {
            least = unlike;
            round = lag;
        }
    }
    return round;
}

/* How well a step's slot in a round tells what it offers, whether it rolls, and which way it moves
 * each column. It counts the pairs of steps that agree, so that more slots gain nothing by chance.
 */
static double regularity(rt_shortener *search, rt_turns *self, size_t round, bool ends_turn)
{
    size_t width = 2 * search->columns.count;
    double *counts = RT_NEW(&search->scratch, double, width *round), sum = 0;
    double steps[LONGEST_ROUND] = {0}, last_offered[LONGEST_ROUND] = {0};
    for (size_t step = 0, slot = 0; step + 1 < search->best.steps.count; step++) {
        const rt_step *played = &search->best.steps.at[step];
        rt_position_row from = rt_played_position(search, &search->best, step);
        rt_position_row to = rt_played_position(search, &search->best, step + 1);
        double *row = counts + slot * width;
        steps[slot]++;
        sum += FOR_SAME_OPTIONS * (from[RT_OFFERED] == last_offered[slot]);
        last_offered[slot] = from[RT_OFFERED];
        row[played->draw_count > 0]++;
        for (size_t i = RT_ASKED; i < search->columns.count; i++)
            row[2 * i + (to[i] > from[i])] += to[i] != from[i];
        slot = (slot + (ends_turn || !rt_awaited_move(self, played))) % round;
    }
    for (size_t i = 0; i < round * width; i++)
        sum += counts[i] > 1 ? counts[i] * (counts[i] - 1) / (steps[i / width] - 1) : 0;
    return sum;
}

typedef struct {
    double of[LONGEST_ROUND + 1][2]; /* by round, and by whether such a move ends the turn */
} fits;

static double fit_of(const fits *all, size_t round)
{
    return fmax(all->of[round][0], all->of[round][1]);
}

/* A way that fits the example worse than the other is left out. */
static void add_guesses(rt_turns *self, const fits *all, size_t round, double wins)
{
    for (size_t i = 0; i < self->guess_count; i++)
        if (self->guesses[i].round == round)
            return;
    for (size_t ends_turn = 0; ends_turn < 1U + (round > 1); ends_turn++) {
        if (all->of[round][ends_turn] * MORE < fit_of(all, round))
            continue;
        self->guesses[self->guess_count].round = round;
        self->guesses[self->guess_count].ends_turn = ends_turn;
        self->record.wins[self->guess_count++] =
            all->of[round][ends_turn] == fit_of(all, round) ? wins : wins / 2;
    }
}

/* Players may look alike in the example, and a round may seem longer if something else in it
 * repeats. A step that comes out of turn spoils every fit, but not that of the idle game. */
static void guess_rounds(rt_shortener *search, rt_turns *self)
{
    fits all = {0};
    size_t idle = find_round(search, self), best = 1, shortest = 1;
    for (size_t round = 1; round <= LONGEST_ROUND; round++) {
        for (size_t ends_turn = 0; ends_turn < 2; ends_turn++)
            all.of[round][ends_turn] = regularity(search, self, round, ends_turn);
        if (fit_of(&all, round) > SLIGHTLY_MORE * fit_of(&all, best))
            best = round;
        if (shortest == 1 && fit_of(&all, round) > MORE * fit_of(&all, 1))
            shortest = round;
    }
    add_guesses(self, &all, best, WINS_FOR_FIT);
    add_guesses(self, &all, shortest > 1 ? shortest : best, WINS_FOR_FIT);
    if (idle > 1 && fit_of(&all, idle) * SLIGHTLY_MORE > fit_of(&all, best))
        add_guesses(self, &all, idle, (double)WINS_FOR_FIT / (double)idle);
    else if (best == 1)
        add_guesses(self, &all, idle, WINS_FOR_FIT);

    /* A long round may be a cycle of seasons, in which a player moves several times. So a move is
     * also tried at whichever step offers it first. */
    if (best > MOST_STEPS_FOR_PLAYERS || best == 1) {
        self->guesses[self->guess_count].round = 1;
        self->guesses[self->guess_count].ends_turn = true;
        self->record.wins[self->guess_count++] = WINS_FOR_FIT;
    }
}

void rt_turns_guess(rt_turns *self, rt_shortener *search)
{
    self->guess = rt_record_choose(search, &self->record, self->guess_count);
    self->round = self->guesses[self->guess].round;
    self->ends_turn = self->guesses[self->guess].ends_turn;
}

void rt_turns_confirm(rt_turns *self)
{
    self->record.wins[self->guess]++;
}

rt_turns rt_turns_of(rt_shortener *search)
{
    rt_turns self = {.offers.arena = &search->arena,
                     .idle_moves = rt_value_new(&search->arena, RT_MAP)};
    count_offers(&self, search->best.steps);
    find_idle_moves(&self, search->best.steps);
    self.plain_moves = rt_value_new(&search->arena, RT_MAP);
    for (size_t i = 0; i < self.idle_moves->count; i++) {
        const rt_member *idle = &self.idle_moves->members[i];
        if (stands_alone(&self, search->best.steps, idle))
            rt_map_append(&search->arena, self.plain_moves, idle->key, idle->value);
    }
    guess_rounds(search, &self);
    return self;
}

void rt_turns_free(rt_turns *self)
{
    rt_buf_free(&self->key);
}
