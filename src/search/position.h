/* What makes a long example readable: the steps that it depends on, and the last position from
 * which it still fails. */
#ifndef RT_SEARCH_POSITION_H
#define RT_SEARCH_POSITION_H

#include "core/schema.h"
#include "model/compare.h"
#include "run/budget.h"
#include "run/runner.h"
#include "search/property.h"

/* The steps of a shrunk game that could not be reset: those with an unusual move other than the
 * first option, or a die that is not at its simplest. NULL if there is none, or only one step; and
 * if there are many, unless shrinking got to its end. */
const rt_value *rt_key_steps(rt_arena *arena, rt_steps steps, bool is_out_of_budget);

/* A scenario that starts from a saved state. */
typedef struct {
    int64_t step; /* the number that its first step has in the whole game */
    const rt_value *state;
    const rt_value *steps;  /* with the moves among their input */
    const rt_value *forced; /* counted from its own first step; or NULL */
    uint64_t seed;
} rt_position;

extern const rt_schema rt_position_schema;

typedef struct {
    rt_property property;
    rt_runner *runner;
    rt_compare_options options; /* what must come out as in the whole game */
    size_t needed_step;         /* that the position must not lie behind, or RT_STEP_UNKNOWN */
} rt_position_problem;

/* Finds the latest state of the first build from which new processes of all builds play the rest of
 * the example as before, and fail in the same way. Leaves `found` alone if there is none near the
 * end, or if it would leave out few steps. It lives in the arena. */
RT_MUST_USE rt_work_end rt_position_find(const rt_position_problem *problem,
                                         const rt_example *example, rt_arena *arena,
                                         const rt_position **found, rt_error *err);

#endif
