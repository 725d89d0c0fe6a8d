/* From the tallies of a rule's games to verdicts. A property passes only if it was put to the test,
 * none of its games crashed, and the engine proved deterministic. */
#include "jobs/check/properties.h"

#include "input/template_query.h"
#include "jobs/check/long_example.h"
#include "jobs/check/witness.h"
#include "jobs/check/wording.h"
#include "model/replay.h"

/* A game may have no state before the end of a round, and has none once it is rejected. */
enum { ASKED_ENTRIES = 32, ASKED_GAMES = 16, ASKED_STEPS = 64 };

typedef struct {
    rt_runner build;
    bool saves, has_timed_out;
    bool is_cut_short; /* the last game ended, was rejected or crashed within the steps asked for */
} state_search;

/* Plays the game's first steps, and saves after each. A crash that only saving causes shows that
 * there is a state. */
RT_MUST_USE static bool ask_for_state(state_search *self, const rt_scenario *game, size_t steps,
                                      rt_error *err)
{
    const rt_trace *traces[2];
    rt_arena arena = {0};
    rt_scenario start = rt_scenario_part(&arena, game, 0, steps);
    start.save = rt_save_steps(&arena, 0, start.step_count);
    bool ok = rt_runner_play_one(&self->build, &start, traces, err) == RT_WORK_DONE;
    self->saves = ok && traces[0]->states.len > 0;
    start.save = (rt_str){0};
    if (ok && !self->saves && rt_trace_is_fault(traces[0])) {
        ok = rt_runner_play_one(&self->build, &start, traces, err) == RT_WORK_DONE;
        self->saves = ok && !rt_trace_is_fault(traces[0]);
    }
    self->has_timed_out = ok && traces[0]->status == RT_TIMED_OUT;
    self->is_cut_short =
        ok && (traces[0]->status != RT_OK || traces[0]->steps_begun < start.step_count);
    rt_arena_free(&arena);
    return ok;
}

static bool is_settled(const state_search *self)
{
    return self->saves || self->has_timed_out;
}

/* The first step is asked for alone, since a later crash would lose its state. */
RT_MUST_USE static bool ask_entry(state_search *self, const rt_corpus *corpus,
                                  const rt_entry *entry, rt_error *err)
{
    rt_buf text = {0};
    int64_t index = 0;
    bool ok;
    const int64_t most_steps = self->build.steps + ASKED_STEPS;
    do {
        rt_scenario game;
        ok = rt_entry_scenario(corpus, entry, index, &text, &game, err) &&
             ask_for_state(self, &game, 1, err);
        if (ok && !is_settled(self) && !self->is_cut_short && game.step_count > 1)
            ok = ask_for_state(self, &game, ASKED_STEPS, err);
    } while (ok && !is_settled(self) && self->is_cut_short && self->build.steps < most_steps &&
             ++index < RT_MIN(entry->count, ASKED_GAMES));
    rt_buf_free(&text);
    return ok;
}

bool rt_rule_saves_state(const rt_corpus *corpus, rt_pool *pool, rt_str rule, bool *saves,
                         rt_error *err)
{
    state_search self = {.build = {.pools = {pool}}};
    size_t asked = 0;
    for (size_t i = 0; i < corpus->entry_count && asked < ASKED_ENTRIES && !is_settled(&self);
         i++) {
        if (!rt_str_equal(corpus->entries[i].rule, rule))
            continue;
        if (!ask_entry(&self, corpus, &corpus->entries[i], err))
            return false;
        asked++;
    }
    *saves = self.saves;
    return true;
}

bool rt_rule_has_second_step(const rt_corpus *corpus, rt_str rule)
{
    for (size_t i = 0; i < corpus->entry_count; i++)
        if (rt_str_equal(corpus->entries[i].rule, rule) &&
            rt_longest_game(corpus->entries[i].steps) > 1)
            return true;
    return false;
}

static rt_game_fault *first_fault(const rt_games *games, const rt_property_tally *tally)
{
    for (size_t i = 0; i < games->faults.count; i++)
        if (rt_entry_is_under(games->faults.at[i].witness.entry, tally->verdict->golden))
            return &games->faults.at[i];
    return NULL;
}

/* A line that names every different fault among the property's games. */
static const char *name_faults(const rt_games *games, const rt_property_tally *tally)
{
    rt_words keys = {0};
    RT_FOR_EACH (rt_game_fault, fault, games->faults)
        if (rt_entry_is_under(fault->witness.entry, tally->verdict->golden))
            rt_words_add_once(games->check->arena, &keys, fault->key);
    rt_words_sort(keys);
    return rt_words_join(games->check->arena, keys, "; ");
}

static void set_example(const rt_games *games, rt_verdict *verdict, const rt_witness *witness)
{
    rt_arena *arena = games->check->arena;
    rt_trace *example = RT_NEW(arena, rt_trace, 1);
    *example = rt_trace_copy(arena, witness->example.traces);
    verdict->example = example;
    verdict->has_bots = rt_pool_has_bots(games->build.pools[0]) ||
                        (games->check->example && games->check->example->choosing == RT_EVENLY);
    verdict->entry = witness->entry;
    verdict->is_shrunk = witness->is_shrunk;
    verdict->is_out_of_budget = witness->is_out_of_budget;
    verdict->log =
        rt_str_copy(arena, example->log.len ? example->log : witness->example.traces[1].log);
    verdict->message =
        rt_format(arena, "%s\n%s", verdict->message, rt_witness_origin(arena, witness));
}

