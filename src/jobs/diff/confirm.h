/* Testing that the engines of a diff are deterministic. One that disagrees with itself has not
 * changed a rule, and must not be said to; nor has it shown that nothing changed. */
#ifndef RT_JOBS_DIFF_CONFIRM_H
#define RT_JOBS_DIFF_CONFIRM_H

#include "jobs/diff/sample.h"

/* An example to play again. */
typedef struct {
    const rt_example *example;
    bool is_suspect; /* a process that had replied with an error played it, so it may be refuted
                        freely */
    bool is_refuted;
} rt_claim;

typedef struct {
    const rt_diff *diff;
    rt_runner *runner;
    rt_claim *claims;
    size_t claim_count;
    const rt_pass *passes;
    size_t pass_count;
    int rounds;
    bool repeats_bots[2]; /* of the sides whose own bots made the moves */
    const char *at_stake; /* what may mean nothing; NULL for the differences or the agreement */

    bool is_stable; /* nothing came out otherwise, but for suspect claims */
} rt_confirmation;

/* Plays the claims and the passes again on each side that is an engine. Adds a problem, in the
 * arena, for each engine that is not deterministic. */
RT_MUST_USE rt_work_end rt_diff_confirm(rt_confirmation *confirmation, rt_arena *arena,
                                        rt_problems *problems, rt_error *err);

#endif
