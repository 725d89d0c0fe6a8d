/* Long values are shown where they differ, so that the two never look alike. */
#include "wording/difference.h"

#include "wording/contrast.h"

enum { SHOWN_WIDTH = 200 };

const char *rt_difference_describe(rt_arena *arena, const rt_difference *difference)
{
    const char *which = difference->at_fault[RT_AFTER] ? "second" : "first";
    if (difference->kind == RT_CRASH || difference->kind == RT_TIMEOUT)
        return rt_format(arena, "it %s the %s time only",
                         difference->kind == RT_CRASH ? "crashed" : "timed out", which);
    const char *what;
    if (difference->kind == RT_DRAWS) {
        what = rt_draw_change_describe(arena, &difference->draw);
    } else if (difference->kind == RT_MOVES) {
        what = rt_move_change_describe(arena, difference->moves.at);
    } else if (difference->change_count) {
        const rt_value *const *values = difference->changes[0].values;
        rt_contrast shown = rt_contrast_values(arena, values[0], values[1], SHOWN_WIDTH);
        what = rt_format(arena, "%s: %s -> %s", difference->changes[0].path, shown.first,
                         shown.second);
    } else {
        what = rt_format(arena, "it %s the %s time only",
                         difference->kind == RT_REJECTION ? "was rejected" : "had ended", which);
    }
    return rt_format(arena, "step %zu: %s", difference->step, what);
}