/* A property that is broken shows that, and one that is not shows a crash among its games. */
static void give_verdict(const rt_games *games, const rt_property_tally *tally)
{
    rt_arena *arena = games->check->arena;
    rt_verdict *verdict = tally->verdict;
    const rt_game_fault *fault = first_fault(games, tally);
    rt_word_verdict(arena, tally);
    if (tally->games_broken)
        set_example(games, verdict, &tally->witness);
    if (!fault)
        return;
    const rt_trace *trace = fault->witness.example.traces;
    const char *faults = name_faults(games, tally);
    verdict->nondeterministic = trace->fault_cause == RT_NOT_REPEATABLE;
    verdict->exact = false;
    verdict->failure =
        verdict->failure ? rt_format(arena, "%s; %s", faults, verdict->failure) : faults;
    if (tally->games_broken)
        return;
    verdict->status = trace->status == RT_CRASHED ? RT_CASE_CRASHED : RT_CASE_TIMED_OUT;
    verdict->message = rt_str_copy(arena, trace->message).at;
    set_example(games, verdict, &fault->witness);
}

/* Where every property over a crash is broken too, no case shows the crash. */
static void report_unshown_fault(rt_check *check, const rt_games *games, const rt_game_fault *fault)
{
    RT_FOR_EACH (rt_property_tally, tally, games->tallies)
        if (!tally->games_broken && first_fault(games, tally) == fault)
            return;
    rt_arena *arena = check->arena;
    const rt_trace *trace = fault->witness.example.traces;
    const rt_node *node = fault->witness.entry->node;
    rt_problem *problem = rt_problems_add(arena, &check->problems, "a game of %s/%s %s\n%s\n%s",
                                          games->rule.at, fault->witness.entry->id.at,
                                          trace->status == RT_CRASHED ? "crashed" : "timed out",
                                          trace->message.at, rt_game_in_words(arena, trace));
    *problem = (rt_problem){problem->message, node->file->path, node->line, true,
                            .log = rt_str_copy(arena, trace->log)};
}

static void overturn(rt_arena *arena, rt_verdict *verdict, const rt_flaky *flaky)
{
    const char *failure = rt_flaky_headline(arena, flaky, "the engine");
    *verdict =
        (rt_verdict){.golden = verdict->golden,
                     .status = RT_FAILED,
                     .nondeterministic = true,
                     .failure = failure,
                     .message = rt_format(arena, "%s: %s", failure, rt_flaky_text(arena, flaky))};
}

RT_MUST_USE static bool judge_rule(rt_check *check, rt_games *games, rt_error *err)
{
    if (!rt_games_play(games, err))
        return false;
    for (size_t i = 0; i < games->tallies.count; i++) {
        rt_property_tally *tally = &games->tallies.at[i];
        rt_game_fault *fault = first_fault(games, tally);
        if ((tally->games_broken && !rt_witness_shrink(games, tally, &tally->witness, err)) ||
            (fault && !rt_witness_shrink(games, tally, &fault->witness, err)))
            return false;
    }
    rt_flaky flaky;
    if (!rt_games_confirm(games, &flaky, err))
        return false;
    RT_FOR_EACH (rt_property_tally, tally, games->tallies) {
        const rt_case *property = tally->verdict->golden;
        if (flaky.again)
            overturn(check->arena, tally->verdict, &flaky);
        else
            give_verdict(games, tally);
        if (check->studies_examples && !rt_long_example_study(games, tally, err))
            return false;
        if (property->stated->kind == RT_SOMETIMES)
            *RT_PUSH(check->arena, games->coverage.sometimes.at, games->coverage.sometimes.count) =
                (rt_sometimes_count){property->name, tally->held, tally->games_held};
    }
    RT_FOR_EACH (rt_game_fault, fault, games->faults)
        if (fault->witness.is_shrunk && !flaky.again)
            report_unshown_fault(check, games, fault);
    rt_error bad_exit;
    if (games->loader && !rt_pool_finish(games->loader, &bad_exit))
        rt_problems_add_error(check->arena, &check->problems, &bad_exit);
    *RT_PUSH(check->arena, check->coverage.at, check->coverage.count) = games->coverage;
    return true;
}

bool rt_properties_judge(rt_check *check, rt_pool *pool, size_t engine, rt_error *err)
{
    rt_table rules = {.arena = check->arena};
    for (rt_check_row *row = check->rows; row && row < check->rows + check->row_count; row++) {
        const rt_case *property = row->verdict.golden;
        if (row->engine != engine || !property->stated || row->verdict.status == RT_SKIPPED)
            continue;
        rt_table_entry *slot = rt_table_put(&rules, property->rule);
        rt_games *games = slot->value =
            slot->value ? slot->value : RT_NEW(check->arena, rt_games, 1);
        games->check = check;
        games->build.pools[0] = pool;
        games->rule = games->coverage.rule = property->rule;
        games->coverage.engine = check->engines[engine].label;
        *RT_PUSH(check->arena, games->tallies.at, games->tallies.count) =
            (rt_property_tally){.verdict = &row->verdict};
    }
    bool ok = true;
    for (size_t i = 0; ok && i < rules.count; i++) {
        ok = judge_rule(check, rules.entries[i].value, err);
        rt_games_free(rules.entries[i].value);
    }
    return ok;
}
