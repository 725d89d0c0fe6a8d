/* Nearly all pairs are equal as text, and cost no more than that comparison. */
#include "commands/diff/tally.h"

rt_tallied rt_tally_add(rt_tally *tally, const rt_trace *const traces[2], rt_group_origin origin)
{
    const rt_trace *old = traces[RT_BEFORE], *new = traces[RT_AFTER];
    if (rt_trace_same(old, new) && !rt_trace_is_fault(old))
        return (rt_tallied){0};

    const rt_difference_test test = rt_diff_test(tally->diff);
    rt_judgement judgement;
    rt_arena_reset(&tally->scratch);
    rt_difference_judge(&test, &tally->scratch, traces, &judgement);
    if (tally->diff->allowance)
        rt_allowance_credit(tally->diff->allowance, &tally->scratch, old, new);

    rt_tallied tallied = {NULL, judgement.is_declared, judgement.excused_by_draw != NULL};
    if (judgement.difference.kind)
        tallied.group =
            rt_groups_add(&tally->groups, &tally->scratch, &judgement.difference, traces, origin);
    return tallied;
}

void rt_tally_free(rt_tally *tally)
{
    rt_groups_free(&tally->groups);
    rt_arena_free(&tally->scratch);
}

rt_difference_test rt_group_test(const rt_diff *diff, const rt_group *group)
{
    rt_difference_test test = rt_diff_test(diff);
    if (group->counts_cuts)
        test.options.counted_cuts = group->cut_label;
    return test;
}
