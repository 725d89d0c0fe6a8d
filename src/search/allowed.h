/* Setting declared changes aside. */
#ifndef RT_SEARCH_ALLOWED_H
#define RT_SEARCH_ALLOWED_H

#include "search/allowed_steps.h"

typedef struct {
    rt_compare_options options;
    const rt_allowance *allowance; /* or NULL */
    rt_resumption resumption;
    bool is_brief; /* the caller reads none of the difference's `steps` */
} rt_difference_test;

typedef struct {
    rt_difference difference; /* less what is declared, so it may be RT_SAME */
    bool is_declared;         /* the traces differ, but only as declared */

    /* Either of these says that more differs, and that it is yet to be verified. Both are the
     * declaration that answers for it. */
    const rt_declaration *excused_by_draw; /* all follows the difference's `draw` */
    const rt_declaration *parted_by;       /* all follows the difference's `step` */

    /* The games part as declared in the difference's `step`, be there more that differs or not. */
    const rt_declaration *parts_at_step;

    const rt_declaration *at_fault; /* whose condition could not be evaluated, or NULL */
    const char *error;
} rt_judgement;

/* Gives a match to each declaration whose change shows in these traces, whatever else is
 * disregarded. The rest of a game gives one only to those that have none. */
void rt_allowance_credit(rt_allowance *allowance, rt_arena *arena, const rt_difference_test *test,
                         const rt_trace *const traces[2]);

/* The test's options, changed to disregard as well the fields and draws that are declared for the
 * whole of this scenario. */
rt_compare_options rt_allowance_narrow(const rt_difference_test *test, rt_arena *arena,
                                       const rt_scenario *scenario);

/* Reduces the judgement's difference to the part that is not declared, which may be RT_SAME. A
 * crash or a time-out cannot be declared. */
void rt_allowance_apply(const rt_difference_test *test, rt_arena *arena,
                        const rt_trace *const traces[2], rt_judgement *judgement);

#endif
