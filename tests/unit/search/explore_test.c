/* Exploring, on games that are played in this process. */
#include "inner.h"

#include "input/template_query.h"
#include "search/explore/explore.h"
#include "search/explore/planner.h"

enum { WON = 1000, SEEDS = 4 };

/* What the games of one search showed. Every outcome has a `value`, from 0 to WON. */
typedef struct {
    const rt_entry *entry;
    bool seen[WON + 1], kept[WON + 1];
    uint64_t digest;
    int64_t played; /* by the engine's own count */
    rt_explored counts;
} findings;

static void mark_values(bool *marks, rt_arena *memory, const rt_trace *trace)
{
    const rt_steps steps = rt_trace_steps(memory, trace);
    RT_FOR_EACH (rt_step, step, steps)
        marks[rt_get_int(step->outcome, "value")] = true;
}

static void take(void *context, const rt_trace *traces[2])
{
    findings *found = context;
    rt_arena memory = {0};
    const rt_scenario *scenario = &traces[0]->scenario;
    REQUIRE(rt_template_admits_start(found->entry->steps, rt_json_parse(&memory, scenario->steps)),
            "the entry cannot make %s", rt_str_copy(&arena, scenario->steps).at);
    mark_values(found->seen, &memory, traces[0]);
    found->digest = rt_dice_mix(found->digest + scenario->seed + scenario->step_count);
    rt_arena_free(&memory);
}

static void keep(void *context, const rt_trace *trace)
{
    mark_values(((findings *)context)->kept, &arena, trace);
}

static findings explore_on(inner_engine engine, const char *entry, int64_t steps, uint64_t seed,
                           bool keeps)
{
    const rt_corpus *corpus = corpus_with(entry, seed);
    findings found = {.entry = corpus->entries};
    rt_runner runner = {.pools = {open_inner(&engine)}};
    const rt_exploration request = {
        corpus,           corpus->entries, steps, .take = take, .keep = keeps ? keep : NULL,
        .context = &found};
    assert_int_equal(rt_explore(&runner, &request, &found.counts, &err), RT_WORK_DONE);
    found.played = engine.steps;
    rt_pool_free(runner.pools[0]);
    return found;
}

static findings explore(rule *play, const char *entry, int64_t steps, uint64_t seed)
{
    return explore_on((inner_engine){.play = play}, entry, steps, seed, false);
}

/* Random play would win each of the games given to it less than once in a hundred such budgets. */
static void assert_wins(rule *play, const char *entry, int64_t steps)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const findings found = explore(play, entry, steps, seed);
        REQUIRE(found.seen[WON], "no win with the seed %d", (int)seed);
        assert_int_equal(found.played, steps);
        assert_int_equal(found.counts.steps, steps);
    }
}

static int streak(game *g, bool goes_on, int64_t needed)
{
    g->state = goes_on ? g->state + 1 : 0;
    g->is_over = g->state == needed;
    return g->is_over ? WON : (int)g->state;
}

static int four_chances(game *g)
{
    return streak(g, chance(g, "spin", 1, 1000), 4);
}

static int four_rolls(game *g)
{
    return streak(g, roll(g, "spin", 1, 1000) == 777, 4);
}

static int four_dice_at_once(game *g)
{
    int64_t sum = 0;
    for (int i = 0; i < 4; i++)
        sum += roll(g, "die", 1, 1000);
    return streak(g, sum == 4000, 1);
}

TEST(it_forces_rare_dice_and_repeats_lucky_ones)
{
    assert_wins(four_chances, "steps: 50", 2000);
    assert_wins(four_rolls, "steps: 50", 20000);
    assert_wins(four_dice_at_once, "steps: 20", 4000);
}

static int lock(game *g)
{
    bool is_right = rt_get_int(g->input, "digit") == "314159265358"[g->state] - '0';
    int value = streak(g, is_right, 12);
    g->is_over |= !is_right;
    return value;
}

TEST(it_varies_generated_steps)
{
    assert_wins(lock, "steps: {$list: {min: 12, max: 12, of: {digit: {$int: [0, 9]}}}}", 8000);
}

/* One move of four leads on, one back, and two stay. The turn counter makes no new situation. */
static int corridor(game *g)
{
    int64_t move = (choose(g, "move", 4) + g->state * g->state / 3) % 4;
    g->state += (move == 0) - (move == 1 && g->state > 0);
    g->is_over = g->state == 50;
    g->outcome = rt_format(g->dice.arena, "{\"turn\":%d,\"value\":%d}", (int)++g->more,
                           g->is_over ? WON : (int)g->state);
    return 0;
}

TEST(it_joins_the_shortest_ways_where_wandering_would_run_out_of_steps)
{
    assert_wins(corridor, "steps: 60", 15000);
    assert_int_equal(explore(corridor, "steps: 60", 15000, 0).counts.situations, 51);
}

static int ladder(game *g, int64_t moves, int64_t rungs)
{
    int value = streak(g, choose(g, "move", moves) == g->state * g->state % 7 % moves, rungs);
    g->more += roll(g, "score", 1, 1000000);
    g->outcome = rt_format(g->dice.arena, "{\"score\":%d,\"value\":%d}", (int)g->more, value);
    return 0;
}

static int ladder_with_score(game *g)
{
    return ladder(g, 4, 12);
}

static int tall_ladder_with_score(game *g)
{
    return ladder(g, 2, 40);
}

TEST(single_values_lead_it_on_where_every_situation_is_new)
{
    assert_wins(ladder_with_score, "steps: 60", 30000);
    assert_wins(tall_ladder_with_score, "steps: 200", 30000); /* by the greatest value alone */
}

