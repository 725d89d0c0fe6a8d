/* A move that was refused since it was not on offer, beside the options that come nearest to it.
 * Everything lives in the arena, and may point into the trace. */
#ifndef RT_MODEL_REFUSAL_H
#define RT_MODEL_REFUSAL_H

#include "model/trace.h"

typedef struct {
    const rt_value *move; /* as the step's input names it; NULL if no move was refused */
    const rt_value *options;
    size_t step;
    rt_str name;                    /* of the choice */
    const rt_value *but_for_spaces; /* an option that differs only in spaces or quotes, or NULL */
    const rt_value *but_for_case;   /* one that differs in letter case too, or NULL */
} rt_refusal;

rt_refusal rt_refusal_of(rt_arena *arena, const rt_trace *trace);
/* The same for a move that is not among these options. It has no step or name. */
rt_refusal rt_refusal_among(rt_arena *arena, const rt_value *move, const rt_value *options);

/* `the nearest options are "b4", "b3" and "a4"`. A move must have been refused. */
const char *rt_refusal_nearest(rt_arena *arena, const rt_refusal *refusal);

/* A copy of the trace's message, NUL-terminated. If a move was refused, its first line ends with
 * RT_REFUSAL_HINT and the nearest options. */
rt_str rt_trace_explained_message(rt_arena *arena, const rt_trace *trace);

#define RT_REFUSAL_HINT "; the nearest option"

#endif
