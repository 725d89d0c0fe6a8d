/* Each game is unpacked once, for all its properties and for coverage. What a property sees does
 * not depend on which others are selected, so --only and --shard repeat a verdict exactly. */
#include "jobs/check/games.h"

#include "core/dice.h"
#include "core/progress.h"
#include "input/status_counts.h"
#include "input/template_query.h"
#include "model/replay.h"
#include "search/explore/explore.h"
#include "search/reload.h"
#include "search/source.h"
#include "search/stated.h"

enum {
    OBSERVATIONS = 256,         /* games that are played again, to test determinism */
    OBSERVED_STEPS = 1000,      /* in those, which five rounds then play */
    MOST_RELOADED_GAMES = 1000, /* of one entry */
};

typedef struct {
    rt_games *games;
    const rt_entry *entry;
    RT_ARRAY(rt_property_tally *) tallies; /* that are about the entry, while it is played */
    bool is_exploring, plays_example;
    rt_runner runner; /* for this entry, which is left after too many faults */
    bool has_left;
    int64_t index;
    int64_t observed_steps;
    rt_status_counts statuses;
    rt_coverage_counts coverage;
    RT_ARRAY(rt_scenario) covering; /* the explored games that cover all that was reached */
    rt_pins pins;                   /* of the games that may be saved and loaded */
    rt_arena scratch;
    rt_buf text;
} player;

static rt_stated_kind kind_of(const rt_property_tally *tally)
{
    return tally->verdict->golden->stated->kind;
}

/* Whether a property of this kind is about the entry. With NULL, any kind will do. */
static rt_property_tally *find_tally(const rt_games *games, const rt_entry *entry,
                                     const rt_stated_kind *kind)
{
    for (size_t i = 0; i < games->tallies.count; i++) {
        rt_property_tally *tally = &games->tallies.at[i];
        if (rt_entry_is_under(entry, tally->verdict->golden) && (!kind || kind_of(tally) == *kind))
            return tally;
    }
    return NULL;
}

static void set_witness(const player *self, rt_witness *witness, const rt_trace *trace)
{
    rt_example_set(&witness->example, (const rt_trace *[]){trace, NULL});
    witness->entry = self->entry;
    witness->is_explored = self->is_exploring;
    witness->is_given = self->plays_example;
}

static void note_fault(player *self, const rt_trace *trace, bool is_preferred)
{
    rt_games *games = self->games;
    rt_str key = rt_fault_key(&self->scratch, trace);
    for (size_t i = 0; i < games->faults.count; i++) {
        rt_witness *known = &games->faults.at[i].witness;
        if (known->entry != self->entry || !rt_str_equal(games->faults.at[i].key, key))
            continue;
        if (trace->fault_cause == RT_NOT_REPEATABLE ||
            (known->example.traces->fault_cause != RT_NOT_REPEATABLE &&
             trace->fault_cause != RT_NOT_RUN &&
             (is_preferred || rt_trace_cost(trace) < rt_trace_cost(known->example.traces))))
            set_witness(self, known, trace);
        return;
    }
    rt_game_fault *fault = RT_APPEND(games->check->arena, games->faults);
    fault->key = rt_str_copy(games->check->arena, key);
    set_witness(self, &fault->witness, trace);
}

static void count_finding(player *self, rt_property_tally *tally, const rt_game *game)
{
    const rt_stated *stated = tally->verdict->golden->stated;
    rt_stated_finding found = rt_stated_judge(&self->scratch, stated, self->entry, game);
    bool is_first = found.is_broken ? !tally->games_broken || found.step < tally->broken_at
                                    : stated->kind == RT_SOMETIMES && !tally->witness.entry;
    if (is_first && (found.is_broken || found.held)) {
        set_witness(self, &tally->witness, game->trace);
        tally->broken_at = found.step;
    }
    tally->held += found.held;
    tally->missed += found.missed;
    tally->games_held += found.held > 0;
    tally->games_broken += found.is_broken;
    tally->is_in_error |= found.error != NULL;
}

/* The first game of each entry, and an even part of the others. An explored one may have gone on
 * from a checkpoint, and so says nothing of determinism. */
