/* Chances and weights that have changed, in scenarios whose rolls did not fall between the old cut
 * and the new. Such traces agree, but only by luck.
 *
 * A value between the cuts is forced on both builds, and that probe is compared like any other. If
 * no probe differs, the change has no effect. Where that cannot be shown, the changed cut is itself
 * the difference. */
#ifndef RT_JOBS_DIFF_CUTS_H
#define RT_JOBS_DIFF_CUTS_H

#include "jobs/diff/tally.h"

/* Start with `{.diff = diff, .by_label.arena = arena}`. */
typedef struct {
    const rt_diff *diff;
    rt_table by_label; /* a rule and a folded label, to what is known of its change */
    RT_ARRAY(struct rt_cut_probe) probes;
    size_t copied_bytes;
    int64_t pairs;
    rt_arena scratch;
} rt_changed_cuts;

/* Takes note of a pair that is in no group. */
void rt_changed_cuts_add(rt_changed_cuts *cuts, const rt_trace *const traces[2],
                         rt_group_origin origin, rt_resumption resumption);

/* Plays the probes within the runner's budget, and adds groups to the tally. Sets `left_untried` if
 * the budget ran out. A change that is left then gets a group, unless the options disregard it. */
RT_MUST_USE rt_work_end rt_changed_cuts_resolve(rt_changed_cuts *cuts, rt_tally *tally,
                                                rt_runner *runner, bool *left_untried,
                                                rt_error *err);

void rt_changed_cuts_free(rt_changed_cuts *cuts);

#endif
