/* State that leaks between scenarios shows when they follow each other in another order. Of any two
 * observations, each follows the other in one of the first two rounds, whatever -j is. Each later
 * round starts at another place, so that more of them come first in a process. */
#include "search/determinism.h"

#include "core/progress.h"

#include <stdlib.h>

enum { MAX_IN_FLIGHT = 4096, FEW_OBSERVATIONS = 16 };

typedef struct {
    int64_t index;
    uint64_t fingerprint;
} expectation;

typedef struct {
    const rt_recheck *recheck;
    rt_pool *pool;
    int round;
    int64_t first, stride; /* of the indexes, modulo their count */
    int64_t turn, turns, most;
    int64_t sent, received;
    expectation in_flight[MAX_IN_FLIGHT];
} test_round;

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static void begin_round(test_round *self)
{
    const rt_recheck *recheck = self->recheck;
    int64_t count = recheck->count, shuffles = recheck->fresh_rounds - 2;
    bool is_backwards = recheck->backwards == (self->round == 0);
    self->first = is_backwards ? count - 1 : 0;
    self->stride = is_backwards ? count - 1 : 1;
    if (self->round >= 2) {
        self->first = (1 + (self->round - 2) * RT_MAX((count - 2) / shuffles, 1)) % count;
        self->stride = (int64_t)((double)count * (0.382 + 0.618 * self->round));
        while (common_divisor(count, self->stride %= count) != 1)
            self->stride++;
    }
    self->turn = self->sent = self->received = 0;
    self->turns = count + (recheck->backwards && count == 1); /* so that it follows itself */
    self->most = recheck->whole_rounds && self->round >= recheck->whole_rounds ? FEW_OBSERVATIONS
                                                                               : INT64_MAX;
    rt_pool_use_one_process(self->pool, recheck->fresh_rounds &&
                                            !(recheck->starts_in_pool && self->round == 0));
}

static bool must_wait(const test_round *self)
{
    return self->sent - self->received >= (self->recheck->one_at_a_time ? 1 : MAX_IN_FLIGHT);
}

static rt_feed next_observed(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    test_round *self = context;
    const rt_recheck *recheck = self->recheck;
    rt_feed feed = RT_FEED_NOTHING;
    for (; feed == RT_FEED_NOTHING && self->turn < self->turns && self->sent < self->most &&
           !must_wait(self);
         self->turn++) {
        rt_observation observation;
        int64_t index = (self->first + self->turn * self->stride) % recheck->count;
        feed = recheck->get(recheck->context, index, &observation, err);
        if (feed != RT_FEED_SCENARIO)
            continue;
        if (self->sent == 0 && recheck->fresh_rounds)
            rt_pool_restart(self->pool);
        expectation *expected = *tag = &self->in_flight[self->sent++ % MAX_IN_FLIGHT];
        *expected = (expectation){index, observation.fingerprint};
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
    rt_progress("running again", self->round * self->turns + self->turn,
                RT_MAX(recheck->fresh_rounds, 1) * self->turns);
    return rt_compare_fingerprint(&recheck->options, traces[0]) == expected->fingerprint ||
           recheck->mismatch(recheck->context, expected->index, traces[0], err);
}

rt_work_end rt_determinism_test(const rt_builds *build, const rt_recheck *recheck, rt_error *err)
{
    test_round *self = rt_realloc(NULL, 1, sizeof *self);
    self->recheck = recheck;
    self->pool = build->pools[0];
    rt_work_end end = RT_WORK_DONE;
    int rounds = recheck->count ? RT_MAX(recheck->fresh_rounds, 1) : 0;
    for (self->round = 0; self->round < rounds && end == RT_WORK_DONE; self->round++) {
        begin_round(self);
        end = rt_drive(build, (rt_task){next_observed, take_again, self}, err);
    }
    rt_pool_use_one_process(self->pool, false);
    free(self);
    return end;
}
