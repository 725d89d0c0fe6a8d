/* State that leaks between scenarios shows when they follow each other in another order. Of any two
 * observations, each follows the other in one of the first two rounds, whatever -j is. Each later
 * round starts at another place, so that more of them come first in a process. */
#include "run/confirm.h"

#include "core/progress.h"
#include "run/bots.h"
#include "wording/difference.h"

#include <stdlib.h>

enum {
    MAX_IN_FLIGHT = 4096,  /* more than keeps every process busy */
    FEW_OBSERVATIONS = 16, /* what varies by process shows in most scenarios */
};

typedef struct {
    int64_t index;
    uint64_t fingerprint;
} expectation;

typedef struct {
    const rt_recheck *recheck;
    rt_pool *pool;
    rt_arena *arena;
    rt_flaky *flaky;
    int64_t flaky_index;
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

static bool is_shared(const test_round *self)
{
    return self->recheck->starts_in_pool && self->round == 0;
}

static void begin_round(test_round *self)
{
    const rt_recheck *recheck = self->recheck;
    int64_t count = recheck->seen.count, shuffles = recheck->fresh_rounds - 2;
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
    rt_pool_use_one_process(self->pool, recheck->fresh_rounds && !is_shared(self));
}

/* The processes of all rounds start side by side, but for that of the last. */
static void restart(const test_round *self)
{
    int later_rounds = self->recheck->fresh_rounds - self->round - 1;
    if (later_rounds == 0)
        rt_pool_restart_later(self->pool, self->round);
    else
        rt_pool_restart_ahead(self->pool, is_shared(self) ? 1 : later_rounds);
}

static bool must_wait(const test_round *self)
{
    return self->flaky->again ||
           self->sent - self->received >= (self->recheck->one_at_a_time ? 1 : MAX_IN_FLIGHT);
}

static rt_feed next_observed(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    test_round *self = context;
    const rt_recheck *recheck = self->recheck;
    rt_feed feed = RT_FEED_NOTHING;
    for (; feed == RT_FEED_NOTHING && self->turn < self->turns && self->sent < self->most &&
           !must_wait(self);
         self->turn++) {
        rt_observation observation = {0};
        int64_t index = (self->first + self->turn * self->stride) % recheck->seen.count;
        feed = recheck->seen.get(recheck->seen.context, index, &observation, err);
        if (feed != RT_FEED_SCENARIO)
            continue;
        if (self->sent == 0 && recheck->fresh_rounds)
            restart(self);
        expectation *expected = *tag = &self->in_flight[self->sent++ % MAX_IN_FLIGHT];
        *expected = (expectation){index, observation.fingerprint};
        *scenario = observation.scenario;
    }
    return feed;
}

RT_MUST_USE static bool note_mismatch(test_round *self, int64_t index, const rt_trace *trace,
                                      rt_error *err)
{
    const rt_recheck *recheck = self->recheck;
    rt_mismatch_verdict verdict = recheck->judge
                                      ? recheck->judge(recheck->seen.context, index, trace, err)
                                      : RT_MISMATCH_COUNTS;
    if (verdict == RT_MISMATCH_COUNTS) {
        rt_trace *again = RT_NEW(self->arena, rt_trace, 1);
        *again = rt_trace_copy(self->arena, trace);
        self->flaky->again = again;
        self->flaky_index = index;
    }
    return verdict != RT_MISMATCH_FAILED;
}

static bool take_again(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    test_round *self = context;
    const rt_recheck *recheck = self->recheck;
    const expectation *expected = tag;
    self->received++;
    rt_progress("running again", self->round * self->turns + self->turn,
                RT_MAX(recheck->fresh_rounds, 1) * self->turns);
    return rt_compare_fingerprint(&recheck->seen.options, traces[0]) == expected->fingerprint ||
           self->flaky->again || note_mismatch(self, expected->index, traces[0], err);
}

RT_MUST_USE static rt_work_end explain(test_round *self, rt_runner *runner, rt_error *err)
{
    const rt_recheck *recheck = self->recheck;
    const rt_observations *seen = &recheck->seen;
    rt_flaky *flaky = self->flaky;
    rt_observation first = {0};
    if (seen->get(seen->context, self->flaky_index, &first, err) == RT_FEED_FAILED)
        return RT_WORK_FAILED;
    if (first.trace) {
        rt_difference difference;
        rt_compare(self->arena, &seen->options, first.trace, flaky->again, &difference);
        flaky->how = difference.kind ? rt_difference_describe(self->arena, &difference)
                                     : "a draw had other cuts";
    }
    bool is_by_bot = flaky->cause.kind == RT_CAUSE_BOT_VARIES;
    const rt_scenario *subject =
        first.scenario.choosing == RT_AS_BOTS_DID ? &first.scenario : &flaky->again->scenario;
    rt_work_end end = is_by_bot
                          ? RT_WORK_DONE
                          : rt_bots_change_game(runner, subject, &seen->options, &is_by_bot, err);
    if (is_by_bot && !flaky->cause.kind)
        flaky->cause.kind = RT_CAUSE_BOT_CHANGES_GAME;
    if (end != RT_WORK_DONE || is_by_bot || recheck->skips_cause)
        return end;
    first.scenario = flaky->again->scenario;
    return rt_find_flaky_cause(runner, &first, recheck->suspects ? recheck->suspects : seen,
                               self->arena, &flaky->cause, err);
}

RT_MUST_USE static rt_work_end repeat_bots(test_round *self, rt_runner *runner, rt_error *err)
{
    const rt_recheck *recheck = self->recheck;
    const rt_trace *trace;
    rt_work_end end =
        rt_bots_repeat(runner, &recheck->seen, recheck->bot_games, &self->flaky_index, &trace, err);
    if (end != RT_WORK_DONE || !trace)
        return end;
    bool ok = note_mismatch(self, self->flaky_index, trace, err);
    if (self->flaky->again)
        self->flaky->cause.kind = RT_CAUSE_BOT_VARIES;
    return ok ? end : RT_WORK_FAILED;
}

rt_work_end rt_runner_confirm(rt_runner *runner, const rt_recheck *recheck, rt_arena *arena,
                              rt_flaky *flaky, rt_error *err)
{
    test_round *self = rt_realloc(NULL, 1, sizeof *self);
    self->recheck = recheck;
    self->pool = runner->pools[0];
    self->arena = arena;
    *(self->flaky = flaky) = (rt_flaky){0};
    rt_work_end end = RT_WORK_DONE;
    int rounds = recheck->seen.count ? RT_MAX(recheck->fresh_rounds, 1) : 0;
    for (self->round = 0; self->round < rounds && end == RT_WORK_DONE && !flaky->again;
         self->round++) {
        begin_round(self);
        end = rt_runner_play(runner, (rt_task){next_observed, take_again, self}, err);
    }
    if (end == RT_WORK_DONE && !flaky->again && rt_pool_has_bots(self->pool))
        end = repeat_bots(self, runner, err);
    rt_pool_use_one_process(self->pool, false);
    if (flaky->again && end != RT_WORK_FAILED)
        end = explain(self, runner, err);
    free(self);
    return end;
}

const char *rt_flaky_headline(rt_arena *arena, const rt_flaky *flaky, const char *engine)
{
    return rt_format(arena, "%s%s %s", rt_flaky_is_by_bot(flaky) ? "a bot of " : "", engine,
                     flaky->cause.kind == RT_CAUSE_BOT_CHANGES_GAME ? "changes the game"
                                                                    : "is not deterministic");
}

static const char *text_on_bots(rt_arena *arena, const rt_flaky *flaky)
{
    const char *name = rt_scenario_name(arena, &flaky->again->scenario);
    const char *how = flaky->how ? rt_format(arena, ": %s", flaky->how) : "";
    if (flaky->cause.kind == RT_CAUSE_BOT_CHANGES_GAME)
        return rt_format(
            arena,
            "%s comes out otherwise with the same moves and no bot%s\n"
            "let the bot look ahead on a copy of the game, and roll only through the kit",
            name, how);
    return rt_format(arena,
                     "its moves in %s were other ones in a fresh process%s\n"
                     "the rules play the same moves alike, so look in the bot for the order of a "
                     "set or a hash (in Python, set PYTHONHASHSEED=0),\n"
                     "a limit of time, threads, a generator that is not the kit's, or what it "
                     "remembers from other games",
                     name, how);
}

const char *rt_flaky_text(rt_arena *arena, const rt_flaky *flaky)
{
    if (rt_flaky_is_by_bot(flaky))
        return text_on_bots(arena, flaky);
    return rt_format(arena, "%s came out otherwise in a fresh process%s%s%s",
                     rt_scenario_name(arena, &flaky->again->scenario), flaky->how ? ": " : "",
                     flaky->how ? flaky->how : "",
                     flaky->cause.kind == RT_CAUSE_LEAK || flaky->cause.kind == RT_CAUSE_PROCESS
                         ? rt_flaky_cause_text(arena, &flaky->cause)
                         : "\nlook for a clock, an address, a generator of its own, or state kept "
                           "from one scenario to the next (see --isolate)");
}
