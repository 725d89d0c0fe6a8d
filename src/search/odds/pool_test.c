/* An ignored draw may change an outcome, so with those only the caller's answer is compared. */
#include "search/odds/pool_test.h"

#include "core/digest.h"
#include "core/reservoir.h"
#include "search/odds/witness.h"

enum {
    KEPT_LEAVES = 64,
    /* A scenario with so many ways has all of them played, so that there a pool saves no time and
     * costs no certainty. Each has its own, however many there are; a few share more. */
    OWN_WAYS = 2000,
    SHARED_WAYS = 20000,
    CHEAP_WAYS = 100,
    SHARE_FOR_A_SAMPLE = 10, /* of those, for a scenario that has more */
    SHARE_OF_LEAVES = 8,     /* and one more game for so many leaves */
    SHOWN_STEPS = 3,
};

static uint64_t digest_of(const rt_pool_test *test, const rt_leaf *leaf, rt_arena *scratch,
                          rt_buf *text)
{
    const rt_enumeration *caller = test->caller;
    if (caller->ignored_draws.count == 0)
        return rt_game_digest(leaf->trace, leaf->steps, scratch, text);
    const char *answer =
        caller->answer ? caller->answer(caller->context, test->index, leaf, scratch) : "";
    return rt_steps_digest(leaf->steps, caller->ignored_draws, text) + rt_digest(rt_str_of(answer));
}

static const rt_step *first_pooled(rt_steps steps)
{
    for (size_t i = 0; i < steps.count; i++)
        if (steps.at[i].pooled)
            return &steps.at[i];
    return NULL;
}

void rt_pool_test_add_leaf(rt_pool_test *test, const rt_leaf *leaf, rt_arena *scratch, rt_buf *text)
{
    test->ways += leaf->ways;
    if (!first_pooled(leaf->steps))
        return;
    bool is_cheap_only = test->caller->pool_testing == RT_TEST_IF_CHEAP;
    if (!is_cheap_only || test->ways <= (double)CHEAP_WAYS)
        rt_digest_set_add(&test->leaves, digest_of(test, leaf, scratch, text));
    size_t slot = rt_reservoir_slot(++test->pooled_leaves, KEPT_LEAVES, 0);
    if (slot >= KEPT_LEAVES || is_cheap_only)
        return;
    if (slot == test->kept.count)
        RT_APPEND(test->arena, test->kept);
    test->kept.at[slot] = rt_witnesses_of(test->arena, leaf->steps);
}

rt_pool_test_plan rt_pool_test_begin(rt_pool_test *test, uint64_t seed, bool is_exact,
                                     int64_t budget)
{
    rt_pool_testing testing = test->caller->pool_testing;
    int64_t ways = testing == RT_TEST_IF_CHEAP ? CHEAP_WAYS : OWN_WAYS;
    if (testing == RT_TEST_FULLY)
        ways = RT_MAX(ways, SHARED_WAYS / (int64_t)test->caller->count);
    if (test->pooled_leaves && is_exact && test->ways <= (double)RT_MIN(ways, budget))
        return RT_TEST_ALL_WAYS;
    if (test->pooled_leaves == 0 || testing == RT_TEST_IF_CHEAP)
        return RT_NO_TEST;
    test->unsent =
        RT_MIN(ways / SHARE_FOR_A_SAMPLE + (int64_t)test->pooled_leaves / SHARE_OF_LEAVES, budget);
    test->lots.random = seed;
    return RT_TEST_SOME_WAYS;
}

rt_scenario rt_pool_test_next(rt_pool_test *test, const rt_scenario *scenario, rt_arena *arena)
{
    rt_scenario game = *scenario;
    if (--test->unsent % 2) {
        const rt_steps *leaf = &test->kept.at[(size_t)test->unsent / 2 % test->kept.count];
        rt_script script = rt_script_of(arena, scenario);
        for (size_t i = 0; i < leaf->count; i++)
            rt_witness_pin_pools(&leaf->at[i], &test->lots, &script, i);
        game = rt_script_write(arena, &script);
        game.save = scenario->save;
    }
    game.seed = rt_runner_random(&test->lots);
    return game;
}

/* The seed decides a draw whose pin is out of its range, and the tree has no fork for it. */
static bool misses_a_pin(rt_dice pinned, rt_steps steps)
{
    for (pinned.step = 0; pinned.step < steps.count; pinned.step++)
        for (size_t i = 0; i < steps.at[pinned.step].draw_count; i++) {
            const rt_draw *draw = &steps.at[pinned.step].draws[i];
            const rt_forced *pin = rt_dice_find_forced(&pinned, draw->label, draw->n);
            if (pin && (pin->value < draw->lo || pin->value > draw->hi))
                return true;
        }
    return false;
}

const char *rt_pool_test_judge(const rt_pool_test *test, const rt_leaf *game, rt_arena *arena,
                               rt_buf *text)
{
    const rt_step *first = first_pooled(game->steps);
    if (!first || rt_digest_set_has(&test->leaves, digest_of(test, game, arena, text)) ||
        misses_a_pin(*test->pinned, game->steps))
        return NULL;
    const rt_step *end = game->steps.at + game->steps.count;
    rt_words lines = {0};
    for (const rt_step *step = first; step != end; step++)
        if (lines.count < SHOWN_STEPS || step + 1 == end)
            rt_words_add(
                arena, &lines,
                rt_format(arena, "step %-3td %.300s gives %.250s", step - game->steps.at,
                          rt_witness_text(arena, step),
                          step->outcome ? rt_value_json(arena, step->outcome).at : "no outcome"));
    return rt_describe_leaking_pool(arena, first, rt_words_join(arena, lines, "\n"));
}
