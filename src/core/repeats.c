/* A call looks at little more than the items that its repeat covers, once for each period. */
#include "core/repeats.h"

enum { LONGEST_PERIOD = 12 }; /* a round of four players, with three steps each */

rt_repeat rt_repeat_at(const size_t *numbers, size_t count)
{
    rt_repeat best = {1, 1};
    for (size_t period = 1; period <= LONGEST_PERIOD && 2 * period <= count; period++) {
        size_t end = period;
        while (end < count && numbers[end] == numbers[end - period])
            end++;
        size_t times = end / period;
        if (times > 1 && times * period > best.times * best.period)
            best = (rt_repeat){period, times};
    }
    return best;
}
