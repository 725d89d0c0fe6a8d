/* Verifying what a declared draw has excused.
 *
 * When a declared draw falls differently, all that follows may differ, and an undeclared change
 * could hide there. So such scenarios are run again, with the draw forced on one side to fall as it
 * did on the other. What still differs then is no effect of that draw. */
#ifndef RT_COMMANDS_DIFF_VERIFY_ALLOWED_H
#define RT_COMMANDS_DIFF_VERIFY_ALLOWED_H

#include "commands/diff/groups.h"
#include "commands/diff/request.h"
#include "report/result.h"

enum { RT_MOST_VERIFIED = 1000 };

/* The scenarios that were excused. Start with `{.arena = arena}`. */
typedef struct {
    rt_arena *arena;
    int64_t count, numbers[RT_MOST_VERIFIED]; /* of the sample: how many, and an even part */
    RT_ARRAY(rt_scenario) probes;
    size_t probe_bytes;
} rt_excused;

void rt_excused_add(rt_excused *excused, int64_t number);
void rt_excused_add_probe(rt_excused *excused, const rt_scenario *probe);

/* Adds a problem, in the arena of `excused`, for each kind of difference that was hidden and is in
 * none of the groups. */
RT_MUST_USE rt_work_end rt_verify_allowed(const rt_diff *diff, const rt_excused *excused,
                                          const rt_groups *groups, rt_problems *problems,
                                          rt_error *err);

#endif
