/* The moves of a game: the choices that its players made, and the options that they had. Everything
 * lives in an arena, and may point into the trace. */
#ifndef RT_MODEL_MOVES_H
#define RT_MODEL_MOVES_H

#include "core/array.h"
#include "model/steps.h"

typedef struct {
    uint32_t step;
    rt_str name;
    const rt_value *options;  /* sorted */
    const rt_value *value;    /* NULL if the step's input named one that is not among them */
    size_t draws_before;      /* in its step. A stored trace does not know, and has 0 */
    const rt_value *weights;  /* of the options, if those settled it; or NULL */
    bool is_bots, has_rolled; /* a bot settled it, and drew for that */
} rt_move;

typedef RT_ARRAY(rt_move) rt_moves;

/* Reads a reply's `choices`, for a scenario of so many steps. Returns NULL, or what is wrong. */
const char *rt_moves_read(rt_arena *arena, const rt_value *list, size_t step_count,
                          rt_moves *moves);

/* Gives the moves what a reply's `weights` and `bots` say of them, either of which may be NULL.
 * Returns NULL, or what is wrong. */
const char *rt_moves_add_settling(rt_moves moves, const rt_value *weights, const rt_value *bots);

/* Has a scenario prefer the moves that were made in it, so that it plays the same with no bot. */
void rt_scenario_pin(rt_scenario *scenario, rt_arena *arena, rt_moves moves);
/* For one that is RT_AS_BOTS_DID: the scenario that they were asked to play. */
rt_scenario rt_scenario_unpinned(const rt_scenario *scenario);

/* The reverse of rt_moves_read(), as a trace keeps it. Every move has its value. */
rt_str rt_moves_text(rt_arena *arena, rt_moves moves);

/* A quick test, which an outcome with a key named "choices" may pass too. */
static inline bool rt_trace_may_have_moves(const rt_trace *trace)
{
    return rt_str_contains(trace->played, RT_STR("{\"choices\":"));
}

/* In the order that they were made. A crash has them too, if the engine replied with an error. */
rt_moves rt_trace_moves(rt_arena *arena, const rt_trace *trace);

/* The scenario's list of steps, with each choice that was made as part of its step's input. The
 * second trace may be NULL, and counts only where the first made no such choice. */
const rt_value *rt_trace_inputs(rt_arena *arena, const rt_trace *first, const rt_trace *second);

/* Appends to a scenario's `preferred`, which is empty at first, and a whole list after each call.
 */
void rt_preferred_write(rt_buf *list, uint32_t step, rt_str name, const rt_value *value);

/* A step's digest is the sum of those of its choices, so one list can be put in another's place. */
uint64_t rt_options_digest(rt_str name, const rt_value *options, rt_buf *scratch);
uint64_t rt_step_options_digest(const rt_step *step, rt_buf *scratch);

/* The steps of two traces of one scenario, to compare. A log of real play need only name its moves:
 * the options that it leaves out are taken from the other side, and those that it has are sorted.
 */
void rt_steps_of_pair(rt_arena *arena, const rt_trace *const traces[2], rt_steps steps[2]);

enum { RT_NAMED_OPTIONS = 4 };

/* `"drink", "rest" and "wait"`: the first few of a list, each cut short past so many bytes. */
const char *rt_options_describe(rt_arena *arena, const rt_value *options, size_t bytes_each);

/* How the options of one choice differ between two builds. If neither list has an item, the builds
 * chose differently among the same options. */
typedef struct {
    rt_str name;
    const rt_value *gained, *lost; /* lists */
} rt_move_change;

typedef RT_ARRAY(rt_move_change) rt_move_changes;

/* Of one step, on the old side and the new. A choice that a side did not get to is no change. */
rt_move_changes rt_moves_compare(rt_arena *arena, const rt_step steps[2]);

/* `move gains "castle", and loses "drink" and "rest"` */
const char *rt_move_change_describe(rt_arena *arena, const rt_move_change *change);

#endif
