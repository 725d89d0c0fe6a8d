/* Making the next game from one that came near a change: go back to about where it did, and play on
 * with other input, moves and dice. */
#ifndef RT_SEARCH_AIM_VARIATION_H
#define RT_SEARCH_AIM_VARIATION_H

#include "model/script.h"
#include "search/aim/inputs.h"
#include "search/aim/nearest.h"

/* `whole` gets the input, which the script has the first steps of. All lives in the arena, or is
 * the approach's. */
rt_script rt_vary_approach(rt_aimed_inputs *inputs, rt_arena *arena, size_t change,
                           const rt_approach *approach, rt_scenario *whole);

#endif
