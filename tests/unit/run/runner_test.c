/* The runner: its accounts, its rounds, its checkpoints and its test of determinism. */
#include "inner.h"

#include "model/script.h"
#include "run/budget.h"
#include "run/checkpoints.h"
#include "run/confirm.h"
#include "run/rounds.h"

static rt_script empty_steps(size_t count, uint64_t seed)
{
    rt_script script = rt_script_begin(&arena, &(rt_scenario){.rule = RT_STR("r"),
                                                              .entry = RT_STR("e"),
                                                              .seed = seed,
                                                              .given = RT_STR("{}")});
    while (script.steps.count < count)
        rt_script_add_step(&script, json("{}"));
    return script;
}

static rt_scenario game_of(size_t steps, uint64_t seed)
{
    const rt_script script = empty_steps(steps, seed);
    return rt_script_write(&arena, &script);
}

static int wanders(game *g)
{
    g->state += choose(g, "move", 2 + g->state % 3) + roll(g, "d", 0, 5);
    g->more += chance(g, "luck", 1, 9);
    g->is_over = g->more == 14;
    return (int)(g->state * 100 + g->more);
}

static int always_crashes(game *g)
{
    return g->crashes = true;
}

static bool plan_three(void *context, rt_round *round, rt_error *error)
{
    const rt_scenario scenario = game_of(10, 1);
    (void)context;
    (void)error;
    while (rt_round_size(round) < 3 && rt_round_add(round, &scenario, NULL))
        continue;
    return true;
}

static bool take_nothing(void *context, const rt_trace *traces[2], void *tag, rt_error *error)
{
    (void)context;
    (void)traces;
    (void)tag;
    (void)error;
    return true;
}

TEST(a_search_keeps_its_budget_and_is_charged_to_the_whole)
{
    inner_engine old = {.play = wanders}, new = old;
    rt_runner whole = {.pools = {open_inner(&old), open_inner(&new)}};
    rt_runner share = rt_runner_share(&whole, 1010);
    assert_int_equal(rt_runner_search(&share, (rt_search){plan_three, .take = take_nothing}, &err),
                     RT_WORK_DONE);
    assert_int_equal(old.steps + new.steps, 1000);
    assert_int_equal(whole.steps, 1000);
    assert_int_equal(whole.games, 100);
    assert_int_equal(rt_runner_steps_left(&share), 10);
    rt_pool_free(whole.pools[0]);
    rt_pool_free(whole.pools[1]);
}

TEST(a_search_gives_up_at_the_limit_of_faults_unless_the_engine_keeps_running)
{
    for (int survives = 0; survives < 2; survives++) {
        inner_engine engine = {.play = always_crashes};
        rt_runner whole = {.pools = {open_inner(&engine)}}, share = rt_runner_share(&whole, 1009);
        rt_runner_survive_errors(&share, survives);
        assert_int_equal(
            rt_runner_search(&share, (rt_search){plan_three, .take = take_nothing}, &err),
            RT_WORK_DONE);
        assert_int_equal(rt_runner_has_given_up(&share), !survives);
        assert_int_equal(engine.games, survives ? 1000 : (RT_MAX_FAULTS + 2) / 3 * 3);
        rt_pool_free(whole.pools[0]);
    }
}

TEST(the_budget_has_no_cliff)
{
    for (int64_t games = 1; games < 3000; games += 1 + games / 50) {
        for (int64_t length = 1; length < 400; length += 1 + length / 20) {
            for (int starts_often = 0; starts_often < 2; starts_often++) {
                double here = (double)rt_extra_steps(games * length, games, starts_often, 1);
                double more =
                    (double)rt_extra_steps((games + 1) * length, games + 1, starts_often, 1);
                assert_true(more >= here && more <= here * (double)(games + 1) / (double)games + 1);
            }
        }
    }
    assert_int_equal(rt_extra_steps(990, 99, false, 1), rt_extra_steps(1000, 100, false, 1));
    assert_int_equal(rt_extra_steps(100000, 100, false, 0.5), 150000);
}

static bool reaches_far(void *context, const rt_trace *const traces[2])
{
    (void)context;
    return traces[0]->is_over;
}

/* Plays edits of the last game, as a search would. Returns the steps that they took, as a share of
 * those that they have, and counts the traces that are not as from the start. */
