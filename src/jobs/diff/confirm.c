/* The observations are the claims, and then the passes. */
#include "jobs/diff/confirm.h"

#include "search/leak.h"
#include "wording/difference.h"

enum { EARLIER_SCENARIOS = 1000 }; /* among which the source of a leak is looked for */

typedef struct {
    rt_confirmation *request;
    int side;
    rt_arena scratch;
    const char *how; /* NULL until something has come out otherwise */
    rt_scenario flaky;
    int64_t first_earlier;
} confirming;

static rt_feed get_observed(void *context, int64_t index, rt_observation *observation,
                            rt_error *err)
{
    confirming *self = context;
    rt_confirmation *request = self->request;
    if (self->how)
        return RT_FEED_NOTHING;
    if ((size_t)index >= request->claim_count) {
        const rt_pass *pass = &request->passes[(size_t)index - request->claim_count];
        observation->fingerprint = pass->fingerprints[self->side];
        request->steps += pass->steps / (rt_diff_has_two_engines(request->diff) ? 2 : 1);
        return rt_diff_scenario(request->diff, pass->number, &observation->scenario, err)
                   ? RT_FEED_SCENARIO
                   : RT_FEED_FAILED;
    }
    const rt_claim *claim = &request->claims[index];
    const rt_trace *trace = &claim->example->traces[self->side];
    *observation = (rt_observation){trace->scenario,
                                    rt_compare_fingerprint(&request->diff->compare_options, trace)};
    if (claim->is_refuted)
        return RT_FEED_NOTHING;
    request->steps += rt_trace_cost(trace);
    return RT_FEED_SCENARIO;
}

/* Of a pass only the fingerprint is kept, which knows nothing of a tolerance. */
static bool note_mismatch(void *context, int64_t index, const rt_trace *again, rt_error *err)
{
    confirming *self = context;
    const rt_compare_options *options = &self->request->diff->compare_options;
    const char *how = options->tolerance > 0 ? NULL : "came out otherwise";
    (void)err;
    if ((size_t)index < self->request->claim_count) {
        rt_claim *claim = &self->request->claims[index];
        rt_difference difference;
        rt_compare(&self->scratch, options, &claim->example->traces[self->side], again,
                   &difference);
        if (difference.kind)
            how = rt_difference_describe(&self->scratch, &difference);
        claim->is_refuted |= how != NULL;
        how = claim->is_suspect ? NULL : how;
    }
    if (how && !self->how) {
        self->how = how;
        self->flaky = rt_scenario_copy(&self->scratch, &again->scenario);
    }
    return true;
}

static rt_feed get_earlier(void *context, int64_t index, rt_observation *observation, rt_error *err)
{
    const confirming *self = context;
    const rt_diff *diff = self->request->diff;
    if (!rt_source_get(diff->source, self->first_earlier + index, &observation->scenario, err))
        return RT_FEED_FAILED;
    return rt_greeting_has_rule(rt_pool_greeting(diff->sides[self->side].pool),
                                observation->scenario.rule)
               ? RT_FEED_SCENARIO
               : RT_FEED_NOTHING;
}

RT_MUST_USE static rt_work_end report(confirming *self, const rt_builds *build, rt_arena *arena,
                                      rt_problems *problems, rt_error *err)
{
    const rt_diff *diff = self->request->diff;
    self->first_earlier = RT_MAX(self->flaky.number - EARLIER_SCENARIOS, 0);
    const rt_recheck earlier = {
        .get = get_earlier,
        .context = self,
        .count = RT_MIN(diff->source->total - self->first_earlier, EARLIER_SCENARIOS),
        .options = diff->compare_options};
    rt_flaky_cause cause;
    rt_work_end end = rt_find_flaky_cause(build, &(rt_observation){.scenario = self->flaky},
                                          &earlier, &self->scratch, &cause, err);
    rt_problems_add(arena, problems,
                    "`%s` is not deterministic, so %s may mean nothing\n%s was run again, and %s%s",
                    diff->sides[self->side].label,
                    self->request->claim_count ? "these differences" : "this agreement",
                    rt_scenario_name(&self->scratch, &self->flaky), self->how,
                    rt_flaky_cause_text(&self->scratch, &cause));
    return end;
}

rt_work_end rt_confirm(rt_confirmation *confirmation, rt_arena *arena, rt_problems *problems,
                       rt_error *err)
{
    confirming self = {.request = confirmation};
    const rt_recheck recheck = {.get = get_observed,
                                .mismatch = note_mismatch,
                                .context = &self,
                                .count =
                                    (int64_t)(confirmation->claim_count + confirmation->pass_count),
                                .options = confirmation->diff->compare_options,
                                .fresh_rounds = confirmation->rounds};
    rt_work_end end = RT_WORK_DONE;
    confirmation->is_stable = true;
    for (; self.side < 2 && end == RT_WORK_DONE; self.side++) {
        const rt_builds build = rt_diff_build(confirmation->diff, self.side);
        self.how = NULL;
        if (build.pools[0])
            end = rt_determinism_test(&build, &recheck, err);
        confirmation->is_stable &= !self.how && end == RT_WORK_DONE;
        if (self.how && end != RT_WORK_FAILED)
            end = report(&self, &build, arena, problems, err);
    }
    rt_arena_free(&self.scratch);
    return end;
}
