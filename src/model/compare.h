/* The one comparison of two traces of a scenario.
 *
 * It finds the first step whose options or outcome differ: later steps are knock-on effects. Draws
 * count only where no outcome differs, or as the cause of one that does. Results live in the arena.
 */
#ifndef RT_MODEL_COMPARE_H
#define RT_MODEL_COMPARE_H

#include "model/moves.h"
#include "model/tolerance.h"

enum { RT_BEFORE, RT_AFTER }; /* the old side and the new, as indexes */

/* What counts as a difference. With zeroed options, everything does. */
typedef struct {
    rt_field_filter fields;
    rt_words ignored_draws; /* globs over labels */
    rt_tolerances tolerances;
    bool by_branch;       /* of a draw with cuts, only the branch counts and not the value */
    bool rejection_first; /* one side's rejection outranks what differs in earlier steps */
    /* Other cuts explain a difference and are none, except on draws with this folded label. */
    rt_str counted_cuts;
} rt_compare_options;

bool rt_compare_ignores_draw(const rt_compare_options *options, rt_str label);

/* What counts of a step. The comparison and the fingerprint both see steps only through this. */
rt_step rt_compare_view(rt_arena *arena, const rt_compare_options *options, rt_step step);

/* A digest that stands in for a trace that is not kept. With no tolerance, two traces without a
 * fault have the same one exactly when they compare as RT_SAME and have the same cuts. Of a fault
 * only the status counts. */
uint64_t rt_compare_fingerprint(const rt_compare_options *options, const rt_trace *trace);

typedef enum {
    RT_SAME,
    RT_OUTCOME,
    RT_DRAWS,
    RT_REJECTION,
    RT_CRASH,
    RT_TIMEOUT,
    RT_MOVES,
    RT_ODDS, /* which no two traces show; see jobs/diff/by_odds.h */
} rt_difference_kind;
extern const char *const rt_difference_kind_names[8];

typedef enum {
    RT_NO_CHANGE,
    RT_OTHER_RANGE,
    RT_OTHER_CUTS,
    RT_RENAMED,
    RT_DROPPED,
    RT_ADDED,
    RT_OTHER_VALUE,
    RT_REORDERED,
} rt_draw_change_kind;

typedef struct {
    rt_draw_change_kind kind;
    size_t step;
    const rt_draw *draws[2]; /* old and new; one is NULL for a draw that is dropped or added */
} rt_draw_change;

typedef struct {
    const char *path;
    const rt_value *values[2]; /* old and new; NULL where absent */
} rt_field_change;

typedef struct rt_parting rt_parting;

typedef struct {
    rt_difference_kind kind;
    bool at_fault[2]; /* which sides crashed, hung, rejected or ended early */
    size_t step;
    rt_words fields; /* folded and sorted; labels for RT_DRAWS, and names of choices for RT_MOVES */
    rt_field_change *changes; /* the first few, unfolded */
    size_t change_count;
    rt_move_changes moves;
    rt_draw_change draw; /* the cause if there is one, and otherwise the first change, if any */
    bool has_cause;      /* a draw's range, cuts or name changed, and with that its result */
    const rt_parting *parting; /* NULL, until a caller sets it from rt_parting_find() */
    rt_steps steps[2];
} rt_difference;

void rt_compare(rt_arena *arena, const rt_compare_options *options, const rt_trace *old,
                const rt_trace *new, rt_difference *difference);

/* The same, but quicker for long games: the difference's `steps` may end with its own step. */
void rt_compare_briefly(rt_arena *arena, const rt_compare_options *options, const rt_trace *old,
                        const rt_trace *new, rt_difference *difference);

/* The same for steps that are unpacked, and perhaps edited, already. */
void rt_compare_steps(rt_arena *arena, const rt_compare_options *options,
                      const rt_trace *const traces[2], const rt_steps steps[2],
                      rt_difference *difference);

/* Tells `visit` of each field that differs between two outcomes. The path lasts for that call. */
void rt_compare_each_field(rt_arena *arena, const rt_compare_options *options, const rt_value *old,
                           const rt_value *new,
                           void (*visit)(void *context, const rt_field_change *change),
                           void *context);

/* Whether the parts of two outcomes at a path are equal, within the tolerances. */
bool rt_compare_values_agree(rt_tolerances tolerances, rt_str path, const rt_value *old,
                             const rt_value *new);

/* Adds one to `fields` and `changes`. */
void rt_difference_add_change(rt_arena *arena, rt_difference *difference,
                              const rt_field_change *change);

/* Adds what differs between two outcomes to `fields` and `changes`. */
void rt_compare_outcomes(rt_arena *arena, const rt_compare_options *options, const rt_value *old,
                         const rt_value *new, rt_difference *difference);

/* Pairs the draws of one step by identity, and tells `visit` of each change, in order. */
void rt_compare_each_draw(rt_arena *arena, const rt_compare_options *options,
                          const rt_step steps[2], size_t step,
                          void (*visit)(void *context, const rt_draw_change *change),
                          void *context);

/* Whether the game learnt something else from the draw, because its range, cuts or name changed. */
bool rt_draw_change_is_cause(const rt_draw_change *change);

/* Compares the draws of one step, and adds the labels that changed to `labels`. Sets `first`, and
 * `cause` if there is one, unless they are set already. Returns whether the new side rolled what
 * the old one has no value for. */
bool rt_compare_draws(rt_arena *arena, const rt_compare_options *options, const rt_step steps[2],
                      size_t step, rt_draw_change *first, rt_draw_change *cause, rt_words *labels);

/* Appends a label with its numbers folded away: "hit:unit*". */
void rt_label_fold(rt_buf *out, rt_str label);

/* Appends the first line of a message, with its numbers and quoted text folded away. */
void rt_message_fold(rt_buf *out, rt_str message);

/* "accuracy: 85/100 -> 84/100", "spark is added (0..9)" */
const char *rt_draw_change_describe(rt_arena *arena, const rt_draw_change *change);

/* Whether one side alone rejects the game, whatever differed before. An explored game does not
 * count: its moves are written out, and need not be legal once the two games have parted. */
bool rt_rejects_alone(const rt_trace *old, const rt_trace *new);

#endif
