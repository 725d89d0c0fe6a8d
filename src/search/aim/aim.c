/* Only so many changes are aimed at as the budget has a few games for, so an edit with thousands
 * costs no more than a small one. */
#include "search/aim/aim.h"

#include "core/progress.h"
#include "model/replay.h"
#include "run/rounds.h"
#include "search/aim/variation.h"

#include <math.h>

enum {
    ROUND = 8,           /* games: enough to keep a few engines busy */
    GAMES_FOR_A_TRY = 4, /* of the longest, which are many more of the usual length */
    MOST_TARGETS = 256,  /* since each keeps games in memory */
    NEW_GAME_ONE_IN = 3, /* all that are kept may share one bad start */
    BLIND_GAMES = 4,     /* for a change of which nothing is known, and nothing shows */
};

typedef struct {
    rt_target *target;
    rt_nearest_games nearest;
    int64_t planned; /* steps, in this round */
} pursuit;

typedef struct {
    pursuit *of;
    rt_scenario whole;
} planned_game;

typedef struct {
    rt_aim *request;
    rt_runner *runner;
    rt_aimed_inputs inputs;
    RT_ARRAY(pursuit) pursuits;
    planned_game round[ROUND];
    int64_t games;
    rt_arena plans, scratch;
    rt_buf text;
} aimer;

static size_t below(const aimer *self, size_t count)
{
    return rt_runner_random_below(self->runner, count);
}

static bool has_a_lead(const aimer *self, const rt_target *target)
{
    const rt_code_change *change = &self->request->reach->edit->changes.at[target->change];
    return target->nearest >= 0 || rt_aimed_inputs_have(&self->inputs, target->change) ||
           self->request->reach->sides[rt_change_side(change)].views[target->change].lines.count;
}

static pursuit *choose_pursuit(aimer *self)
{
    pursuit *chosen = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < self->pursuits.count; i++) {
        pursuit *it = &self->pursuits.at[i];
        double share = self->request->share(self->request->context, it->target);
        if (share <= 0 || (it->target->games >= BLIND_GAMES && !it->nearest.count &&
                           !has_a_lead(self, it->target)))
            continue;
        double cost = (double)(it->target->steps + it->planned + 1) / share;
        chosen = cost < least ? it : chosen;
        least = fmin(cost, least);
    }
    return chosen;
}

static bool is_announced(const aimer *self, const rt_entry *entry)
{
    return rt_greeting_has_rule(rt_pool_greeting(self->runner->pools[RT_BEFORE]), entry->rule) &&
           rt_greeting_has_rule(rt_pool_greeting(self->runner->pools[RT_AFTER]), entry->rule);
}

/* Some entry's rule is on both sides, or there would have been no sample. Only bots may reach the
 * end of a game, so once they have had their share, half of the games are theirs from the sample.
 */
RT_MUST_USE static bool make_new_game(aimer *self, const pursuit *of, rt_scenario *whole,
                                      rt_error *err)
{
    const rt_corpus *corpus = self->request->sample->corpus;
    const rt_target *target = of->target;
    bool is_first = target->nearest >= 0 && target->games == 0;
    const rt_entry *entry = target->nearest >= 0 && (is_first || below(self, 2))
                                ? rt_corpus_entry_at(corpus, target->nearest)
                                : rt_aimed_inputs_choose_entry(&self->inputs, target->change);
    while (!is_announced(self, entry))
        entry = &corpus->entries[(size_t)(entry - corpus->entries + 1) % corpus->entry_count];
    int64_t index = is_first ? target->nearest - entry->first : entry->count + self->games;
    bool has_bots = rt_pool_has_bots(self->runner->pools[RT_BEFORE]);
    bool is_by_bots = has_bots && !is_first && self->request->bot_games-- > 0;
    bool is_sampled = is_first || (has_bots && !is_by_bots && entry->count && below(self, 2));
    if (is_sampled && !is_first)
        index = (int64_t)below(self, (size_t)entry->count);
    if (is_sampled ? !rt_source_get(self->request->sample, entry->first + index, whole, err)
                   : !rt_entry_scenario(corpus, entry, index, &self->text, whole, err))
        return false;
    whole->choosing = is_by_bots ? RT_AS_RULE_SAYS : RT_EVENLY;
    *whole = rt_scenario_copy(&self->plans, whole);
    *whole = rt_scenario_part(&self->plans, whole, 0, 2 * self->request->longest_game);
    whole->number = is_sampled ? entry->first + index : entry->first;
    if (!is_sampled)
        rt_aimed_inputs_vary(
            &self->inputs, &self->plans,
            (rt_input_variation){target->change, .named = (double)(1 + below(self, 3)) / 4}, whole);
    return true;
}

