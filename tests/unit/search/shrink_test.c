/* The shrinker, on games that are played in this process. */
#include "inner.h"

#include "core/digest.h"
#include "input/template_query.h"
#include "model/replay.h"
#include "run/budget.h"
#include "search/shrink/dice.h"
#include "search/shrink/order.h"
#include "search/shrink/shrink.h"

/* A rule returns 0, or the number of the fault that shows in the step. */
typedef struct {
    rt_runner *runner;
    rt_table played;
    int64_t stops_after;
} watcher;

static rt_failure judge(const void *context, rt_arena *memory, const rt_trace *const traces[2])
{
    rt_steps steps = rt_trace_steps(memory, traces[0]);
    (void)context;
    for (size_t i = 0; i < steps.count; i++)
        if (rt_get_int(steps.at[i].outcome, "value"))
            return (rt_failure){rt_value_json(memory, steps.at[i].outcome), i};
    return (rt_failure){0};
}

static rt_str fault_of(rule *play, const rt_scenario *scenario)
{
    rt_trace trace = play_inner(play, scenario);
    return judge(NULL, &arena, (const rt_trace *[]){&trace, NULL}).key;
}

static rt_work_end play_once(void *context, const rt_scenario *scenario, const rt_trace *traces[2],
                             rt_error *error)
{
    watcher *self = context;
    size_t known = self->played.count;
    if (self->stops_after && (int64_t)known == self->stops_after)
        return RT_WORK_STOPPED;
    rt_table_put(&self->played,
                 rt_str_of(rt_format(&arena, "%llx%.*s%.*s%.*s", (unsigned long long)scenario->seed,
                                     RT_FMT(scenario->given), RT_FMT(scenario->steps),
                                     RT_FMT(scenario->forced))));
    REQUIRE(self->played.count > known, "played twice: %.*s", RT_FMT(scenario->steps));
    return rt_runner_play_one(self->runner, scenario, traces, error);
}

static const rt_corpus *corpus_of(const char *entry, uint64_t seed)
{
    return corpus_with(rt_format(&arena, "count: 100000, %s", entry), seed);
}

typedef struct {
    rt_scenario found, shrunk;
    rt_shrink_result result;
    int64_t games, steps; /* as the engine counted them */
} shrinking;

/* Shrinks the corpus's first scenario that fails. */
static shrinking shrink_within(rule *play, const rt_corpus *corpus, int64_t max_steps,
                               int64_t stops_after)
{
    shrinking done = {0};
    rt_buf text = {0};
    int64_t number = 0;
    do
        assert_true(number < corpus->total &&
                    rt_corpus_scenario(corpus, number++, &text, &done.found, &err));
    while (fault_of(play, &done.found).len == 0);
    done.found = rt_scenario_copy(&arena, &done.found);
    rt_buf_free(&text);

    inner_engine engine = {.play = play};
    rt_runner whole = {.pools = {open_inner(&engine)}}, runner = rt_runner_share(&whole, max_steps);
    watcher watch = {&runner, {.arena = &arena}, stops_after};
    const rt_shrink_problem problem = {.property = {.builds = 1, .judge = judge},
                                       .play = play_once,
                                       .context = &watch,
                                       .runner = &runner,
                                       .entry = corpus->entries,
                                       .rank = RT_NO_RANK};
    rt_trace trace = play_inner(play, &done.found);
    rt_example example = {0};
    rt_example_set(&example, (const rt_trace *[]){&trace, NULL});
    assert_true(rt_shrink(&problem, &example, &done.result, &err));
    done.shrunk = rt_scenario_copy(&arena, &example.traces->scenario);
    done.games = engine.games;
    done.steps = engine.steps;
    rt_arena_free(&example.arena);
    rt_pool_free(whole.pools[0]);

    assert_str(fault_of(play, &done.shrunk), fault_of(play, &done.found).at);
    assert_int_equal(runner.steps, done.steps);
    return done;
}

/* Every seed must end at this example: its given, steps and forced draws. */
static void assert_shrinks_to(rule *play, const char *entry, const char *expected)
{
    for (uint64_t seed = 0; seed < 10; seed++, rt_arena_reset(&arena)) {
        shrinking done = shrink_within(play, corpus_of(entry, seed), 1000000, 0);
        const rt_scenario *s = &done.shrunk;
        assert_string_equal(rt_format(&arena, "%s %s %s", s->given.at, s->steps.at, s->forced.at),
                            quoted(expected));
        assert_int_equal(done.result.extent, RT_SHRUNK_FULLY);
    }
}

