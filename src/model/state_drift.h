/* How two builds' saved states differ after one step, beyond what their outcomes show. */
#ifndef RT_MODEL_STATE_DRIFT_H
#define RT_MODEL_STATE_DRIFT_H

#include "model/compare.h"

typedef struct {
    bool is_missing;        /* the new build saved none */
    bool is_foreign;        /* they differ in something that no outcome shows, declared or not */
    const char *undeclared; /* the path of the first such field that counts, or NULL */
} rt_state_drift;

/* The old side has a state after the step. If the sides did not play that step alike, as with
 * different moves, then it is the one before that is judged. Text lives in the arena. */
rt_state_drift rt_states_compare(rt_arena *arena, const rt_compare_options *options,
                                 rt_words declared, const rt_trace *const traces[2],
                                 const rt_steps steps[2], size_t step);

#endif
