/* A trial: games beyond the sample of one case, which a build must also play.
 *
 * A game that breaks a case proves that much, and so does one in which a property is put to the
 * test and holds. A verdict that rests on having seen no such game may be luck, since any commit
 * can change which games a sample has. docs/bisect.md states the rules. */
#ifndef RT_JOBS_BISECT_TRIAL_H
#define RT_JOBS_BISECT_TRIAL_H

#include "jobs/check/state.h"

typedef enum { RT_SHOWS_NOTHING, RT_SHOWS_HOLDING, RT_SHOWS_FAILURE } rt_showing;

typedef struct {
    const rt_case *golden;
    rt_showing goal;
    const rt_scenario *example; /* which showed that on one build; NULL for a wrong chance */
    const rt_entry *entry;      /* that made it, if the case is a property */
    int64_t games;              /* to play after the example; or for a chance, the samples */
    bool is_decisive;   /* a build that is like that one would hardly get through those games */
    const char *reason; /* why it joined the evidence, if it has */
} rt_trial;

typedef RT_ARRAY(rt_trial) rt_trials;

/* What luck may have kept from a verdict, if anything. */
rt_showing rt_trial_goal_for(const rt_verdict *verdict);

/* Makes the trial that would overturn `other`, from the engine's own verdict on that case. It lives
 * in the check's arena. */
RT_MUST_USE bool rt_trial_plan(const rt_check *check, const rt_engine *engine,
                               const rt_verdict *own, const rt_verdict *other, rt_trial *trial,
                               rt_error *err);

typedef enum {
    RT_TRIAL_UNDECIDED,
    RT_TRIAL_UPHELD,
    RT_OVERTURNED_BY_EXAMPLE,
    RT_OVERTURNED_BY_GAMES,
} rt_trial_end;

/* Puts the engine's verdict to the trial, and corrects it if it is overturned, with text in the
 * check's arena. A verdict that does not lack the trial's goal is upheld. */
RT_MUST_USE bool rt_trial_run(const rt_check *check, const rt_engine *engine, const rt_trial *trial,
                              rt_verdict *verdict, rt_trial_end *end, rt_error *err);

#endif
