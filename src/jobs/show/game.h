/* One trace as `show` and `play` give it. */
#ifndef RT_JOBS_SHOW_GAME_H
#define RT_JOBS_SHOW_GAME_H

#include "core/array.h"
#include "core/schema.h"
#include "model/trace.h"

typedef struct {
    rt_str rule, entry; /* the entry is empty for a scenario from the command line */
    int64_t index;
    uint64_t seed;
    const rt_value *given, *steps;
    const rt_value *inputs; /* the steps, with the choices that were made */
    rt_status status;
    rt_str message;           /* may be empty */
    rt_str explained_message; /* with the options nearest to a refused move; not in the JSON */
    const rt_value *played;   /* draws and outcomes, as the digest covers them */
    RT_ARRAY(rt_words) rolls; /* for each step that ran, its draws in words */
    const rt_value *outcomes; /* of those that finished; the JSON has them in `played` alone */
    const rt_value *notes, *forced; /* NULL if it has none */
} rt_shown_game;

extern const rt_schema rt_shown_game_schema;

/* It lives in the arena, and borrows nothing. The trace must not be damaged. */
rt_shown_game rt_shown_game_of(rt_arena *arena, const rt_trace *borrowed);

#endif
