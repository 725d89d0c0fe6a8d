/* Verifying what a declared draw has excused.
 *
 * When a declared draw falls differently, all that follows may differ, and an undeclared change
 * could hide there. So each such scenario is run again, with those draws forced to fall alike on
 * both sides. What still differs then is no effect of them. A scenario for which that cannot be
 * done fails the diff. */
#ifndef RT_JOBS_DIFF_VERIFY_ALLOWED_H
#define RT_JOBS_DIFF_VERIFY_ALLOWED_H

#include "jobs/diff/game_file.h"
#include "jobs/diff/groups.h"
#include "jobs/diff/request.h"
#include "jobs/result.h"

/* The scenarios that were excused. Start with its arena. */
typedef struct {
    rt_arena *arena;
    int64_t count; /* of the sample */
    rt_game_file scenarios;
    size_t probe_bytes;
} rt_excused;

void rt_excused_add(rt_excused *excused, const rt_scenario *scenario);

/* As many as fit are kept: the boundary search is extra work. */
void rt_excused_add_probe(rt_excused *excused, const rt_scenario *probe);

/* Adds a problem, in the arena of `excused`, for each kind of difference that was hidden and is in
 * none of the groups, and for each declaration whose scenarios could not all be verified. */
RT_MUST_USE rt_work_end rt_verify_allowed(const rt_diff *diff, rt_excused *excused,
                                          const rt_groups *groups, rt_problems *problems,
                                          rt_error *err);

#endif
