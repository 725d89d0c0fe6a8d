#include "search/shorten/drop.h"

#include <math.h>

enum {
    LEEWAY = 8,        /* steps, by which a run that is dropped may begin later */
    MOST_TURNS = 6,    /* that each player loses at once */
    MOST_WEIGHED = 64, /* places at which a player might lose them */
};

static const double IF_DROPPED = 1.5, IF_KEPT = 0.8; /* for the size of the next run */
static const double NOISE = 0.2;                     /* so that the second best run is tried too */
static const double TURN_NOISE = 2;                  /* in fields, since many turns change one */

rt_dropper rt_dropper_of(rt_shortener *search, const rt_turns *turns)
{
    return (rt_dropper){search, turns, (double)rt_best_length(search) / 4 + 1};
}

typedef struct {
    size_t from, to;
} run;

static rt_position_row position(const rt_shortener *search, size_t step)
{
    return rt_played_position(search, &search->best, step);
}

/* Of the runs of about the present size near some step, the one whose ends are most alike. That is
 * whole rounds, or a loop. */
static run choose_run(rt_dropper *self)
{
    rt_shortener *search = self->search;
    size_t length = rt_best_length(search), size = RT_MIN((size_t)self->run_size, length / 2);
    size_t near = 1 + rt_any_below(search, length - size), leeway = rt_any_size(search, LEEWAY);
    run best = {0};
    double least = INFINITY;
    for (size_t from = near; from < near + leeway; from++) {
        size_t end = RT_MIN(from + 2 * size + self->turns->round, length);
        for (size_t to = from + RT_MAX(size / 2, 1); to < end; to++) {
            double mismatch = rt_positions_mismatch(&search->columns, position(search, from),
                                                    position(search, to), least) *
                              (1 + NOISE * rt_runner_random_real(search->runner));
            best = mismatch < least ? (run){from, to} : best;
            least = fmin(least, mismatch);
        }
    }
    return best;
}

bool rt_drop_run(rt_dropper *self)
{
    rt_shortener *search = self->search;
    const run dropped = choose_run(self);
    size_t length = rt_best_length(search), size = dropped.to - dropped.from;
    if (size == 0)
        return false;
    rt_script script = rt_open_script(search, &search->scratch, length - size);
    for (size_t step = 0; step < script.steps.count; step++)
        script.steps.at[step] = search->script.steps.at[step < dropped.from ? step : step + size];
    rt_try_end end = rt_shortener_try(search, &script, RT_JUDGE, NULL);
    if (end != RT_TRY_SKIPPED)
        rt_columns_learn(&search->columns, position(search, dropped.from),
                         position(search, dropped.to), end == RT_TRY_FAILS);
    self->run_size *= end == RT_TRY_PASSES ? IF_KEPT : IF_DROPPED;
    self->run_size = fmax(fmin(self->run_size, (double)length), 2);
    return end == RT_TRY_FAILS;
}

/* The turns of one player, as steps of the best game. */
typedef RT_ARRAY(size_t) own_steps;

/* How many fields the player has changed by so many turns, less those that were changed back. The
 * first measure suits outcomes that show every player, and the second those that show the mover. */
static double net_change(const rt_dropper *self, const size_t *steps, size_t count)
{
    const rt_shortener *search = self->search;
    size_t round = self->turns->round, by_steps = 0, by_ends = 0;
    for (size_t i = RT_FIRST_FIELD; i < search->columns.count; i++) {
        double change = 0;
        for (const size_t *step = steps; step < steps + count; step++)
            change += position(search, *step + 1)[i] - position(search, *step)[i];
        if (search->columns.at[i].is_clock)
            continue;
        by_steps += change != 0;
        by_ends += *steps < round || position(search, *steps + 1 - round)[i] !=
                                         position(search, steps[count - 1] + 1)[i];
    }
    return (double)RT_MIN(by_steps, by_ends);
}

/* The first step stays, since it sets the game up, and so does the last. */
static void drop_own_run(rt_dropper *self, own_steps *own, size_t size)
{
    rt_shortener *search = self->search;
    size_t first = own->at[0] == 0, best = first;
    size_t places =
        own->count - first - (own->at[own->count - 1] + 1 == rt_best_length(search)) - size + 1;
    double least = INFINITY;
    for (size_t i = 0; i < RT_MIN(places, MOST_WEIGHED); i++) {
        size_t at = first + (places > MOST_WEIGHED ? rt_any_below(search, places) : i);
        double change = net_change(self, own->at + at, size) +
                        TURN_NOISE * rt_runner_random_real(search->runner);
        best = change < least ? at : best;
        least = fmin(least, change);
    }
    own->count -= size;
    memmove(own->at + best, own->at + best + size, (own->count - best) * sizeof *own->at);
}

bool rt_drop_turns(rt_dropper *self)
{
    rt_shortener *search = self->search;
    size_t round = self->turns->round, length = rt_best_length(search);
    if (round == 1 || length / round < 3 || !self->turns->ends_turn)
        return false;
    size_t most = rt_any_below(search, 2) ? MOST_TURNS : 2;
    size_t turns = rt_any_size(search, RT_MIN(length / round - 2, most));
    rt_script script = rt_open_script(search, &search->scratch, length - turns * round);
    for (size_t slot = 0; slot < round; slot++) {
        own_steps own = {RT_NEW(&search->scratch, size_t, length / round + 1), 0};
        for (size_t step = slot; step < length; step += round)
            own.at[own.count++] = step;
        for (size_t left = turns, size; left > 0; left -= size) {
            size = 1 + rt_any_below(search, left);
            drop_own_run(self, &own, size);
        }
        for (size_t i = 0; i < own.count; i++) {
            rt_script_step *step = &script.steps.at[slot + i * round];
            const rt_value *input = step->input;
            *step = search->script.steps.at[own.at[i]];
            step->input = input;
        }
    }
    return rt_shortener_try(search, &script, RT_JUDGE, NULL) == RT_TRY_FAILS;
}
