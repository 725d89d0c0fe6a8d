/* The boundary search, on two builds that are played in this process. */
#include "inner.h"

#include "search/boundary/boundary.h"
#include "search/difference.h"
#include "search/shrink/shrink.h"

#define WIDE "{$int: [0, 1000000000]}"

enum { USUAL_PROBES = 2000, PLENTY_OF_STEPS = 1000000 };

/* The builds differ where `is_new` matters. */
static int (*shared_rule)(game *g, bool is_new);

static int old_rule(game *g)
{
    return shared_rule(g, false);
}

static int new_rule(game *g)
{
    return shared_rule(g, true);
}

typedef struct {
    rt_boundary_counts counts;
    int64_t differing;
    rt_example example;
    const char *input; /* the `given` and steps of the first difference, once it is shrunk */
} findings;

static bool judge(void *context, const rt_trace *traces[2])
{
    findings *found = context;
    if (!rt_trace_same(traces[0], traces[1]) && found->differing++ == 0)
        rt_example_set(&found->example, traces);
    return false;
}

static findings search(int (*play)(game *g, bool is_new), const char *entry, int64_t max_probes)
{
    inner_engine old = {.play = old_rule}, new = {.play = new_rule};
    rt_runner whole = {.pools = {open_inner(&old), open_inner(&new)}};
    rt_runner runner = rt_runner_share(&whole, PLENTY_OF_STEPS);
    findings found = {0};
    const rt_boundary_search request = {.corpus = corpus_with(entry, 0),
                                        .rules = rt_corpus_rules(&arena, corpus_with(entry, 0)),
                                        .max_probes = max_probes,
                                        .longest_game = 1,
                                        .judge = judge,
                                        .context = &found};
    shared_rule = play;
    assert_int_equal(rt_boundary_run(&runner, &request, &found.counts, &err), RT_WORK_DONE);
    assert_in_range(found.counts.probes, 1, max_probes);
    assert_int_equal(old.games, found.counts.probes);
    if (found.differing) {
        const rt_difference_test test = {0};
        const rt_shrink_problem problem = {rt_difference_property(&test), &runner,
                                           .entry = request.corpus->entries};
        rt_shrink_result result;
        assert_true(rt_shrink(&problem, &found.example, &result, &err));
        const rt_scenario *shrunk = &found.example.traces->scenario;
        found.input = rt_format(&arena, "%.*s %.*s", RT_FMT(shrunk->given), RT_FMT(shrunk->steps));
    }
    rt_arena_free(&found.example.arena);
    rt_pool_free(whole.pools[0]);
    rt_pool_free(whole.pools[1]);
    return found;
}

static void assert_finds(int (*play)(game *g, bool is_new), const char *entry, const char *input)
{
    const findings found = search(play, entry, USUAL_PROBES);
    REQUIRE(found.differing, "it missed %s", input);
    assert_string_equal(found.input, quoted(input));
}

/* ---- Thresholds ---- */

static int64_t threshold;
static const char *const *outcomes; /* far below it, below it and above it; NULL rejects */

static int shows_threshold(game *g, bool is_new)
{
    int64_t n = rt_get_int(g->input, "n");
    g->outcome = outcomes[n >= threshold + is_new ? 2 : n >= threshold / 4];
    g->rejects = !g->outcome;
    return 0;
}

#define FLAG(value) "{\"x\":[{\"deep\":{\"flag\":" #value "}}]}"

TEST(words_lengths_flags_and_rejections_mark_an_edge_wherever_it_is)
{
    static const char *const kinds[][3] = {
        {"{\"x\":\"lost\"}", "{\"x\":\"lost\"}", "{\"x\":\"won\"}"},
        {"{\"x\":\"low\"}", "{\"x\":\"middle\"}", "{\"x\":\"high\"}"},
        {"{\"x\":[]}", "{\"x\":[]}", "{\"x\":[7]}"},
        {FLAG(false), FLAG(false), FLAG(true)},
        {"{}", "{}", NULL}};
    for (size_t i = 0; i < 4 * RT_COUNT(kinds); i++) {
        outcomes = kinds[i % RT_COUNT(kinds)];
        threshold = 1 + (int64_t)random_below(1000000000);
        assert_finds(shows_threshold, "count: 10, steps: [{n: " WIDE "}]",
                     rt_format(&arena, "{} [{'n':%" PRId64 "}]", threshold));
    }
}

