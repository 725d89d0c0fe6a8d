/* Following, against brute force on seeded random games, and its statistics by simulation. */
#include "inner.h"

#include "search/follow/bets.h"
#include "search/follow/side_by_side.h"
#include "search/follow/unlikely.h"

#include <math.h>

enum { STATES = 6, VALUES = 4, MOST_STEPS = 7, FACES = 3, COIN_OF = 5, MOVES = 2, ENDED = -1 };

/* A game of tables. Its state is hidden, and each step has a move, a die and a coin. */
typedef struct {
    int heads[STATES]; /* of COIN_OF */
    int next[STATES][MOVES][FACES][2], shown[STATES][MOVES][FACES][2];
    int last_state; /* that ends the game, or -1 */
} tables;

static tables games[2];

static int below(int count)
{
    return (int)rt_dice_scale(rt_dice_mix(++random_state), (uint64_t)count);
}

static tables random_tables(void)
{
    tables t = {.last_state = below(3) ? -1 : STATES - 1};
    for (int s = 0; s < STATES; s++) {
        int usual = below(VALUES);
        t.heads[s] = 1 + below(COIN_OF - 1);
        for (int way = 0; way < MOVES * FACES * 2; way++) {
            t.next[s][way % MOVES][way / MOVES % FACES][way / MOVES / FACES] =
                below(2) ? s : below(STATES);
            t.shown[s][way % MOVES][way / MOVES % FACES][way / MOVES / FACES] =
                below(4) ? usual : below(VALUES);
        }
    }
    return t;
}

static int take_step(game *g, const tables *t, int64_t *hidden, int64_t move, int64_t die,
                     bool coin)
{
    int shown = t->shown[*hidden][move][die][coin];
    *hidden = t->next[*hidden][move][die][coin];
    g->is_over = *hidden == t->last_state;
    return shown;
}

static int play_in(game *g, int64_t *hidden)
{
    int64_t move = choose(g, "move", MOVES), die = roll(g, "die", 0, FACES - 1);
    return take_step(g, games, hidden, move, die,
                     chance(g, "coin", games->heads[*hidden], COIN_OF));
}

static int by_tables(game *g)
{
    return play_in(g, &g->state);
}

static int with_a_state_that_is_not_whole(game *g)
{
    return play_in(g, &g->unsaved);
}

/* The second tables, with other dice: another order, other names and other ranges. */
static int ported(game *g)
{
    int64_t move = choose(g, "move", MOVES);
    bool coin = roll(g, "d10", 1, 2L * COIN_OF) > 2L * (COIN_OF - games[1].heads[g->state]);
    return take_step(g, games + 1, &g->state, move, roll(g, "d6", 0, 2 * FACES - 1) % FACES, coin);
}

/* What a log has of a step. -1 is not logged. */
typedef struct {
    int move, die, low, high;
} sighting;

typedef struct {
    sighting at[MOST_STEPS];
    size_t count;
} sightings;

static sightings watch_a_game(void)
{
    sightings seen = {0};
    for (int s = 0; seen.count < MOST_STEPS && s != games->last_state; seen.count++) {
        int move = below(MOVES), die = below(FACES), coin = below(COIN_OF) < games->heads[s];
        int shown = below(6) ? games->shown[s][move][die][coin] : below(VALUES);
        seen.at[seen.count] = (sighting){below(2) ? move : -1, below(4) ? -1 : die,
                                         below(6) ? shown : -1, shown + !below(5)};
        s = below(12) ? games->next[s][move][die][coin] : below(STATES - 1);
    }
    return seen;
}

/* The first step that cannot happen, or their count. */
static size_t first_impossible(const sightings *seen)
{
    unsigned states = 1;
    for (size_t at = 0; at < seen->count; at++) {
        const sighting it = seen->at[at];
        unsigned next = 0;
        for (int way = 0; way < STATES * MOVES * FACES * 2; way++) {
            int s = way % STATES, move = way / STATES % MOVES, die = way / STATES / MOVES % FACES;
            int coin = way / STATES / MOVES / FACES, shown = games->shown[s][move][die][coin];
            if (states >> s & 1 && s != games->last_state && (it.move < 0 || it.move == move) &&
                (it.die < 0 || it.die == die) &&
                (it.low < 0 || (it.low <= shown && shown <= it.high)))
                next |= 1U << games->next[s][move][die][coin];
        }
        if (!(states = next))
            return at;
    }
    return seen->count;
}

