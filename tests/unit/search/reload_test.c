/* Save and load, on games that are played in this process. */
#include "inner.h"

#include "search/reload.h"

enum { PLENTY_OF_STEPS = 1000000 };

typedef struct {
    int64_t loads, failures, steps;
    rt_scenario example; /* shrunk */
    size_t saved_at;
    rt_reload_cause cause;
} findings;

static findings reload(rule *play, const char *entry)
{
    const rt_corpus *corpus = corpus_with(entry, 0);
    inner_engine player = {.play = play, .saves = true}, loader = player;
    rt_runner whole = {.pools = {open_inner(&player)}};
    rt_runner runner = rt_runner_share(&whole, PLENTY_OF_STEPS);
    rt_reload_test test = {&runner, open_inner(&loader), .arena = &arena};
    rt_buf text = {0};
    for (int64_t number = 0; number < corpus->total && rt_reload_wants_more(&test); number++) {
        rt_scenario scenario;
        assert_true(rt_corpus_scenario(corpus, number, &text, &scenario, &err));
        assert_int_equal(rt_reload_game(&test, &scenario, &err), RT_WORK_DONE);
    }
    findings found = {test.loads, test.failures, .steps = player.steps + loader.steps};
    assert_int_equal(runner.steps, found.steps);
    if (test.failures) {
        const rt_shrink_problem problem = {.runner = &runner, .entry = corpus->entries};
        rt_shrink_result result;
        assert_true(rt_reload_shrink(problem, test.loader, &test.example, &result, &err));
        assert_true(rt_reload_find_cause(test.loader, &test.example, &found.cause, &err));
        found.example = rt_scenario_copy(&arena, &test.example.traces->scenario);
        found.saved_at = rt_reload_step(&test.example);
    }
    rt_arena_free(&test.example.arena);
    rt_buf_free(&text);
    rt_pool_free(test.loader);
    rt_pool_free(whole.pools[0]);
    return found;
}

enum { WAIT, STRIKE, CURSE, MOVES };

/* A curse shows only when its fuse has burnt down. */
static int play_curse(game *g, int64_t *fuse)
{
    int64_t move = choose(g, "move", MOVES);
    g->state += (move == STRIKE ? roll(g, "damage", 1, 6) : 0) + (*fuse == 1 ? 10 : 0);
    *fuse = *fuse > 1 ? *fuse - 1 : move == CURSE ? 40 : 0;
    return (int)g->state;
}

static int saves_its_fuse(game *g)
{
    return play_curse(g, &g->more);
}

static int forgets_its_fuse(game *g)
{
    return play_curse(g, &g->unsaved);
}

TEST(every_state_of_a_whole_game_is_loaded_for_far_less_than_the_square_of_its_length)
{
    const findings found = reload(saves_its_fuse, "count: 10, steps: 128");
    assert_int_equal(found.failures, 0);
    assert_int_equal(found.loads, 10 * 127);
    assert_in_range(found.steps, 10 * 128 * 3, 10 * 128 * 12);
}

TEST(a_forgotten_field_is_caught_when_it_matters_only_much_later)
{
    const findings found = reload(forgets_its_fuse, "count: 10, steps: 300");
    assert_int_equal(found.example.step_count, 41);
    assert_json(rt_item(rt_json_parse(&arena, found.example.preferred), 0), "[0,'move',2]");
    assert_int_equal(found.cause, RT_STATE_LACKS_SOMETHING);
}

static int64_t set_at, shown_at;

static int forgets_for_a_while(game *g)
{
    int64_t step = g->state++;
    g->unsaved |= step == set_at;
    return step == shown_at && g->unsaved;
}

TEST(a_forgotten_field_is_caught_wherever_it_is_set_and_shown)
{
    for (int i = 0; i < 30; i++) {
        set_at = (int64_t)random_below(59);
        shown_at = set_at + 1 + (int64_t)random_below(i % 2 ? 1 : (uint64_t)(59 - set_at));
        const findings found = reload(forgets_for_a_while, "count: 10, steps: 60");
        assert_int_equal(found.example.step_count, shown_at + 1);
        assert_in_range(found.saved_at, set_at, shown_at - 1);
    }
}

static int sets_up_its_process(game *g)
{
    if (g->state++ == 0)
        *g->global = 5;
    return (int)*g->global;
}

TEST(a_load_gets_no_help_from_the_process_that_played_the_game)
{
    const findings found = reload(sets_up_its_process, "count: 3, steps: 8");
    assert_int_equal(found.example.step_count, 2);
    assert_int_equal(found.cause, RT_LEFT_IN_THE_PROCESS);
}

/* Only a new game clears the latest step that the process has seen. */
static int keeps_its_latest_step(game *g)
{
    g->state++;
    *g->global = g->state == 1 ? 1 : RT_MAX(*g->global, g->state);
    return (int)*g->global;
}

TEST(what_one_load_leaves_for_another_is_named)
{
    assert_int_equal(reload(keeps_its_latest_step, "count: 3, steps: 8").cause,
                     RT_LEFT_BY_ANOTHER_LOAD);
}

RUN_TESTS(CASE(every_state_of_a_whole_game_is_loaded_for_far_less_than_the_square_of_its_length),
          CASE(a_forgotten_field_is_caught_when_it_matters_only_much_later),
          CASE(a_forgotten_field_is_caught_wherever_it_is_set_and_shown),
          CASE(a_load_gets_no_help_from_the_process_that_played_the_game),
          CASE(what_one_load_leaves_for_another_is_named))
