/* Each experiment is a fresh process that plays the first so many of the other scenarios, and then
 * the subject. Bisection finds the one whose coming first changes the subject's trace. */
#include "run/leak.h"

enum {
    TIMES_ALONE = 4,   /* so that what varies by itself mostly shows first */
    CONFIRMATIONS = 3, /* before another scenario is named as the cause */
};

typedef struct {
    rt_runner *runner;
    const rt_scenario *subject;
    const rt_observations *others;
    bool backwards;
    rt_error *err;
    rt_work_end end;

    /* Of one experiment. */
    int64_t turn, others_left, subjects_left;
    uint64_t fingerprint;
} experiment;

static int64_t index_at(const experiment *self, int64_t turn)
{
    return self->backwards ? self->others->count - 1 - turn : turn;
}

static bool is_subject(const experiment *self, const rt_scenario *scenario)
{
    return scenario->index == self->subject->index &&
           rt_str_equal(scenario->entry, self->subject->entry) &&
           rt_str_equal(scenario->rule, self->subject->rule) &&
           rt_str_equal(scenario->given, self->subject->given);
}

static rt_feed next_in_turn(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    experiment *self = context;
    (void)tag;
    while (self->others_left > 0) {
        rt_observation other;
        self->others_left--;
        rt_feed feed =
            self->others->get(self->others->context, index_at(self, self->turn++), &other, err);
        if (feed == RT_FEED_FAILED)
            return feed;
        if (feed == RT_FEED_SCENARIO && !is_subject(self, &other.scenario)) {
            *scenario = other.scenario;
            return feed;
        }
    }
    *scenario = *self->subject;
    return self->subjects_left-- > 0 ? RT_FEED_SCENARIO : RT_FEED_NOTHING;
}

static bool take_last(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    experiment *self = context;
    (void)tag;
    (void)err;
    self->fingerprint = rt_compare_fingerprint(&self->others->options, traces[0]);
    return true;
}

/* The fingerprint of the subject's last trace. After a stop or an error, nothing more is played. */
static uint64_t play_after(experiment *self, int64_t others, int64_t subjects)
{
    if (self->end != RT_WORK_DONE)
        return self->fingerprint;
    self->turn = 0;
    self->others_left = others;
    self->subjects_left = subjects;
    rt_pool_restart(self->runner->pools[0]);
    self->end = rt_runner_play(self->runner, (rt_task){next_in_turn, take_last, self}, self->err);
    return self->fingerprint;
}

/* The fewest others after which the subject is not as it is alone, or 0 if that cannot be shown. */
static int64_t find_culprit(experiment *self, uint64_t alone)
{
    int64_t same = 0, other = self->others->count;
    if (other == 0 || play_after(self, other, 1) == alone)
        return 0;
    while (other - same > 1) {
        int64_t middle = same + (other - same) / 2;
        *(play_after(self, middle, 1) == alone ? &same : &other) = middle;
    }
    for (int i = 0; i < CONFIRMATIONS; i++)
        if (play_after(self, same, 1) != alone || play_after(self, other, 1) == alone)
            return 0;
    return other;
}

static bool leaks_into_itself(experiment *self, uint64_t alone)
{
    for (int i = 0; i < CONFIRMATIONS; i++)
        if (play_after(self, 0, 2) == alone)
            return false;
    return true;
}

static void name_leak(experiment *self, uint64_t alone, rt_arena *arena, rt_flaky_cause *cause)
{
    for (int way = 0; way < 2; way++) {
        rt_observation culprit;
        self->backwards = way;
        int64_t count = find_culprit(self, alone);
        if (count == 0 || self->end != RT_WORK_DONE)
            continue;
        int64_t index = index_at(self, count - 1);
        rt_feed feed = self->others->get(self->others->context, index, &culprit, self->err);
        if (feed == RT_FEED_FAILED)
            self->end = RT_WORK_FAILED;
        if (feed == RT_FEED_SCENARIO)
            *cause =
                (rt_flaky_cause){RT_CAUSE_LEAK, index, rt_scenario_name(arena, &culprit.scenario)};
        return;
    }
    if (leaks_into_itself(self, alone))
        *cause = (rt_flaky_cause){RT_CAUSE_LEAK, -1, "the same scenario"};
}

static void find_cause(experiment *self, uint64_t seen, rt_arena *arena, rt_flaky_cause *cause)
{
    uint64_t alone = play_after(self, 0, 1);
    if (alone == seen && seen == RT_CRASHED) {
        cause->kind = RT_CAUSE_OWN_CRASH;
        return;
    }
    for (int i = 1; i < TIMES_ALONE; i++) {
        if (play_after(self, 0, 1) != alone) {
            cause->kind = RT_CAUSE_PROCESS;
            return;
        }
    }
    name_leak(self, alone, arena, cause);
}

rt_work_end rt_find_flaky_cause(rt_runner *runner, const rt_observation *subject,
                                const rt_observations *others, rt_arena *arena,
                                rt_flaky_cause *cause, rt_error *err)
{
    rt_arena own = {0};
    const rt_scenario scenario = rt_scenario_copy(&own, &subject->scenario);
    experiment self = {
        .runner = runner, .subject = &scenario, .others = others, .err = err, .end = RT_WORK_DONE};
    *cause = (rt_flaky_cause){0};
    rt_pool_use_one_process(runner->pools[0], true);
    find_cause(&self, subject->fingerprint, arena, cause);
    rt_pool_use_one_process(runner->pools[0], false);
    rt_arena_free(&own);
    if (self.end != RT_WORK_DONE)
        *cause = (rt_flaky_cause){0};
    return self.end;
}

const char *rt_flaky_cause_text(rt_arena *arena, const rt_flaky_cause *cause)
{
    if (cause->kind == RT_CAUSE_LEAK)
        return rt_format(arena,
                         "\nstate leaks between scenarios: it comes out otherwise once %s has run "
                         "in the same process\nreset that state, or give each scenario a process "
                         "of its own with --isolate",
                         cause->culprit_name);
    return cause->kind == RT_CAUSE_PROCESS ? "\neven alone it varies from one process to the next: "
                                             "look for the order of a set or a "
                                             "hash, an address, a clock or an unseeded generator"
                                           : "";
}
