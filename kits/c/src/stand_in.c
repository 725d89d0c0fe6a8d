/* Dice for code that is not handed an rt_play.
 *
 * A seed stands for a sequence of fractions from 0 to 1, and each call scales the next to its
 * range. Of a fraction, only as much is drawn as calls have needed. So the first use of a seed
 * makes the draws that there would be without it, and a later use makes none for the same calls. */
#include "play.h"

#include <stdlib.h>

#undef srand /* the kit may be compiled with the game's -DRT_REPLACE_RAND */

typedef struct {
    int64_t cell, cells; /* it lies in this one of so many equal cells */
    size_t step;         /* in which it was first drawn */
} seeded_fraction;

struct rt_sequence {
    uint64_t seed;
    size_t step; /* in which the seed was first used */
    seeded_fraction *fractions;
    size_t count;
    rt_sequence *branches[2]; /* a digital search tree, by the bits of the mixed seed */
};

static rt_play *scenario_in_hand;

void rt_stand_in_use(rt_play *play)
{
    scenario_in_hand = play;
}

static rt_generator *generator_in_hand(void)
{
    static rt_arena arena;
    static rt_generator outside = {.arena = &arena};
    return scenario_in_hand ? &scenario_in_hand->generator : &outside;
}

/* A bot has its own dice, and changes nothing of the game's generator. */
static bool a_bot_runs(void)
{
    return scenario_in_hand && scenario_in_hand->bot;
}

static size_t generator_step(void)
{
    return scenario_in_hand ? rt_play_step_in_hand(scenario_in_hand) : 0;
}

static int64_t draw_anew(const char *label, int64_t lo, int64_t hi)
{
    static uint64_t rolls_outside;
    if (scenario_in_hand)
        return rt_roll(scenario_in_hand, label ? label : "rand", lo, hi);
    if (!rt_dice_range_is_valid(lo, hi))
        return lo;
    return rt_dice_value(rolls_outside++, 0, RT_STR("rand"), 0, lo, hi);
}

/* A fraction that was drawn before, as one of `span` values. */
static int64_t scale_fraction(seeded_fraction *fraction, const char *label, int64_t span)
{
    const int64_t max_cells = (int64_t)1 << 53; /* as many as a double tells apart */
    int64_t parts = RT_MIN(span / rt_gcd(span, fraction->cells), max_cells / fraction->cells);
    if (parts > 1) {
        fraction->cell = fraction->cell * parts + draw_anew(label, 0, parts - 1);
        fraction->cells *= parts;
    }
    double cells_per_value = (double)fraction->cells / (double)span;
    return RT_MIN((int64_t)((double)fraction->cell / cells_per_value), span - 1);
}

int64_t rt_range(const char *label, int64_t lo, int64_t hi)
{
    rt_generator *generator = generator_in_hand();
    rt_sequence *sequence = generator->sequence;
    if (!sequence || a_bot_runs() || !rt_dice_range_is_valid(lo, hi))
        return draw_anew(label, lo, hi);
    size_t index = generator->taken++;
    if (index == sequence->count) {
        int64_t value = draw_anew(label, lo, hi);
        *RT_PUSH(generator->arena, sequence->fractions, sequence->count) =
            (seeded_fraction){value - lo, hi - lo + 1, generator_step()};
        return value;
    }
    if (sequence->fractions[index].step < generator_step() && !generator->unsaved)
        generator->unsaved = "its generator gives values of an earlier step again";
    return lo + scale_fraction(&sequence->fractions[index], label, hi - lo + 1);
}

int rt_rand(const char *label)
{
    return (int)rt_range(label, 0, RAND_MAX);
}

void rt_reseed(uint64_t seed)
{
    if (a_bot_runs())
        return;
    rt_generator *generator = generator_in_hand();
    rt_sequence **place = &generator->sequences;
    for (uint64_t bits = rt_dice_mix(seed); *place && (*place)->seed != seed; bits >>= 1)
        place = &(*place)->branches[bits & 1];
    if (!*place) {
        *place = RT_NEW(generator->arena, rt_sequence, 1);
        **place = (rt_sequence){.seed = seed, .step = generator_step()};
    }
    if ((*place)->step < generator_step())
        generator->unsaved = "it seeds its generator again with a seed of an earlier step";
    generator->sequence = *place;
    generator->taken = 0;
}

void rt_srand(unsigned seed)
{
    srand(seed); /* for what the macro does not reach, such as a pointer to rand() */
    rt_reseed(seed);
}