static rt_scenario scenario_of(size_t steps, uint64_t seed)
{
    return (rt_scenario){.rule = RT_STR("r"),
                         .entry = RT_STR("e"),
                         .seed = seed,
                         .number = (int64_t)(seed % 1000),
                         .given = RT_STR("{}"),
                         .steps =
                             rt_str_of(rt_format(&arena, "[%s{}]", repeated("{},", steps - 1))),
                         .step_count = steps};
}

static rt_log read_log(const rt_words steps)
{
    rt_trace trace = {
        .scenario = scenario_of(steps.count, ++random_state),
        .played = rt_str_of(quoted(rt_format(&arena, "[%s]", rt_words_join(&arena, steps, ","))))};
    rt_log log;
    trace.scenario.logged = true;
    REQUIRE(rt_log_read(&arena, &trace, &(rt_compare_options){0}, &log, &err), "%s", err.text);
    return log;
}

static rt_log log_of(const sightings *seen)
{
    rt_words steps = {0};
    for (const sighting *it = seen->at; it < seen->at + seen->count; it++)
        rt_words_add(
            &arena, &steps,
            rt_format(&arena, "{%s%s'outcome':{%s}}",
                      it->move < 0 ? "" : rt_format(&arena, "'choices':{'move':%d},", it->move),
                      it->die < 0 ? "" : rt_format(&arena, "'draws':[['die',0,2,%d]],", it->die),
                      it->low < 0 ? ""
                      : it->low == it->high
                          ? rt_format(&arena, "'value':%d", it->low)
                          : rt_format(&arena, "'value':{'$between':[%d,%d]}", it->low, it->high)));
    return read_log(steps);
}

typedef struct {
    inner_engine engine;
    rt_runner runner;
    rt_follower follower;
} build;

static void open_build(build *it, rule *play, bool saves)
{
    it->engine = (inner_engine){.play = play, .saves = saves};
    it->runner = (rt_runner){.pools = {open_inner(&it->engine)}};
    assert_true(rt_follower_begin(&it->follower, &it->runner, 0, &arena, &err));
}

static void close_build(build *it)
{
    assert_null(it->follower.fault);
    REQUIRE(!it->follower.unstable, "%s", it->follower.unstable);
    rt_follower_free(&it->follower);
    rt_pool_free(it->runner.pools[0]);
}

/* Counts the verdicts, each of which must be right or undecided. */
static void follow_random_logs(rule *play, bool saves, double effort, int rounds, int counts[3])
{
    enum { LOGS = 4 };
    for (int round = 0; round < rounds; round++) {
        sightings seen[LOGS];
        rt_followed_log logs[LOGS];
        rt_following_budget budget = rt_following_budget_of(effort);
        build it;
        games[0] = random_tables();
        for (size_t i = 0; i < LOGS; i++) {
            seen[i] = watch_a_game();
            seen[i].count = RT_MIN(seen[i].count, play == by_tables && saves ? MOST_STEPS : 4);
            logs[i].log = log_of(&seen[i]);
        }
        open_build(&it, play, saves);
        rt_follow_logs(&it.follower, logs, LOGS, &budget, &arena);
        close_build(&it);
        for (size_t i = 0; i < LOGS; i++) {
            size_t truth = first_impossible(&seen[i]);
            counts[logs[i].verdict]++;
            if (logs[i].verdict == RT_POSSIBLE)
                assert_int_equal(truth, seen[i].count);
            else if (logs[i].verdict == RT_IMPOSSIBLE)
                assert_true(logs[i].step == truth && truth < seen[i].count &&
                            logs[i].nearest.count);
            else
                assert_true(logs[i].step <= truth);
        }
        rt_arena_reset(&arena);
    }
}

static void require_all_decided(rule *play, bool saves)
{
    int counts[3] = {0};
    follow_random_logs(play, saves, 1, 40, counts);
    REQUIRE(counts[RT_POSSIBLE] > 40 && counts[RT_IMPOSSIBLE] > 10 && counts[RT_UNDECIDED] == 0,
            "%d, %d and %d", counts[0], counts[1], counts[2]);
}

TEST(verdicts_on_saved_states_are_those_of_brute_force)
{
    require_all_decided(by_tables, true);
}

TEST(verdicts_with_no_states_are_those_of_brute_force)
{
    require_all_decided(by_tables, false);
}