static int is_fast(game *g, bool is_new)
{
    double speed = rt_value_real(rt_get(g->given, "speed"));
    g->outcome = (is_new ? speed > 0.3 : speed >= 0.3) ? FLAG(true) : FLAG(false);
    return 0;
}

TEST(an_edge_between_floats)
{
    assert_finds(is_fast, "count: 10, given: {speed: {$float: [-5, 5]}}", "{'speed':0.3} [{}]");
}

static int keeps_to_its_range(game *g, bool is_new)
{
    (void)is_new;
    assert_in_range(rt_get_int(g->given, "n"), 100, 900);
    g->outcome = rt_get_int(g->given, "n") > 500 ? FLAG(true) : FLAG(false);
    return 0;
}

TEST(no_probe_leaves_the_ranges)
{
    const char *entry = "count: 20, given: {n: {$int: [100, 900]}}";
    assert_int_equal(search(keeps_to_its_range, entry, USUAL_PROBES).counts.edges, 20);
}

static int duel(game *g, bool is_new)
{
    bool wins = rt_get_int(g->given, "attack") >= rt_get_int(g->given, "defence") + is_new;
    g->outcome = wins ? FLAG(true) : FLAG(false);
    return 0;
}

TEST(a_budget_is_kept_and_a_small_one_still_reaches_an_edge)
{
    const char *entry = "count: 300, given: {attack: " WIDE ", defence: " WIDE "}";
    assert_int_equal(search(duel, entry, 777).counts.probes, 777);
    assert_true(search(duel, entry, 200).differing > 0);
}

/* ---- Ties ---- */

static int64_t id_of(const rt_value *item)
{
    return item->type == RT_MAP ? rt_get_int(item, "id") : item->integer;
}

static bool repeats_an_item_above(const game *g, int64_t least)
{
    const rt_value *list = rt_get(g->given, "xs");
    for (size_t i = 0; i < list->count; i++)
        for (size_t k = 0; k < i; k++)
            if (id_of(list->items[i]) == id_of(list->items[k]) && id_of(list->items[i]) > least)
                return true;
    return false;
}

static enum { PAIR, NEIGHBOURS, TRIPLE, REPEAT } tie;

static int differs_at_a_tie(game *g, bool is_new)
{
    int64_t a = rt_get_int(g->given, "a"), b = rt_get_int(g->given, "b"),
            c = rt_get_int(g->given, "c");
    const bool is_tied[] = {[PAIR] = a == b && b > 1000,
                            [NEIGHBOURS] = c - a == 1,
                            [TRIPLE] = a == b && b == c && c > 0,
                            [REPEAT] = repeats_an_item_above(g, 9)};
    return is_new && is_tied[tie];
}

TEST(ties_neighbours_and_repeats_are_tried)
{
    static const char *const smallest[] = {
        [PAIR] = "{'a':1001,'b':1001,'c':0,'xs':[]} [{}]",
        [NEIGHBOURS] = "{'a':0,'b':0,'c':1,'xs':[]} [{}]",
        [TRIPLE] = "{'a':1,'b':1,'c':1,'xs':[]} [{}]",
        [REPEAT] = "{'a':0,'b':0,'c':0,'xs':[{'id':10},{'id':10}]} [{}]"};
    for (tie = PAIR; tie <= REPEAT; tie++)
        assert_finds(differs_at_a_tie,
                     "count: 50, given: {a: " WIDE ", b: " WIDE ", c: " WIDE
                     ", xs: {$list: {max: 4, of: {id: " WIDE "}}}}",
                     smallest[tie]);
}

static int has_no_tie(game *g, bool is_new)
{
    (void)is_new;
    assert_in_range(rt_get_int(g->given, "a"), 0, 99);
    assert_in_range(rt_get_int(g->given, "b"), 100, 999);
    assert_false(repeats_an_item_above(g, -1));
    return 0;
}

TEST(a_tie_keeps_to_the_ranges_and_to_unique_lists)
{
    search(has_no_tie,
           "count: 50, given: {a: {$int: [0, 99]}, b: {$int: [100, 999]},"
           " xs: {$list: {max: 4, unique: true, of: {$int: [0, 999]}}}}",
           USUAL_PROBES);
}

RUN_TESTS(CASE(words_lengths_flags_and_rejections_mark_an_edge_wherever_it_is),
          CASE(an_edge_between_floats), CASE(no_probe_leaves_the_ranges),
          CASE(a_budget_is_kept_and_a_small_one_still_reaches_an_edge),
          CASE(ties_neighbours_and_repeats_are_tried),
          CASE(a_tie_keeps_to_the_ranges_and_to_unique_lists))