static void observe(player *self, const rt_trace *trace)
{
    rt_games *games = self->games;
    const rt_scenario *scenario = &trace->scenario;
    int64_t wanted = RT_MAX(OBSERVATIONS, games->check->limits.rechecks);
    uint64_t place = rt_dice_scale(rt_dice_mix((uint64_t)(scenario->index + scenario->number)),
                                   (uint64_t)games->check->corpus->total);
    if (scenario->index > 0 && ((int64_t)place >= wanted || self->observed_steps > OBSERVED_STEPS))
        return;
    uint64_t fingerprint = rt_compare_fingerprint(&(rt_compare_options){0}, trace);
    self->observed_steps += rt_trace_cost(trace);
    *RT_PUSH(games->check->arena, games->observations.at, games->observations.count) =
        (rt_observation){rt_scenario_copy(games->check->arena, scenario),
                         .fingerprint = fingerprint};
}

static void take_game(void *context, const rt_trace *traces[2])
{
    player *self = context;
    const rt_trace *trace = traces[0];
    rt_arena_reset(&self->scratch);
    const rt_game game = rt_game_of(&self->scratch, trace);
    rt_coverage_add(&self->coverage, game.steps);
    if (rt_trace_is_fault(trace))
        note_fault(self, trace, false);
    else if (!self->is_exploring)
        observe(self, trace);
    for (size_t i = 0; i < self->tallies.count; i++) {
        rt_property_tally *tally = self->tallies.at[i];
        tally->games++;
        tally->steps += rt_trace_cost(trace);
        if (kind_of(tally) != RT_SAVE_AND_LOAD)
            count_finding(self, tally, &game);
    }
}

/* Whether the game would break a property, or be the first in which one holds. */
static bool is_finding(void *context, const rt_trace *const traces[2])
{
    player *self = context;
    rt_arena_reset(&self->scratch);
    const rt_game game = rt_game_of(&self->scratch, traces[0]);
    for (size_t i = 0; i < self->tallies.count; i++) {
        const rt_property_tally *tally = self->tallies.at[i];
        if (kind_of(tally) == RT_SAVE_AND_LOAD)
            continue;
        const rt_stated_finding found =
            rt_stated_judge(&self->scratch, tally->verdict->golden->stated, self->entry, &game);
        if (found.is_broken || (found.held && !tally->held))
            return true;
    }
    return false;
}

static rt_feed next_sampled(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    player *self = context;
    if (self->index == self->entry->count || self->has_left)
        return RT_FEED_NOTHING;
    if (!rt_entry_scenario(self->games->check->corpus, self->entry, self->index++, &self->text,
                           scenario, err) ||
        !rt_pool_can_run(self->games->build.pools[0], scenario, err))
        return RT_FEED_FAILED;
    *tag = self;
    return RT_FEED_SCENARIO;
}

static bool take_sampled(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    player *self = context;
    rt_rule_coverage *coverage = &self->games->coverage;
    if (self->has_left)
        return true;
    if (traces[0]->scenario.index < MOST_RELOADED_GAMES &&
        !rt_pins_add(&self->pins, traces[0], err))
        return false;
    rt_status_counts_add(&self->statuses, traces[0]);
    coverage->games++;
    coverage->steps += rt_trace_cost(traces[0]);
    coverage->rejected += traces[0]->status == RT_REJECTED;
    rt_progress("checking properties", traces[0]->scenario.number,
                self->games->check->corpus->total);
    take_game(self, traces);
    if ((self->has_left = rt_runner_has_given_up(&self->runner)))
        rt_pool_cancel(self->games->build.pools[0], tag);
    return true;
}

static void keep_covering(void *context, const rt_trace *trace)
{
    player *self = context;
    rt_arena *arena = self->games->check->arena;
    *RT_PUSH(arena, self->covering.at, self->covering.count) =
        rt_scenario_copy(arena, &trace->scenario);
}

