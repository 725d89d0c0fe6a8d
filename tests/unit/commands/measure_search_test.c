/* The search of `bisect --measure`, held to the truth on random histories.
 *
 * A commit may move a win rate, change the generator so that every game has other luck, or fail to
 * build. A tree has the patches of all its ancestors, so the truth is known without the search. */
#include "unit.h"

#include "commands/bisect/measure_search.h"

enum { COMMITS = 24, HISTORIES = 300 };

/* Chances are in a hundred. */
typedef struct {
    size_t games;
    double within, shift; /* a culprit moves the win rate by `shift` */
    unsigned culprits, merge, reseed, unusable;
} mix;

typedef struct {
    mix odds;
    rt_graph graph;
    bool is_culprit[COMMITS], reseeds[COMMITS], is_unusable[COMMITS], was_tried[COMMITS];
    uint64_t luck;
    rt_game_value *values[COMMITS];
    rt_blame blame;
    rt_measure_findings findings;
} history;

static rt_bisect_end try_commit(void *context, size_t commit, size_t left, int *behaviour,
                                rt_error *error)
{
    history *h = context;
    (void)left;
    (void)error;
    REQUIRE(!h->was_tried[commit], "tried twice");
    h->was_tried[commit] = true;
    *behaviour = h->is_unusable[commit] ? RT_UNUSABLE : (int)commit;

    const bool *has = rt_graph_ancestors(&h->graph, &arena, commit);
    double rate = 0.2;
    uint64_t luck = h->luck;
    for (size_t i = 0; i < COMMITS; i++) {
        rate += has[i] && h->is_culprit[i] ? h->odds.shift : 0;
        luck = has[i] && h->reseeds[i] ? rt_dice_mix(luck + i) : luck;
    }
    h->values[commit] = RT_NEW(&arena, rt_game_value, h->odds.games);
    for (size_t i = 0; i < h->odds.games; i++)
        h->values[commit][i] =
            (rt_game_value){RT_TEST_VALUE, (double)rt_dice_mix(luck + i) / 0x1p64 < rate};
    return RT_BISECT_DONE;
}

static const rt_game_value *values_of(void *context, int behaviour)
{
    return ((const history *)context)->values[behaviour];
}

static void grow(history *h)
{
    h->graph.parents = RT_NEW(&arena, rt_commits, COMMITS);
    bool is_parent[COMMITS] = {0};
    for (size_t commit = 0; commit < COMMITS; commit++) {
        rt_commits *parents = &h->graph.parents[commit];
        rt_words_add(&arena, &h->graph.ids, "");
        if (commit == 0)
            continue;
        bool forks = random_below(100) < h->odds.merge, is_last = commit == COMMITS - 1;
        size_t first = forks ? random_below(commit) : commit - 1;
        *RT_PUSH(&arena, parents->at, parents->count) = first;
        is_parent[first] = true;
        for (size_t tip = 0; tip < commit; tip++) {
            if (!is_parent[tip] && (is_last || random_below(100) < h->odds.merge)) {
                *RT_PUSH(&arena, parents->at, parents->count) = tip;
                is_parent[tip] = true;
            }
        }
        h->reseeds[commit] = random_below(100) < h->odds.reseed;
        h->is_unusable[commit] = !is_last && random_below(100) < h->odds.unusable;
    }
    for (unsigned placed = 0; placed < h->odds.culprits;) {
        size_t commit = 1 + random_below(COMMITS - 1);
        if (h->graph.parents[commit].count == 1 && !h->is_culprit[commit]) {
            h->is_culprit[commit] = true;
            placed++;
        }
    }
}

static void search(history *h)
{
    rt_expr_mistake mistake;
    rt_measure measure = {rt_expr_parse(&arena, RT_STR("won"), RT_ANY_VALUE, &mistake),
                          h->odds.within};
    const rt_measure_search request = {
        &h->graph, {try_commit, NULL, h}, values_of, h->odds.games, {&measure, 1}};
    int ends[2];
    h->blame.arena = &arena;
    assert_true(try_commit(h, 0, 0, &ends[0], &err) == RT_BISECT_DONE &&
                try_commit(h, COMMITS - 1, 0, &ends[1], &err) == RT_BISECT_DONE);
    assert_true(rt_bisect_search_measures(&request,
                                          rt_graph_line(&h->graph, &arena, 0, COMMITS - 1), ends,
                                          &h->blame, &h->findings, &err) == RT_BISECT_DONE);
}

