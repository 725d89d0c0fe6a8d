/* An engine that replies with an error keeps running here, or a crash at one end of a range would
 * cost a restart for each scenario. Groups that are found after that are marked. */
#include "jobs/diff/probes.h"

#include "os/clock.h"
#include "run/budget.h"
#include "run/checkpoints.h"
#include "search/boundary/threshold.h"

enum {
    FEWEST_PROBES = 2000,     /* some sixty edges, at 33 probes for a wide range */
    MOST_PROBES = 50000,      /* by then the same edges come again */
    PROBES_PER_SCENARIO = 16, /* the ties of one scenario */
};

typedef struct {
    rt_tally *tally;
    rt_sample *sample;
    rt_probes *probes;
    rt_group_origin origin;
} probing;

bool rt_probes_apply(const rt_diff *diff)
{
    return rt_diff_has_two_engines(diff) && diff->source->corpus && diff->hunt_budget != 0 &&
           !diff->example;
}

static bool judge_probe(void *context, const rt_trace *traces[2])
{
    probing *self = context;
    rt_tallied tallied = rt_tally_add(self->tally, traces, self->origin);
    if (!tallied.group && !tallied.is_excused_by_draw)
        rt_changed_cuts_add(&self->sample->cuts, traces, self->origin, (rt_resumption){0});
    self->probes->differing += tallied.group != NULL;
    for (int side = 0; side < 2; side++)
        if (traces[side]->fault_cause == RT_ERROR_REPLY)
            self->origin = RT_FROM_PROBE_AFTER_ERROR;
    return tallied.is_excused_by_draw;
}

static void keep_probe(void *context, const rt_scenario *probe)
{
    const probing *self = context;
    rt_excused_add_probe(&self->sample->excused, probe);
}

rt_work_end rt_probes_compare(const rt_diff *diff, rt_tally *tally, rt_sample *sample,
                              rt_runner *runner, int64_t max_steps, rt_probes *probes,
                              rt_error *err)
{
    probing self = {tally, sample, probes, RT_FROM_PROBE};
    bool is_chosen = diff->hunt_budget != RT_HUNT_AS_FITS;
    int64_t usual =
        RT_MIN(RT_MAX(sample->compared * PROBES_PER_SCENARIO, FEWEST_PROBES), MOST_PROBES);
    const rt_boundary_search search = {
        .corpus = diff->source->corpus,
        .shard = diff->shard,
        .rules = sample->rules,
        .fields = diff->compare_options.fields,
        .max_probes = is_chosen ? diff->hunt_budget : rt_with_effort(usual, diff->effort),
        .longest_game = 2 * sample->runner.longest_game + RT_PROBE_LOOKAHEAD,
        .judge = judge_probe,
        .keep = keep_probe,
        .context = &self};

    rt_runner apart = rt_diff_runner(diff);
    rt_runner share = is_chosen ? rt_runner_share(&apart, rt_runner_steps_left(&apart))
                                : rt_runner_share(runner, max_steps);
    share.checkpoints = rt_checkpoints_open(&share);

    /* Examples that are waiting to be shrunk get half of the time. */
    if (share.deadline_us && tally->groups.by_key.count)
        share.deadline_us -= (share.deadline_us - rt_clock_us()) / 2;

    *probes = (rt_probes){0};
    rt_runner_survive_errors(&share, true);
    rt_work_end end = rt_boundary_run(&share, &search, &probes->counts, err);
    rt_runner_survive_errors(&share, false);
    if (rt_runner_has_given_up(&share))
        probes->gave_up = rt_runner_fault_words(&share);
    rt_checkpoints_free(share.checkpoints);
    return end;
}
