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

/* One way in which a step can go. */
typedef struct {
    rt_step step;          /* it has no outcome if it is rejected, or the game was over before it */
    bool is_rejected;      /* with `message` */
    bool is_over;          /* after it */
    rt_str message, state; /* each may be empty */
} rt_way;

/* One thing in which a way is unlike the log. */
typedef struct {
    const char *path;            /* of a field; or words, such as "the draw hit" */
    const rt_value *seen, *made; /* by the engine. Each is NULL if it is absent */
    const char *hint;            /* at a likely slip in the log, or NULL */
    double excess;               /* of a number over what was seen; otherwise 0 */
} rt_deviation;

typedef struct {
    RT_ARRAY(rt_deviation) deviations; /* none if the way fits */
    double distance;                   /* about 1 for each, and more for those that are far off */
} rt_misfit;

/* It lives in the arena, and points into the log and the way. */
rt_misfit rt_log_compare(const rt_log *log, size_t step, const rt_way *way, rt_arena *arena);

/* Whether that would have no deviation, which is quicker to tell. */
bool rt_log_fits(const rt_log *log, size_t step, const rt_way *way, rt_arena *scratch);

/* Whether two whole outcomes are the same, as far as the options count. */
bool rt_outcomes_agree(const rt_compare_options *options, const rt_value *a, const rt_value *b,
                       rt_arena *scratch);

/* Whether the way has the draws and the choices that were seen, whatever came of them. */
bool rt_log_has_same_dice(const rt_log *log, size_t step, const rt_way *way);

enum { RT_NEAREST_WAYS = 3 };

/* The different ways that come nearest to a step, the nearest first. Zero it to begin. */
typedef struct {
    rt_misfit at[RT_NEAREST_WAYS];
    size_t count;
} rt_nearest_ways;

/* Copies the misfit into the arena, if it is among them. */
void rt_nearest_ways_offer(rt_nearest_ways *nearest, const rt_misfit *misfit, rt_arena *arena);

#endif
