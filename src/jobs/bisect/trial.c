/* Games are played one at a time, since a trial ends at the first few that show its goal. */
#include "jobs/bisect/trial.h"

#include "core/dice.h"
#include "core/progress.h"
#include "jobs/check/leaf_check.h"
#include "jobs/check/wording.h"
#include "model/replay.h"
#include "search/reload.h"
#include "search/stated.h"

/* A trial has four times the games in which its goal showed five times. A build that is as prone to
 * it gets through once in 5^5 = 3,125 times. */
enum { SIGHTINGS = 5, TIMES_THE_GAMES = 4 };

/* The sightings are looked for in so many times the sample, which has at least so many games. That
 * finds them for nearly all that a sample is likely to show. */
enum { MOST_SAMPLES = 50, SMALLEST_SAMPLE = 20 };

/* A chance that a sample only just excludes is four times as far out in 16 times the sample. */
enum { TIMES_THE_SAMPLES = 16 };

/* One build at work on one case. */
typedef struct {
    const rt_check *check;
    const rt_case *golden;
    rt_runner build;
    rt_pool *loader; /* once a state is to be loaded */
    rt_buf text;
    rt_arena scratch; /* for the last game, of which the rest tell */
    rt_trace trace;
    rt_showing showing;
    const char *flaw; /* for a failure */
} player;

RT_MUST_USE static bool open_player(player *self, const rt_check *check, const rt_engine *engine,
                                    const rt_case *golden, rt_error *err)
{
    *self = (player){check, golden, .build.pools = {rt_pool_open(engine, err)}};
    return self->build.pools[0] != NULL;
}

static void close_player(player *self)
{
    rt_pool_free(self->build.pools[0]);
    rt_pool_free(self->loader);
    rt_buf_free(&self->text);
    rt_arena_free(&self->scratch);
}

static void judge_leaf(player *self)
{
    rt_arena *arena = &self->scratch;
    const rt_leaf leaf = {&self->trace, rt_trace_steps(arena, &self->trace),
                          .weight = &(rt_fraction){0}};
    const rt_words flaws = rt_leaf_check(arena, self->golden, &leaf).flaws;
    self->flaw = flaws.count ? flaws.at[0] : NULL;
}

static void judge_property(player *self, const rt_entry *entry)
{
    rt_arena *arena = &self->scratch;
    const rt_stated *stated = self->golden->stated;
    const rt_game game = rt_game_of(arena, &self->trace);
    const rt_stated_finding found = rt_stated_judge(arena, stated, entry, &game);
    self->showing = found.held ? RT_SHOWS_HOLDING : RT_SHOWS_NOTHING;
    if (!found.is_broken)
        return;
    const rt_scope scope = rt_game_scope(&game, found.step);
    self->flaw = rt_format(
        arena, "%s is broken in step %zu: %s", rt_stated_kind_names[stated->kind], found.step,
        found.error ? found.error : rt_expr_explain(stated->when, stated->holds, &scope, arena));
}

RT_MUST_USE static bool judge_loads(player *self, rt_error *err)
{
    rt_arena *arena = &self->scratch;
    rt_pool **loader = &self->loader;
    if (!*loader && !(*loader = rt_pool_open(rt_pool_engine(self->build.pools[0]), err)))
        return false;
    rt_reload_test test = {&self->build, self->loader, .arena = arena};
    bool ok = rt_reload_game(&test, &self->trace.scenario, err) == RT_WORK_DONE;
    self->showing = test.loads ? RT_SHOWS_HOLDING : RT_SHOWS_NOTHING;
    if (test.failures)
        self->flaw = rt_format(arena, "a loaded game differs in: %s",
                               rt_words_join(arena, test.flaws, ", "));
    rt_arena_free(&test.example.arena);
    return ok;
}

RT_MUST_USE static bool play(player *self, const rt_scenario *scenario, const rt_entry *entry,
                             rt_error *err)
{
    const rt_stated *stated = self->golden->stated;
    const rt_trace *traces[2];
    if (rt_runner_play_one(&self->build, scenario, traces, err) != RT_WORK_DONE)
        return false;
    rt_arena_reset(&self->scratch);
    self->trace = rt_trace_copy(&self->scratch, traces[0]);
    self->showing = RT_SHOWS_NOTHING;
    self->flaw = NULL;
    if (rt_trace_is_fault(&self->trace))
        self->flaw = self->trace.message.at;
    else if (!stated)
        judge_leaf(self);
    else if (stated->kind != RT_SAVE_AND_LOAD)
        judge_property(self, entry);
    else if (!judge_loads(self, err))
        return false;
    if (self->flaw)
        self->showing = RT_SHOWS_FAILURE;
    return true;
}

