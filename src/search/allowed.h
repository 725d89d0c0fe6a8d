/* Setting declared changes aside. */
#ifndef RT_SEARCH_ALLOWED_H
#define RT_SEARCH_ALLOWED_H

#include "input/allow.h"
#include "model/compare.h"

/* Whether its `draws` match the label on either side. */
bool rt_declaration_names_draw(const rt_declaration *declaration, const rt_draw_change *change);

/* Gives a match to each declaration whose change shows in these traces, whatever else is
 * disregarded. */
void rt_allowance_credit(rt_allowance *allowance, rt_arena *arena, const rt_trace *old,
                         const rt_trace *new);

/* The options, changed to disregard as well the fields and draws that are declared for this
 * scenario. */
rt_compare_options rt_allowance_narrow(const rt_allowance *allowance, rt_arena *arena,
                                       rt_compare_options compare_options,
                                       const rt_scenario *scenario);

/* Reduces a difference to the part that is not declared, which may be RT_SAME. A crash or a
 * time-out cannot be declared. If what is left may all follow from a declared draw that fell
 * differently, returns the declaration that answers for it, and the difference's `draw` is that. */
const rt_declaration *rt_allowance_apply(const rt_allowance *allowance, rt_arena *arena,
                                         const rt_compare_options *compare_options,
                                         const rt_trace *old, const rt_trace *new,
                                         rt_difference *difference);

#endif
