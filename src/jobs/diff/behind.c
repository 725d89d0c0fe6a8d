/* Each pass undoes at least one more change, and costs a build, so they come to an end. */
#include "jobs/diff/behind.h"

#include "jobs/diff/changes.h"

/* Behind other changes, a group is news only if it is put down to a change that had none. Half of
 * an edit may differ or crash in ways of its own, so its example must do so with nothing undone as
 * well. */
RT_MUST_USE static bool drop_known_groups(rt_diff_pass *self, const bool *had_differed)
{
    rt_groups *groups = &self->tally.groups;
    const rt_diff *asked = self->all->diff;
    rt_runner real = rt_diff_runner(asked);
    for (size_t i = 0; i < asked->known->edit.changes.count; i++)
        self->all->records[i].differs = had_differed[i];
    for (size_t i = groups->ranked_count; i-- > 0;) {
        const rt_group *group = groups->ranked[i];
        const rt_trace *traces[2];
        bool is_news = group->causes.count > 0;
        RT_FOR_EACH (size_t, cause, group->causes)
            is_news &= !had_differed[*cause];
        rt_work_end end =
            is_news ? rt_runner_play_one(&real, &group->example.traces->scenario, traces, self->err)
                    : RT_WORK_STOPPED;
        if (end == RT_WORK_FAILED)
            return false;
        rt_status status = group->example.traces[RT_AFTER].status;
        if (end != RT_WORK_DONE || rt_trace_same(traces[RT_BEFORE], traces[RT_AFTER]) ||
            (status != group->example.traces[RT_BEFORE].status &&
             status != traces[RT_AFTER]->status)) {
            rt_groups_drop(groups, group);
            continue;
        }
        RT_FOR_EACH (size_t, cause, group->causes)
            self->all->records[*cause].differs = true;
    }
    return true;
}

/* Empty unless some other change may be hidden behind them. */
static rt_change_list changes_to_undo(const rt_diff_pass *self)
{
    const rt_tally *tally = &self->tally;
    rt_change_list found = {0};
    bool hides = false;
    for (size_t i = 0; tally->tracker && i < self->diff->known->edit.changes.count; i++)
        hides |= tally->tracker->changes[i].may_be_hidden && !self->all->records[i].differs;
    for (size_t i = 0; hides && i < tally->groups.ranked_count; i++)
        RT_FOR_EACH (size_t, cause, tally->groups.ranked[i]->causes)
            if (tally->groups.ranked[i]->is_proven &&
                rt_change_can_be_undone(&self->diff->known->edit, *cause))
                *RT_PUSH(self->arena, found.at, found.count) = *cause;
    bool can_look = !rt_diff_is_tolerant(self->diff) && !self->diff->by_odds;
    return can_look && !self->result->problems.count ? found : (rt_change_list){0};
}

/* What it matches there is not to be counted twice. */
static rt_allowance *copy_allowance(rt_arena *arena, const rt_allowance *allowance)
{
    rt_allowance *copy = allowance ? RT_NEW(arena, rt_allowance, 1) : NULL;
    for (size_t i = 0; allowance && i < allowance->count; i++)
        *RT_PUSH(arena, copy->at, copy->count) = allowance->at[i];
    return copy;
}

static void adopt_groups(const rt_diff_pass *later, rt_diff_result *result)
{
    const rt_code_edit *edit = &later->diff->known->edit;
    rt_words undone = {0};
    for (size_t i = 0; i < edit->changes.count; i++)
        if (edit->changes.at[i].is_undone)
            rt_words_add(later->arena, &undone,
                         rt_change_place(later->arena, &later->all->diff->known->edit, i));
    RT_FOR_EACH (rt_diff_group, group, later->result->groups) {
        rt_diff_group *adopted = RT_PUSH(later->arena, result->groups.at, result->groups.count);
        *adopted = *group;
        adopted->undone = undone;
    }
}

/* A pass gets the extra steps that are left, and more for its part of the sample. */
bool rt_look_behind(rt_diff_pass *self, rt_diff_result *result)
{
    const rt_change_list found = changes_to_undo(self);
    rt_undone_build build = {0};
    if (found.count && !rt_runner_must_stop(&self->whole) &&
        !rt_undo(&self->undoer, self->arena, found, true, &build, self->err))
        return false;
    if (!build.pool)
        return true;
    rt_whole_diff *all = self->all;
    double part = (double)self->tally.differing.count / (double)RT_MAX(all->compared, 1);
    rt_diff diff = *self->diff;
    diff.sides[RT_AFTER].pool = build.pool;
    diff.known = &build.known;
    diff.allowance = copy_allowance(self->arena, diff.allowance);
    diff.measures = (rt_measures){0};
    diff.is_behind = true;
    diff.hidden = self->tally.differing;
    diff.hunt_budget = part > 0.5 ? diff.hunt_budget : 0;
    diff.explore = part > 0.5 ? diff.explore : 0;
    bool *had_differed = RT_NEW(self->arena, bool, build.known.edit.changes.count);
    for (size_t i = 0; i < build.known.edit.changes.count; i++)
        had_differed[i] = all->records[i].differs;

    rt_diff_pass later = {&diff, all, self->arena, RT_NEW(self->arena, rt_diff_result, 1),
                          .err = self->err};
    rt_pass_begin(&later);
    later.extra =
        rt_runner_share(&later.whole, rt_runner_steps_left(&self->extra) +
                                          (int64_t)(part * (double)all->aiming.extra_steps));
    bool ok = rt_pass_find_groups(&later) && drop_known_groups(&later, had_differed) &&
              (!later.tally.groups.ranked_count || rt_pass_study_groups(&later));
    if (ok)
        adopt_groups(&later, result);
    ok = ok && rt_look_behind(&later, result);
    RT_FOR_EACH (rt_diff_cut, cut, later.result->cut_short)
        rt_pass_note_cut_short(self, cut->phase, cut->cause);
    rt_pass_end(&later);
    rt_pool_free(build.pool);
    return ok;
}
