/* One doctor run: what the files of this folder share. All lives in the result's arena. */
#ifndef RT_COMMANDS_DOCTOR_RUN_H
#define RT_COMMANDS_DOCTOR_RUN_H

#include "commands/doctor/result.h"
#include "engine/pool.h"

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
    RT_DOCTOR_CHECKS,
} rt_doctor_check;

typedef struct {
    rt_doctor_status state;
    const char *message;
    rt_str log;
} rt_doctor_answer;

typedef struct {
    rt_arena *arena;
    rt_engine engine;
    rt_greeting greeting;
    int64_t start_ms;       /* how long it took to greet */
    rt_scenario *scenarios; /* at least one, once the engine has greeted */
    size_t count;
    bool died_in_burst; /* of many requests at once */
    rt_doctor_answer answers[RT_DOCTOR_CHECKS];
    rt_error *err;
} rt_doctor_run;

void rt_doctor_note(rt_doctor_run *run, rt_doctor_check check, rt_doctor_status state,
                    const char *format, ...) RT_PRINTF(4, 5);

/* wire.c, on the bare pipes: the greeting and the exit; then flushing and the order of replies. */
RT_MUST_USE bool rt_doctor_greeting(rt_doctor_run *run);
RT_MUST_USE bool rt_doctor_pipes(rt_doctor_run *run);

/* play.c, through a pool: replies, dice and determinism. */
RT_MUST_USE bool rt_doctor_play(rt_doctor_run *run);

#endif
