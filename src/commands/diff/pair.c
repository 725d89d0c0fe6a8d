/* One scenario on both sides: running it, and judging the two traces. */
#include "commands/diff/comparison.h"

static bool judge(rt_comparison *comparison, rt_arena *arena, const rt_trace *old,
                  const rt_trace *new, bool counts, rt_difference *difference)
{
    const rt_diff *request = comparison->request;
    difference->kind = RT_SAME;
    if (rt_trace_same(old, new) && !rt_trace_is_fault(old))
        return false;
    rt_compare(arena, &request->compare_options, old, new, difference);
    if (request->allowance && counts)
        rt_allowance_credit(request->allowance, arena, old, new);
    if (!difference->kind || !request->allowance)
        return false;
    comparison->is_on_trust = rt_allowance_apply(request->allowance, arena,
                                                 &request->compare_options, old, new, difference);
    difference->kind = comparison->is_on_trust ? RT_SAME : difference->kind;
    return !difference->kind;
}

bool rt_comparison_judge(rt_comparison *comparison, const rt_trace *old, const rt_trace *new,
                         bool counts, rt_difference *difference)
{
    rt_arena_reset(&comparison->scratch);
    return judge(comparison, &comparison->scratch, old, new, counts, difference);
}

void rt_comparison_examine(rt_comparison *comparison, rt_arena *arena, const rt_group *group,
                           rt_difference *difference)
{
    rt_trace old = rt_trace_copy(arena, &group->example[RT_BEFORE]),
             new = rt_trace_copy(arena, &group->example[RT_AFTER]);
    judge(comparison, arena, &old, &new, false, difference);
}

void rt_comparison_submit(rt_comparison *comparison, const rt_scenario *scenario)
{
    for (int side = 0; side < 2; side++)
        if (comparison->request->sides[side].pool)
            rt_pool_submit(comparison->request->sides[side].pool, scenario, NULL);
}

bool rt_comparison_receive(rt_comparison *comparison, const rt_trace *traces[2], rt_error *err)
{
    for (int side = 0; side < 2; side++) {
        rt_pool *pool = comparison->request->sides[side].pool;
        traces[side] = pool ? rt_pool_next(pool, NULL, err) : NULL;
        if (pool && !traces[side])
            return false;
    }
    return true;
}

bool rt_comparison_run(rt_comparison *comparison, const rt_scenario *scenario,
                       const rt_trace *traces[2], rt_error *err)
{
    rt_comparison_submit(comparison, scenario);
    return rt_comparison_receive(comparison, traces, err);
}
