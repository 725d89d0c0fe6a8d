/* Dice for code that is not handed an rt_play. */
#include "play.h"

#include <stdlib.h>

static rt_play *scenario_in_hand;

void rt_stand_in_use(rt_play *play)
{
    scenario_in_hand = play;
}

int64_t rt_range(const char *label, int64_t lo, int64_t hi)
{
    static uint64_t rolls_outside;
    if (scenario_in_hand)
        return rt_roll(scenario_in_hand, label ? label : "rand", lo, hi);
    if (!rt_dice_range_is_valid(lo, hi))
        return lo;
    return rt_dice_value(rolls_outside++, 0, RT_STR("rand"), 0, lo, hi);
}

int rt_rand(const char *label)
{
    return (int)rt_range(label, 0, RAND_MAX);
}
