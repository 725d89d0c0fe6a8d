/* A scenario that is played with nothing else in flight goes to the pool's first process. */
#include "search/determinism.h"

#include "core/progress.h"

#include <stdlib.h>

enum { MAX_IN_FLIGHT = 4096 };

typedef struct {
    int64_t index;
    uint64_t fingerprint;
} expectation;

typedef struct {
    const rt_recheck *recheck;
    rt_pool *pool;
    int64_t turn, turns; /* through the observations, in the order of this round */
    int64_t sent, received;
    expectation in_flight[MAX_IN_FLIGHT];
} test_round;

static int64_t index_at(const test_round *self)
{
    const rt_recheck *recheck = self->recheck;
    return recheck->backwards ? RT_MAX(recheck->count - 1 - self->turn, 0) : self->turn;
}

static bool must_wait(const test_round *self)
{
    int64_t pending = self->sent - self->received;
    bool is_at_an_end = self->sent == 1 || self->turn == self->turns - 1;
    return pending == MAX_IN_FLIGHT ||
           (pending > 0 &&
            (self->recheck->one_at_a_time || (self->recheck->backwards && is_at_an_end)));
}

static rt_feed next_observed(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    test_round *self = context;
    const rt_recheck *recheck = self->recheck;
    rt_feed feed = RT_FEED_NOTHING;
    for (; feed == RT_FEED_NOTHING && self->turn < self->turns && !must_wait(self); self->turn++) {
        rt_observation observation;
        feed = recheck->get(recheck->context, index_at(self), &observation, err);
        if (feed != RT_FEED_SCENARIO)
            continue;
        if (self->sent == 0 && recheck->fresh_rounds)
            rt_pool_restart(self->pool);
        expectation *expected = *tag = &self->in_flight[self->sent++ % MAX_IN_FLIGHT];
        *expected = (expectation){index_at(self), observation.fingerprint};
        *scenario = observation.scenario;
    }
    return feed;
}

static bool take_again(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    test_round *self = context;
    const rt_recheck *recheck = self->recheck;
    const expectation *expected = tag;
    self->received++;
    rt_progress("running again",
                recheck->backwards ? recheck->count - expected->index : expected->index,
                recheck->count);
    return rt_compare_fingerprint(&recheck->options, traces[0]) == expected->fingerprint ||
           recheck->mismatch(recheck->context, expected->index, traces[0], err);
}

rt_work_end rt_determinism_test(const rt_builds *build, const rt_recheck *recheck, rt_error *err)
{
    test_round *self = rt_realloc(NULL, 1, sizeof *self);
    self->recheck = recheck;
    self->pool = build->pools[0];
    self->turns = recheck->count + (recheck->backwards && recheck->count == 1);
    rt_work_end end = RT_WORK_DONE;
    for (int i = 0; i < RT_MAX(recheck->fresh_rounds, 1) && end == RT_WORK_DONE; i++) {
        self->turn = self->sent = self->received = 0;
        end = rt_drive(build, (rt_task){next_observed, take_again, self}, err);
    }
    free(self);
    return end;
}