static int two_lucky_steps(game *g)
{
    roll(g, "noise", 1, 6);
    g->state += roll(g, "luck", 1, 100) == 77;
    return g->state == 2;
}

static const char hundred_steps[] = "steps: {$list: {min: 100, max: 100, of: {}}}";

TEST(steps_carry_their_dice_and_dice_shrink)
{
    assert_shrinks_to(
        two_lucky_steps, hundred_steps,
        "{} [{},{}] [[0,'noise',0,1],[0,'luck',0,77],[1,'noise',0,1],[1,'luck',0,77]]");
}

static int damage_adds_up(game *g)
{
    return (g->state += roll(g, "d", 1, 6)) >= 20;
}

TEST(dice_merge_and_trade_amounts)
{
    assert_shrinks_to(damage_adds_up, hundred_steps,
                      "{} [{},{},{},{}] [[0,'d',0,2],[1,'d',0,6],[2,'d',0,6],[3,'d',0,6]]");
}

static int needs_a_spell(game *g)
{
    return rt_get_bool(g->given, "b") && rt_get_int(g->input, "power") > 6 &&
           !rt_str_is(rt_get_str(g->given, "word"), "x");
}

TEST(flags_words_and_choices_shrink)
{
    assert_shrinks_to(
        needs_a_spell,
        "given: {a: {$bool: 0.5}, b: {$bool: 0.5}, always: {$bool: 1}, word: {$one-of: [x, y, z]},"
        " pet: {$one-of: [{legs: {$int: [2, 8]}}, none]}},"
        "steps: {$list: {min: 9, max: 30, of: {$one-of: [{}, {power: {$int: [0, 9]}, on: {$bool: "
        "0.5}}]}}}",
        "{'a':false,'always':true,'b':true,'pet':'none','word':'y'} [{'on':false,'power':7}] ");
}

static int goes_there_and_back(game *g)
{
    int64_t move = rt_get_int(g->input, "move");
    g->state += move == 0 ? 100 : move;
    return g->state == 300;
}

TEST(steps_that_undo_each_other_go_together)
{
    assert_shrinks_to(goes_there_and_back,
                      "steps: {$list: {min: 12, max: 12, of: {move: {$int: [-1, 1]}}}}",
                      "{} [{'move':0},{'move':0},{'move':0}] ");
}

static int has_two_faults(game *g)
{
    int64_t n = rt_get_int(g->given, "n");
    return n >= 700 ? 1 : n == 0 ? 2 : 0;
}

TEST(it_stays_on_the_same_fault)
{
    assert_shrinks_to(has_two_faults, "given: {n: {$int: [0, 1000]}}", "{'n':700} [{}] ");
}

/* A rule with no structure at all: `salt` chooses which of a few states fail. */
static uint64_t salt;

static int is_arbitrary(game *g)
{
    uint64_t state = rt_digest(rt_value_json(g->dice.arena, g->given)) +
                     rt_digest(rt_value_json(g->dice.arena, g->input));
    g->state =
        (int64_t)(rt_dice_mix(state + salt + (uint64_t)(g->state + roll(g, "d", 0, 2))) % 64);
    return g->state < 3 ? (int)g->state + 1 : 0;
}

static bool draft_fails_alike(const rt_input_tree *draft, rt_str key)
{
    rt_scenario scenario;
    return rt_input_tree_write(draft, &arena, &scenario) &&
           rt_str_equal(fault_of(is_arbitrary, &scenario), key);
}

/* By brute force: no item can go, and no number or die can be simpler. */
static void assert_no_single_edit_helps(const rt_input_tree *tree, rt_str key)
{
    rt_input_tree draft = {0};
    for (size_t at = 0; at < tree->count; at++) {
        const rt_input_node *node = &tree->nodes[at];
        size_t length = node->kind == RT_INPUT_LIST ? rt_input_tree_length(tree, at) : 0;
        for (size_t item = 0; item < length && (int64_t)length > node->lo; item++) {
            rt_input_tree_copy(&draft, tree);
            rt_input_tree_splice(&draft, rt_input_tree_child(tree, at, item),
                                 rt_input_tree_child(tree, at, item + 1), NULL, 0);
            assert_false(draft_fails_alike(&draft, key));
        }
        for (int64_t value = node->lo;
             (node->kind == RT_INPUT_INT || node->kind == RT_INPUT_DIE) && value <= node->hi;
             value++) {
            rt_input_tree_copy(&draft, tree);
            draft.nodes[at].value.integer = value;
            assert_true(rt_order_trees(&draft, tree) >= 0 || !draft_fails_alike(&draft, key));
        }
    }
    rt_input_tree_free(&draft);
}

