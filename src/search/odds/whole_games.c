/* An ignored draw is left to the seed. That it makes no difference is tested afterwards: some games
 * are played again with their other draws as they were, and the ignored ones varied. */
#include "search/odds/whole_games.h"

#include "core/dice.h"
#include "core/digest.h"
#include "core/lookup.h"
#include "model/game.h"
#include "model/moves.h"
#include "model/replay.h"
#include "search/odds/tally.h"
#include "search/odds/witness.h"

#include <inttypes.h>

enum { KEPT_GAMES = 32, TEST_STEPS = 20000, MOST_TESTS = 2000, FEWEST_TESTS = 64 };

/* A game with an ignored draw. */
typedef struct {
    rt_steps witnesses;
    uint64_t digest;
    const char *values;
} kept_game;

typedef struct {
    const rt_whole_games *job;
    rt_odds_tally *tallies; /* for each step that is answered */
    size_t tally_count;
    RT_ARRAY(kept_game) kept;
    uint64_t seen;
} counting;

typedef struct {
    const rt_odds_question *question;
    const rt_whole_games *jobs;
    counting *countings;
    rt_arena *arena, own, scratch;
    rt_buf text;

    counting *tested;
    size_t tests_left;
    uint64_t lots;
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

/* What the answer takes from a game, as text. */
static const char *describe_values(follower *self, const counting *c, const rt_game *game)
{
    rt_words parts = {0};
    for (size_t i = 0; i < c->tally_count; i++) {
        const rt_expr_result *results = values_at(self, game, step_of(c, i), c->job->answer);
        for (size_t k = 0; k < self->question->expressions.count; k++)
            rt_words_add(&self->scratch, &parts,
                         !results ? "rejected"
                         : results[k].status != RT_EXPR_DONE
                             ? "no value"
                             : rt_value_json(&self->scratch, results[k].value).at);
    }
    return rt_words_join(&self->scratch, parts, ", ");
}

static uint64_t digest_of(follower *self, const rt_game *game)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < game->steps.count; i++)
        digest = rt_witness_digest(digest + 1, &game->steps.at[i], self->question->ignored_draws,
                                   &self->text);
    return digest;
}

static void keep_game(follower *self, counting *c, const rt_game *game)
{
    bool has_ignored = false;
    for (size_t i = 0; i < game->steps.count; i++)
        has_ignored |=
            rt_witness_ignored(&game->steps.at[i], self->question->ignored_draws).at != NULL;
    c->seen += has_ignored;
    size_t slot = c->kept.count < KEPT_GAMES ? c->kept.count
                                             : (size_t)rt_dice_scale(rt_dice_mix(c->seen), c->seen);
    if (!has_ignored || slot >= KEPT_GAMES)
        return;
    kept_game *kept =
        slot == c->kept.count ? RT_PUSH(&self->own, c->kept.at, c->kept.count) : &c->kept.at[slot];
    *kept = (kept_game){{RT_NEW(&self->own, rt_step, game->steps.count), game->steps.count},
                        digest_of(self, game),
                        rt_format(&self->own, "%s", describe_values(self, c, game))};
    for (size_t i = 0; i < game->steps.count; i++)
        kept->witnesses.at[i] = rt_witness_of(&self->own, &game->steps.at[i]);
}

static rt_visit visit(void *state, const rt_leaf *leaf)
{
    const visiting *visitor = state;
    follower *self = visitor->owner;
    counting *c = visitor->counting;
    rt_odds_answer *answer = c->job->answer;
    rt_arena_reset(&self->scratch);
    const rt_game game = rt_game_of_steps(&self->scratch, leaf->trace, leaf->steps);
    answer->tells_ending |= leaf->trace->is_over && c->job->scenario->step_count > 1;
    if (leaf->trace->status == RT_REJECTED && !answer->rejection.at)
        answer->rejection = rt_str_copy(self->arena, leaf->trace->message);
    for (size_t i = 0; i < c->tally_count && !answer->error; i++) {
        rt_odds_tally *tally = &c->tallies[i];
        const rt_expr_result *results = values_at(self, &game, step_of(c, i), answer);
        if (results)
            rt_odds_tally_add(tally, results, leaf->weight, &self->scratch);
        else
            rt_fraction_add(tally->arena, &tally->rejected, leaf->weight);
        if (results && !(leaf->trace->is_over && step_of(c, i) + 1 >= game.finished))
            rt_fraction_add(tally->arena, &tally->not_ended, leaf->weight);
    }
    if (self->question->ignored_draws.count && !answer->error)
        keep_game(self, c, &game);
    return answer->error ? RT_VISIT_NO_MORE : RT_VISIT_MORE;
}

