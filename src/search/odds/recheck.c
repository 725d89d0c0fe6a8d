/* First the leaves go to the processes that are running. Then one leaf of each scenario goes to
 * several fresh ones. At last the cause is sought for the first few that came out otherwise. */
#include "search/odds/recheck.h"

#include "core/dice.h"
#include "run/confirm.h"

enum { MOST_EXPLAINED = 4 }; /* since finding a cause takes many processes */

static const rt_compare_options by_branch = {.by_branch = true};

typedef struct {
    size_t index;
    rt_observation observation;
    rt_enumerated result;
} finding;

typedef struct {
    const rt_enumeration *enumeration;
    rt_kept_leaves *kept;
    int64_t places;    /* that each scenario has among the observations; it may leave some unused */
    int64_t first_run; /* the run that its first place stands for */
    bool skips_overturned;
    finding findings[MOST_EXPLAINED];
    size_t finding_count;
    rt_arena arena, scenario_arena;
    size_t loaded; /* the index of `scenario` */
    rt_scenario scenario;
} rechecking;

uint64_t rt_leaf_fingerprint(const rt_trace *trace)
{
    return rt_compare_fingerprint(&by_branch, trace);
}

/* Every other run of a bot's game is without it, to catch one that changes the game. */
static bool is_without_bots(const rt_kept_leaves *kept, int64_t run)
{
    return run % 2 == 0 && kept->leaves[(size_t)run % kept->count].all_moves.len;
}

static rt_observation observation_of(rechecking *self, size_t index, int64_t run)
{
    const rt_enumeration *enumeration = self->enumeration;
    const rt_kept_leaves *kept = &self->kept[index];
    if (self->loaded != index) {
        rt_arena_reset(&self->scenario_arena);
        self->scenario =
            enumeration->scenario(enumeration->context, index, &self->scenario_arena, &(bool){0});
        self->loaded = index;
    }
    const rt_kept_leaf *leaf = &kept->leaves[(size_t)run % kept->count];
    rt_observation observation = {self->scenario, .fingerprint = leaf->fingerprint};
    observation.scenario.marks_pools = kept->has_crashed; /* as in the run that crashed */
    observation.scenario.forced = leaf->forced;
    observation.scenario.preferred = is_without_bots(kept, run) ? leaf->all_moves : leaf->preferred;
    observation.scenario.seed = kept->takes_any_seed ? rt_dice_mix((uint64_t)run + 1) : leaf->seed;
    return observation;
}

static rt_feed get_leaf(void *context, int64_t place, rt_observation *observation, rt_error *err)
{
    rechecking *self = context;
    size_t index = (size_t)(place / self->places);
    const rt_kept_leaves *kept = &self->kept[index];
    (void)err;
    if (place % self->places >= kept->runs || (kept->is_overturned && self->skips_overturned))
        return RT_FEED_NOTHING;
    *observation = observation_of(self, index, self->first_run + place % self->places);
    return RT_FEED_SCENARIO;
}

static const char *describe_mismatch(const rt_kept_leaves *kept, int64_t run, const rt_trace *again)
{
    if (is_without_bots(kept, run))
        return "the same moves gave another result with no bot; a bot changes the game, or the "
               "rules have a source of chance or state besides their dice";
    if (!kept->takes_any_seed)
        return "the same seed gave another result when it was run again";
    if (again->cuts.len)
        return "draws between the same cuts gave another result; it has a source of chance or "
               "state besides its dice, or reports cuts that are not true";
    return "the same draws gave another result; it has a source of chance or state besides its "
           "dice";
}

static void keep_finding(rechecking *self, size_t index, const rt_observation *observation,
                         rt_enumerated result)
{
    if (self->finding_count < MOST_EXPLAINED)
        self->findings[self->finding_count++] =
            (finding){index,
                      {rt_scenario_copy(&self->arena, &observation->scenario),
                       .fingerprint = observation->fingerprint},
                      result};
}