static double play_edits(rule *play, int *wrong, int *wrong_findings)
{
    inner_engine engine = {.play = play, .saves = true};
    rt_runner runner = {.pools = {open_inner(&engine)}};
    runner.checkpoints = rt_checkpoints_open(&runner);
    rt_script script = empty_steps(100, 0);
    int64_t whole_steps = 0;
    for (int i = 0; i < 300; i++) {
        const rt_scenario scenario = rt_script_write(&arena, &script);
        const rt_trace *traces[2], truth = play_inner(play, &scenario);
        assert_int_equal(rt_runner_try(&runner, &scenario, reaches_far, NULL, traces, &err),
                         RT_WORK_DONE);
        bool is_right = rt_trace_same(traces[0], &truth) &&
                        traces[0]->steps_begun == truth.steps_begun &&
                        rt_str_equal(rt_value_json(&arena, rt_json_parse(&arena, traces[0]->moves)),
                                     rt_value_json(&arena, rt_json_parse(&arena, truth.moves)));
        *wrong += !is_right;
        *wrong_findings += !is_right && reaches_far(NULL, traces);
        whole_steps += (int64_t)truth.steps_begun;

        size_t kept = 50 + random_below(50);
        if (random_below(2)) { /* the same start under another seed */
            rt_steps played = rt_trace_steps(&arena, &truth);
            played.count = RT_MIN(played.count, kept);
            script = rt_script_of_game(&arena, &scenario, played, RT_MOVES_AND_DICE);
            script.start.seed = random_bits();
        } else {
            rt_script_force(&script, kept,
                            (rt_script_die){RT_STR("d"), 0, (int64_t)random_below(6)});
        }
    }
    rt_checkpoints_free(runner.checkpoints);
    rt_pool_free(runner.pools[0]);
    return (double)engine.steps / (double)whole_steps;
}

TEST(a_game_from_a_checkpoint_is_the_game_from_the_start)
{
    int wrong = 0, wrong_findings = 0;
    double share = play_edits(wanders, &wrong, &wrong_findings);
    assert_int_equal(wrong, 0);
    REQUIRE(share < 0.6, "it played %.2f of the steps", share);
}

static int forgets_at_once(game *g)
{
    return wanders(g) + 10000 * (int)++g->unsaved;
}

/* A loaded game ends by mistake, but only after some rare rolls. */
static int forgets_rarely(game *g)
{
    int value = wanders(g);
    g->is_over = chance(g, "rare", 1, 600) && g->unsaved < 40 && g->state > 200;
    g->unsaved++;
    return value;
}

TEST(states_that_are_not_whole_give_no_finding)
{
    int wrong = 0, wrong_findings = 0;
    assert_true(play_edits(forgets_at_once, &wrong, &wrong_findings) >= 1);
    assert_int_equal(wrong, 0);
    play_edits(forgets_rarely, &wrong, &wrong_findings);
    assert_int_equal(wrong_findings, 0);
}

static int remembers_seven(game *g)
{
    int value = (int)*g->global;
    *g->global |= g->dice.seed == 7;
    return value;
}

TEST(confirming_names_the_game_that_leaks)
{
    rt_observation seen[12];
    rt_trace traces[RT_COUNT(seen)];
    for (size_t i = 0; i < RT_COUNT(seen); i++) {
        rt_scenario scenario = game_of(1, i);
        scenario.index = (int64_t)i;
        traces[i] = play_inner(remembers_seven, &scenario);
        seen[i] = rt_observe(&(rt_compare_options){0}, &traces[i]);
    }
    for (size_t count = 7; count <= RT_COUNT(seen); count += 5) {
        inner_engine engine = {.play = remembers_seven};
        rt_runner runner = {.pools = {open_inner(&engine)}};
        const rt_recheck recheck = {rt_observations_of(seen, count),
                                    .fresh_rounds = RT_FRESH_ROUNDS};
        rt_flaky flaky;
        assert_int_equal(rt_runner_confirm(&runner, &recheck, &arena, &flaky, &err), RT_WORK_DONE);
        assert_int_equal(flaky.again != NULL, count > 7);
        if (flaky.again) {
            assert_contains(rt_flaky_text(&arena, &flaky), "r/e#8 came out otherwise");
            assert_contains(rt_flaky_text(&arena, &flaky), "once r/e#7 has run");
        }
        rt_pool_free(runner.pools[0]);
    }
}

RUN_TESTS(CASE(a_search_keeps_its_budget_and_is_charged_to_the_whole),
          CASE(a_search_gives_up_at_the_limit_of_faults_unless_the_engine_keeps_running),
          CASE(the_budget_has_no_cliff), CASE(a_game_from_a_checkpoint_is_the_game_from_the_start),
          CASE(states_that_are_not_whole_give_no_finding),
          CASE(confirming_names_the_game_that_leaks))