static void end(void *state, const rt_enumerated *result)
{
    const visiting *self = state;
    const counting *c = self->counting;
    rt_arena *arena = self->owner->arena;
    rt_odds_answer *answer = c->job->answer;
    answer->enumerated = rt_enumerated_copy(arena, result);
    if (c->job->obstacle && !result->exact)
        answer->enumerated.why_sampled = c->job->obstacle;
    else if (!result->exact && strstr(result->why_sampled, "--budget"))
        answer->enumerated.why_sampled =
            rt_format(arena, "%s; %s", result->why_sampled,
                      c->job->scenario->step_count > 1 && c->job->scenario->forced.len == 0
                          ? "with play.state or --state, games that reach the same state are merged"
                          : "a chance or a pick has fewer branches than a roll, and --ignore-draws "
                            "leaves rolls out");
    for (size_t i = 0; i < c->tally_count && result->leaves > 0 &&
                       (result->exact || self->owner->question->limits.samples);
         i++)
        *RT_PUSH(arena, answer->steps.at, answer->steps.count) =
            rt_odds_tally_finish(&c->tallies[i], arena);
}

static void overturn(void *context, size_t index, const rt_enumerated *result)
{
    const follower *self = context;
    const rt_enumerated copy = rt_enumerated_copy(self->arena, result);
    self->jobs[index].answer->enumerated.fault = copy.fault;
    self->jobs[index].answer->enumerated.unstable = copy.unstable;
}

static rt_feed next_test(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    follower *self = context;
    const counting *c = self->tested;
    (void)err;
    if (self->tests_left == 0 || rt_odds_answer_is_spoilt(c->job->answer))
        return RT_FEED_NOTHING;
    kept_game *kept = *tag = &c->kept.at[--self->tests_left % c->kept.count];
    rt_arena_reset(&self->scratch);
    *scenario = *c->job->scenario;
    scenario->seed = rt_dice_mix(++self->lots);
    scenario->preferred = rt_steps_as_preferred(&self->scratch, kept->witnesses);
    self->text.len = 0;
    rt_buf_putc(&self->text, '[');
    for (uint32_t i = 0; i < kept->witnesses.count; i++)
        rt_witness_write(&kept->witnesses.at[i], i, self->question->ignored_draws, &self->lots,
                         &self->text);
    rt_buf_putc(&self->text, ']');
    scenario->forced = rt_buf_str(&self->text);
    return RT_FEED_SCENARIO;
}

static const char *describe_dice(rt_arena *arena, rt_steps steps)
{
    rt_words parts = {0};
    for (size_t i = 0; i < steps.count; i++)
        rt_words_add(arena, &parts, rt_witness_text(arena, &steps.at[i]));
    return rt_words_join(arena, parts, "; ");
}

static bool take_test(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    follower *self = context;
    const kept_game *kept = tag;
    rt_odds_answer *answer = self->tested->job->answer;
    (void)err;
    if (rt_odds_answer_is_spoilt(answer))
        return true;
    if (rt_trace_is_fault(traces[0])) {
        answer->enumerated.fault =
            rt_enumerated_copy(self->arena, &(rt_enumerated){.fault = traces[0]}).fault;
        return true;
    }
    rt_arena_reset(&self->scratch);
    const rt_game game = rt_game_of(&self->scratch, traces[0]);
    const char *values = describe_values(self, self->tested, &game);
    if (!answer->error &&
        (strcmp(values, kept->values) != 0 || digest_of(self, &game) != kept->digest))
        answer->unsound = rt_format(
            self->arena,
            "an ignored draw affects the answer\n%.600s\n  gives %.200s\n%.600s\n  gives %.200s\n"
            "leave it out of --ignore-draws",
            describe_dice(&self->scratch, kept->witnesses), kept->values,
            describe_dice(&self->scratch, game.steps), values);
    return true;
}

RT_MUST_USE static rt_work_end follow(const rt_builds *build, const rt_odds_question *question,
                                      rt_enumeration_limits limits, const rt_whole_games *jobs,
                                      size_t count, rt_arena *arena, rt_error *err)
{
    follower self = {.question = question, .jobs = jobs, .arena = arena};
    self.countings = RT_NEW(&self.own, counting, count);
    const rt_enumeration enumeration = {.scenario = scenario_of,
                                        .begin = begin,
                                        .visit = visit,
                                        .restart = restart,
                                        .end = end,
                                        .overturn = overturn,
                                        .context = &self,
                                        .count = count,
                                        .phase = count > 1 ? "working out odds" : NULL,
                                        .ignored_draws = question->ignored_draws,
                                        .skips_rechecks = question->ignored_draws.count > 0};
    rt_work_end ending = rt_enumerate(build, limits, &enumeration, err);
    for (size_t i = 0; i < count && ending == RT_WORK_DONE; i++) {
        self.tested = &self.countings[i];
        size_t affordable = TEST_STEPS / count / jobs[i].scenario->step_count;
        self.tests_left = RT_MIN(RT_MAX(affordable, FEWEST_TESTS), MOST_TESTS);
        if (self.tested->kept.count && jobs[i].answer->enumerated.exact)
            ending = rt_drive(build, (rt_task){next_test, take_test, &self}, err);
    }
    rt_arena_free(&self.own);
    rt_arena_free(&self.scratch);
    rt_buf_free(&self.text);
    return ending;
}

rt_work_end rt_whole_game_odds(const rt_builds *build, const rt_odds_question *question,
                               const rt_whole_games *jobs, size_t count, rt_arena *arena,
                               rt_error *err)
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
        end = follow(build, question, limits, jobs + first, last - first, arena, err);
    }
    return end;
}
