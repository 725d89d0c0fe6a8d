/* Enumeration and merged states against brute force, on games that are played in this process. */
#include "inner.h"

#include "search/odds/odds.h"

/* Set the first part; what is left out is as by default. */
typedef struct {
    rule *play;
    size_t steps;
    bool saves;
    const char *of, *state; /* an expression; the one field that is the state */
    int64_t budget, samples;

    int64_t games; /* that the engine played */
} request;

static rt_odds_answer ask(request *r)
{
    inner_engine engine = {.play = r->play, .saves = r->saves};
    rt_runner runner = {.pools = {open_inner(&engine)}};
    rt_expr_mistake mistake;
    const rt_expr *of =
        rt_expr_parse(&arena, rt_str_of(r->of ? r->of : "value"), RT_ANY_VALUE, &mistake);
    rt_odds_question question = {.expressions = {&of, 1},
                                 .limits = {r->budget ? r->budget : RT_DEFAULT_BUDGET,
                                            .samples = r->samples ? r->samples : 30}};
    if (r->state)
        rt_words_add(&arena, &question.state, r->state);
    const rt_corpus *corpus =
        corpus_with(rt_format(&arena, "steps: %zu", RT_MAX(r->steps, (size_t)1)), 0);
    rt_buf text = {0};
    rt_scenario scenario;
    rt_odds_answer answer;
    assert_true(rt_corpus_scenario(corpus, 0, &text, &scenario, &err));
    assert_int_equal(rt_odds_find(&runner, &question, &scenario, 1, &arena, &answer, &err),
                     RT_WORK_DONE);
    r->games = engine.games;
    rt_buf_free(&text);
    rt_pool_free(runner.pools[0]);
    return answer;
}

/* The chance of each value from -VALUES to VALUES, and of having none. */
enum { VALUES = 16 };

typedef struct {
    rt_fraction of[2 * VALUES + 1], passed_over;
} odds;

static void assert_exactly(const rt_odds_answer *answer, const odds *truth)
{
    assert_true(answer->enumerated.exact && !rt_odds_answer_is_spoilt(answer));
    const rt_expr_odds *found = answer->steps.at->of;
    size_t possible = 0;
    for (size_t i = 0; i < RT_COUNT(truth->of); i++)
        possible += !rt_fraction_is_zero(&truth->of[i]);
    assert_int_equal(found->values.count, possible);
    RT_FOR_EACH (rt_value_chance, row, found->values)
        assert_string_equal(rt_fraction_text(&arena, &row->chance),
                            rt_fraction_text(&arena, &truth->of[VALUES + row->value->integer]));
    assert_true(rt_fraction_equal(&found->passed_over, &truth->passed_over));
}

static rt_fraction share_of(const rt_fraction *whole, int64_t times, int64_t of)
{
    const rt_fraction part = rt_fraction_of(&arena, (uint64_t)times, (uint64_t)of);
    return rt_fraction_combine(&arena, whole, '*', &part);
}

/* ---- Enumeration ----
 * A random tree is a function of its root: each fork's key says what is drawn there. */

enum { TREE_DEPTH = 6 };
static uint64_t root;

typedef struct {
    enum { LEAF, ROLL, CHANCE, CHOICE } kind;
    int64_t ways, times; /* a chance is `times` in 7 */
} fork_shape;

static fork_shape fork_at(uint64_t key, int depth)
{
    fork_shape shape = {depth == TREE_DEPTH || key % 7 == 0 ? LEAF : ROLL + (key >> 8) % 3,
                        1 + (int64_t)((key >> 16) % 4), 1 + (int64_t)((key >> 24) % 6)};
    shape.ways = shape.kind == CHANCE ? 2 : shape.ways;
    return shape;
}

static uint64_t below(uint64_t key, int64_t way)
{
    return rt_dice_mix(key + 1 + (uint64_t)way);
}

static int walks_the_tree(game *g)
{
    uint64_t key = root;
    fork_shape shape;
    for (int depth = 0; (shape = fork_at(key, depth)).kind != LEAF; depth++)
        key = below(key, shape.kind == ROLL     ? roll(g, "d", -1, shape.ways - 2) + 1
                         : shape.kind == CHANCE ? chance(g, "c", shape.times, 7)
                                                : choose(g, &"abcdef"[depth], shape.ways));
    return (int)(key >> 32 & (VALUES - 1));
}

