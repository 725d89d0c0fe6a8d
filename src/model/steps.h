/* The steps of a trace, unpacked. Everything lives in an arena, and may point into the text that
 * it was read from. Outcomes share their unchanged parts, so none may be edited. */
#ifndef RT_MODEL_STEPS_H
#define RT_MODEL_STEPS_H

#include "core/error.h"
#include "model/trace.h"

typedef struct {
    rt_str label;
    int64_t lo, hi, value;
    const int64_t *cuts; /* rising, within lo+1..hi. NULL for a plain roll: every value counts */
    uint32_t cut_count;
    uint32_t n; /* earlier rolls of this label in this step */
} rt_draw;

typedef struct {
    rt_draw *draws;
    size_t draw_count;
    const rt_value *outcome; /* NULL for a step that rolled and was then refused */
    const rt_value *choices; /* a map from each decision's name to the value chosen, or NULL */
    const rt_value *options; /* a map from its name to the list of legal values, or NULL */
    uint64_t options_digest; /* if it is known already, or 0; see rt_step_options_digest() */
    const struct rt_pooled_calls *pooled; /* NULL, unless search/odds/known_pools.h has set it */
} rt_step;

typedef struct {
    rt_step *at;
    size_t count;
} rt_steps;

/* Reads and validates a list of steps as the protocol has it. */
void rt_steps_read(rt_json *json, rt_steps *steps);

/* The same, but quicker, for steps that are only to be packed: each outcome is an RT_TEXT value
 * that holds its canonical text. */
void rt_steps_read_to_pack(rt_json *json, rt_steps *steps, rt_buf *scratch);

/* A refused step that has neither rolled nor chosen says nothing, and that leaves it out. */
void rt_steps_drop_empty_refusal(rt_steps *steps);

/* As a user wrote them: an unknown key is a problem, null is an empty step, and none is dropped. */
void rt_steps_read_strictly(rt_json *json, rt_steps *steps);

/* NULL, or why these cannot be the steps of a scenario that ended with this status. */
const char *rt_steps_misfit(rt_steps steps, size_t asked, rt_status status);

/* Sets the trace's `played` and `cuts`, with text in the arena. */
void rt_steps_pack(rt_steps steps, rt_trace *trace, rt_arena *arena, rt_buf *scratch);

/* The reverse. False if the text is damaged. */
RT_MUST_USE bool rt_steps_unpack(rt_arena *arena, const rt_trace *trace, rt_steps *steps);
/* The same for a trace that the pool made or that has matched its digest. */
rt_steps rt_trace_steps(rt_arena *arena, const rt_trace *trace);

/* Only those up to the one that has this byte of its `played`. */
rt_steps rt_trace_first_steps(rt_arena *arena, const rt_trace *trace, size_t offset);

/* A step that did not run has no draws and no outcome. */
static inline rt_step rt_steps_at(rt_steps steps, size_t index)
{
    return index < steps.count ? steps.at[index] : (rt_step){0};
}

/* How many steps have an outcome, and the list of those outcomes. */
size_t rt_steps_finished(rt_steps steps);
rt_value *rt_steps_outcomes(rt_arena *arena, rt_steps steps);

/* A draw's branches are the intervals between its cuts, or its single values. */
int64_t rt_draw_branch_count(const rt_draw *draw);
int64_t rt_draw_branch_taken(const rt_draw *draw);
void rt_draw_branch_bounds(const rt_draw *draw, int64_t branch, int64_t *first, int64_t *last);

/* Appends the draw's odds: "1..6", or "85/100" for a chance, or "3:1:2" for a pick. */
void rt_draw_describe_odds(rt_buf *out, const rt_draw *draw);

/* "hit = 14 (85/100)", with "hit#2" for the label's second roll. */
const char *rt_draw_describe(rt_arena *arena, const rt_draw *draw);

/* For each step, a list of its draws in those words; or NULL if no step has any. */
const rt_value *rt_steps_describe_draws(rt_arena *arena, rt_steps steps);

#endif