TEST(a_state_that_is_not_whole_changes_no_verdict)
{
    require_all_decided(with_a_state_that_is_not_whole, true);
}

TEST(a_small_budget_leaves_games_undecided_and_none_wrong)
{
    int counts[3] = {0};
    follow_random_logs(by_tables, true, 0.0002, 40, counts);
    follow_random_logs(by_tables, false, 0.002, 40, counts);
    REQUIRE(counts[RT_POSSIBLE] > 10 && counts[RT_IMPOSSIBLE] > 0 && counts[RT_UNDECIDED] > 10,
            "%d, %d and %d", counts[0], counts[1], counts[2]);
}

/* What is rolled at the start, and shows only later. */

enum { CARDS = 52 };

static int deals_from_a_deck(game *g)
{
    static int deck[CARDS];
    for (int i = 0; i < CARDS && g->unsaved == 0; i++)
        deck[i] = i;
    for (int i = CARDS - 1; i > 0 && g->unsaved == 0; i--) {
        int64_t other = roll(g, "shuffle", 0, i);
        int card = deck[other];
        deck[other] = deck[i];
        deck[i] = card;
    }
    g->unsaved++;
    g->outcome = rt_format(g->dice.arena, "{\"value\":\"%c\"}", '(' + deck[CARDS - g->unsaved]);
    return 0;
}

static int keeps_a_secret(game *g)
{
    g->state = g->more++ ? g->state : roll(g, "secret", 0, 999999);
    return (int)(g->more == 8 ? g->state : roll(g, "die", 1, 6));
}

/* Returns the steps that it took. */
static int64_t follow_own_game(rule *play, bool saves, size_t length, uint64_t seed)
{
    const rt_scenario scenario = scenario_of(length, seed);
    const rt_trace trace = play_inner(play, &scenario);
    rt_followed_log it = {0};
    rt_following_budget budget = rt_following_budget_of(1);
    build engine;
    it.log = rt_log_of_game(&arena, &trace, &(rt_compare_options){0});
    it.log.model.count = 0;
    open_build(&engine, play, saves);
    rt_follow_logs(&engine.follower, &it, 1, &budget, &arena);
    close_build(&engine);
    assert_int_equal(it.verdict, RT_POSSIBLE);
    return engine.engine.steps;
}

TEST(a_late_step_steers_an_early_roll)
{
    assert_in_range(follow_own_game(keeps_a_secret, true, 10, 1), 10, 1000);
    assert_in_range(follow_own_game(deals_from_a_deck, false, 6, 1), 6, 30000);
}

/* Odds. */

/* Gives the chance of each value, and last that of the end. */
static void predict(const tables *t, const double states[STATES], int64_t move,
                    double chances[VALUES + 1], int shown, double next[STATES])
{
    for (int s = 0; s < STATES; s++) {
        chances[VALUES] += s == t->last_state ? states[s] : 0;
        for (int way = 0; way < FACES * 2 && s != t->last_state; way++) {
            int die = way / 2, coin = way % 2;
            double chance =
                states[s] * (coin ? t->heads[s] : COIN_OF - t->heads[s]) / COIN_OF / FACES;
            chances[t->shown[s][move][die][coin]] += chance;
            next[t->next[s][move][die][coin]] += t->shown[s][move][die][coin] == shown ? chance : 0;
        }
    }
}

static size_t first_with_other_odds(const rt_log *log)
{
    double states[2][STATES] = {{1}, {1}};
    for (size_t at = 0; at < log->seen.count; at++) {
        const rt_value *outcome = log->seen.at[at].outcome;
        int shown = outcome ? (int)rt_get_int(outcome, "value") : ENDED;
        double chances[2][VALUES + 1] = {0}, next[2][STATES] = {0};
        for (int side = 0; side < 2; side++)
            for (int64_t move = 0; move < MOVES; move++) /* after the end, no move is given */
                if (!outcome || move == rt_get_int(log->inputs->items[at], "move"))
                    predict(games + side, states[side], move, chances[side], shown, next[side]);
        for (int value = 0; value <= VALUES; value++)
            if (fabs(chances[0][value] - chances[1][value]) > 1e-12)
                return at;
        for (int i = 0; i < 2 * STATES && outcome; i++)
            states[i / STATES][i % STATES] =
                next[i / STATES][i % STATES] / chances[i / STATES][shown];
    }
    return log->seen.count;
}

