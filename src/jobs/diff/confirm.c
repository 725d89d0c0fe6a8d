/* The observations are the claims, and then the passes. */
#include "jobs/diff/confirm.h"

#include "run/bots.h"
#include "run/confirm.h"

enum { EARLIER_SCENARIOS = 1000 }; /* among which the source of a leak is looked for */

typedef struct {
    rt_confirmation *request;
    int side;
    rt_arena scratch;
    rt_observations earlier;
    int64_t first_earlier;
} confirming;

static rt_feed get_observed(void *context, int64_t index, rt_observation *observation,
                            rt_error *err)
{
    confirming *self = context;
    rt_confirmation *request = self->request;
    if ((size_t)index >= request->claim_count) {
        const rt_pass *pass = &request->passes[(size_t)index - request->claim_count];
        observation->fingerprint = pass->fingerprints[self->side];
        observation->trace = pass->game ? &pass->game->traces[self->side] : NULL;
        return rt_diff_scenario(request->diff, pass->number, &observation->scenario, err)
                   ? RT_FEED_SCENARIO
                   : RT_FEED_FAILED;
    }
    const rt_claim *claim = &request->claims[index];
    *observation = rt_observe(&request->diff->compare_options, &claim->example->traces[self->side]);
    return claim->is_refuted ? RT_FEED_NOTHING : RT_FEED_SCENARIO;
}

/* A side may differ from itself as much as from the other, since a timing does. */
static bool is_within_tolerance(confirming *self, const rt_example *seen, const rt_trace *again)
{
    const rt_compare_options *options = &self->request->diff->compare_options;
    if (!rt_tolerances_allow_any(options->tolerances))
        return false;
    rt_arena arena = {0};
    rt_difference difference;
    rt_compare(&arena, options, &seen->traces[self->side], again, &difference);
    rt_arena_free(&arena);
    return difference.kind == RT_SAME;
}

static rt_mismatch_verdict judge_mismatch(void *context, int64_t index, const rt_trace *again,
                                          rt_error *err)
{
    confirming *self = context;
    const rt_confirmation *request = self->request;
    const rt_diff *diff = request->diff;
    bool counts;
    (void)err;
    if ((size_t)index < request->claim_count) {
        rt_claim *claim = &request->claims[index];
        claim->is_refuted |= !is_within_tolerance(self, claim->example, again);
        counts = claim->is_refuted && !claim->is_suspect;
    } else {
        const rt_pass *pass = &request->passes[(size_t)index - request->claim_count];
        counts = !is_within_tolerance(self, pass->game, again);
    }
    self->first_earlier = RT_MAX(again->scenario.number - EARLIER_SCENARIOS, 0);
    self->earlier.count = RT_MIN(diff->source->total - self->first_earlier, EARLIER_SCENARIOS);
    return counts ? RT_MISMATCH_COUNTS : RT_MISMATCH_EXCUSED;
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

rt_work_end rt_diff_confirm(rt_confirmation *confirmation, rt_arena *arena, rt_problems *problems,
                            rt_error *err)
{
    const rt_diff *diff = confirmation->diff;
    confirming self = {confirmation, .earlier = {get_earlier, &self, 0, diff->compare_options}};
    int64_t count = (int64_t)(confirmation->claim_count + confirmation->pass_count);
    rt_recheck recheck = {.seen = {get_observed, &self, count, diff->compare_options},
                          .judge = judge_mismatch,
                          .suspects = &self.earlier,
                          .fresh_rounds = confirmation->rounds};
    rt_work_end end = RT_WORK_DONE;
    confirmation->is_stable = true;
    if (count && confirmation->rounds > 1 && confirmation->runner->pools[RT_AFTER])
        rt_pool_restart_ahead(confirmation->runner->pools[RT_AFTER], confirmation->rounds - 1);
    for (; self.side < 2 && end == RT_WORK_DONE; self.side++) {
        rt_runner runner = rt_runner_side(confirmation->runner, self.side);
        rt_flaky flaky = {0};
        recheck.bot_games =
            confirmation->repeats_bots[self.side] ? rt_bot_games_to_repeat(diff->source->total) : 0;
        if (runner.pools[0])
            end = rt_runner_confirm(&runner, &recheck, &self.scratch, &flaky, err);
        confirmation->is_stable &= !flaky.again && end == RT_WORK_DONE;
        if (flaky.again && end != RT_WORK_FAILED)
            rt_problems_add(
                arena, problems, "%s, so %s may mean nothing\n%s",
                rt_flaky_headline(&self.scratch, &flaky,
                                  rt_format(&self.scratch, "`%s`", diff->sides[self.side].label)),
                confirmation->at_stake      ? confirmation->at_stake
                : confirmation->claim_count ? "these differences"
                                            : "this agreement",
                rt_flaky_text(&self.scratch, &flaky));
    }
    rt_arena_free(&self.scratch);
    return end;
}
