/* One doctor run: what the files of this folder share. All lives in the result's arena. */
#ifndef RT_JOBS_DOCTOR_RUN_H
#define RT_JOBS_DOCTOR_RUN_H

#include "engine/pool.h"
#include "jobs/doctor/result.h"

typedef enum {
    RT_GREETS,
    RT_EXITS,
    RT_FLUSHES,
    RT_KEEPS_ORDER,
    RT_REPLIES,
    RT_ROLLS,
    RT_OBEYS,
    RT_REPEATS,
    RT_FORGETS,
    RT_CHOOSES, /* from here on, a check is listed only if the engine has what it tests */
    RT_BOTS_DECIDE,
    RT_SAVES,
    RT_LOADS,
    RT_KEEPS_INTEGERS,
    RT_KEEPS_DIGITS,
    RT_TELLS_LINES,
    RT_DOCTOR_CHECKS,
} rt_doctor_check;

typedef struct {
    rt_doctor_status state;
    const char *message;
    rt_str log;
} rt_doctor_answer;

typedef struct {
    rt_arena *arena;
    rt_arena scratch; /* for the test of one game, which resets it */
    rt_engine engine;
    int jobs; /* for the games of bots. Its engine has one, so that their order is known */
    rt_words rule_files;
    rt_greeting greeting;
    int64_t start_ms;       /* how long it took to greet */
    rt_scenario *scenarios; /* at least one, once the engine has greeted */
    size_t count;
    size_t from_corpus; /* how many of them; the rest are empty ones */
    size_t answered;    /* how many of them were played before the first fault */
    bool died_in_burst; /* of many requests at once */
    rt_doctor_answer answers[RT_DOCTOR_CHECKS];
    rt_error *err;
} rt_doctor_run;

void rt_doctor_note(rt_doctor_run *run, rt_doctor_check check, rt_doctor_status state,
                    const char *format, ...) RT_PRINTF(4, 5);

static inline bool rt_doctor_has_failed(const rt_doctor_run *run, rt_doctor_check check)
{
    return run->answers[check].state == RT_CHECK_FAILED;
}

/* Plays one scenario. The trace lives in the run's scratch, and is NULL on error. */
RT_MUST_USE const rt_trace *rt_doctor_play_one(rt_doctor_run *run, rt_pool *pool,
                                               const rt_scenario *scenario);

/* Fails a check, unless it has failed already, with the trace's name, the text and its log. */
void rt_doctor_fail(rt_doctor_run *run, rt_doctor_check check, const rt_trace *trace,
                    const char *format, ...) RT_PRINTF(4, 5);

/* NULL if the second trace came out as the first did, and otherwise how it differs. */
const char *rt_doctor_mismatch(rt_doctor_run *run, const rt_trace *expected, const rt_trace *got);

/* An item of a list or the value of a member, or NULL past the last. */
static inline const rt_value *rt_doctor_part_of(const rt_value *value, size_t index)
{
    if (value->type == RT_MAP)
        return index < value->count ? value->members[index].value : NULL;
    return rt_item(value, index);
}

/* wire.c, on the bare pipes: the greeting and the exit; then flushing and the order of replies. */
RT_MUST_USE bool rt_doctor_greeting(rt_doctor_run *run);
RT_MUST_USE bool rt_doctor_pipes(rt_doctor_run *run);

/* play.c, through a pool: replies, dice and determinism. */
RT_MUST_USE bool rt_doctor_play(rt_doctor_run *run);

/* choices.c, states.c, integers.c, rounding.c and lines.c, for an engine that is known to be
 * deterministic. `traces` are those of the run's scenarios, and none is a fault. */
RT_MUST_USE bool rt_doctor_choices(rt_doctor_run *run, rt_pool *pool, const rt_trace *traces);
RT_MUST_USE bool rt_doctor_states(rt_doctor_run *run, rt_pool *pool, const rt_trace *traces);
RT_MUST_USE bool rt_doctor_integers(rt_doctor_run *run, rt_pool *pool, const rt_trace *traces);
RT_MUST_USE bool rt_doctor_rounding(rt_doctor_run *run, rt_pool *pool, const rt_trace *traces);
RT_MUST_USE bool rt_doctor_lines(rt_doctor_run *run, const rt_trace *traces);

#endif