/* Returns the step, and tells whether all up to it was exact. */
static size_t compare_odds(const rt_log *log, bool saves, bool *is_exact)
{
    inner_engine engines[2] = {{.play = by_tables, .saves = saves},
                               {.play = ported, .saves = saves}};
    rt_runner runner = {.pools = {open_inner(engines), open_inner(engines + 1)}};
    rt_two_builds builds;
    rt_side_by_side sides;
    rt_odds_verdict verdict = RT_SAME_ODDS;
    size_t step = 0;
    assert_true(rt_two_builds_begin(&builds, &runner, saves ? 1 : 0.05, &arena, &err));
    rt_side_by_side_begin(&sides, &builds, log, &log->compared);
    for (*is_exact = true; step < log->seen.count; step++) {
        assert_int_equal(rt_side_by_side_predict(&sides), RT_SAME_ODDS);
        *is_exact &= !sides.filters[0].is_partial && !sides.filters[1].is_partial;
        if (rt_side_by_side_contrast(&sides, NULL, NULL) &&
            (verdict = rt_side_by_side_confirm(&sides)) != RT_SAME_ODDS)
            break;
        assert_true(rt_side_by_side_pass(&sides, RT_BEFORE));
        if (!rt_side_by_side_pass(&sides, RT_AFTER))
            break;
    }
    rt_side_by_side_free(&sides);
    assert_int_not_equal(verdict, RT_ODDS_SPOILT);
    step = verdict == RT_ODDS_UNSETTLED ? log->seen.count : step; /* which claims nothing */
    rt_two_builds_free(&builds);
    rt_pool_free(runner.pools[0]);
    rt_pool_free(runner.pools[1]);
    return step;
}

static void compare_random_ports(bool saves, size_t length)
{
    int differing = 0, agreeing = 0;
    for (int round = 0; round < 60; round++) {
        games[0] = games[1] = random_tables();
        if (round % 3 == 1)
            games[1].heads[below(STATES)] = 1 + below(COIN_OF - 1);
        if (round % 3 == 2)
            games[1].next[below(STATES)][below(MOVES)][below(FACES)][below(2)] = below(STATES);
        const rt_scenario scenario = scenario_of(length, ++random_state);
        const rt_trace trace = play_inner(by_tables, &scenario);
        const rt_log log = rt_log_of_game(&arena, &trace, &(rt_compare_options){0});
        bool is_exact;
        size_t truth = first_with_other_odds(&log), step = compare_odds(&log, saves, &is_exact);
        REQUIRE(step == truth || (!is_exact && step > truth), "round %d: step %zu, not %zu", round,
                step, truth);
        assert_true(is_exact || !saves);
        *(step < log.seen.count ? &differing : &agreeing) += 1;
    }
    REQUIRE(differing > 8 && agreeing > 20, "%d and %d", differing, agreeing);
}

TEST(odds_on_saved_states_are_those_of_brute_force)
{
    compare_random_ports(true, MOST_STEPS);
}

TEST(odds_with_no_states_differ_only_where_they_do_by_brute_force)
{
    compare_random_ports(false, 3);
}

/* Unlikely logs. */

enum { CRIT_OF = 12 };

/* Rage is hidden, and makes a critical hit three times as likely. The second move hits harder. */
static int fight(game *g)
{
    int64_t move = choose(g, "move", 2);
    bool crit = chance(g, "crit", g->state ? 3 : 1, CRIT_OF);
    int64_t damage = roll(g, "damage", 1, 3) * (crit ? 2 : 1) + move;
    g->state = chance(g, "rage", 1, 4);
    g->outcome = rt_format(g->dice.arena, "{\"crit\":%s,\"damage\":%" PRId64 "}",
                           crit ? "true" : "false", damage);
    return 0;
}

/* Its players see their rage, and choose by it. `habit` decides what is logged. */
static rt_log watch_a_fight(int habit, int crit_factor)
{
    rt_words steps = {0};
    for (int rage = 0; steps.count < 8; rage = !below(4)) {
        int die = below(CRIT_OF) / crit_factor, move = rage;
        bool crit = die < (rage ? 3 : 1);
        int damage = (1 + below(3)) * (crit ? 2 : 1) + move;
        const char *fields = habit == 0   ? rt_format(&arena, "'crit':%s", crit ? "true" : "false")
                             : habit == 1 ? rt_format(&arena, "'damage':%d", damage)
                             : habit == 2 ? (crit ? "'crit':true" : "")
                             : habit == 3 ? rt_format(&arena, "'damage':{'$between':[%d,%d]}",
                                                      damage - 1, damage + 1)
                                          : rt_format(&arena, "'damage':%d", damage);
        rt_words_add(
            &arena, &steps,
            rt_format(&arena, "{%s%s'outcome':{%s}}",
                      habit % 2 ? rt_format(&arena, "'choices':{'move':%d},", move) : "",
                      habit == 4 ? rt_format(&arena, "'draws':[['crit',0,11,%d]],", die) : "",
                      fields));
    }
    return read_log(steps);
}