TEST(named_cells_make_the_situations)
{
    const char *entry = "steps: 60, explore: {cells: [value]}";
    assert_wins(ladder_with_score, entry, 6000);
    assert_int_equal(explore(ladder_with_score, entry, 6000, 0).counts.situations, 13);
}

static int one_of_many_moves(game *g)
{
    return (int)choose(g, "move", 100);
}

TEST(it_takes_every_move_that_is_offered)
{
    const findings found = explore(one_of_many_moves, "steps: 1", 250, 0);
    for (int move = 0; move < 100; move++)
        assert_true(found.seen[move]); /* random play would miss eight */
}

TEST(the_seed_alone_decides_the_search)
{
    uint64_t first = explore(corridor, "steps: 60", 2000, 1).digest;
    assert_true(first == explore(corridor, "steps: 60", 2000, 1).digest);
    assert_true(first != explore(corridor, "steps: 60", 2000, 2).digest);
}

TEST(saved_states_buy_more_games)
{
    const inner_engine saving = {.play = corridor, .saves = true};
    const findings found = explore_on(saving, "steps: 200", 15000, 0, false);
    assert_in_range(found.played, 14800, 15000);
    assert_true(found.counts.games > explore(corridor, "steps: 200", 15000, 0).counts.games);
}

static int wanders(game *g)
{
    g->state = (g->state * 3 + choose(g, "move", 3) + (chance(g, "leap", 1, 100) ? 50 : 0)) % 101;
    return (int)g->state;
}

TEST(the_kept_games_cover_all_that_was_reached)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const findings found =
            explore_on((inner_engine){.play = wanders}, "steps: 8", 600, seed, true);
        assert_memory_equal(found.kept, found.seen, sizeof found.seen);
        assert_in_range(found.counts.kept, 1, found.counts.situations - 1);
        assert_int_equal(found.counts.uncovered, 0);
    }
}

static int counts(game *g)
{
    return (int)++g->state;
}

TEST(it_stops_where_every_game_is_the_same)
{
    assert_in_range(explore(counts, "steps: 10", 10000, 0).played, 10, 100);
}

/* A kind of the test's own, which sees what no outcome shows: how many rolls a step had. */
static void see_roll_count(rt_goal_visit *visit)
{
    rt_goal_reach(visit, rt_goal_find(visit, visit->step->draw_count));
}

static int rolls_as_it_climbs(game *g)
{
    g->state = choose(g, "move", 4) == g->state * g->state % 7 % 4 ? g->state + 1 : 0;
    for (int64_t i = 0; i < g->state; i++)
        roll(g, "unseen", 1, 2);
    return 0;
}

TEST(a_new_kind_of_goal_guides_the_search_and_keeps_the_shortest_routes)
{
    enum { LENGTH = 12 };
    const rt_goal_kind kind = {.see = see_roll_count}, *kinds[] = {&kind};
    const rt_corpus *corpus = corpus_with("steps: 12", 0);
    inner_engine engine = {.play = rolls_as_it_climbs};
    rt_runner runner = {.pools = {open_inner(&engine)}};
    rt_goal_archive archive;
    rt_goal_archive_open(&archive, corpus->entries, kinds, 1);
    rt_planner planner = {&archive, corpus->entries, &runner, 0};
    size_t soonest[LENGTH + 1] = {0};
    for (uint64_t games = 0; games < 3000 && !soonest[LENGTH]; games++) {
        rt_script plan;
        if (!rt_planner_next(&planner, &arena, &plan)) {
            plan = rt_script_begin(&arena, &(rt_scenario){.seed = games, .given = RT_STR("{}")});
            while (plan.steps.count < LENGTH)
                rt_script_add_step(&plan, json("{}"));
        }
        plan.start.rule = plan.start.entry = RT_STR("r");
        const rt_scenario scenario = rt_script_write(&arena, &plan);
        const rt_trace *traces[2];
        assert_int_equal(rt_runner_play_one(&runner, &scenario, traces, &err), RT_WORK_DONE);
        assert_true(rt_goal_archive_add(&archive, &arena, traces[0], &err));
        const rt_steps steps = rt_trace_steps(&arena, traces[0]);
        for (size_t at = 0; at < steps.count; at++)
            if (!soonest[steps.at[at].draw_count] || at + 1 < soonest[steps.at[at].draw_count])
                soonest[steps.at[at].draw_count] = at + 1;
    }
    const rt_goal_list goals = archive.sets.at[0].goals;
    assert_int_equal(goals.count, LENGTH + 1);
    for (size_t i = 0; i < goals.count; i++) {
        const rt_script route = rt_route_script(&arena, goals.at[i]->route, true);
        assert_int_equal(route.steps.count,
                         soonest[route.steps.at[route.steps.count - 1].dice.count]);
    }
    rt_goal_archive_close(&archive);
    rt_pool_free(runner.pools[0]);
}

RUN_TESTS(CASE(it_forces_rare_dice_and_repeats_lucky_ones), CASE(it_varies_generated_steps),
          CASE(it_joins_the_shortest_ways_where_wandering_would_run_out_of_steps),
          CASE(single_values_lead_it_on_where_every_situation_is_new),
          CASE(named_cells_make_the_situations), CASE(it_takes_every_move_that_is_offered),
          CASE(the_seed_alone_decides_the_search), CASE(saved_states_buy_more_games),
          CASE(the_kept_games_cover_all_that_was_reached),
          CASE(it_stops_where_every_game_is_the_same),
          CASE(a_new_kind_of_goal_guides_the_search_and_keeps_the_shortest_routes))
