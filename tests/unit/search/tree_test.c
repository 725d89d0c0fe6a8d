/* The tree of a scenario's dice, explored on games that are played in this process. */
#include "unit.h"

#include "search/odds/tree.h"

enum { MOST_DRAWS = 5 };

/* The next draw of a random game rests on `history` alone. */
static rt_draw next_draw(uint64_t history)
{
    static const char *const labels[] = {"a", "b"};
    rt_draw draw = {.label = rt_str_of(labels[history & 1]), .lo = (int64_t)(history >> 8 & 3) - 2};
    if (history & 2) {
        draw.hi = draw.lo + (int64_t)(history >> 16 & 3);
        return draw;
    }
    int64_t *cuts = RT_NEW(&arena, int64_t, 3), at = draw.lo;
    draw.cuts = cuts;
    draw.cut_count = history >> 16 & 3;
    for (uint32_t i = 0; i < draw.cut_count; i++)
        cuts[i] = at += 1 + (int64_t)(history >> (24 + 4 * i) & 15);
    draw.hi = at + (int64_t)(history >> 40 & 15);
    return draw;
}

/* Plays two steps, and returns a number that stands for the branches taken. */
static uint64_t play(uint64_t history, const rt_tree *tree, rt_tree_path path, bool far,
                     rt_steps *steps)
{
    rt_buf forced = {0};
    rt_tree_write_forced(tree, path, far, &forced);
    rt_json reader = rt_json_reader(&arena, rt_buf_finish(&forced, &arena));
    rt_dice dice = {.arena = &arena, .seed = random_bits()};
    if (reader.at < reader.end)
        rt_dice_read_forced(&dice, &reader);
    assert_true(rt_json_finish(&reader));

    *steps = (rt_steps){RT_NEW(&arena, rt_step, 2), 2};
    for (int i = 0; i < MOST_DRAWS && history >> 61; i++) {
        if (i == 3)
            rt_dice_enter_step(&dice, 1);
        rt_draw draw = next_draw(history);
        draw.n = rt_dice_count(&dice, draw.label);
        draw.value = rt_dice_roll(&dice, draw.label, draw.n, draw.lo, draw.hi);
        rt_step *step = &steps->at[dice.step];
        *RT_PUSH(&arena, step->draws, step->draw_count) = draw;
        history = rt_dice_mix(history + (uint64_t)rt_draw_branch_taken(&draw));
    }
    return history;
}

static int64_t leaves_below(uint64_t history, int draws_left)
{
    if (draws_left == 0 || history >> 61 == 0)
        return 1;
    rt_draw draw = next_draw(history);
    int64_t leaves = 0;
    for (int64_t branch = 0; branch < rt_draw_branch_count(&draw); branch++)
        leaves += leaves_below(rt_dice_mix(history + (uint64_t)branch), draws_left - 1);
    return leaves;
}

static rt_tree tree_with(const char *pins)
{
    return rt_tree_of(&arena,
                      &(rt_scenario){.steps = RT_STR("[{}]"), .forced = rt_str_of(quoted(pins))});
}

TEST(a_random_tree_is_visited_whole_and_weighs_exactly_one)
{
    for (int i = 0; i < 60; i++, rt_arena_reset(&arena)) {
        uint64_t game = random_bits();
        rt_tree tree = tree_with("");
        rt_tree_cursor cursor = {0};
        rt_fraction sum = {0};
        int64_t visited = 0;
        for (rt_tree_path path; rt_tree_next(&tree, &cursor, &path); visited++) {
            rt_steps steps;
            uint64_t leaf = play(game, &tree, path, false, &steps);
            assert_int_equal(rt_tree_grow(&tree, &path, steps, (rt_moves){0}, 10000),
                             RT_TREE_GROWN);
            rt_fraction weight = rt_tree_weight(&arena, path);
            rt_fraction_add(&arena, &sum, &weight);
            assert_int_equal(play(game, &tree, path, true, &steps), leaf);
        }
        assert_int_equal(visited, leaves_below(game, MOST_DRAWS));
        assert_int_equal(visited, tree.leaves);
        assert_string_equal(rt_fraction_text(&arena, &sum), "1");
    }
}

static rt_steps read_draws(const char *draws)
{
    rt_steps steps;
    const char *text = quoted(rt_format(&arena, "[{'draws':[%s]}]", draws));
    rt_json reader = rt_json_reader(&arena, rt_str_of(text));
    rt_steps_read(&reader, &steps);
    assert_true(rt_json_finish(&reader));
    return steps;
}

static rt_tree_growth grow(rt_tree *tree, rt_tree_path path, int64_t budget, const char *draws)
{
    return rt_tree_grow(tree, &path, read_draws(draws), (rt_moves){0}, budget);
}

static rt_tree_growth grow_root(const char *pins, int64_t budget, const char *draws)
{
    rt_tree tree = tree_with(pins);
    return grow(&tree, (rt_tree_path){0}, budget, draws);
}

TEST(the_budget_counts_branches_and_no_pinned_draw)
{
    assert_int_equal(grow_root("", 6, "['a',1,6,1]"), RT_TREE_GROWN);
    assert_int_equal(grow_root("", 5, "['a',1,6,1]"), RT_TREE_TOO_WIDE);
    assert_int_equal(grow_root("", 2, "['a',0,99,1,[85]],['b',0,99,1,[]]"), RT_TREE_GROWN);
    assert_int_equal(grow_root("[[0,'a',0,1]]", 1, "['a',1,6,1]"), RT_TREE_GROWN);
}

TEST(a_long_path_has_its_exact_weight_and_an_estimate_of_its_tree)
{
    rt_tree tree = tree_with("");
    rt_tree_path path = {0};
    rt_fraction expected = rt_fraction_of(&arena, 1, 1);
    rt_steps steps = read_draws(repeated(",['a',0,99,0,[50]]", 400) + 1);
    for (int i = 0; i < 400; i++)
        rt_fraction_scale(&arena, &expected, 1, 2);
    assert_int_equal(rt_tree_grow(&tree, &path, steps, (rt_moves){0}, 10000), RT_TREE_GROWN);
    rt_fraction weight = rt_tree_weight(&arena, path);
    assert_true(rt_fraction_equal(&weight, &expected));
    assert_true(rt_tree_estimate(path, 0) == 0x1p400);
}

TEST(another_draw_at_a_known_fork_is_unstable)
{
    static const char *const others[] = {"", "['b',1,6,2]", "['a',1,8,2]", "['a',1,6,2,[2]]"};
    rt_tree tree = tree_with("");
    rt_tree_cursor cursor = {0};
    rt_tree_path path;
    assert_true(rt_tree_next(&tree, &cursor, &path));
    assert_int_equal(grow(&tree, path, 100, "['a',1,6,1]"), RT_TREE_GROWN);
    assert_true(rt_tree_next(&tree, &cursor, &path));
    for (size_t i = 0; i < RT_COUNT(others); i++)
        assert_int_equal(grow(&tree, path, 100, others[i]), RT_TREE_UNSTABLE);
    assert_int_equal(grow(&tree, path, 100, "['a',1,6,2]"), RT_TREE_GROWN);
}

RUN_TESTS(CASE(a_random_tree_is_visited_whole_and_weighs_exactly_one),
          CASE(the_budget_counts_branches_and_no_pinned_draw),
          CASE(a_long_path_has_its_exact_weight_and_an_estimate_of_its_tree),
          CASE(another_draw_at_a_known_fork_is_unstable))