/* Plays the entry's games from `*index` on, or the case's own under other seeds than a check's.
 * Stops at `end`, or just past a game that shows the goal. */
RT_MUST_USE static bool play_until(player *self, rt_showing goal, const rt_entry *entry,
                                   int64_t *index, int64_t end, rt_error *err)
{
    rt_arena arena = {0};
    rt_scenario game = entry ? (rt_scenario){0} : rt_case_scenario(&arena, self->golden);
    bool ok = true;
    for (self->showing = RT_SHOWS_NOTHING; ok && self->showing != goal && *index < end; ++*index) {
        game.seed = rt_dice_mix(~(uint64_t)*index);
        ok = (!entry ||
              rt_entry_scenario(self->check->corpus, entry, *index, &self->text, &game, err)) &&
             play(self, &game, entry, err);
        rt_progress("playing beyond the sample", *index, end);
    }
    rt_arena_free(&arena);
    return ok;
}

static int64_t first_index(const rt_trial *trial)
{
    return trial->entry ? trial->entry->count : 0;
}

/* Judges the case by a sample of this size, even if it could be enumerated. */
RT_MUST_USE static bool judge_sample(player *self, int64_t samples, rt_verdict *verdict,
                                     rt_error *err)
{
    const rt_enumeration_limits limits = {
        .budget = 1, .samples = samples, .is_budget_chosen = true, .are_samples_chosen = true};
    *verdict = (rt_verdict){.golden = self->golden};
    return rt_judge_all(&self->build, limits, &verdict, 1, "sampling", self->check->arena, err) ==
           RT_WORK_DONE;
}

rt_showing rt_trial_goal_for(const rt_verdict *verdict)
{
    bool is_property = verdict->golden->stated != NULL;
    if (verdict->status == RT_PASSED)
        return is_property || !verdict->exact ? RT_SHOWS_FAILURE : RT_SHOWS_NOTHING;
    bool is_untested = is_property && verdict->status == RT_FAILED && !verdict->example &&
                       verdict->leaves == 0 && !verdict->nondeterministic;
    return is_untested ? RT_SHOWS_HOLDING : RT_SHOWS_NOTHING;
}

/* With its moves and dice, so that it is the same game where a sample's would fall otherwise. A
 * case's own pins must stay as they are. */
static void set_example(const player *self, const rt_trace *trace, const rt_entry *entry,
                        rt_trial *trial)
{
    rt_scenario *example = RT_NEW(self->check->arena, rt_scenario, 1);
    *example =
        rt_trace_repeat(self->check->arena, trace,
                        rt_runner_forces_dice(&self->build) && !rt_case_forces_dice(self->golden));
    trial->example = example;
    trial->entry = entry;
}

/* A check does not keep the games in which a property held. */
RT_MUST_USE static bool find_holding(player *self, rt_trial *trial, rt_error *err)
{
    const rt_corpus *corpus = self->check->corpus;
    for (size_t i = 0; i < corpus->entry_count && !trial->example; i++) {
        const rt_entry *entry = &corpus->entries[i];
        if (!rt_entry_is_under(entry, self->golden))
            continue;
        if (!play_until(self, RT_SHOWS_HOLDING, entry, &(int64_t){0}, entry->count, err))
            return false;
        if (self->showing == RT_SHOWS_HOLDING)
            set_example(self, &self->trace, entry, trial);
    }
    return true;
}

RT_MUST_USE static bool count_games(player *self, int64_t sample, rt_trial *trial, rt_error *err)
{
    int64_t index = first_index(trial),
            end = index + MOST_SAMPLES * RT_MAX(sample, SMALLEST_SAMPLE);
    int sightings = 0;
    for (; sightings < SIGHTINGS && index < end; sightings += self->showing == trial->goal)
        if (!play_until(self, trial->goal, trial->entry, &index, end, err))
            return false;
    trial->is_decisive = sightings == SIGHTINGS;
    trial->games = (index - first_index(trial)) * (trial->is_decisive ? TIMES_THE_GAMES : 1);
    return true;
}

/* The smaller the sample that shows a wrong chance, the smaller the trial can be. */
RT_MUST_USE static bool count_samples(player *self, int64_t sample, rt_trial *trial, rt_error *err)
{
    for (int64_t part = TIMES_THE_SAMPLES; part >= 1 && !trial->is_decisive; part /= 4) {
        rt_verdict verdict;
        int64_t samples = RT_MAX(sample / part, 1);
        if (!judge_sample(self, samples, &verdict, err))
            return false;
        trial->is_decisive = verdict.status != RT_PASSED;
        trial->games = TIMES_THE_SAMPLES * samples;
    }
    return true;
}

