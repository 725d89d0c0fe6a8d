/* Each scenario has the same number of places among the observations, and leaves some unused. */
#include "search/odds/recheck.h"

#include "core/dice.h"
#include "search/determinism.h"

static const rt_compare_options by_branch = {.by_branch = true};

typedef struct {
    const rt_enumeration *enumeration;
    rt_kept_leaves *kept;
    int64_t places;
    rt_arena arena;
    size_t loaded; /* the index of `scenario` */
    rt_scenario scenario;
} rechecking;

uint64_t rt_leaf_fingerprint(const rt_trace *trace)
{
    return rt_compare_fingerprint(&by_branch, trace);
}

static rt_feed get_leaf(void *context, int64_t place, rt_observation *observation, rt_error *err)
{
    rechecking *self = context;
    const rt_enumeration *enumeration = self->enumeration;
    size_t index = (size_t)(place / self->places);
    const rt_kept_leaves *kept = &self->kept[index];
    int64_t run = place % self->places;
    (void)err;
    if (run >= kept->runs)
        return RT_FEED_NOTHING;
    if (self->loaded != index) {
        rt_arena_reset(&self->arena);
        self->scenario =
            enumeration->scenario(enumeration->context, index, &self->arena, &(bool){0});
        self->loaded = index;
    }
    const rt_kept_leaf *leaf = &kept->leaves[(size_t)run % kept->count];
    *observation = (rt_observation){self->scenario, leaf->fingerprint};
    observation->scenario.forced = leaf->forced;
    observation->scenario.seed = kept->takes_any_seed ? rt_dice_mix((uint64_t)run + 1) : leaf->seed;
    return RT_FEED_SCENARIO;
}

static const char *describe_mismatch(const rt_kept_leaves *kept, const rt_trace *again)
{
    if (!kept->takes_any_seed)
        return "the same seed gave another result when it was run again";
    if (again->cuts.len)
        return "draws between the same cuts gave another result; it has a source of chance or "
               "state besides its dice, or reports cuts that are not true";
    return "the same draws gave another result; it has a source of chance or state besides its "
           "dice";
}

RT_MUST_USE static bool overturn(void *context, int64_t place, const rt_trace *again, rt_error *err)
{
    rechecking *self = context;
    size_t index = (size_t)(place / self->places);
    rt_kept_leaves *kept = &self->kept[index];
    rt_enumerated result = {0};
    (void)err;
    if (rt_trace_is_fault(again))
        result.fault = again;
    else
        result.unstable = describe_mismatch(kept, again);
    if (kept->runs)
        self->enumeration->overturn(self->enumeration->context, index, &result);
    kept->runs = 0;
    return true;
}

rt_work_end rt_recheck_leaves(const rt_builds *build, const rt_enumeration *enumeration,
                              rt_kept_leaves *kept, int fresh_rounds, rt_error *err)
{
    rechecking self = {.enumeration = enumeration, .kept = kept, .loaded = SIZE_MAX};
    for (size_t i = 0; i < enumeration->count; i++)
        self.places = RT_MAX(self.places, kept[i].runs);
    rt_recheck recheck = {.get = get_leaf,
                          .mismatch = overturn,
                          .context = &self,
                          .count = (int64_t)enumeration->count * self.places,
                          .options = by_branch,
                          .fresh_rounds = fresh_rounds,
                          .backwards = true};
    rt_work_end end = rt_determinism_test(build, &recheck, err);
    rt_arena_free(&self.arena);
    return end;
}
