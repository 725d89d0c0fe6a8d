/* A rule that is played in the test's own process, so that a search can be tested with no child.
 * It is one function, which plays one step. */
#ifndef RT_TESTS_INNER_H
#define RT_TESTS_INNER_H

#include "unit.h"

#include "core/choice.h"
#include "core/number.h"
#include "input/corpus.h"
#include "model/game.h" /* before our `game`, which its parameters would shadow */
#include "model/moves.h"
#include "run/runner.h"

#include <inttypes.h>

typedef struct {
    const rt_value *given, *input; /* the second is the step's */
    int64_t state, more;           /* both last from step to step, and are saved */
    int64_t unsaved;               /* lasts too, and is not */
    int64_t *global;               /* lasts until the engine is restarted */
    const char *outcome;           /* JSON, to be sent in place of the value; or NULL */
    bool is_over, crashes, rejects;

    /* The rest is for this file alone. */
    rt_dice dice;
    const rt_value *preferred;
    rt_value *draws, *choices;
} game;

/* Returns the step's outcome, which is sent as {"value": N}. */
typedef int rule(game *g);

/* Set the first part and zero the rest. */
typedef struct {
    rule *play;
    bool saves;

    int64_t games, steps, restarts, global;
    rt_inner_engine inner;
} inner_engine;

static inline void add_row(rt_arena *memory, rt_value *list, const char *text)
{
    rt_list_add(memory, list, rt_json_parse(memory, rt_str_of(text)));
}

static inline int64_t roll_with_cuts(game *g, const char *label, int64_t lo, int64_t hi,
                                     const char *cuts)
{
    rt_str name = rt_str_of(label);
    int64_t value = rt_dice_roll(&g->dice, name, rt_dice_count(&g->dice, name), lo, hi);
    add_row(g->dice.arena, g->draws,
            rt_format(g->dice.arena, "[\"%s\",%" PRId64 ",%" PRId64 ",%" PRId64 "%s]", label, lo,
                      hi, value, cuts));
    return value;
}

static inline int64_t roll(game *g, const char *label, int64_t lo, int64_t hi)
{
    return roll_with_cuts(g, label, lo, hi, "");
}

static inline bool chance(game *g, const char *label, int64_t times, int64_t of)
{
    return roll_with_cuts(g, label, 0, of - 1, rt_format(g->dice.arena, ",[%" PRId64 "]", times)) <
           times;
}

/* Among the whole numbers below `count`. */
static inline int64_t choose(game *g, const char *name, int64_t count)
{
    rt_arena *memory = g->dice.arena;
    rt_value *options = rt_value_new(memory, RT_LIST);
    while (options->count < count)
        rt_list_add(memory, options, rt_value_int(memory, options->count));
    const rt_value *chosen = rt_choice_make(
        &(rt_choice){g->dice.seed, g->dice.step + g->dice.offset, rt_str_of(name), options,
                     rt_get(g->input, name),
                     rt_preferred_find(memory, g->preferred, g->dice.step, rt_str_of(name)), NULL});
    add_row(memory, g->choices,
            rt_format(memory, "[%" PRIu32 ",\"%s\",%s,%" PRIu32 ",%" PRId64 "]", g->dice.step, name,
                      rt_value_json(memory, options).at, g->draws->count, chosen->integer));
    return chosen->integer;
}

static inline game begin_game(rt_arena *memory, const rt_value *request, inner_engine *engine)
{
    const rt_value *given = rt_get(request, "given");
    game g = {.given = rt_get(given, "first") ? rt_get(given, "first") : given,
              .state = rt_get_int(given, "state"),
              .more = rt_get_int(given, "more"),
              .global = &engine->global,
              .dice = {.arena = memory, .offset = (uint32_t)rt_get_int(request, "offset")},
              .preferred = rt_preferred_index(memory, rt_get(request, "preferred")),
              .choices = rt_value_new(memory, RT_LIST)};
    assert_true(rt_number_read_hex64(rt_get_str(request, "seed"), &g.dice.seed));
    if (rt_get(request, "forced")) {
        rt_json forced = rt_json_reader(memory, rt_value_json(memory, rt_get(request, "forced")));
        rt_dice_read_forced(&g.dice, &forced);
    }
    return g;
}

