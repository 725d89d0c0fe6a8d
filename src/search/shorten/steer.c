#include "search/shorten/steer.h"

#include <math.h>

enum { MOST_EFFECTS = 512, MOST_STEERED = 256 }; /* so that choosing stays cheap beside playing */

static const double FOR_LATER_MOVE = 0.25; /* what a lack counts, beside that for the move before */
static const double FOR_POSITION =
    0.05; /* and one beside the example, which had more than enough */
static const double NEGLIGIBLE = 1e-6;

enum { ONE_IN_DOUBTED = 2, ONE_IN_SUSPECTED = 6 }; /* columns that a move uses up, and others */

/* What a step was seen to add. */
typedef struct {
    rt_script_step step;
    uint64_t digest; /* of its moves and dice */
    double *added;
    size_t wait, slot; /* when it was seen, and at which step of a round */
    bool rolls;
} effect;

static rt_str key_of(uint64_t key[2], uint64_t digest, size_t slot)
{
    key[0] = digest;
    key[1] = slot;
    return (rt_str){(const char *)key, 2 * sizeof *key};
}

static void observe_step(rt_steering *self, const rt_played *game, size_t step, size_t slot)
{
    rt_shortener *search = self->search;
    const rt_step *played = &game->steps.at[step];
    uint64_t key[2], digest = rt_step_digest(game->arena, played, 0);
    effect *known = rt_table_get(&self->effects, key_of(key, digest, slot));
    if (step == 0 || !played->outcome || rt_awaited_move(self->turns, played) ||
        (!known && self->effects.count >= MOST_EFFECTS))
        return;
    if (!known) {
        known = RT_NEW(&search->scratch, effect, 1);
        *known = (effect){rt_keep_step(search, &search->scratch, played), digest,
                          RT_NEW(&search->scratch, double, search->columns.count), .slot = slot,
                          .rolls = played->draw_count > 0};
        rt_table_put(&self->effects, key_of(key, digest, slot))->value = known;
    }
    rt_position_row before = rt_played_position(search, game, step);
    rt_position_row after = rt_played_position(search, game, step + 1);
    known->wait = self->wait;
    for (size_t i = 0; i < search->columns.count; i++)
        known->added[i] = after[i] - before[i];
}

rt_steering rt_steering_of(rt_shortener *search, rt_turns *turns)
{
    rt_steering self = {search, turns, .effects.arena = &search->scratch};
    for (size_t step = search->best.steps.count;
         step-- > 0 && self.effects.count < MOST_EFFECTS / 2;)
        observe_step(&self, &search->best, step, step % turns->round);
    return self;
}

void rt_steering_aim(rt_steering *self, size_t start, rt_needs needs)
{
    self->wait++;
    self->start = start;
    self->needs = needs;
}

void rt_steering_observe(rt_steering *self, const rt_played *game)
{
    for (size_t step = game->steps.count; step-- > self->start;)
        observe_step(self, game, step, (step - self->start) % self->turns->round);
}

/* What is wanted of one column. */
typedef struct {
    size_t column;
    double weight;
    double needed[RT_NEEDS_AHEAD]; /* by the next move, by the next two, and so on */
    double target, direction;      /* where the example had it, and which way that is */
} want;

typedef RT_ARRAY(want) wants;

static double in_example(const rt_steering *self, size_t step, size_t column)
{
    return rt_played_position(self->search, &self->search->best, step)[column];
}

static double used_by(const rt_steering *self, size_t need, size_t column)
{
    size_t step = need < self->needs.count ? self->needs.steps[need] : 0;
    return step ? fmax(in_example(self, step, column) - in_example(self, step + 1, column), 0) : 0;
}

/* A move may need more than it uses up, or its step may have added some first. */
static double guess_more(const rt_steering *self, double used, double had)
{
    rt_shortener *search = self->search;
    if (had <= used || rt_any_below(search, used > 0 ? ONE_IN_DOUBTED : ONE_IN_SUSPECTED))
        return 0;
    return (double)rt_any_size(search, (size_t)fmin(round(had - used), INT32_MAX) + 1);
}

