/* The games go on with the log's moves. The first has the dice of the log's model, with which
 * whatever matters to the real game will show, and the others have dice of their own. */
#include "search/follow/alike.h"

#include "core/dice.h"
#include "core/digest.h"

enum { GAMES = 3, FURTHEST_STEPS = 64 };

typedef struct {
    rt_filter *filter;
    size_t span, sent, received;
    uint64_t seed, *digests; /* for each history, of how its games go on */
    rt_arena arena, scratch;
    rt_buf text;
} merging;

static size_t span_after(const rt_filter *filter, size_t step)
{
    return RT_MIN(filter->log->seen.count - step, RT_MAX(step, FURTHEST_STEPS));
}

int64_t rt_filter_merging_price(const rt_filter *filter)
{
    return GAMES * (int64_t)(filter->step + 1 + span_after(filter, filter->step + 1));
}

static rt_feed next_game(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    merging *self = context;
    const rt_filter *filter = self->filter;
    rt_arena *arena = &self->scratch;
    (void)tag;
    (void)err;
    if (self->sent == GAMES * filter->kept.count)
        return RT_FEED_NOTHING;
    size_t game = self->sent % GAMES;
    rt_arena_reset(arena);
    rt_script_step *steps = RT_NEW(arena, rt_script_step, self->span);
    for (size_t i = 0; i < self->span; i++) {
        const rt_step model = rt_steps_at(filter->log->model, filter->step + i);
        steps[i] = rt_log_script_step(arena, filter->log, filter->step + i);
        for (const rt_draw *it = model.draws;
             game == 0 && it && it < model.draws + model.draw_count; it++)
            *RT_PUSH(arena, steps[i].dice.at, steps[i].dice.count) =
                (rt_script_die){it->label, it->n, it->value};
    }
    *scenario = rt_history_go_on(arena, filter->log, filter->kept.at[self->sent++ / GAMES].history,
                                 false, steps, self->span);
    scenario->seed = rt_dice_mix(self->seed + game);
    scenario->save = (rt_str){0};
    return RT_FEED_SCENARIO;
}

static bool take_game(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    merging *self = context;
    uint64_t *digest = &self->digests[self->received++ / GAMES];
    (void)tag;
    (void)err;
    if (rt_trace_is_fault(traces[0]))
        rt_follower_note_fault(self->filter->follower, traces[0]);
    rt_arena_reset(&self->scratch);
    const rt_steps steps = rt_trace_steps(&self->scratch, traces[0]);
    rt_trace rest = {0};
    if (steps.count > self->filter->step)
        rt_steps_pack((rt_steps){steps.at + self->filter->step, steps.count - self->filter->step},
                      &rest, &self->scratch, &self->text);
    *digest =
        rt_dice_mix(*digest + rt_digest(rest.played)) + rt_digest(rest.cuts) + traces[0]->status;
    return true;
}

void rt_filter_merge_alike(rt_filter *filter)
{
    rt_follower *follower = filter->follower;
    if (filter->kept.count < 2 || rt_follower_has_states(follower) ||
        !rt_follower_can_go_on(follower))
        return;
    merging self = {.filter = filter,
                    .span = span_after(filter, filter->step),
                    .seed = rt_runner_random(&follower->runner)};
    self.digests = RT_NEW(&self.arena, uint64_t, filter->kept.count);
    follower->end =
        rt_runner_play(&follower->runner, (rt_task){next_game, take_game, &self}, follower->err);
    if (follower->end == RT_WORK_DONE)
        rt_filter_merge(filter, self.digests);
    rt_arena_free(&self.arena);
    rt_arena_free(&self.scratch);
    rt_buf_free(&self.text);
}
