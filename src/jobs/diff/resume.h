/* Comparing the rest of the games that a declared change made part.
 *
 * After such a step the two builds play different games, and an undeclared change could hide among
 * the knock-on effects. So both go on from the old build's saved state, with the old game's dice
 * and moves. Where that cannot be done, the rest of the game is unjudged. */
#ifndef RT_JOBS_DIFF_RESUME_H
#define RT_JOBS_DIFF_RESUME_H

#include "jobs/diff/sample.h"

/* Of one declaration. */
typedef struct {
    int64_t games, probes;
    const char *first, *obstacle; /* a scenario's name, and why it could not go on */
} rt_unjudged;

/* Empties the tally's parted games. What differs in their rest joins the groups. `unjudged` has an
 * item for each declaration, and its text lives in the arena. Probes are followed up only while
 * the budget of `for_probes` lasts. */
RT_MUST_USE rt_work_end rt_resume_parted(rt_tally *tally, rt_sample *sample, rt_runner *for_probes,
                                         rt_arena *arena, rt_unjudged *unjudged, rt_error *err);

#endif
