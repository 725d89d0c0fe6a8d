/* While all agrees, aiming gets the part of the extra steps that shrinking would have had, so such
 * a diff costs no more than any other may. A find shows that the edit does change rules, and raises
 * the budget. */
#include "jobs/diff/aim.h"

#include "core/dice.h"
#include "run/budget.h"

enum {
    GAMES_FOR_ONE = 2000, /* short games are cheap in steps, but by then the same ones come again */
    MOST_GAMES = 20000,
    ONE_IN_BY_BOTS = 8, /* games of the sample: so many more are the bots' to play */
    TRIES_FOR_A_CONDITION = 48,
    GAMES_TO_TELL_HIDDEN = 16,
};

/* Parts of the extra steps. */
static const double WHILE_ALL_AGREE = 0.5, AFTER_A_FIND = 0.85, FOR_ONE_THAT_RAN = 0.25;

/* Shares of the steps, beside 1 for a change that is yet to be reached. */
static const double SHARE_ONCE_RUN = 0.5, SHARE_ONCE_SHOWN = 0.5, SHARE_IF_NOT_LOADED = 0.125;

typedef struct {
    rt_tally *tally;
    rt_sample *sample;
    rt_aiming *aiming;
    rt_runner runner;
    struct {
        int64_t played, hidden; /* the second differed for another cause */
        int64_t since_shown;
    } * games; /* for each change */
} aimer;

bool rt_aiming_applies(const rt_diff *diff)
{
    return diff->known && diff->known->edit.changes.count && rt_diff_has_two_engines(diff) &&
           diff->source->corpus && !diff->is_one_scenario;
}

static int64_t part_of_extra(const aimer *self, double part)
{
    return (int64_t)(part * (double)self->aiming->extra_steps);
}

static double share_of(void *context, const rt_target *target)
{
    const aimer *self = context;
    const rt_diff *diff = self->tally->diff;
    const rt_tracker *tracker = self->tally->tracker;
    size_t index = target->change;
    const rt_code_change *change = &diff->known->edit.changes.at[index];
    int side = rt_change_side(change);
    int64_t played = self->games[index].played, shown = tracker->changes[index].shown;
    if (change->is_undone || tracker->records[index].differs ||
        target->games >= rt_with_effort(GAMES_FOR_ONE, diff->effort))
        return 0;
    if (shown)
        return shown < RT_GAMES_FOR_A_CONDITION &&
                       self->games[index].since_shown < TRIES_FOR_A_CONDITION
                   ? SHARE_ONCE_SHOWN
                   : 0;
    if (diff->known->rebuild && played >= GAMES_TO_TELL_HIDDEN &&
        4 * self->games[index].hidden > 3 * played)
        return 0; /* until that other change is undone */
    if (rt_tracker_has_agreed(tracker, index))
        return target->steps < part_of_extra(self, FOR_ONE_THAT_RAN) ? SHARE_ONCE_RUN : 0;
    return rt_pool_greeting(diff->sides[side].pool)->tells_lines &&
                   !tracker->reach.sides[side].views[index].is_loaded
               ? SHARE_IF_NOT_LOADED
               : 1;
}

static void set_budget(aimer *self)
{
    const rt_table *groups = &self->tally->groups.by_key;
    bool has_found = self->tally->diff->is_behind;
    for (size_t i = 0; i < groups->count && !has_found; i++)
        has_found = !rt_group_is_shared_fault(groups->entries[i].value);
    self->runner.budget =
        part_of_extra(self, has_found ? AFTER_A_FIND : WHILE_ALL_AGREE) - self->aiming->steps;
}

static rt_aim_verdict take_game(void *context, const rt_target *target, const rt_trace *traces[2])
{
    aimer *self = context;
    rt_tracked_change *change = &self->tally->tracker->changes[target->change];
    int64_t shown = change->shown;
    const rt_tallied tallied =
        rt_sample_add_probe(self->sample, self->tally, traces, RT_FROM_AIMING);
    bool is_hidden = tallied.group && change->shown == shown;
    change->may_be_hidden |= is_hidden;
    self->games[target->change].played++;
    self->games[target->change].hidden += is_hidden;
    self->games[target->change].since_shown += shown > 0;
    set_budget(self);
    return (rt_aim_verdict){tallied.group || tallied.is_declared ? tallied.step : SIZE_MAX - 1,
                            change->shown > shown};
}

/* Where a change is used takes a search of all the files, which a change that has shown can spare.
 */
RT_MUST_USE static bool add_uses(aimer *self, const rt_aim *aim, rt_error *err)
{
    rt_tracker *tracker = self->tally->tracker;
    bool is_needed = false;
    for (size_t i = 0; i < aim->targets.count; i++)
        is_needed |= share_of(self, aim->targets.at[i]) > 0 && !tracker->changes[i].shown;
    rt_words paths = {0};
    rt_error elsewhere; /* a patch may be of files that are not here */
    if (is_needed && !rt_rule_files_list(tracker->known->rule_files, &paths,
                                         tracker->known->git ? err : &elsewhere))
        return !tracker->known->git;
    if (is_needed)
        rt_names_add_uses(&tracker->names, paths);
    return true;
}

rt_work_end rt_diff_aim(rt_tally *tally, rt_sample *sample, rt_aiming *aiming, rt_error *err)
{
    const rt_diff *diff = tally->diff;
    rt_tracker *tracker = tally->tracker;
    size_t count = diff->known->edit.changes.count;
    rt_runner apart = rt_diff_runner(diff);
    aimer self = {tally, sample, aiming, .runner = rt_runner_share(&apart, 0)};
    self.games = rt_arena_zeroed(tracker->arena, count, sizeof *self.games);
    self.runner.random = rt_dice_mix(diff->source->corpus->seed + 1) + (uint64_t)aiming->games;
    set_budget(&self);
    rt_aim aim = {diff->source,
                  &tracker->reach,
                  &tracker->names,
                  aiming->longest_game,
                  .share = share_of,
                  .take = take_game,
                  .context = &self,
                  .most_games = rt_with_effort(MOST_GAMES, diff->effort) - aiming->games,
                  .bot_games =
                      rt_with_effort(diff->source->total / ONE_IN_BY_BOTS + 1, diff->effort)};
    for (size_t i = 0; i < count; i++)
        *RT_PUSH(tracker->arena, aim.targets.at, aim.targets.count) = &tracker->records[i].target;
    rt_work_end end =
        add_uses(&self, &aim, err) ? rt_aim_run(&self.runner, &aim, err) : RT_WORK_FAILED;
    aiming->games += self.runner.games / 2;
    aiming->steps += self.runner.steps;
    aiming->left_out = 0;
    for (size_t i = 0; i < count; i++)
        aiming->left_out += !aim.targets.at[i]->games && !tracker->changes[i].shown &&
                            share_of(&self, aim.targets.at[i]) > 0;
    if (rt_runner_has_given_up(&self.runner))
        aiming->gave_up = rt_runner_fault_words(&self.runner);
    return end;
}
