/* The pool's watch takes in the lines, so nothing is kept of these games. */
#include "jobs/check/unjudged.h"

#include "core/progress.h"
#include "search/source.h"
#include "search/stated.h"

typedef struct {
    rt_check *check;
    const rt_entry *entry;
    rt_runner runner; /* which is given up after too many faults */
    int64_t index;
    bool has_left;
    rt_buf text;
} player;

static bool is_judged(const rt_check *check, size_t engine, const rt_entry *entry)
{
    for (size_t i = 0; i < check->row_count; i++) {
        const rt_verdict *verdict = &check->rows[i].verdict;
        if (check->rows[i].engine == engine && verdict->golden->stated &&
            verdict->status != RT_SKIPPED && rt_entry_is_under(entry, verdict->golden))
            return true;
    }
    return false;
}

static rt_feed next_game(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    player *self = context;
    if (self->index == self->entry->count || self->has_left)
        return RT_FEED_NOTHING;
    *tag = self;
    return rt_entry_scenario(self->check->corpus, self->entry, self->index++, &self->text, scenario,
                             err) &&
                   rt_pool_can_run(self->runner.pools[0], scenario, err)
               ? RT_FEED_SCENARIO
               : RT_FEED_FAILED;
}

static bool take_game(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    player *self = context;
    (void)err;
    if (self->has_left)
        return true;
    rt_progress("playing the corpus", traces[0]->scenario.number, self->check->corpus->total);
    self->check->unjudged_faults += rt_trace_is_fault(traces[0]);
    if ((self->has_left = rt_runner_has_given_up(&self->runner)))
        rt_pool_cancel(self->runner.pools[0], tag);
    return true;
}

bool rt_check_play_unjudged(rt_check *check, rt_pool *pool, size_t engine, rt_error *err)
{
    if (check->only.count || check->bases.count)
        return true;
    rt_runner build = {.pools = {pool}};
    bool ok = true;
    for (size_t i = 0; ok && i < check->corpus->entry_count; i++) {
        const rt_entry *entry = &check->corpus->entries[i];
        if (!rt_shard_has(check->shard, (int64_t)i) || is_judged(check, engine, entry) ||
            !rt_greeting_has_rule(rt_pool_greeting(pool), entry->rule))
            continue;
        player self = {check, entry,
                       .runner = rt_runner_share(&build, rt_runner_steps_left(&build))};
        ok = rt_runner_play(&self.runner, (rt_task){next_game, take_game, &self}, err) ==
             RT_WORK_DONE;
        rt_buf_free(&self.text);
    }
    return ok;
}