bool rt_trial_plan(const rt_check *check, const rt_engine *engine, const rt_verdict *own,
                   const rt_verdict *other, rt_trial *trial, rt_error *err)
{
    player self;
    *trial = (rt_trial){.golden = own->golden, .goal = rt_trial_goal_for(other)};
    bool ok = open_player(&self, check, engine, own->golden, err);
    if (ok && own->example)
        set_example(&self, own->example, own->entry, trial);
    else if (ok && trial->goal == RT_SHOWS_HOLDING)
        ok = find_holding(&self, trial, err);
    if (ok && trial->example)
        ok = count_games(&self, trial->entry ? trial->entry->count : other->leaves, trial, err);
    else if (ok && !own->golden->stated)
        ok = count_samples(&self, RT_MAX(own->exact ? 0 : own->leaves, other->leaves), trial, err);
    else
        trial->is_decisive = true; /* no game could overturn it */
    close_player(&self);
    return ok;
}

/* Of two lists as text, either of which may be empty. */
static bool is_subset(rt_arena *arena, rt_str part, rt_str whole)
{
    rt_table items = {.arena = arena};
    RT_EACH (item, whole.len ? rt_json_parse(arena, whole) : NULL)
        rt_table_put(&items, rt_value_json(arena, item))->value = &items;
    RT_EACH (item, part.len ? rt_json_parse(arena, part) : NULL)
        if (!rt_table_get(&items, rt_value_json(arena, item)))
            return false;
    return true;
}

/* Whether the last game had no move and no roll but those that its scenario lays down. */
static bool was_followed(player *self)
{
    if (self->trace.status != RT_OK || !rt_runner_forces_dice(&self->build))
        return false;
    const rt_scenario *asked = &self->trace.scenario,
                      played = rt_trace_repeat(&self->scratch, &self->trace, true);
    return is_subset(&self->scratch, played.forced, asked->forced) &&
           is_subset(&self->scratch, played.preferred, asked->preferred);
}

/* By the last game. */
static void overturn(const player *self, const rt_entry *entry, rt_verdict *verdict)
{
    rt_arena *arena = self->check->arena;
    rt_trace *example = RT_NEW(arena, rt_trace, 1);
    *example = rt_trace_copy(arena, &self->trace);
    *verdict = (rt_verdict){.golden = self->golden,
                            .status = !self->flaw                       ? RT_PASSED
                                      : example->status == RT_CRASHED   ? RT_CASE_CRASHED
                                      : example->status == RT_TIMED_OUT ? RT_CASE_TIMED_OUT
                                                                        : RT_FAILED,
                            .nondeterministic = example->fault_cause == RT_NOT_REPEATABLE,
                            .example = example,
                            .entry = entry};
    if (self->flaw)
        verdict->failure = verdict->message =
            rt_format(arena, "%s\nthis is a game beyond the sample\n%s", self->flaw,
                      rt_game_in_words(arena, example));
}

/* Where the goal is too rare to count on, the example alone decides, if it was the same game. */
RT_MUST_USE static bool play_games(player *self, const rt_trial *trial, rt_verdict *verdict,
                                   rt_trial_end *end, rt_error *err)
{
    if (!play(self, trial->example, trial->entry, err))
        return false;
    if (self->showing == trial->goal) {
        *end = RT_OVERTURNED_BY_EXAMPLE;
    } else {
        int64_t index = first_index(trial);
        *end = was_followed(self) ? RT_TRIAL_UPHELD : *end;
        if (!play_until(self, trial->goal, trial->entry, &index, index + trial->games, err))
            return false;
        *end = self->showing == trial->goal ? RT_OVERTURNED_BY_GAMES : *end;
    }
    if (self->showing == trial->goal)
        overturn(self, trial->entry, verdict);
    return true;
}

RT_MUST_USE static bool play_samples(player *self, const rt_trial *trial, rt_verdict *verdict,
                                     rt_trial_end *end, rt_error *err)
{
    rt_verdict again;
    if (!judge_sample(self, trial->games, &again, err))
        return false;
    if (again.status != RT_PASSED) {
        *verdict = again;
        *end = RT_OVERTURNED_BY_GAMES;
    }
    return true;
}

bool rt_trial_run(const rt_check *check, const rt_engine *engine, const rt_trial *trial,
                  rt_verdict *verdict, rt_trial_end *end, rt_error *err)
{
    bool is_open = rt_trial_goal_for(verdict) == trial->goal;
    *end = trial->is_decisive || !is_open ? RT_TRIAL_UPHELD : RT_TRIAL_UNDECIDED;
    if (!is_open || (!trial->example && trial->games <= verdict->leaves))
        return true;
    player self;
    bool ok = open_player(&self, check, engine, trial->golden, err) &&
              (trial->example ? play_games : play_samples)(&self, trial, verdict, end, err);
    close_player(&self);
    return ok;
}
