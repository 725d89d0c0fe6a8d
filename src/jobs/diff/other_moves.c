#include "jobs/diff/other_moves.h"

#include "model/script.h"
#include "run/rounds.h"

enum {
    ROUND = 16,      /* games: enough to keep the engines busy */
    EVEN_STEPS = 16, /* by then the game is far from any that the bots play */
};

typedef struct {
    const rt_diff *diff;
    rt_tally *tally;
    rt_sample *sample;
    rt_runner *runner;
    int64_t tries_left;
    rt_arena scratch;
} searching;

bool rt_other_moves_apply(const rt_diff *diff)
{
    return rt_diff_has_two_engines(diff) && diff->source->pins->digest && diff->hunt_budget != 0 &&
           !diff->example && !diff->is_behind;
}

static rt_scenario vary(searching *self, const rt_scenario *game)
{
    rt_script script = rt_script_of(&self->scratch, game);
    size_t played = script.steps.count;
    while (played > 1 && !script.steps.at[played - 1].moves)
        played--;
    size_t kept = rt_runner_random_below(self->runner, played);
    script.steps.count = RT_MIN(script.steps.count, kept + EVEN_STEPS);
    for (size_t step = kept; step < script.steps.count; step++)
        script.steps.at[step].moves = NULL;
    script.start.choosing = RT_EVENLY;
    return rt_script_write(&self->scratch, &script);
}

static bool plan_round(void *context, rt_round *round, rt_error *err)
{
    searching *self = context;
    const rt_diff *diff = self->diff;
    size_t size = (size_t)rt_shard_size(diff->shard, diff->source->total);
    for (; self->tries_left > 0 && rt_round_size(round) < ROUND; self->tries_left--) {
        int64_t place = (int64_t)rt_runner_random_below(self->runner, size);
        rt_scenario game;
        if (!rt_diff_scenario(diff,
                              rt_shard_first(diff->shard) + place * rt_shard_stride(diff->shard),
                              &game, err))
            return false;
        if (!game.preferred.len || !rt_words_have(self->sample->rules, game.rule))
            continue;
        rt_arena_reset(&self->scratch);
        game = vary(self, &game);
        if (!rt_round_add(round, &game, NULL))
            break;
    }
    return true;
}

static bool take_game(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    const searching *self = context;
    (void)tag, (void)err;
    rt_sample_add_probe(self->sample, self->tally, traces, RT_FROM_EXPLORING);
    return true;
}

rt_work_end rt_other_moves_compare(const rt_diff *diff, rt_tally *tally, rt_sample *sample,
                                   rt_runner *runner, rt_error *err)
{
    searching self = {diff, tally, sample, runner, .tries_left = sample->compared};
    rt_work_end end =
        rt_runner_search(runner, (rt_search){plan_round, take_game, .context = &self}, err);
    rt_arena_free(&self.scratch);
    return end;
}
