/* Doing a thing again counts as new, since a change may wait behind the fifth prayer or the third
 * turn of a poison. The worths only order the kinds of evidence. */
#include "search/aim/nearest.h"

#include "core/dice.h"

#include <stdlib.h>

enum {
    COUNTED_REPEATS = 12, /* after which only a doubling is new */
    VARIANTS = 4, /* games that are kept for running one line, to try it with other values */
};

static const double SHOWING = 1000, CHANGED_LINE = 16, LINE_ABOVE = 4;
static const double worth_of_name[] = {
    [RT_NAMED_IN_GIVEN] = 2, [RT_NAMED_IN_INPUT] = 6,   [RT_NAMED_OPTION] = 8,
    [RT_NAMED_DRAW] = 4,     [RT_NAMED_IN_OUTCOME] = 3, [RT_NAMED_FIELD] = 3};
static const double LEAST_WEIGHT = 0.02; /* of a name that is worth a place */

typedef struct {
    rt_nearest_games *nearest;
    rt_arena *scratch;
    const rt_aimed_game *game;
    rt_near_game *kept; /* made when it is first needed */
    rt_table repeats;
} visit;

static void release(rt_near_game *game)
{
    if (!game || --game->users > 0)
        return;
    rt_arena_free(&game->arena);
    free(game);
}

static rt_near_game *keep(visit *self)
{
    if (!self->kept) {
        self->kept = rt_alloc(1, sizeof *self->kept);
        self->kept->whole = rt_scenario_copy(&self->kept->arena, self->game->whole);
        rt_trace trace = *self->game->trace;
        trace.lines.count = trace.notes.len = trace.moves.len = 0;
        self->kept->trace = rt_trace_copy(&self->kept->arena, &trace);
    }
    self->kept->users++;
    return self->kept;
}

static double present_worth(const rt_approach *approach)
{
    return approach->worth / (1 + approach->uses / 2.0);
}

/* The place of its key, or else a free one, or else the one of least worth. */
static rt_approach *place_for(rt_nearest_games *self, uint64_t key)
{
    if (!self->approaches)
        self->approaches = rt_alloc(RT_KEPT_APPROACHES, sizeof *self->approaches);
    rt_approach *least = self->approaches;
    for (rt_approach *it = self->approaches; it < self->approaches + self->count; it++) {
        if (it->key == key)
            return it;
        least = it->worth < least->worth ? it : least;
    }
    return self->count < RT_KEPT_APPROACHES ? &self->approaches[self->count++] : least;
}

/* With `varies`, a game that is not much slower takes the place of the one before. */
static void offer(visit *self, rt_approach found, bool varies)
{
    rt_approach *place = place_for(self->nearest, found.key);
    bool is_known = place->game && place->key == found.key;
    bool is_record = is_known && found.record > place->record;
    if (is_known ? !is_record && (found.record < place->record ||
                                  found.step >= (varies ? 2 * place->step + 4 : place->step))
                 : found.worth <= place->worth)
        return;
    found.uses = is_known && !is_record ? place->uses : 0;
    found.game = keep(self);
    release(place->game);
    *place = found;
}

/* In how many steps the key has come up, with this one if `counts`. */
static uint32_t count_repeats(visit *self, uint64_t key, uint32_t step, bool counts)
{
    rt_table_entry *entry = rt_table_put(&self->repeats, rt_key_of(&key));
    struct {
        uint32_t count, next_step;
    } *seen = entry->value =
        entry->value ? entry->value : rt_arena_zeroed(self->scratch, 1, sizeof *seen);
    if (counts && seen->next_step != step + 1) {
        seen->count++;
        seen->next_step = step + 1;
    }
    uint32_t count = RT_MIN(seen->count, COUNTED_REPEATS);
    for (uint32_t more = seen->count / COUNTED_REPEATS; more > 1; more /= 2)
        count++;
    return count;
}

static uint64_t key_of(uint64_t kind, uint64_t detail)
{
    return rt_dice_mix(rt_dice_mix(kind + 1) + detail);
}

static void see_line(visit *self, const rt_change_hit *hit, uint64_t variant)
{
    uint64_t key = key_of(RT_COUNT(worth_of_name) + hit->side, hit->line);
    uint32_t repeats = count_repeats(self, key, hit->step, true);
    double worth = hit->distance ? LINE_ABOVE / (1 + hit->distance / 4.0) : CHANGED_LINE;
    if (repeats == 1)
        offer(self,
              (rt_approach){key_of(key, hit->distance ? 0 : variant), worth, .step = hit->step},
              true);
    else
        offer(self, (rt_approach){key, worth, repeats, .step = hit->step}, false);
}

static void see_field(visit *self, const rt_mention *mention, rt_approach found)
{
    const rt_value *value = mention->value;
    double number = rt_value_is_number(value) ? rt_value_real(value)
                    : value->type == RT_BOOL  ? value->flag
                                              : value->count;
    for (int sign = -1; sign <= 1 && value->type != RT_NULL; sign += 2) {
        found.key++;
        found.record = sign * number;
        offer(self, found, false);
    }
}

static void see_name(visit *self, const rt_mention *mention)
{
    double weight = rt_mention_weight(mention, self->nearest->change);
    if (weight < LEAST_WEIGHT)
        return;
    const rt_name *name = mention->match.name;
    bool is_offer = mention->kind == RT_NAMED_OPTION;
    rt_approach found = {key_of(mention->kind, name->index), weight * worth_of_name[mention->kind],
                         .step = mention->step, .offered = is_offer ? name : NULL};
    if (is_offer || mention->kind == RT_NAMED_IN_INPUT)
        found.record =
            count_repeats(self, key_of(RT_NAMED_IN_INPUT, name->index), mention->step, !is_offer);
    if (mention->kind == RT_NAMED_FIELD)
        see_field(self, mention, found);
    else
        offer(self, found, false);
}

void rt_nearest_games_add(rt_nearest_games *self, rt_runner *runner, rt_arena *scratch,
                          const rt_aimed_game *game)
{
    visit walk = {self, scratch, game, .repeats.arena = scratch};
    uint64_t variant = rt_runner_random_below(runner, VARIANTS);
    if (game->shows_change)
        offer(&walk, (rt_approach){variant, SHOWING, .step = (uint32_t)game->steps - 1}, true);
    RT_FOR_EACH (rt_change_hit, hit, game->hits)
        if (hit->change == self->change && hit->step < game->steps)
            see_line(&walk, hit, variant);
    RT_FOR_EACH (rt_mention, mention, game->mentions)
        if (mention->step < game->steps)
            see_name(&walk, mention);
}

const rt_approach *rt_nearest_games_choose(rt_nearest_games *self, rt_runner *runner)
{
    rt_approach *chosen = NULL;
    double total = 0;
    for (size_t i = 0; i < self->count; i++) {
        double worth = present_worth(&self->approaches[i]);
        total += worth;
        if (rt_runner_random_real(runner) * total < worth)
            chosen = &self->approaches[i];
    }
    if (chosen)
        chosen->uses++;
    return chosen;
}

void rt_nearest_games_free(rt_nearest_games *self)
{
    for (size_t i = 0; i < self->count; i++)
        release(self->approaches[i].game);
    free(self->approaches);
    *self = (rt_nearest_games){.change = self->change};
}
