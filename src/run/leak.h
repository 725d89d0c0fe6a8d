/* Finding out why a scenario does not come out the same each time: it varies by process, or state
 * leaks into it from an earlier scenario, which is then named. */
#ifndef RT_RUN_LEAK_H
#define RT_RUN_LEAK_H

#include "run/observation.h"

typedef struct {
    enum {
        RT_CAUSE_UNKNOWN,
        RT_CAUSE_OWN_CRASH, /* it crashes alone in a fresh process too */
        RT_CAUSE_PROCESS,   /* alone, it comes out otherwise from one fresh process to the next */
        RT_CAUSE_LEAK,
        RT_CAUSE_BOT_VARIES, /* with the same moves it comes out the same */
        RT_CAUSE_BOT_CHANGES_GAME,
    } kind;
    int64_t culprit; /* for a leak, the index of an observation; -1 for the subject itself */
    const char *culprit_name; /* that of its scenario, which the caller may improve on */
} rt_flaky_cause;

/* Of the others only the scenarios are used. The subject's fingerprint is needed only if it
 * crashed. Text lives in the arena. */
RT_MUST_USE rt_work_end rt_find_flaky_cause(rt_runner *runner, const rt_observation *subject,
                                            const rt_observations *others, rt_arena *arena,
                                            rt_flaky_cause *cause, rt_error *err);

/* A line for the end of a message, with a newline before it; or "" if nothing is known. */
const char *rt_flaky_cause_text(rt_arena *arena, const rt_flaky_cause *cause);

#endif
