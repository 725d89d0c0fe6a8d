/* An ignored draw may change an outcome, so with those only the caller's answer is compared. */
#include "search/odds/pool_test.h"

#include "core/digest.h"
#include "core/reservoir.h"
#include "search/odds/witness.h"

enum {
    KEPT_LEAVES = 64,
    /* A sample gets so small a part of the steps that a proof may take. The dice of each pool have
     * all been tested in one place already, and this is for the others. */
    SHARE_FOR_A_SAMPLE = 10,
    SHARE_OF_LEAVES = 8, /* and one more game for so many leaves */
    FEWEST_GAMES = 4,
    SHOWN_STEPS = 3,
};

static uint64_t digest_of(const rt_pool_test *test, const rt_leaf *leaf, rt_arena *scratch,
                          rt_buf *text)
{
    const rt_enumeration *caller = test->caller;
    if (caller->ignored_draws.count == 0)
        return rt_game_digest(leaf->trace, leaf->steps, scratch, text);
    return rt_steps_digest(leaf->steps, caller->ignored_draws, text) +
           rt_digest(rt_str_of(caller->answer(caller->context, test->index, leaf, scratch)));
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
    rt_digest_set_add(&test->leaves, digest_of(test, leaf, scratch, text));
    size_t slot = rt_reservoir_slot(++test->pooled_leaves, KEPT_LEAVES, 0);
    if (slot >= KEPT_LEAVES)
        return;
    if (slot == test->kept.count)
        RT_APPEND(test->arena, test->kept);
    test->kept.at[slot] = rt_witnesses_of(test->arena, leaf->steps);
}

rt_pool_test_plan rt_pool_test_begin(rt_pool_test *test, const rt_scenario *scenario, bool is_exact,
                                     int64_t steps)
{
    int64_t games = steps / (int64_t)scenario->step_count;
    if (test->pooled_leaves == 0)
        return RT_NO_TEST;
    if (is_exact && test->ways <= (double)games)
        return RT_TEST_ALL_WAYS;
    test->unsent =
        FEWEST_GAMES + games / SHARE_FOR_A_SAMPLE + (int64_t)test->pooled_leaves / SHARE_OF_LEAVES;
    test->lots.random = scenario->seed;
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
