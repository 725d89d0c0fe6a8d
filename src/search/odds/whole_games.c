/* A game counts in one tally for each step that is asked about. */
#include "search/odds/whole_games.h"

#include "model/game.h"
#include "model/refusal.h"
#include "model/replay.h"
#include "search/odds/advice.h"
#include "search/odds/tally.h"

typedef struct {
    const rt_whole_games *job;
    rt_odds_tally *tallies; /* for each step that is answered */
    size_t tally_count;
} counting;

typedef struct {
    const rt_odds_question *question;
    const rt_whole_games *jobs;
    counting *countings;
    rt_arena *arena, own, scratch;
} follower;

typedef struct {
    follower *owner;
    counting *counting;
    rt_arena *arena;
} visiting;

static rt_scenario scenario_of(void *context, size_t index, rt_arena *arena, bool *one_seed)
{
    rt_scenario scenario = *((const follower *)context)->jobs[index].scenario;
    *one_seed = false;
    if (scenario.step_count > 1)
        scenario.save = rt_save_steps(arena, scenario.step_count - 1, 1);
    return scenario;
}

static void restart(void *state)
{
    const visiting *self = state;
    counting *c = self->counting;
    c->tallies = RT_NEW(self->arena, rt_odds_tally, c->tally_count);
    for (size_t i = 0; i < c->tally_count; i++)
        c->tallies[i] = rt_odds_tally_of(self->owner->question, self->arena);
}

static void *begin(void *context, size_t index, rt_arena *arena)
{
    follower *owner = context;
    visiting *self = RT_NEW(arena, visiting, 1);
    *self = (visiting){owner, &owner->countings[index], arena};
    *self->counting = (counting){
        .job = &owner->jobs[index],
        .tally_count = owner->question->by_step ? owner->jobs[index].scenario->step_count : 1};
    restart(self);
    return self;
}

/* The values of the game cut after a step. NULL if it is rejected by then, and after an error. */
static const rt_expr_result *values_at(follower *self, const rt_game *game, size_t step,
                                       rt_odds_answer *answer)
{
    if (step >= game->finished && game->trace->status == RT_REJECTED)
        return NULL;
    const rt_scope scope = rt_game_scope(game, RT_MIN(step, game->finished - (game->finished > 0)));
    return rt_odds_evaluate(self->question, &scope, &self->scratch, self->arena, &answer->error);
}

static size_t step_of(const counting *c, size_t tally)
{
    return c->job->scenario->step_count - c->tally_count + tally;
}

static const char *describe_values(void *context, size_t index, const rt_leaf *leaf,
                                   rt_arena *arena)
{
    follower *self = context;
    const counting *c = &self->countings[index];
    const rt_game game = rt_game_of_steps(arena, leaf->trace, leaf->steps);
    rt_words parts = {0};
    rt_arena_reset(&self->scratch);
    for (size_t i = 0; i < c->tally_count; i++) {
        const rt_expr_result *results = values_at(self, &game, step_of(c, i), c->job->answer);
        for (size_t k = 0; k < self->question->expressions.count; k++)
            rt_words_add(arena, &parts,
                         !results ? "rejected"
                         : results[k].status != RT_EXPR_DONE
                             ? "no value"
                             : rt_expr_exact_text(arena, results[k]).at);
    }
    /* The chance that the game has not ended is part of the answer too. */
    size_t ended = RT_MAX(game.finished, step_of(c, 0) + 1);
    if (leaf->trace->is_over && c->job->scenario->step_count > 1)
        rt_words_add(arena, &parts, rt_format(arena, "and is over within %zu steps", ended));
    return rt_words_join(arena, parts, ", ");
}