/* Returns the number of leaves. */
static int64_t follow_tree(uint64_t key, int depth, rt_fraction weight, odds *truth)
{
    const fork_shape shape = fork_at(key, depth);
    if (shape.kind == LEAF) {
        rt_fraction_add(&arena, &truth->of[VALUES + (key >> 32 & (VALUES - 1))], &weight);
        return 1;
    }
    int64_t leaves = 0;
    for (int64_t way = 0; way < shape.ways; way++)
        leaves += follow_tree(below(key, way), depth + 1,
                              shape.kind == CHANCE
                                  ? share_of(&weight, way ? shape.times : 7 - shape.times, 7)
                                  : share_of(&weight, 1, shape.ways),
                              truth);
    return leaves;
}

TEST(random_trees_have_the_odds_of_brute_force_within_a_budget_of_their_leaves)
{
    for (int i = 0; i < 100; i++, rt_arena_reset(&arena)) {
        odds truth = {0};
        root = random_bits();
        int64_t leaves = follow_tree(root, 0, rt_fraction_of(&arena, 1, 1), &truth);
        const rt_odds_answer answer = ask(&(request){walks_the_tree, .budget = leaves});
        assert_exactly(&answer, &truth);
        assert_int_equal(answer.enumerated.leaves, leaves);
        assert_true(leaves == 1 ||
                    ask(&(request){walks_the_tree, .budget = leaves - 1}).enumerated.why_sampled);
    }
}

static int shuffles(game *g)
{
    for (int64_t last = 1; last < 25; last++)
        g->state += roll(g, "card", 0, last);
    return (int)(g->state % 2);
}

static int tosses_coins(game *g)
{
    for (int i = 0; i < 1000; i++)
        g->state += chance(g, "coin", 1, 2);
    return (int)(g->state % 2);
}

static int rolls_until_the_end(game *g)
{
    while (!chance(g, "end", 1, 200))
        g->state += roll(g, "d", 1, 6);
    return (int)(g->state % 2);
}

TEST(a_tree_that_is_plainly_too_wide_is_not_walked)
{
    rule *const rules[] = {shuffles, tosses_coins, rolls_until_the_end};
    for (size_t i = 0; i < RT_COUNT(rules); i++) {
        request r = {rules[i], .samples = 30};
        const rt_enumerated found = ask(&r).enumerated;
        assert_true(found.why_sampled && found.leaves == 30 && r.games < 100);
    }
}

static int has_two_lives(game *g)
{
    for (int turn = 0; turn < 60 && g->state < 2; turn++)
        g->state += chance(g, "hit", 1, 500);
    return (int)g->state;
}

TEST(a_long_chain_only_looks_wide)
{
    const rt_enumerated found = ask(&(request){.play = has_two_lives}).enumerated;
    assert_true(found.exact);
    assert_int_equal(found.leaves, 1 + 60 + 60 * 59 / 2);
}

/* ---- Merged states ----
 * A random chain has a shown part and a hidden one, which matters at a few shown values or none. */

enum { SHOWN = 5, CHAIN_STEPS = 8 };

typedef struct {
    int64_t times; /* in 10, for the first */
    struct {
        int64_t shown, hidden;
        bool ends;
    } next[2];
} link_of_chain;

static link_of_chain chain[SHOWN][2];

static void make_chain(bool may_end)
{
    for (size_t shown = 0; shown < SHOWN; shown++) {
        for (size_t hidden = 0; hidden < 2; hidden++) {
            link_of_chain *link = &chain[shown][hidden];
            link->times = 1 + (int64_t)random_below(9);
            for (size_t way = 0; way < 2; way++) {
                link->next[way].shown = (int64_t)random_below(SHOWN);
                link->next[way].hidden = (int64_t)random_below(2);
                link->next[way].ends = may_end && random_below(10) == 0;
            }
        }
        if (random_below(100) >= 15)
            chain[shown][1] = chain[shown][0];
    }
}

static int advance(game *g, int64_t *hidden)
{
    const link_of_chain *link = &chain[g->state][*hidden];
    size_t way = !chance(g, "next", link->times, 10);
    g->state = link->next[way].shown;
    g->is_over = link->next[way].ends;
    *hidden = link->next[way].hidden;
    return (int)g->state;
}

static int saves_both_parts(game *g)
{
    return advance(g, &g->more);
}

static int forgets_the_hidden_part(game *g)
{
    return advance(g, &g->unsaved);
}

static const char *const expressions[] = {"value", "step", "value - before.value"};