RT_MUST_USE static bool play_entry(player *self, const rt_entry *entry, rt_explored *explored,
                                   rt_error *err)
{
    rt_games *games = self->games;
    const rt_check *check = games->check;
    self->entry = entry;
    self->tallies.count = 0;
    for (size_t i = 0; i < games->tallies.count; i++)
        if (rt_entry_is_under(entry, games->tallies.at[i].verdict->golden))
            self->tallies.at[self->tallies.count++] = &games->tallies.at[i];
    if (self->tallies.count == 0)
        return true;
    self->index = 0;
    self->is_exploring = self->has_left = false;
    self->runner = rt_runner_share(&games->build, rt_runner_steps_left(&games->build));
    if (rt_runner_play(&self->runner, (rt_task){next_sampled, take_sampled, self}, err) !=
        RT_WORK_DONE)
        return false;
    if (!rt_status_counts_check_entry(&self->statuses, entry, err)) {
        err->kind = RT_ERROR_UNFIT; /* another build may well accept them */
        return false;
    }
    if (check->explore == 0 || self->has_left)
        return true;
    const rt_exploration exploration = {
        .corpus = check->corpus,
        .entry = entry,
        .steps = check->explore,
        .asks_ending = find_tally(games, entry, &(rt_stated_kind){RT_FINALLY}) != NULL,
        .take = take_game,
        .is_finding = is_finding,
        .keep =
            find_tally(games, entry, &(rt_stated_kind){RT_SAVE_AND_LOAD}) ? keep_covering : NULL,
        .context = self};
    self->is_exploring = true;
    return rt_explore(&games->build, &exploration, explored, err) == RT_WORK_DONE;
}

static void take_example(player *self, const rt_trace *trace)
{
    const rt_game game = rt_game_of(&self->scratch, trace);
    for (size_t i = 0; i < self->games->tallies.count; i++) {
        rt_property_tally *tally = &self->games->tallies.at[i];
        const rt_case *property = tally->verdict->golden;
        if (!rt_entry_is_under(self->entry, property) || kind_of(tally) == RT_SAVE_AND_LOAD ||
            !rt_stated_judge(&self->scratch, property->stated, self->entry, &game).is_broken)
            continue;
        if (tally->games_broken == 0) {
            tally->games++;
            count_finding(self, tally, &game);
        }
        set_witness(self, &tally->witness, trace);
    }
    if (rt_trace_is_fault(trace))
        note_fault(self, trace, true);
}

/* The game of --example becomes the witness of whatever it fails. It is played beside the corpus
 * and not in its place, so that no property passes on the strength of one game. */
RT_MUST_USE static bool play_example(player *self, rt_error *err)
{
    rt_games *games = self->games;
    const rt_check *check = games->check;
    self->entry = check->example ? rt_corpus_entry_of(check->corpus, check->example) : NULL;
    if (!self->entry || !find_tally(games, self->entry, NULL))
        return true;
    const rt_trace *traces[2];
    rt_scenario scenario = *check->example;
    if (find_tally(games, self->entry, &(rt_stated_kind){RT_FINALLY})) /* to tell if it is over */
        scenario.save = rt_save_steps(&self->scratch, scenario.step_count - 1, 1);
    if (!rt_pool_can_run(games->build.pools[0], &scenario, err) ||
        rt_runner_play_one(&games->build, &scenario, traces, err) != RT_WORK_DONE)
        return false;
    self->is_exploring = false;
    self->plays_example = true;
    take_example(self, traces[0]);
    self->plays_example = false;
    return true;
}

/* The entry's covering games and its own take turns. */
RT_MUST_USE static bool reload_entry(player *self, const rt_entry *entry, rt_reload_test *test,
                                     rt_error *err)
{
    size_t next = 0;
    for (int64_t index = 0; index < MOST_RELOADED_GAMES && rt_reload_wants_more(test); index++) {
        rt_scenario scenario;
        while (next < self->covering.count &&
               !rt_str_equal(self->covering.at[next].entry, entry->id))
            next++;
        rt_progress("saving and loading", test->loads, 0);
        if (next < self->covering.count &&
            rt_reload_game(test, &self->covering.at[next++], err) != RT_WORK_DONE)
            return false;
        if (index < entry->count && (!rt_entry_scenario(self->games->check->corpus, entry, index,
                                                        &self->text, &scenario, err) ||
                                     !rt_pins_apply(&self->pins, &scenario, err) ||
                                     rt_reload_game(test, &scenario, err) != RT_WORK_DONE))
            return false;
    }
    return true;
}

