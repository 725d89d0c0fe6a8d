/* A log: what was seen of one game. To follow it is to find, step by step, the dice and the open
 * choices with which an engine gives the same. It lives in an arena, and points into its trace. */
#ifndef RT_SEARCH_FOLLOW_LOG_H
#define RT_SEARCH_FOLLOW_LOG_H

#include "model/compare.h"

typedef struct {
    rt_scenario start;           /* its identity and its `given` */
    const rt_value *inputs;      /* a list of maps, with the choices that were seen among them */
    rt_steps seen;               /* only the last may have no outcome */
    bool is_rejected;            /* that step was, if it has none; otherwise the game was over */
    bool has_patterns;           /* as its outcomes; otherwise they are whole */
    rt_compare_options compared; /* its tolerances; and the fields, of whole outcomes */
    rt_steps model;              /* dice of another build, which are worth trying first; or none */
} rt_log;

/* Of real play, or of a recorded run: all that the trace has and the options keep must be met. A
 * log that stops does not say that the game ended. Fails on a pattern that is wrong. */
RT_MUST_USE bool rt_log_read(rt_arena *arena, const rt_trace *trace,
                             const rt_compare_options *options, rt_log *log, rt_error *err);

/* Of a game that another build has played: its moves, its outcomes and its end, but not its dice.
 */
rt_log rt_log_of_game(rt_arena *arena, const rt_trace *trace, const rt_compare_options *options);

/* Its steps from `first` on, which begin in this saved state. */
rt_log rt_log_rest(rt_arena *arena, const rt_log *log, size_t first, rt_str state);

/* The input, with those choices that it does not name. `choices` may be NULL. */
const rt_value *rt_input_with_choices(rt_arena *arena, const rt_value *input,
                                      const rt_value *choices);

/* Those of a step's choices, or of its options, that count between two builds. A choice with one
 * option is none, and it does not matter how far a refused step got. */
const rt_value *rt_true_choices(rt_arena *arena, const rt_step *step, const rt_value *all);

/* The step's draw with the label and the count of another step's draw, or NULL. */
const rt_draw *rt_step_find_draw(const rt_step *step, const rt_step *other, size_t index);

#endif
