/* The search of `bisect --measure`, held to the truth on random histories.
 *
 * A commit may move a win rate, change the generator so that every game has other luck, or fail to
 * build. A tree has the patches of all its ancestors, so the truth is known without the search.
 *
 * The games fall into lanes, each with a rate of its own, as if they were fought with different
 * weapons. So two moves may cancel in the mean and yet leave many games with another value. */
#include "unit.h"

#include "jobs/bisect/measure_search.h"

#include <math.h>

enum { COMMITS = 40, HISTORIES = 150, LANES = 2 };

/* Chances are in a hundred. */
typedef struct {
    size_t games;
    double within, shift; /* a culprit moves the win rate by `shift` */
    unsigned culprits, merge, reseed, unusable;
    bool swaps;       /* a culprit moves one lane only, and either way */
    bool has_entries; /* each lane is an entry */
    size_t commits;   /* or 0 for all */
} mix;

typedef struct {
    mix odds;
    rt_graph graph;
    bool is_culprit[COMMITS], reseeds[COMMITS], is_unusable[COMMITS], was_tried[COMMITS];
    double shifts[COMMITS][LANES];
    uint64_t luck;
    rt_game_value *values[COMMITS];
    rt_blame blame;
    rt_measure_findings findings;
} history;

static size_t size_of(const history *h)
{
    return h->graph.ids.count;
}

static double rate_at(const history *h, size_t commit, size_t lane)
{
    const bool *has = rt_graph_ancestors(&h->graph, &arena, commit);
    double rate = h->odds.swaps ? 0.5 : 0.2;
    for (size_t i = 0; i < size_of(h); i++)
        rate += has[i] ? h->shifts[i][lane] : 0;
    return rate;
}

/* Swaps are measured as a score, which has no bounds to run into. */
static rt_game_value play(const history *h, double rate, uint64_t luck)
{
    double roll = (double)rt_dice_mix(luck) / 0x1p64;
    return h->odds.swaps ? (rt_game_value){RT_NUMBER_VALUE, floor(8 * (rate + roll)) / 8}
                         : (rt_game_value){RT_TEST_VALUE, roll < rate};
}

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
    const double rates[LANES] = {rate_at(h, commit, 0), rate_at(h, commit, 1)};
    uint64_t luck = h->luck;
    for (size_t i = 0; i < size_of(h); i++)
        luck = has[i] && h->reseeds[i] ? rt_dice_mix(luck + i) : luck;
    h->values[commit] = RT_NEW(&arena, rt_game_value, h->odds.games);
    for (size_t i = 0; i < h->odds.games; i++)
        h->values[commit][i] = play(h, rates[i * LANES / h->odds.games], luck + i);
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
    size_t count = h->odds.commits ? h->odds.commits : COMMITS;
    for (size_t commit = 0; commit < count; commit++) {
        rt_commits *parents = &h->graph.parents[commit];
        rt_words_add(&arena, &h->graph.ids, "");
        if (commit == 0)
            continue;
        bool forks = random_below(100) < h->odds.merge, is_last = commit == count - 1;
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
        size_t commit = 1 + random_below(count - 1);
        if (h->graph.parents[commit].count == 1 && !h->is_culprit[commit]) {
            h->is_culprit[commit] = true;
            h->shifts[commit][0] = h->shifts[commit][1] = h->odds.shift;
            if (h->odds.swaps) {
                size_t lane = random_below(LANES);
                h->shifts[commit][lane] *= random_below(2) ? 1 : -1;
                h->shifts[commit][!lane] = 0;
            }
            placed++;
        }
    }
}

static void search(history *h)
{
    rt_expr_mistake mistake;
    rt_measure measure = {rt_expr_parse(&arena, RT_STR("won"), RT_ANY_VALUE, &mistake),
                          .within = h->odds.within};
    size_t last = size_of(h) - 1, half = h->odds.games / LANES;
    rt_entry_games entries[] = {{RT_STR("r/a"), 0, half},
                                {h->odds.has_entries ? RT_STR("r/b") : RT_STR("r/a"), half, half}};
    const rt_measure_search request = {
        &h->graph, {try_commit, NULL, h}, values_of, {&measure, 1}, {entries, LANES}};
    int ends[2];
    h->blame.arena = &arena;
    assert_true(try_commit(h, 0, 0, &ends[0], &err) == RT_BISECT_DONE &&
                try_commit(h, last, 0, &ends[1], &err) == RT_BISECT_DONE);
    assert_true(rt_bisect_search_measures(&request, rt_graph_line(&h->graph, &arena, 0, last), ends,
                                          &h->blame, &h->findings, &err) == RT_BISECT_DONE);
}

