/* Choosing the draws to force so that a declared draw falls alike on both sides. */
#ifndef RT_JOBS_DIFF_ALIGN_H
#define RT_JOBS_DIFF_ALIGN_H

#include "model/script.h"
#include "search/difference.h"

/* Start with rt_alignment_of(). All lives in the arena. */
typedef struct {
    bool can_force[2];
    rt_script scripts[2];
    bool has_changed[2];
} rt_alignment;

/* Both sides begin with the scenario's own forced draws. */
rt_alignment rt_alignment_of(rt_arena *arena, const rt_scenario *scenario, const bool can_force[2]);

/* Takes a judgement that was excused by a draw, and sets `has_changed` for the sides to run again.
 * Returns NULL, or why the draw cannot be made to fall alike. */
const char *rt_alignment_advance(rt_alignment *self, const rt_judgement *judgement,
                                 rt_arena *scratch);

#endif
