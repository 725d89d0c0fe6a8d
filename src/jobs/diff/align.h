/* Choosing the draws to force so that a declared draw falls alike on both sides. */
#ifndef RT_JOBS_DIFF_ALIGN_H
#define RT_JOBS_DIFF_ALIGN_H

#include "core/dice.h"
#include "core/table.h"
#include "search/difference.h"

/* Start with rt_alignment_of(). All lives in the arena. */
typedef struct {
    rt_arena *arena;
    bool can_force[2];
    rt_table forced[2]; /* by the identity of a draw, to its rt_forced or NULL */
    bool has_changed[2];
} rt_alignment;

/* Both sides begin with the scenario's own forced draws. */
rt_alignment rt_alignment_of(rt_arena *arena, const rt_scenario *scenario, const bool can_force[2]);

/* Takes a judgement that was excused by a draw, and sets `has_changed` for the sides to run again.
 * Returns NULL, or why the draw cannot be made to fall alike. */
const char *rt_alignment_advance(rt_alignment *self, const rt_judgement *judgement,
                                 rt_arena *scratch);

/* A side's list of forced draws, in `text`. */
rt_str rt_alignment_forced(const rt_alignment *self, int side, rt_buf *text);

#endif
