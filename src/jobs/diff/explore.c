/* The search follows the old side. Shards split the entries, and never one entry's search. */
#include "jobs/diff/explore.h"

typedef struct {
    rt_tally *tally;
    rt_sample *sample;
} exploring;

static void judge_game(void *context, const rt_trace *traces[2])
{
    const exploring *self = context;
    rt_sample_add_probe(self->sample, self->tally, traces, RT_FROM_EXPLORING);
}

rt_work_end rt_diff_explore(const rt_diff *diff, rt_tally *tally, rt_sample *sample,
                            rt_explored *explored, rt_error *err)
{
    rt_runner runner = rt_diff_runner(diff);
    const rt_corpus *corpus = diff->source->corpus;
    exploring self = {tally, sample};
    rt_work_end end = RT_WORK_DONE;
    for (size_t i = 0; i < corpus->entry_count && end == RT_WORK_DONE; i++) {
        const rt_exploration exploration = {corpus, &corpus->entries[i], diff->explore,
                                            .take = judge_game, .context = &self};
        if (rt_shard_has(diff->shard, (int64_t)i))
            end = rt_explore(&runner, &exploration, explored, err);
    }
    return end;
}