/* Counts of histories, but for `builds`. */
typedef struct {
    int wrong;   /* an innocent commit was blamed alone */
    int missed;  /* a culprit was neither named nor in a range that was reported */
    int located; /* every culprit was blamed alone */
    int passed;  /* some commit was blamed, each alone, and nothing was unsettled */
    int builds;
} score;

static void mark_range(const history *h, const rt_change *range, bool marks[])
{
    const bool *had = rt_graph_ancestors(&h->graph, &arena, range->before),
               *has = rt_graph_ancestors(&h->graph, &arena, range->after);
    for (size_t i = 0; i < COMMITS; i++)
        marks[i] |= has[i] && !had[i];
}

static void add_to_score(const history *h, score *sum)
{
    bool is_reported[COMMITS] = {0}, is_missed = false;
    size_t alone = 0, right = 0;
    RT_FOR_EACH (rt_change, change, h->blame.changes) {
        RT_FOR_EACH (size_t, commit, change->candidates)
            is_reported[*commit] = true;
        alone += change->candidates.count == 1;
        right += change->candidates.count == 1 && h->is_culprit[change->candidates.at[0]];
    }
    RT_FOR_EACH (rt_change, range, h->findings.unsettled)
        mark_range(h, range, is_reported);
    for (size_t i = 0; i < COMMITS; i++) {
        is_missed |= h->is_culprit[i] && !is_reported[i];
        sum->builds += h->was_tried[i];
    }
    sum->wrong += right < alone;
    sum->missed += is_missed && rt_measured_verdict(h->findings.ends) != RT_TOO_FEW_GAMES;
    sum->located += right == h->odds.culprits;
    sum->passed += alone && alone == h->blame.changes.count && !h->findings.unsettled.count;
}

static score score_of(mix odds)
{
    score sum = {0};
    for (int i = 0; i < HISTORIES; i++) {
        history h = {.odds = odds, .luck = random_bits()};
        grow(&h);
        search(&h);
        add_to_score(&h, &sum);
        rt_arena_reset(&arena);
    }
    return sum;
}

TEST(a_culprit_is_found_among_changes_of_generator)
{
    score sum = score_of((mix){1000, 0.1, 0.3, .culprits = 1, .reseed = 30});
    assert_true(sum.wrong == 0 && sum.missed == 0 && sum.located == HISTORIES);
    assert_true(sum.passed > 0.9 * HISTORIES && sum.builds < 8 * HISTORIES);
}

TEST(two_culprits_are_followed_into_branches)
{
    score sum = score_of((mix){500, 0.1, 0.3, .culprits = 2, .merge = 25, .reseed = 5});
    assert_true(sum.wrong == 0 && sum.missed == 0 && sum.located > 0.7 * HISTORIES);
}

TEST(commits_that_do_not_build_hide_a_culprit_and_blame_no_other)
{
    score sum = score_of((mix){500, 0.1, 0.3, .culprits = 1, .merge = 25, .unusable = 25});
    assert_true(sum.wrong == 0 && sum.missed == 0);
    assert_true(sum.passed == sum.located);
    assert_true(sum.located > 0.2 * HISTORIES && sum.located < 0.8 * HISTORIES);
}

TEST(noise_far_above_the_limit_gets_nobody_blamed_and_never_passes)
{
    score sum = score_of((mix){200, 0.001, 0.15, .culprits = 1, .merge = 25, .reseed = 100});
    assert_true(sum.wrong == 0 && sum.missed == 0 && sum.passed == 0);
    sum = score_of((mix){200, 0.001, .reseed = 100});
    assert_true(sum.wrong == 0 && sum.passed == 0);
}

TEST(small_moves_that_add_up_are_laid_on_no_one_commit)
{
    score sum = score_of((mix){500, 0.1, 0.04, .culprits = 12});
    assert_true(sum.located == 0 && sum.wrong == 0 && sum.passed == 0);
}

RUN_TESTS(CASE(a_culprit_is_found_among_changes_of_generator),
          CASE(two_culprits_are_followed_into_branches),
          CASE(commits_that_do_not_build_hide_a_culprit_and_blame_no_other),
          CASE(noise_far_above_the_limit_gets_nobody_blamed_and_never_passes),
          CASE(small_moves_that_add_up_are_laid_on_no_one_commit))
