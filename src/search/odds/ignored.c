/* A leaf is the same if it gives the caller the same answer, and makes the same other draws. */
#include "search/odds/ignored.h"

#include "core/reservoir.h"
#include "search/odds/witness.h"

enum {
    KEPT_LEAVES = 32,   /* to vary, as a sample of all */
    TEST_STEPS = 20000, /* as many as test a state */
    MOST_TESTS = 2000,  /* of one scenario: shows an effect of 1 roll in 500 */
    FEWEST_TESTS = 64,  /* however long the games are */
};

typedef struct {
    const rt_ignored_sample *sample;
    const rt_enumeration *enumeration;
    rt_scenario scenario;
    size_t tests_left;
    bool is_overturned;
    rt_runner runner;
    rt_arena scratch;
} tester;

static uint64_t digest_of(rt_steps steps, rt_words ignored)
{
    rt_buf scratch = {0};
    uint64_t digest = rt_steps_digest(steps, ignored, &scratch);
    rt_buf_free(&scratch);
    return digest;
}

void rt_ignored_sample_offer(rt_ignored_sample *sample, const rt_enumeration *enumeration,
                             const rt_leaf *leaf, rt_arena *arena, rt_arena *scratch)
{
    rt_steps steps = leaf->steps;
    bool has_ignored = false;
    for (size_t i = 0; i < steps.count; i++)
        has_ignored |= rt_witness_ignored(&steps.at[i], enumeration->ignored_draws).at != NULL;
    sample->seen += has_ignored;
    size_t count = sample->kept.count;
    size_t slot = rt_reservoir_slot(sample->seen, KEPT_LEAVES, 0);
    if (!has_ignored || slot >= KEPT_LEAVES)
        return;
    rt_ignored_leaf *kept = slot == count ? RT_APPEND(arena, sample->kept) : &sample->kept.at[slot];
    const char *answer = enumeration->answer(enumeration->context, sample->index, leaf, scratch);
    kept->witnesses = rt_witnesses_of(arena, steps);
    for (size_t i = 0; i < steps.count;
         i++) /* an ignored draw in a pool is varied like any other */
        kept->witnesses.at[i].pooled = NULL;
    kept->digest = digest_of(kept->witnesses, enumeration->ignored_draws);
    kept->answer = rt_format(arena, "%s", answer);
}

static rt_feed next_test(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    tester *self = context;
    (void)err;
    if (self->tests_left == 0 || self->is_overturned)
        return RT_FEED_NOTHING;
    rt_ignored_leaf *kept = *tag =
        &self->sample->kept.at[--self->tests_left % self->sample->kept.count];
    rt_arena_reset(&self->scratch);
    rt_script script = rt_script_of(&self->scratch, &self->scenario);
    script.start.seed = rt_runner_random(&self->runner);
    for (size_t i = 0; i < kept->witnesses.count; i++)
        rt_witness_pin(&kept->witnesses.at[i], self->enumeration->ignored_draws, &self->runner,
                       &script, i);
    *scenario = rt_script_write(&self->scratch, &script);
    scenario->save = self->scenario.save;
    return RT_FEED_SCENARIO;
}

static const char *describe_dice(rt_arena *arena, rt_steps steps)
{
    rt_words parts = {0};
    for (size_t i = 0; i < steps.count; i++)
        rt_words_add(arena, &parts, rt_witness_text(arena, &steps.at[i]));
    return rt_words_join(arena, parts, "; ");
}

/* NULL if the trace is as the kept leaf was. */
static const char *describe_change(tester *self, const rt_ignored_leaf *kept, const rt_trace *trace)
{
    const rt_enumeration *caller = self->enumeration;
    rt_arena *scratch = &self->scratch;
    const rt_leaf leaf = {trace, .steps = rt_trace_steps(scratch, trace)};
    const char *answer = caller->answer(caller->context, self->sample->index, &leaf, scratch);
    if (strcmp(answer, kept->answer) == 0 &&
        digest_of(leaf.steps, caller->ignored_draws) == kept->digest)
        return NULL;
    return rt_format(scratch,
                     "an ignored draw affects the answer\n%.600s\n  gives %.200s\n%.600s\n"
                     "  gives %.200s\nleave it out of the ignored draws",
                     describe_dice(scratch, kept->witnesses), kept->answer,
                     describe_dice(scratch, leaf.steps), answer);
}

static bool take_test(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    tester *self = context;
    rt_enumerated result = {0};
    (void)err;
    if (self->is_overturned)
        return true;
    rt_arena_reset(&self->scratch);
    if (rt_trace_is_fault(traces[0]))
        result.fault = traces[0];
    else
        result.unsound = describe_change(self, tag, traces[0]);
    self->is_overturned = result.fault || result.unsound;
    if (self->is_overturned)
        self->enumeration->overturn(self->enumeration->context, self->sample->index, &result);
    return true;
}

rt_work_end rt_ignored_sample_test(const rt_ignored_sample *sample, rt_runner *build,
                                   const rt_enumeration *enumeration, rt_error *err)
{
    if (sample->kept.count == 0)
        return RT_WORK_DONE;
    rt_arena arena = {0};
    tester self = {
        .sample = sample, .enumeration = enumeration, .runner = rt_runner_side(build, 0)};
    self.scenario = enumeration->scenario(enumeration->context, sample->index, &arena, &(bool){0});
    size_t affordable = TEST_STEPS / enumeration->count / self.scenario.step_count;
    self.tests_left = RT_MIN(RT_MAX(affordable, FEWEST_TESTS), MOST_TESTS);
    rt_work_end end = rt_runner_play(&self.runner, (rt_task){next_test, take_test, &self}, err);
    rt_arena_free(&arena);
    rt_arena_free(&self.scratch);
    return end;
}