static want want_of(const rt_steering *self, size_t column, double start, bool is_loose)
{
    want it = {column, 1 / self->search->columns.at[column].unit,
               .target = in_example(self, self->needs.steps[0], column)};
    double used = is_loose ? guess_more(self, used_by(self, 0, column), it.target) : 0;
    for (size_t need = 0; need < RT_NEEDS_AHEAD; need++) {
        used += used_by(self, need, column);
        it.needed[need] = used > 0 ? used : -INFINITY;
    }
    it.direction = (it.target > start) - (it.target < start);
    if (is_loose)
        it.direction *= pow(rt_runner_random_real(self->search->runner), 2);
    return it;
}

static wants wants_of(const rt_steering *self, const rt_played *game, bool is_loose)
{
    rt_position_row start = rt_played_position(self->search, game, self->start);
    wants all = {0};
    for (size_t i = 0; i < self->search->columns.count; i++)
        if (self->search->columns.at[i].unit > 0)
            *RT_PUSH(game->arena, all.at, all.count) = want_of(self, i, start[i], is_loose);
    return all;
}

static double lack_of(wants all, rt_position_row position, const double *added)
{
    double sum = 0;
    RT_FOR_EACH (want, it, all) {
        double value = position[it->column] + (added ? added[it->column] : 0), share = 1;
        double lack = FOR_POSITION * fmax(it->direction * (it->target - value), 0);
        for (size_t k = 0; k < RT_NEEDS_AHEAD; k++, share *= FOR_LATER_MOVE)
            lack += share * fmax(it->needed[k] - value, 0);
        sum += it->weight * lack;
    }
    return sum;
}

double rt_steering_least_lack(const rt_steering *self, const rt_played *game, size_t from,
                              size_t to)
{
    const wants all = wants_of(self, game, false);
    double least = INFINITY;
    for (size_t step = from; step < to; step++)
        least = fmin(least, lack_of(all, rt_played_position(self->search, game, step), NULL));
    return least;
}

/* What was seen in this wait, at this step of a round, overrules what was seen elsewhere. */
static bool may_hold(const rt_steering *self, const effect *it, const rt_step *step, size_t slot)
{
    uint64_t key[2];
    const effect *here = rt_table_get(&self->effects, key_of(key, it->digest, slot));
    return (it == here || !here || here->wait != self->wait) &&
           it->rolls == (step->draw_count > 0) && rt_step_offers_all(step, it->step.moves);
}

typedef struct {
    const effect *best; /* NULL if none does as well as nothing */
    bool matters;       /* another does worse */
} pick;

static pick pick_step(const rt_steering *self, wants all, rt_position_row position,
                      const rt_step *step, size_t slot)
{
    pick chosen = {0};
    double least = lack_of(all, position, NULL), most = -INFINITY;
    for (size_t i = 0; i < self->effects.count; i++) {
        const effect *it = self->effects.entries[i].value;
        double lack = lack_of(all, position, it->added);
        most = fmax(most, lack);
        lack -= it->wait == self->wait && it->slot == slot ? NEGLIGIBLE : 0;
        if (lack < least && may_hold(self, it, step, slot)) {
            least = lack;
            chosen.best = it;
        }
    }
    chosen.matters = chosen.best && most > least + 2 * NEGLIGIBLE;
    return chosen;
}

bool rt_steer(rt_steering *self, const rt_played *game, size_t from, bool is_loose,
              rt_script *script)
{
    size_t width = self->search->columns.count, step = RT_MAX(from, 1);
    const wants all = wants_of(self, game, is_loose);
    double *position = memcpy(RT_NEW(script->arena, double, width),
                              rt_played_position(self->search, game, step), width * sizeof(double));
    bool matters = false;
    size_t end = RT_MIN(RT_MIN(script->steps.count, game->steps.count), step + MOST_STEERED);
    for (; step < end; step++) {
        const pick chosen = pick_step(self, all, position, &game->steps.at[step],
                                      (step - self->start) % self->turns->round);
        if (!chosen.best)
            continue;
        matters |= chosen.matters;
        script->steps.at[step] =
            (rt_script_step){script->steps.at[step].input, .moves = chosen.best->step.moves};
        RT_FOR_EACH (rt_script_die, die, chosen.best->step.dice)
            rt_script_add_die(script, step, *die);
        for (size_t i = 0; i < width; i++)
            position[i] += chosen.best->added[i];
    }
    return matters;
}