/* Counts of histories, but for `builds`. */
typedef struct {
    int wrong;    /* an innocent commit was blamed alone */
    int missed;   /* a culprit was neither named nor in a range that was reported */
    int located;  /* every culprit was blamed alone */
    int passed;   /* some commit was blamed, each alone, and nothing was unsettled */
    int searched; /* the ends had moved */
    int unseen;   /* the culprits that it missed had no effect at all, taken together */
    int builds;
} score;

static void mark_range(const history *h, const rt_change *range, bool marks[])
{
    const bool *had = rt_graph_ancestors(&h->graph, &arena, range->before),
               *has = rt_graph_ancestors(&h->graph, &arena, range->after);
    for (size_t i = 0; i < size_of(h); i++)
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
    double left_out[LANES] = {0};
    for (size_t i = 0; i < COMMITS; i++) {
        is_missed |= h->is_culprit[i] && !is_reported[i];
        for (size_t lane = 0; lane < LANES && !is_reported[i]; lane++)
            left_out[lane] += h->shifts[i][lane];
        sum->builds += h->was_tried[i];
    }
    rt_measure_verdict ends = rt_measured_verdict(h->findings.ends);
    is_missed &= h->odds.swaps ? ends == RT_CHANGED : ends != RT_TOO_FEW_GAMES;
    sum->searched += ends == RT_CHANGED;
    sum->wrong += right < alone;
    sum->missed += is_missed;
    sum->unseen += is_missed && left_out[0] == 0 && left_out[1] == 0;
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
    print_message(
        "searched %d, located %d, passed %d, wrong %d, missed %d (%d undone), %d builds\n",
        sum.searched, sum.located, sum.passed, sum.wrong, sum.missed, sum.unseen, sum.builds);
    return sum;
}

TEST(a_culprit_is_found_among_changes_of_generator)
{
    score sum = score_of((mix){1000, 0.1, 0.3, .culprits = 1, .reseed = 30});
    assert_true(sum.wrong == 0 && sum.missed == 0 && sum.located == HISTORIES);
    assert_true(sum.passed > 0.9 * HISTORIES);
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

TEST(commits_that_change_no_value_are_passed_over)
{
    score sum = score_of((mix){200, 0.1, 0.3, .culprits = 1});
    assert_true(sum.located > 0.99 * HISTORIES && sum.builds <= 8 * HISTORIES);
}

static score score_of_swaps(mix odds)
{
    score sum = score_of(odds);
    assert_true(sum.searched > HISTORIES / 2 && sum.wrong == 0);
    return sum;
}

TEST(in_a_short_history_every_move_is_named_though_some_cancel)
{
    score sum = score_of_swaps((mix){400, 0.1, 0.5, .culprits = 5, .swaps = true, .commits = 33});
    assert_true(sum.located == sum.searched && sum.passed == sum.searched);
}

TEST(in_a_short_history_with_merges_too)
{
    score sum = score_of_swaps(
        (mix){400, 0.1, 0.5, .culprits = 5, .merge = 25, .swaps = true, .commits = 20});
    assert_true(sum.missed == 0 && sum.located > 0.9 * sum.searched);
}

TEST(a_move_goes_unnamed_only_if_it_was_exactly_undone)
{
    for (unsigned merge = 0; merge <= 25; merge += 25) {
        score sum = score_of_swaps(
            (mix){400, 0.1, 0.5, .culprits = 5, .merge = merge, .reseed = 3, .swaps = true});
        assert_true(sum.missed == sum.unseen && sum.located > sum.searched / 3);
    }
}

TEST(a_commit_that_moves_one_entry_is_named_though_the_whole_stays_within)
{
    score sum = score_of_swaps(
        (mix){400, 0.3, 0.5, .culprits = 2, .swaps = true, .has_entries = true, .commits = 12});
    assert_true(sum.located == sum.searched);
}

RUN_TESTS(CASE(commits_that_change_no_value_are_passed_over),
          CASE(in_a_short_history_every_move_is_named_though_some_cancel),
          CASE(in_a_short_history_with_merges_too),
          CASE(a_move_goes_unnamed_only_if_it_was_exactly_undone),
          CASE(a_commit_that_moves_one_entry_is_named_though_the_whole_stays_within),
          CASE(a_culprit_is_found_among_changes_of_generator),
          CASE(two_culprits_are_followed_into_branches),
          CASE(commits_that_do_not_build_hide_a_culprit_and_blame_no_other),
          CASE(noise_far_above_the_limit_gets_nobody_blamed_and_never_passes),
          CASE(small_moves_that_add_up_are_laid_on_no_one_commit))