/* Follows every game, and merges nothing. `truths` are for the expressions. */
static void follow_chain(const link_of_chain *link, int64_t before, int64_t step,
                         rt_fraction weight, odds truths[RT_COUNT(expressions)])
{
    for (size_t way = 0; way < 2; way++) {
        const rt_fraction share = share_of(&weight, way ? 10 - link->times : link->times, 10);
        int64_t shown = link->next[way].shown;
        if (!link->next[way].ends && step + 1 < CHAIN_STEPS) {
            follow_chain(&chain[shown][link->next[way].hidden], shown, step + 1, share, truths);
            continue;
        }
        rt_fraction_add(&arena, &truths[0].of[VALUES + shown], &share);
        rt_fraction_add(&arena, &truths[1].of[VALUES + step], &share);
        rt_fraction_add(
            &arena, step ? &truths[2].of[VALUES + shown - before] : &truths[2].passed_over, &share);
    }
}

TEST(a_whole_state_gives_the_odds_of_brute_force)
{
    for (int i = 0; i < 20; i++, rt_arena_reset(&arena)) {
        odds truths[RT_COUNT(expressions)] = {0};
        make_chain(true);
        follow_chain(chain[0], 0, 0, rt_fraction_of(&arena, 1, 1), truths);
        for (size_t k = 0; k < RT_COUNT(expressions); k++) {
            const rt_odds_answer answer =
                ask(&(request){saves_both_parts, CHAIN_STEPS, .saves = true, .of = expressions[k]});
            assert_exactly(&answer, &truths[k]);
            assert_in_range(answer.states, 1, 59);
        }
    }
}

TEST(a_partial_state_never_gives_a_wrong_fraction)
{
    enum { CHAINS = 40 };
    for (int saves = 0; saves < 2; saves++) {
        int caught = 0;
        for (int i = 0; i < CHAINS; i++, rt_arena_reset(&arena)) {
            odds truths[RT_COUNT(expressions)] = {0};
            make_chain(false);
            follow_chain(chain[0], 0, 0, rt_fraction_of(&arena, 1, 1), truths);
            const rt_odds_answer answer = ask(&(request){forgets_the_hidden_part, CHAIN_STEPS,
                                                         saves, .state = saves ? NULL : "value"});
            if (answer.enumerated.unsound) {
                assert_contains(answer.enumerated.unsound, "state is not whole");
                caught++;
            } else {
                assert_exactly(&answer, truths);
            }
        }
        assert_in_range(caught, 1, CHAINS - 1);
    }
}

static void assert_is_not_whole(rule *play, size_t steps)
{
    const rt_enumerated found = ask(&(request){play, steps, .saves = true}).enumerated;
    REQUIRE(!found.fault, "%s", found.fault->message.at);
    REQUIRE(found.unsound, "the state passed for whole");
    assert_contains(found.unsound, "the saved state is not whole");
}

static enum { TURNS, MISSES, HIDING } counted;

static int forgets_a_counter(game *g)
{
    static const int64_t limits[] = {[TURNS] = 80, [MISSES] = 70, [HIDING] = 90};
    bool hides = choose(g, "move", 2) == 0, hit = chance(g, "hit", 3, 4);
    g->state += hit ? roll(g, "damage", 1, 3) : 0;
    g->state = RT_MIN(g->state, 40);
    g->unsaved += counted == TURNS || (counted == MISSES ? !hit : hides);
    g->is_over = g->state == 40 || g->unsaved == limits[counted];
    return g->unsaved == limits[counted];
}

TEST(a_forgotten_counter_shows_in_a_game_that_lasts_as_long_as_it_can)
{
    for (counted = TURNS; counted <= HIDING; counted++)
        assert_is_not_whole(forgets_a_counter, 100);
}

static const struct streak {
    int64_t sides, face;
} streaks[] = {{20, 20}, {100, 100}, {100, 1}, {20, 13}}, *streak;

static int forgets_a_streak(game *g)
{
    g->unsaved = roll(g, "d", 1, streak->sides) == streak->face ? g->unsaved + 1 : 0;
    g->state |= g->unsaved == 4;
    return (int)g->state;
}

TEST(a_forgotten_streak_shows_in_a_game_that_always_rolls_the_same)
{
    for (streak = streaks; streak < streaks + RT_COUNT(streaks); streak++)
        assert_is_not_whole(forgets_a_streak, 30);
}

RUN_TESTS(CASE(random_trees_have_the_odds_of_brute_force_within_a_budget_of_their_leaves),
          CASE(a_tree_that_is_plainly_too_wide_is_not_walked), CASE(a_long_chain_only_looks_wide),
          CASE(a_whole_state_gives_the_odds_of_brute_force),
          CASE(a_partial_state_never_gives_a_wrong_fraction),
          CASE(a_forgotten_counter_shows_in_a_game_that_lasts_as_long_as_it_can),
          CASE(a_forgotten_streak_shows_in_a_game_that_always_rolls_the_same))
