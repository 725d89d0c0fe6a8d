/* Looking for games beyond the corpus on which two revisions differ, so that they can join the
 * evidence. A diff does the looking: it aims at the changes, searches boundaries and explores.
 *
 * It is done between the two ends. A game is compared only up to its first difference, so there one
 * commit may hide another. It is therefore also done across each stretch: a part of the line whose
 * first and last commits behave alike. */
#ifndef RT_JOBS_BISECT_AIM_H
#define RT_JOBS_BISECT_AIM_H

#include "jobs/bisect/oracle.h"
#include "jobs/bisect/result.h"

/* Set the first four and zero the rest. It outlasts each search, and lives in the builder's arena.
 */
typedef struct {
    rt_bisect_oracle *oracle;
    rt_commits line;
    rt_bisect_result *result;
    int64_t searches_left; /* with more games; then no stretch is aimed at */
    bool do_ends_differ;   /* as a diff of them says */
    RT_ARRAY(rt_span) compared;
    rt_diff_examples found; /* which have yet to join the evidence */
} rt_bisect_aimer;

/* Whether the evidence is a corpus that more games can join. */
bool rt_bisect_aims(const rt_bisect *request);

/* The ends have been tried. Only the first call does anything. */
RT_MUST_USE bool rt_bisect_aim_at_ends(rt_bisect_aimer *aimer, rt_error *err);

/* For after a change is confirmed, when its builds can serve the stretches on either side of it. */
RT_MUST_USE bool rt_bisect_aim_before(rt_bisect_aimer *aimer, const rt_change *change,
                                      rt_error *err);
RT_MUST_USE bool rt_bisect_aim_at_the_rest(rt_bisect_aimer *aimer, rt_error *err);

/* Adds what was found to the evidence, which outdates all that the oracle has learnt. */
void rt_bisect_adopt_games(rt_bisect_aimer *aimer);

#endif
