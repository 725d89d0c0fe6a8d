/* How far two numbers may be apart and still agree. Two whole numbers must be equal. */
#ifndef RT_MODEL_TOLERANCE_H
#define RT_MODEL_TOLERANCE_H

#include "core/array.h"
#include "core/error.h"
#include "model/fields.h"
#include "model/trace.h"

#define RT_TOLERANCE_FORMS "X, X%, FIELD=X or FIELD=X%, with a number X that is not negative"

typedef struct {
    const char *text;  /* as it was given */
    const char *field; /* a FIELD, or "" for all */
    double amount;
    bool is_relative; /* the amount is a share of the old or expected value */
    bool is_required; /* it is an error if its FIELD covers no number */
    enum { RT_NO_OUTCOME_SEEN, RT_COVERS_NO_NUMBER, RT_COVERS_A_NUMBER } use;
} rt_tolerance;

/* Of those that cover a number, the ones with the most detailed FIELD apply: the last that is
 * absolute, and the last that is relative. To be within either is enough. Copies of the list share
 * `use`. */
typedef RT_ARRAY(rt_tolerance) rt_tolerances;

/* Adds one, which borrows the text. False if that is in none of the forms. */
RT_MUST_USE bool rt_tolerances_add(rt_arena *arena, rt_tolerances *tolerances, const char *text);

rt_words rt_tolerances_texts(rt_arena *arena, rt_tolerances tolerances);

/* Whether some of them is above 0. */
bool rt_tolerances_allow_any(rt_tolerances tolerances);

/* The absolute one that has no FIELD, or 0. */
double rt_tolerances_general(rt_tolerances tolerances);

/* Whether two values that are not equal are numbers that agree. Either may be NULL. */
bool rt_tolerances_allow(rt_tolerances tolerances, rt_str path, const rt_value *old,
                         const rt_value *new);

/* Updates each `use` from the trace's outcomes. It costs nothing once all have covered a number. */
void rt_tolerances_note_trace(rt_tolerances tolerances, const rt_trace *trace);

/* Fails if a FIELD that is required has covered no number in the outcomes that were noted. */
RT_MUST_USE bool rt_tolerances_check_use(rt_tolerances tolerances, rt_error *err);

#endif
