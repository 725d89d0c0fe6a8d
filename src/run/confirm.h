/* The one test of determinism: play scenarios again in fresh processes, hold their traces to what
 * was seen, and say why if one comes out otherwise. */
#ifndef RT_RUN_CONFIRM_H
#define RT_RUN_CONFIRM_H

#include "run/leak.h"

/* An order that is settled once in each process, one of two, escapes so many once in 32. */
enum { RT_FRESH_ROUNDS = 5 };

typedef enum { RT_MISMATCH_FAILED, RT_MISMATCH_EXCUSED, RT_MISMATCH_COUNTS } rt_mismatch_verdict;

typedef struct {
    rt_observations seen;
    /* Is told of each trace that came out otherwise. Without it, each counts. */
    rt_mismatch_verdict (*judge)(void *context, int64_t index, const rt_trace *again,
                                 rt_error *err);
    const rt_observations *suspects; /* of a leak; NULL stands for those that were seen */
    bool skips_cause;
    int bot_games; /* in which its bots must make the same moves again, if they were its own */

    /* How many times over to play them, each time in a fresh process and in another order: one way,
     * the other way, and then shuffled. With 0, they are played once, by the processes that run. */
    int fresh_rounds;
    int whole_rounds;    /* if not 0, the rounds after so many play only a few observations */
    bool backwards;      /* in the first round */
    bool starts_in_pool; /* the first round may share its work among processes */
    bool one_at_a_time;
} rt_recheck;

/* The first mismatch that counts. It ends the test. */
typedef struct {
    const rt_trace *again; /* NULL if there is none */
    const char *how;       /* what differed, as far as that is known */
    rt_flaky_cause cause;
} rt_flaky;

/* On the runner's first build. All that `flaky` points to lives in the arena. */
RT_MUST_USE rt_work_end rt_runner_confirm(rt_runner *runner, const rt_recheck *recheck,
                                          rt_arena *arena, rt_flaky *flaky, rt_error *err);

static inline bool rt_flaky_is_by_bot(const rt_flaky *flaky)
{
    return flaky->cause.kind >= RT_CAUSE_BOT_VARIES;
}

/* "the engine is not deterministic", or what is wrong with a bot of it. */
const char *rt_flaky_headline(rt_arena *arena, const rt_flaky *flaky, const char *engine);

/* "RULE/ENTRY#3 came out otherwise in a fresh process: ...", with its cause on later lines. */
const char *rt_flaky_text(rt_arena *arena, const rt_flaky *flaky);

#endif