static rt_unlikely_list judge_fights(int habit, int crit_factor, size_t count, double level)
{
    rt_followed_log *logs = RT_NEW(&arena, rt_followed_log, count);
    rt_likelihood likelihood = rt_likelihood_of(&arena, 1);
    rt_following_budget budget = rt_following_budget_of(1);
    build it;
    for (size_t i = 0; i < count; i++) {
        logs[i].log = watch_a_fight(habit, crit_factor);
        rt_log_habits_add(&likelihood.habits, &logs[i].log);
    }
    open_build(&it, fight, true);
    rt_follow_logs(&it.follower, logs, count, &budget, &arena);
    rt_likelihood_add(&likelihood, &it.follower, logs, count);
    close_build(&it);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(logs[i].verdict, RT_POSSIBLE);
    return rt_likelihood_judge(&likelihood, level, &arena);
}

/* One in a million cannot be simulated, so the same tests are made at one in five. */
TEST(true_logs_are_called_unlikely_no_more_often_than_the_level)
{
    enum { ROUNDS = 10 };
    for (int habit = 0; habit < 5; habit++) {
        int failures = 0;
        for (int round = 0; round < ROUNDS; round++) {
            failures += judge_fights(habit, 1, 12, 0.2).count > 0;
            rt_arena_reset(&arena);
        }
        REQUIRE(failures <= ROUNDS / 5, "habit %d: %d of %d", habit, failures, ROUNDS);
        assert_int_equal(judge_fights(habit, 1, 150, 0.001).count, 0); /* where a bias would tell */
    }
}

TEST(four_times_the_critical_hits_are_named_however_they_are_logged)
{
    rt_unlikely_list found = judge_fights(0, 4, 100, 1e-6);
    assert_true(found.count == 1 && (double)found.at->seen > 1.5 * found.at->expected);
    assert_string_equal(found.at->field, "crit");
    assert_string_equal(found.at->event, "is true");
    found = judge_fights(1, 4, 100, 1e-6);
    assert_true(found.count == 1 && strcmp(found.at->field, "damage") == 0);
    found = judge_fights(4, 4, 100, 1e-6);
    assert_true(found.count && strcmp(found.at->draw, "crit") == 0);
}

/* The chances vary with what came before, and the game stops when it looks worst. */
TEST(bets_on_fair_odds_keep_their_level)
{
    enum { ROUNDS = 2000 };
    int failures = 0;
    for (int round = 0; round < ROUNDS; round++) {
        rt_bets bets = {0};
        const rt_wager *wager;
        for (int i = 0, seen = 0; i < 60 && rt_bets_evidence(&bets, &wager) < log(10); i++) {
            int chance = seen ? 50 : 10;
            seen = below(100) < chance;
            rt_bets_add(&bets, (rt_occasions){1, seen, seen, chance / 100.0, chance / 100.0});
        }
        failures += rt_bets_evidence(&bets, &wager) >= log(10);
    }
    REQUIRE(failures > ROUNDS / 100 && failures <= ROUNDS / 10, "%d of %d", failures, ROUNDS);
}

RUN_TESTS(CASE(verdicts_on_saved_states_are_those_of_brute_force),
          CASE(verdicts_with_no_states_are_those_of_brute_force),
          CASE(a_state_that_is_not_whole_changes_no_verdict),
          CASE(a_small_budget_leaves_games_undecided_and_none_wrong),
          CASE(a_late_step_steers_an_early_roll),
          CASE(odds_on_saved_states_are_those_of_brute_force),
          CASE(odds_with_no_states_differ_only_where_they_do_by_brute_force),
          CASE(true_logs_are_called_unlikely_no_more_often_than_the_level),
          CASE(four_times_the_critical_hits_are_named_however_they_are_logged),
          CASE(bets_on_fair_odds_keep_their_level))