/* Each spoils only its own scenario, so the test goes on. */
static rt_mismatch_verdict overturn(void *context, int64_t place, const rt_trace *again,
                                    rt_error *err)
{
    rechecking *self = context;
    size_t index = (size_t)(place / self->places);
    rt_kept_leaves *kept = &self->kept[index];
    rt_enumerated result = {
        .unstable = describe_mismatch(kept, self->first_run + place % self->places, again)};
    (void)err;
    if (kept->is_overturned)
        return RT_MISMATCH_EXCUSED;
    kept->is_overturned = true;
    if (again->status != RT_TIMED_OUT)
        keep_finding(self, index,
                     &(rt_observation){again->scenario, .fingerprint = rt_leaf_fingerprint(again)},
                     result);
    if (rt_trace_is_fault(again))
        result = (rt_enumerated){.fault = again};
    self->enumeration->overturn(self->enumeration->context, index, &result);
    return RT_MISMATCH_EXCUSED;
}

RT_MUST_USE static rt_work_end explain(rechecking *self, rt_runner *build,
                                       const rt_observations *others, const finding *found,
                                       rt_error *err)
{
    rt_flaky_cause cause;
    rt_work_end end =
        rt_find_flaky_cause(build, &found->observation, others, &self->arena, &cause, err);
    if (cause.kind != RT_CAUSE_PROCESS && cause.kind != RT_CAUSE_LEAK)
        return end;
    if (cause.kind == RT_CAUSE_LEAK && cause.culprit >= 0) {
        rt_scenario culprit = observation_of(self, (size_t)cause.culprit, 0).scenario;
        cause.culprit_name =
            rt_format(&self->arena, "%.*s/%.*s", RT_FMT(culprit.rule), RT_FMT(culprit.entry));
    }
    const char *how = rt_format(&self->arena, "%s%s", found->result.unstable,
                                rt_flaky_cause_text(&self->arena, &cause));
    self->enumeration->overturn(self->enumeration->context, found->index,
                                &(rt_enumerated){.unstable = how});
    return end;
}

RT_MUST_USE static rt_work_end test_in_fresh_processes(rechecking *self, rt_runner *build,
                                                       rt_recheck recheck, rt_error *err)
{
    for (size_t i = 0; i < self->enumeration->count; i++)
        if (self->kept[i].has_crashed) {
            rt_observation crash = observation_of(self, i, 0);
            keep_finding(self, i, &crash,
                         (rt_enumerated){.unstable = "it crashed, and does not always"});
        }
    self->places = self->first_run = 1;
    recheck.seen.count = (int64_t)self->enumeration->count;
    rt_work_end end = rt_runner_confirm(build, &recheck, &self->arena, &(rt_flaky){0}, err);
    self->skips_overturned = false;
    for (size_t i = 0; i < self->finding_count && end == RT_WORK_DONE; i++)
        end = explain(self, build, &recheck.seen, &self->findings[i], err);
    return end;
}

rt_work_end rt_recheck_leaves(rt_runner *build, const rt_enumeration *enumeration,
                              rt_kept_leaves *kept, int fresh_rounds, rt_error *err)
{
    rechecking self = {
        .enumeration = enumeration, .kept = kept, .skips_overturned = true, .loaded = SIZE_MAX};
    for (size_t i = 0; i < enumeration->count; i++)
        self.places = RT_MAX(self.places, kept[i].runs);
    rt_recheck recheck = {
        .seen = {get_leaf, &self, (int64_t)enumeration->count * self.places, by_branch},
        .judge = overturn,
        .backwards = true};
    rt_work_end end = rt_runner_confirm(build, &recheck, &self.arena, &(rt_flaky){0}, err);
    recheck.fresh_rounds = fresh_rounds;
    recheck.whole_rounds = 2;
    if (end == RT_WORK_DONE && fresh_rounds)
        end = test_in_fresh_processes(&self, build, recheck, err);
    rt_arena_free(&self.arena);
    rt_arena_free(&self.scenario_arena);
    return end;
}
