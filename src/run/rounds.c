/* A round has two passes. The second plays from the start those games that the first played in a
 * shorter way, and that are to be confirmed. So traces come in a fixed order, though not always in
 * the order of their games. */
#include "run/rounds.h"

#include "core/array.h"
#include "run/checkpoints.h"

typedef struct {
    rt_scenario scenario;
    void *tag;
    rt_shortcut shortcut;
    bool is_due; /* in this pass */
} planned_game;

struct rt_round {
    rt_runner *runner;
    rt_search search;
    RT_ARRAY(planned_game) games;
    int64_t reserved;
    size_t next;
    bool is_second_pass;
    rt_arena arena;
};

int64_t rt_round_steps_left(const rt_round *round)
{
    return rt_runner_steps_left(round->runner) - round->reserved;
}

size_t rt_round_size(const rt_round *round)
{
    return round->games.count;
}

bool rt_round_add(rt_round *round, const rt_scenario *scenario, void *tag)
{
    int64_t price = rt_runner_price(round->runner, scenario->step_count);
    if (price > rt_round_steps_left(round))
        return false;
    round->reserved += price;
    *RT_PUSH(&round->arena, round->games.at, round->games.count) =
        (planned_game){rt_scenario_copy(&round->arena, scenario), tag, .is_due = true};
    return true;
}

static bool is_to_be_confirmed(rt_runner *runner, const rt_shortcut *shortcut,
                               const rt_trace *const traces[2], rt_is_finding *is_finding,
                               void *context)
{
    if (!shortcut->is_in_doubt || traces[0]->fault_cause == RT_NOT_REPEATABLE)
        return false;
    return rt_checkpoints_want_test(runner->checkpoints) || rt_trace_is_fault(traces[0]) ||
           (traces[1] && !rt_trace_same(traces[0], traces[1])) ||
           (is_finding && is_finding(context, traces));
}

static rt_feed next_game(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    rt_round *self = context;
    (void)err;
    while (self->next < self->games.count) {
        planned_game *game = *tag = &self->games.at[self->next++];
        if (!game->is_due)
            continue;
        *scenario = self->is_second_pass ? game->scenario : game->shortcut.request;
        return RT_FEED_SCENARIO;
    }
    return RT_FEED_NOTHING;
}

static bool take_game(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    rt_round *self = context;
    planned_game *game = tag;
    rt_checkpoints *checkpoints = self->runner->checkpoints;
    if (self->is_second_pass)
        rt_checkpoints_test(checkpoints, &game->shortcut, traces);
    else
        rt_checkpoints_complete(checkpoints, &game->shortcut, &game->scenario, traces);
    game->is_due =
        !self->is_second_pass && is_to_be_confirmed(self->runner, &game->shortcut, traces,
                                                    self->search.is_finding, self->search.context);
    if (game->is_due && self->search.preview)
        self->search.preview(self->search.context, traces, game->tag);
    return game->is_due || self->search.take(self->search.context, traces, game->tag, err);
}

RT_MUST_USE static rt_work_end play_round(rt_round *self, rt_error *err)
{
    rt_runner *runner = self->runner;
    rt_checkpoints_make_room(runner->checkpoints);
    for (size_t i = 0; i < self->games.count; i++)
        self->games.at[i].shortcut =
            rt_checkpoints_shorten(runner->checkpoints, &self->arena, &self->games.at[i].scenario);
    rt_work_end end = RT_WORK_DONE;
    for (int pass = 0; pass < 1 + (runner->checkpoints != NULL) && end == RT_WORK_DONE; pass++) {
        self->next = 0;
        self->is_second_pass = pass;
        end = rt_runner_play(runner, (rt_task){next_game, take_game, self}, err);
    }
    return end;
}

rt_work_end rt_runner_search(rt_runner *runner, rt_search search, rt_error *err)
{
    rt_round round = {.runner = runner};
    rt_work_end end = RT_WORK_DONE;
    while (end == RT_WORK_DONE && !rt_runner_has_given_up(runner)) {
        rt_arena_reset(&round.arena);
        round = (rt_round){runner, search, .arena = round.arena};
        if (!search.plan(search.context, &round, err))
            end = RT_WORK_FAILED;
        else if (round.games.count == 0)
            break;
        else
            end = play_round(&round, err);
    }
    rt_arena_free(&round.arena);
    return end;
}

rt_work_end rt_runner_try(rt_runner *runner, const rt_scenario *scenario, rt_is_finding *is_finding,
                          void *context, const rt_trace *traces[2], rt_error *err)
{
    rt_arena arena = {0};
    rt_checkpoints_make_room(runner->checkpoints);
    rt_shortcut shortcut = rt_checkpoints_shorten(runner->checkpoints, &arena, scenario);
    rt_work_end end = rt_runner_play_one(runner, &shortcut.request, traces, err);
    if (end == RT_WORK_DONE)
        rt_checkpoints_complete(runner->checkpoints, &shortcut, scenario, traces);
    if (end == RT_WORK_DONE && is_to_be_confirmed(runner, &shortcut, traces, is_finding, context) &&
        (end = rt_runner_play_one(runner, scenario, traces, err)) == RT_WORK_DONE)
        rt_checkpoints_test(runner->checkpoints, &shortcut, traces);
    rt_arena_free(&arena);
    return end;
}