static inline void answer_request(void *context, rt_str text, rt_buf *reply)
{
    inner_engine *engine = context;
    rt_arena memory = {0};
    const rt_value *request = rt_json_parse(&memory, text);
    rt_value *steps = rt_value_new(&memory, RT_LIST), *states = rt_value_new(&memory, RT_LIST);
    game g = begin_game(&memory, request, engine);
    engine->games++;
    while (!g.is_over && !g.crashes &&
           (g.input = rt_item(rt_get(request, "steps"), steps->count))) {
        rt_dice_enter_step(&g.dice, steps->count);
        g.draws = rt_value_new(&memory, RT_LIST);
        engine->steps++;
        int value = engine->play(&g);
        if (g.rejects)
            break;
        if (engine->saves && rt_item(rt_get(request, "save"), states->count) &&
            rt_item(rt_get(request, "save"), states->count)->integer == steps->count)
            add_row(&memory, states,
                    rt_format(&memory,
                              "[%" PRIu32 ",{\"first\":%s,\"state\":%" PRId64 ",\"more\":%" PRId64
                              "}]",
                              steps->count, rt_value_json(&memory, g.given).at, g.state, g.more));
        add_row(&memory, steps,
                rt_format(&memory, "{\"draws\":%s,\"outcome\":%s}",
                          rt_value_json(&memory, g.draws).at,
                          g.outcome ? g.outcome : rt_format(&memory, "{\"value\":%d}", value)));
    }
    rt_buf_printf(reply, "{\"id\":%" PRId64 ",\"choices\":%s,", rt_get_int(request, "id"),
                  rt_value_json(&memory, g.choices).at);
    if (g.crashes)
        rt_buf_printf(reply, "\"error\":\"it crashed\",\"step\":%" PRIu32 "}", g.dice.step);
    else if (g.rejects)
        rt_buf_printf(reply, "\"steps\":%s,\"rejected\":\"no\"}", rt_value_json(&memory, steps).at);
    else
        rt_buf_printf(reply, "\"steps\":%s,\"states\":%s,\"done\":%s}",
                      rt_value_json(&memory, steps).at, rt_value_json(&memory, states).at,
                      g.is_over ? "true" : "false");
    rt_arena_free(&memory);
}

static inline void restart_engine(void *context)
{
    inner_engine *engine = context;
    engine->restarts++;
    engine->global = 0;
}

/* Its rule is named "r". The engine must not move while the pool is open. */
static inline rt_pool *open_inner(inner_engine *engine)
{
    engine->inner = (rt_inner_engine){
        "{\"protocol\":1,\"name\":\"inner\",\"offset\":true,\"rules\":[{\"name\":\"r\"}]}",
        answer_request, restart_engine, engine};
    rt_pool *pool =
        rt_pool_open(&(rt_engine){.label = "inner", .inner = &engine->inner, .jobs = 1}, &err);
    REQUIRE(pool, "%s", err.text);
    return pool;
}

/* One game, on an engine of its own. The trace lives in the test's arena. */
static inline rt_trace play_inner(rule *play, const rt_scenario *scenario)
{
    inner_engine engine = {.play = play};
    rt_runner runner = {.pools = {open_inner(&engine)}};
    const rt_trace *traces[2];
    assert_int_equal(rt_runner_play_one(&runner, scenario, traces, &err), RT_WORK_DONE);
    const rt_trace trace = rt_trace_copy(&arena, traces[0]);
    rt_pool_free(runner.pools[0]);
    return trace;
}

/* A corpus of "r" with one entry, which has these keys besides its id. */
static inline const rt_corpus *corpus_with(const char *entry, uint64_t seed)
{
    const char *text = rt_format(&arena, "{rule: r, scenarios: [{id: e, %s}]}", entry);
    const rt_yaml **file = RT_NEW(&arena, const rt_yaml *, 1);
    rt_corpus *corpus = RT_NEW(&arena, rt_corpus, 1);
    corpus->seed = seed;
    *file = yaml(text)->file;
    REQUIRE(rt_corpus_read(&in, (rt_yaml_files){.at = file, .count = 1}, corpus), "%s", err.text);
    return corpus;
}

#endif