/* Half of the new games are cut short, since most changes that show at all show early. */
RT_MUST_USE static bool plan_game(aimer *self, planned_game *game, rt_scenario *scenario,
                                  rt_error *err)
{
    pursuit *of = game->of;
    const rt_approach *approach =
        below(self, NEW_GAME_ONE_IN) ? rt_nearest_games_choose(&of->nearest, self->runner) : NULL;
    if (approach) {
        rt_script script = rt_vary_approach(&self->inputs, &self->plans, of->target->change,
                                            approach, &game->whole);
        game->whole.index = script.start.index =
            rt_corpus_entry_of(self->request->sample->corpus, &game->whole)->count + self->games;
        game->whole = rt_scenario_copy(&self->plans, &game->whole);
        script.start.choosing = RT_EVENLY;
        *scenario = rt_script_write(&self->plans, &script);
        return true;
    }
    if (!make_new_game(self, of, &game->whole, err))
        return false;
    size_t length = game->whole.step_count;
    while (of->target->games > 0 && length > 2 && below(self, 2))
        length = (length + 1) / 2;
    *scenario = rt_scenario_part(&self->plans, &game->whole, 0, length);
    return true;
}

static bool plan_round(void *context, rt_round *round, rt_error *err)
{
    aimer *self = context;
    rt_progress("aiming", self->runner->steps, self->runner->budget);
    rt_arena_reset(&self->plans);
    for (size_t i = 0; i < self->pursuits.count; i++)
        self->pursuits.at[i].planned = 0;
    while (rt_round_size(round) < ROUND && self->games < self->request->most_games) {
        planned_game *game = &self->round[rt_round_size(round)];
        rt_scenario scenario;
        if (!(game->of = choose_pursuit(self)))
            break;
        if (!plan_game(self, game, &scenario, err))
            return false;
        if (!rt_round_add(round, &scenario, game))
            break;
        game->of->planned += rt_runner_price(self->runner, scenario.step_count);
        game->of->target->games++;
        self->games++;
    }
    return true;
}

static bool take_game(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    aimer *self = context;
    const planned_game *game = tag;
    const rt_aim *request = self->request;
    const rt_trace *old = traces[RT_BEFORE];
    (void)err;
    game->of->target->steps += rt_trace_cost(old) + rt_trace_cost(traces[RT_AFTER]);
    const rt_aim_verdict verdict = request->take(request->context, game->of->target, traces);
    if (rt_trace_is_fault(old))
        return true;
    rt_arena_reset(&self->scratch);
    const rt_steps steps = rt_trace_steps(&self->scratch, old);
    const rt_aimed_game seen = {
        &game->whole,
        old,
        RT_MIN(verdict.agreeing + verdict.shows_change, old->steps_begun),
        verdict.shows_change && old->steps_begun > 0,
        rt_reach_hits(request->reach, &self->scratch, traces),
        rt_mentions_in(request->names, &self->scratch, &old->scenario, steps)};
    rt_nearest_games_add(&game->of->nearest, self->runner, &self->scratch, &seen);
    return true;
}

/* Those with a lead come first, and of those the ones with the larger share. */
static void choose_targets(aimer *self, rt_arena *arena)
{
    rt_aim *aim = self->request;
    int64_t for_each =
        RT_MAX(rt_runner_price(self->runner, GAMES_FOR_A_TRY * aim->longest_game), 1);
    int64_t affordable =
        RT_MIN(rt_runner_steps_left(self->runner) / for_each, aim->most_games / ROUND);
    size_t room = (size_t)RT_MIN(RT_MAX(affordable, 2 * (int64_t)ROUND), MOST_TARGETS);
    for (int rank = 0; rank < 3; rank++) {
        for (size_t i = 0; i < aim->targets.count; i++) {
            rt_target *target = aim->targets.at[i];
            double share = aim->share(aim->context, target);
            if (share > 0 && rank == (!has_a_lead(self, target) ? 2 : share < 1) &&
                self->pursuits.count < room)
                *RT_PUSH(arena, self->pursuits.at, self->pursuits.count) =
                    (pursuit){target, .nearest.change = target->change};
        }
    }
}

rt_work_end rt_aim_run(rt_runner *runner, rt_aim *aim, rt_error *err)
{
    aimer self = {aim, runner,
                  .inputs = rt_aimed_inputs_of(aim->sample->corpus, aim->names, runner)};
    choose_targets(&self, aim->names->arena);
    rt_work_end end =
        rt_runner_search(runner, (rt_search){plan_round, take_game, .context = &self}, err);
    for (size_t i = 0; i < self.pursuits.count; i++)
        rt_nearest_games_free(&self.pursuits.at[i].nearest);
    rt_arena_free(&self.plans);
    rt_arena_free(&self.scratch);
    rt_buf_free(&self.text);
    return end;
}