static bool is_reloaded(const player *self, const rt_entry *entry)
{
    RT_FOR_EACH (rt_game_fault, fault, self->games->faults)
        if (fault->witness.entry == entry && fault->witness.example.traces->status == RT_TIMED_OUT)
            return false;
    return rt_str_equal(entry->rule, self->games->rule) && rt_longest_game(entry->steps) > 1;
}

/* As play_example(). Where the corpus fails too, the example changes no count. */
RT_MUST_USE static bool reload_example(player *self, rt_reload_test *test, rt_error *err)
{
    const rt_scenario *example = self->games->check->example;
    if (!example || !rt_str_equal(example->rule, self->games->rule))
        return true;
    rt_reload_test own = {&self->games->build, test->loader, .arena = test->arena};
    bool ok = rt_reload_game(&own, example, err) == RT_WORK_DONE;
    if (own.failures) {
        rt_example_set(&test->example,
                       (const rt_trace *[]){own.example.traces, own.example.traces + 1});
        if (test->failures == 0) {
            test->loads += own.loads;
            test->failures = own.failures;
            test->flaws = own.flaws;
        }
    }
    rt_arena_free(&own.example.arena);
    return ok;
}

/* The entries share the budget evenly, and each passes on what it leaves. */
RT_MUST_USE static bool reload_games(player *self, rt_property_tally *tally, rt_error *err)
{
    const rt_corpus *corpus = self->games->check->corpus;
    rt_games *games = self->games;
    if (!(games->loader = rt_pool_open(rt_pool_engine(games->build.pools[0]), err)))
        return false;
    rt_runner all = rt_runner_share(&games->build,
                                    rt_tally_budget(games, tally, RT_MAX(games->check->effort, 1)));
    rt_runner share;
    rt_reload_test test = {&share, games->loader, .arena = games->check->arena};
    int64_t entries = 0;
    for (size_t i = 0; i < corpus->entry_count; i++)
        entries += is_reloaded(self, &corpus->entries[i]);
    bool ok = true;
    for (size_t i = 0; ok && i < corpus->entry_count && entries > 0; i++) {
        if (!is_reloaded(self, &corpus->entries[i]))
            continue;
        share = rt_runner_share(&all, RT_MAX(rt_runner_steps_left(&all) / entries, 1));
        entries--;
        ok = reload_entry(self, &corpus->entries[i], &test, err);
    }
    ok = ok && reload_example(self, &test, err);
    tally->held = test.loads - test.failures;
    tally->missed = tally->games_broken = test.failures;
    tally->games_held = test.games;
    tally->flaws = test.flaws;
    tally->unsaved = test.unsaved;
    tally->witness.example = test.example;
    if (test.failures)
        tally->witness.entry = rt_corpus_entry_of(corpus, &test.example.traces->scenario);
    return ok;
}

bool rt_games_play(rt_games *games, rt_error *err)
{
    const rt_check *check = games->check;
    const rt_corpus *corpus = check->corpus;
    player self = {.games = games,
                   .tallies.at = RT_NEW(check->arena, rt_property_tally *, games->tallies.count),
                   .statuses = rt_status_counts_of(check->arena, corpus),
                   .coverage = rt_coverage_begin(check->arena)};
    rt_explored *explored = check->explore ? RT_NEW(check->arena, rt_explored, 1) : NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < corpus->entry_count; i++)
        ok = play_entry(&self, &corpus->entries[i], explored, err);
    self.pins.is_complete = self.pins.digest != 0;
    ok = ok && play_example(&self, err);
    for (size_t i = 0; ok && i < games->tallies.count; i++)
        if (kind_of(&games->tallies.at[i]) == RT_SAVE_AND_LOAD)
            ok = reload_games(&self, &games->tallies.at[i], err);
    if (explored)
        explored->kept = explored->uncovered = 0;
    games->coverage.explored = explored;
    games->coverage.reached = rt_coverage_end(&self.coverage);
    rt_arena_free(&self.scratch);
    rt_buf_free(&self.text);
    rt_pins_free(&self.pins);
    return ok;
}

void rt_games_free(rt_games *games)
{
    rt_pool_free(games->loader);
    for (size_t i = 0; i < games->tallies.count; i++)
        rt_arena_free(&games->tallies.at[i].witness.example.arena);
    for (size_t i = 0; i < games->faults.count; i++)
        rt_arena_free(&games->faults.at[i].witness.example.arena);
}
