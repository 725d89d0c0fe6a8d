/* The test that a large integer does not pass through a double. No large number is made up, since
 * a game may well loop over it: only those of the corpus are watched. A number that comes back as
 * its nearest double may have been worked out so, and counts as rounded only if the engine cannot
 * tell it from a neighbour with the same double. */
#include "jobs/doctor/run.h"

#include "model/steps.h"

#include <inttypes.h>

enum { MOST_WATCHED = 8 }; /* in one scenario */

typedef RT_ARRAY(rt_value *) integer_list;

static bool fits_double(int64_t integer)
{
    double near = (double)integer;
    return near < 0x1p63 && (int64_t)near == integer;
}

static void find_large(rt_arena *arena, const rt_value *value, integer_list *found)
{
    if (value->type == RT_INT && !fits_double(value->integer) && found->count < MOST_WATCHED)
        *RT_PUSH(arena, found->at, found->count) = (rt_value *)value;
    for (size_t i = 0; rt_doctor_part_of(value, i); i++)
        find_large(arena, rt_doctor_part_of(value, i), found);
}

/* A number with the same double: the integer itself if `is_exact`, and otherwise another. */
static const rt_value *find_near(const rt_value *value, const rt_value *integer, bool is_exact)
{
    if (rt_value_is_number(value) && rt_value_real(value) == rt_value_real(integer))
        return rt_value_equal(value, integer) == is_exact ? value : NULL;
    const rt_value *found = NULL;
    for (size_t i = 0; !found && rt_doctor_part_of(value, i); i++)
        found = find_near(rt_doctor_part_of(value, i), integer, is_exact);
    return found;
}

/* `integer` is part of `input`, which is the trace's. */
RT_MUST_USE static bool test_integer(rt_doctor_run *run, rt_pool *pool, const rt_trace *trace,
                                     const rt_value *input, rt_value *integer)
{
    const rt_value *outcomes =
        rt_steps_outcomes(&run->scratch, rt_trace_steps(&run->scratch, trace));
    if (find_near(outcomes, integer, true)) {
        rt_doctor_note(run, RT_KEEPS_INTEGERS, RT_CHECK_PASSED, "%" PRId64 " came back exactly",
                       integer->integer);
        return true;
    }
    const rt_value *rounded = find_near(outcomes, integer, false);
    if (!rounded)
        return true;
    int64_t sent = integer->integer;
    rt_scenario nudged = trace->scenario;
    integer->integer = (double)(sent - 1) == (double)sent ? sent - 1 : sent + 1;
    rt_scenario_set_input(&nudged, &run->scratch, rt_get(input, "given"), rt_get(input, "steps"));
    integer->integer = sent;
    const rt_trace *again = rt_doctor_play_one(run, pool, &nudged);
    if (again && rt_trace_same(trace, again))
        rt_doctor_fail(run, RT_KEEPS_INTEGERS, trace, "%" PRId64 " came back as %s", sent,
                       rt_value_json(&run->scratch, rounded).at);
    return again != NULL;
}

bool rt_doctor_integers(rt_doctor_run *run, rt_pool *pool, const rt_trace *traces)
{
    for (size_t i = 0; i < run->count; i++) {
        rt_arena_reset(&run->scratch);
        const rt_value *input = rt_scenario_input(&run->scratch, &traces[i].scenario);
        integer_list large = {0};
        find_large(&run->scratch, input, &large);
        for (size_t k = 0; k < large.count && !rt_doctor_has_failed(run, RT_KEEPS_INTEGERS); k++)
            if (!test_integer(run, pool, &traces[i], input, large.at[k]))
                return false;
    }
    return true;
}