TEST(a_random_rule_gives_a_local_minimum_that_the_corpus_could_make)
{
    for (int i = 0; i < 300; i++, rt_arena_reset(&arena)) {
        salt = random_bits();
        const rt_corpus *corpus =
            corpus_of("given: {n: {$int: [-4, 9]}, fixed: 5,"
                      " set: {$list: {min: 1, max: 4, unique: true, of: {$int: [2, 7]}}}},"
                      "steps: {$list: {min: 4, max: 9, of: {m: {$int: [-3, 3]}}}}",
                      salt);
        shrinking done = shrink_within(is_arbitrary, corpus, 1000000, 0);
        const rt_value *given = rt_json_parse(&arena, done.shrunk.given),
                       *set = rt_get(given, "set");
        assert_true(rt_template_admits(corpus->entries->given, given));
        assert_true(rt_template_admits_start(corpus->entries->steps,
                                             rt_json_parse(&arena, done.shrunk.steps)));
        RT_EACH (item, set)
            for (size_t k = 0; k < item_at; k++)
                assert_false(rt_value_equal(item, set->items[k]));

        rt_trace trace = play_inner(is_arbitrary, &done.shrunk);
        rt_input_tree tree = rt_input_tree_of(&arena, &done.shrunk, corpus->entries);
        rt_dice_attach(&tree, &(rt_table){.arena = &arena}, (const rt_trace *[]){&trace, NULL});
        assert_no_single_edit_helps(&tree, fault_of(is_arbitrary, &done.found));
        rt_input_tree_free(&tree);
    }
}

TEST(the_budget_is_kept_and_a_cut_is_free)
{
    for (int64_t budget = 0; budget <= 600; budget += 50) {
        shrinking done = shrink_within(two_lucky_steps, corpus_of(hundred_steps, 1), budget, 0);
        rt_trace trace = play_inner(two_lucky_steps, &done.shrunk);
        assert_true(done.steps <= RT_MAX(budget, 100));
        assert_int_equal(judge(NULL, &arena, (const rt_trace *[]){&trace, NULL}).step + 1,
                         done.shrunk.step_count);
        assert_true(budget > 100 || done.result.extent == RT_SHRUNK_TO_BUDGET);
    }
}

TEST(a_stop_leaves_the_best_so_far)
{
    shrinking done = shrink_within(two_lucky_steps, corpus_of(hundred_steps, 1), 1000000, 9);
    assert_int_equal(done.result.extent, RT_SHRUNK_UNTIL_STOPPED);
    assert_int_equal(done.games, 9);
    assert_true(done.shrunk.step_count < done.found.step_count);
}

TEST(a_seed_can_carry_a_die_to_another_step)
{
    for (int i = 0; i < 1000; i++) {
        uint64_t seed = random_bits();
        uint32_t from = (uint32_t)random_below(500), to = (uint32_t)random_below(500),
                 n = (uint32_t)random_below(3);
        rt_str label = random_text();
        assert_int_equal(rt_dice_value(rt_seed_moving_roll(seed, label, from, to), to, label, n, 0,
                                       INT64_C(1) << 50),
                         rt_dice_value(seed, from, label, n, 0, INT64_C(1) << 50));
    }
}

RUN_TESTS(CASE(steps_carry_their_dice_and_dice_shrink), CASE(dice_merge_and_trade_amounts),
          CASE(flags_words_and_choices_shrink), CASE(steps_that_undo_each_other_go_together),
          CASE(it_stays_on_the_same_fault),
          CASE(a_random_rule_gives_a_local_minimum_that_the_corpus_could_make),
          CASE(the_budget_is_kept_and_a_cut_is_free), CASE(a_stop_leaves_the_best_so_far),
          CASE(a_seed_can_carry_a_die_to_another_step))
