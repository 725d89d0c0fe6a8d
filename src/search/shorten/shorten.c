/* Which method suits a game is not known, so they take turns. Each is charged for the steps that it
 * plays, less for what it gains and more the longer it has gained nothing, and the one that has
 * been charged least goes next. */
#include "search/shorten/shorten.h"

#include "search/shorten/drop.h"
#include "search/shorten/graph.h"
#include "search/shorten/rebuild.h"

#include <math.h>

enum {
    SHORTEST_GAME = 4,    /* the shrinker's own passes try all that a shorter one allows */
    SHARE_LEFT = 5,       /* one in so many steps of the budget */
    PLAYS_FOR_A_STEP = 8, /* of the best game, after which a search without gain ends */
    PLAYS_TO_DOUBLE = 50, /* without gain, after which a method is charged double */
    PLAYS_AHEAD = 6,      /* that the cheap methods have before the first rebuilding */
    MOST_IDLE_TURNS = 50, /* in a row, in which no method finds anything to try */
};

/* A method that plays one game a turn has tried most of what it can sooner. */
static const double PRICE_OF_CHEAP = 3;

typedef struct {
    rt_shortener search;
    rt_turns turns;
    rt_rebuilder rebuilder;
    rt_position_graph graph;
    rt_dropper dropper;
} shortening;

static bool drop_run(shortening *self)
{
    return rt_drop_run(&self->dropper);
}

static bool drop_turns(shortening *self)
{
    return rt_drop_turns(&self->dropper);
}

static bool take_shortcut(shortening *self)
{
    return rt_take_shortcut(&self->graph);
}

static bool leave_out_tasks(shortening *self)
{
    return rt_leave_out_tasks(&self->rebuilder);
}

static bool rebuild(shortening *self)
{
    return self->search.has_freedom && rt_rebuild(&self->rebuilder);
}

static bool rebuild_with_fewer(shortening *self)
{
    return rt_rebuild_with_fewer(&self->rebuilder);
}

typedef struct {
    bool (*try_once)(shortening *self); /* returns whether a game has failed */
    double price, charged;
    bool tests_guess; /* at the length of a round */
    double wasted;    /* since its last gain */
} method;

static double steps_for(const rt_shortener *search, size_t plays)
{
    return (double)rt_runner_price(search->runner, plays * rt_best_length(search));
}

/* Returns the steps that the game has lost. */
static size_t give_turn(shortening *self, method *it)
{
    rt_shortener *search = &self->search;
    size_t length = rt_best_length(search);
    int64_t before = search->runner->steps;
    rt_arena_reset(&search->scratch);
    rt_turns_guess(&self->turns, search);
    bool has_failed = it->try_once(self);
    if (has_failed)
        rt_shortener_take_best(search);
    size_t gain = length - rt_best_length(search);
    if (gain && it->tests_guess)
        rt_turns_confirm(&self->turns);
    double cost = fmax((double)(search->runner->steps - before), (double)length);
    it->wasted = gain ? 0 : it->wasted + cost;
    it->charged += it->price * cost / (double)(1 + gain) *
                   (1 + it->wasted / steps_for(search, PLAYS_TO_DOUBLE));
    return gain;
}

static bool can_go_on(const rt_shortener *search)
{
    return rt_best_length(search) >= SHORTEST_GAME && search->best.steps.count > 0 &&
           !rt_shrinker_is_over(search->shrinker);
}

/* The steps without gain after which it ends. A part of more effort is left for other examples. */
static double patience_of(const rt_shortener *search)
{
    return steps_for(search, PLAYS_FOR_A_STEP * rt_best_length(search)) *
           sqrt(rt_shrink_effort(search->shrinker->problem));
}

static void shorten(shortening *self)
{
    rt_shortener *search = &self->search;
    rt_runner *runner = search->runner;
    double ahead = steps_for(search, PLAYS_AHEAD);
    method methods[] = {{take_shortcut, .price = PRICE_OF_CHEAP},
                        {leave_out_tasks, .tests_guess = true, .price = PRICE_OF_CHEAP},
                        {drop_run, .price = PRICE_OF_CHEAP},
                        {drop_turns, .tests_guess = true, .price = 1},
                        {rebuild, .tests_guess = true, .price = 1, .charged = ahead},
                        {rebuild_with_fewer, .tests_guess = true, .price = 1, .charged = ahead}};
    int64_t kept = rt_runner_steps_left(runner) / SHARE_LEFT + (int64_t)steps_for(search, 2),
            last_gain = runner->steps;
    size_t idle_turns = 0;
    while (idle_turns < MOST_IDLE_TURNS && can_go_on(search) &&
           (double)(runner->steps - last_gain) < patience_of(search)) {
        if (rt_runner_steps_left(runner) <= kept) {
            search->shrinker->has_left_work = true;
            break;
        }
        method *next = methods;
        for (method *it = methods; it < methods + RT_COUNT(methods); it++)
            next = it->charged < next->charged ? it : next;
        int64_t before = runner->steps;
        if (give_turn(self, next))
            last_gain = runner->steps;
        idle_turns = runner->steps > before ? 0 : idle_turns + 1;
    }
}

void rt_shorten(rt_shrinker *shrinker)
{
    if (shrinker->example->traces->scenario.step_count < SHORTEST_GAME)
        return;
    shortening self = {.graph.search = &self.search};
    rt_shortener_begin(&self.search, shrinker);
    if (can_go_on(&self.search)) {
        self.turns = rt_turns_of(&self.search);
        self.rebuilder = rt_rebuilder_of(&self.search, &self.turns);
        self.dropper = rt_dropper_of(&self.search, &self.turns);
        shorten(&self);
        shrinker->is_shortened = self.search.has_freedom;
        rt_shrinker_resume(shrinker, self.turns.plain_moves);
    }
    rt_turns_free(&self.turns);
    rt_shortener_free(&self.search);
}