static rt_visit visit(void *state, const rt_leaf *leaf)
{
    const visiting *visitor = state;
    follower *self = visitor->owner;
    counting *c = visitor->counting;
    rt_odds_answer *answer = c->job->answer;
    rt_arena_reset(&self->scratch);
    const rt_game game = rt_game_of_steps(&self->scratch, leaf->trace, leaf->steps);
    const rt_unreduced weight = {*leaf->weight};
    answer->tells_ending |= leaf->trace->is_over && c->job->scenario->step_count > 1;
    if (leaf->trace->status == RT_REJECTED && !answer->rejection.at)
        answer->rejection = rt_trace_explained_message(self->arena, leaf->trace);
    for (size_t i = 0; i < c->tally_count && !answer->error; i++) {
        rt_odds_tally *tally = &c->tallies[i];
        const rt_expr_result *results = values_at(self, &game, step_of(c, i), answer);
        if (results)
            rt_odds_tally_add(tally, results, &weight, &self->scratch);
        else
            rt_unreduced_add(tally->arena, &tally->rejected, &weight);
        if (results && !(leaf->trace->is_over && step_of(c, i) + 1 >= game.finished))
            rt_unreduced_add(tally->arena, &tally->not_ended, &weight);
    }
    return answer->error ? RT_VISIT_NO_MORE : RT_VISIT_MORE;
}

static void end(void *state, const rt_enumerated *result)
{
    const visiting *self = state;
    const counting *c = self->counting;
    rt_arena *arena = self->owner->arena;
    rt_odds_answer *answer = c->job->answer;
    answer->enumerated = rt_enumerated_copy(arena, result);
    if (c->job->obstacle && result->why_sampled)
        answer->enumerated.why_sampled = c->job->obstacle;
    else if (result->why_sampled && strstr(result->why_sampled, "--budget"))
        answer->enumerated.why_sampled =
            rt_format(arena, "%s; %s", result->why_sampled,
                      c->job->scenario->step_count > 1 && c->job->scenario->forced.len == 0 &&
                              !answer->unsaved
                          ? "with play.state or --state, games that reach the same state are merged"
                          : rt_fewer_branches);
    for (size_t i = 0; i < c->tally_count && result->leaves > 0 &&
                       (!result->why_sampled || self->owner->question->limits.samples);
         i++)
        *RT_PUSH(arena, answer->steps.at, answer->steps.count) =
            rt_odds_tally_finish(&c->tallies[i], arena);
}

static void overturn(void *context, size_t index, const rt_enumerated *result)
{
    const follower *self = context;
    rt_enumerated_overturn(&self->jobs[index].answer->enumerated, result, self->arena);
}

RT_MUST_USE static rt_work_end follow(rt_runner *build, const rt_odds_question *question,
                                      rt_enumeration_limits limits, rt_dice_pools *pools,
                                      const rt_whole_games *jobs, size_t count, rt_arena *arena,
                                      rt_error *err)
{
    follower self = {.question = question, .jobs = jobs, .arena = arena};
    self.countings = RT_NEW(&self.own, counting, count);
    const rt_enumeration enumeration = {.scenario = scenario_of,
                                        .begin = begin,
                                        .visit = visit,
                                        .restart = restart,
                                        .end = end,
                                        .overturn = overturn,
                                        .answer = describe_values,
                                        .context = &self,
                                        .count = count,
                                        .phase = count > 1 ? "working out odds" : NULL,
                                        .ignored_draws = question->ignored_draws,
                                        .pools = pools};
    rt_work_end ending = rt_enumerate(build, limits, &enumeration, err);
    rt_arena_free(&self.own);
    rt_arena_free(&self.scratch);
    return ending;
}

rt_work_end rt_whole_game_odds(rt_runner *build, const rt_odds_question *question,
                               rt_dice_pools *pools, const rt_whole_games *jobs, size_t count,
                               rt_arena *arena, rt_error *err)
{
    rt_work_end end = RT_WORK_DONE;
    for (size_t first = 0, last; first < count && end == RT_WORK_DONE; first = last) {
        rt_enumeration_limits limits = question->limits;
        for (last = first; last < count && !jobs[last].obstacle == !jobs[first].obstacle;)
            last++;
        if (jobs[first].obstacle) {
            limits.budget = 0;
            limits.is_budget_chosen = true;
        }
        end = follow(build, question, limits, pools, jobs + first, last - first, arena, err);
    }
    return end;
}
