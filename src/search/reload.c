/* Going on from every state to the end of the game would cost the square of its length. So half of
 * the loads play 1 step, a quarter 2, an eighth 4, and so on, and a few play to the end: every
 * state is loaded, a field that matters only much later still shows, and a game of n steps costs
 * about n log n.
 *
 * A player loads a game in a new process, so what the game has left behind in the one that played
 * it must not help. Loads therefore have processes of their own, which never start a game, and they
 * go from the last state to the first, so that none follows an earlier part of its own game. */
#include "search/reload.h"

#include "core/dice.h"
#include "model/compare.h"
#include "model/replay.h"

enum {
    MOST_SAVES = 256,      /* in one game */
    SHORT_GAME = 16,       /* in which every load plays to the end */
    WHOLE_LOADS = 3,       /* in a longer one, about so many do */
    MOST_FLAWS = 16,       /* more than a report names */
    ENOUGH_FAILURES = 100, /* to have seen what the state lacks, and a short example */
    OTHER_SEEDS = 16,      /* so that one coin is seen to fall both ways */
};

typedef struct {
    size_t step, length; /* saved after the first, it plays so many steps */
} load;

/* One game, and the loads that go on from it. */
typedef struct {
    rt_arena arena, scratch;
    rt_trace trace;
    rt_played_game played;
    const rt_str *states;
    RT_ARRAY(load) loads;
    size_t sent;
    rt_reload_test *test;
} reloading;

static rt_feed next_load(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    reloading *self = context;
    (void)err;
    if (self->sent == self->loads.count)
        return RT_FEED_NOTHING;
    const load *next = *tag = &self->loads.at[self->loads.count - ++self->sent];
    rt_arena_reset(&self->scratch);
    *scenario = rt_played_game_from(&self->scratch, &self->played, self->states[next->step],
                                    next->step + 1, next->length);
    return RT_FEED_SCENARIO;
}

/* The trace of a game that is the original up to the save, and the loaded one after it. */
static rt_trace splice(reloading *self, const rt_trace *original, size_t step,
                       const rt_trace *loaded)
{
    rt_arena *arena = &self->scratch;
    rt_trace whole = rt_trace_join(arena, original, step + 1, loaded);
    whole.scenario.save = rt_save_steps(arena, step, 1);
    whole.moves = whole.notes = (rt_str){0};
    whole.states = rt_str_of(rt_format(arena, "[[%zu,%.*s]]", step, RT_FMT(self->states[step])));
    return whole;
}

static void note_flaws(rt_reload_test *test, const rt_difference *difference)
{
    for (size_t i = 0; i < RT_MAX(difference->fields.count, 1); i++)
        if (test->flaws.count < MOST_FLAWS)
            rt_words_add_once(test->arena, &test->flaws,
                              rt_str_of(i < difference->fields.count ? difference->fields.at[i]
                                        : difference->kind == RT_OUTCOME
                                            ? "ending"
                                            : rt_difference_kind_names[difference->kind]));
}

static void compare_load(rt_arena *arena, const rt_compare_options *options, const rt_trace *game,
                         const rt_played_game *played, load done, const rt_trace *loaded,
                         rt_difference *difference)
{
    rt_trace original = *game;
    if (rt_steps_finished(played->steps) >= done.step + 1 + done.length)
        original.status = RT_OK;
    const rt_steps steps[2] = {rt_played_steps(played, done.step + 1, done.length),
                               rt_trace_steps(arena, loaded)};
    rt_compare_steps(arena, options, (const rt_trace *[]){&original, loaded}, steps, difference);
}

static bool take_load(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    reloading *self = context;
    rt_reload_test *test = self->test;
    const load *done = tag;
    size_t end = done->step + 1 + done->length;
    (void)err;
    rt_arena_reset(&self->scratch);
    rt_difference difference;
    compare_load(&self->scratch, &test->compare_options, &self->trace, &self->played, *done,
                 traces[0], &difference);
    test->loads++;
    if (!difference.kind)
        return true;
    test->failures++;
    note_flaws(test, &difference);
    size_t shortest = test->example.traces->scenario.step_count;
    if (shortest == 0 || end < shortest ||
        (end == shortest && done->step < rt_reload_step(&test->example))) {
        rt_trace original = rt_trace_cut(&self->scratch, &self->trace, end);
        original.states = original.scenario.save = (rt_str){0};
        const rt_trace reloaded = splice(self, &original, done->step, traces[0]);
        rt_example_set(&test->example, (const rt_trace *[]){&original, &reloaded});
    }
    return true;
}

/* Plays the scenario, with its state saved after each load's step. */
RT_MUST_USE static rt_work_end play_through(reloading *self, const rt_scenario *scenario,
                                            rt_error *err)
{
    rt_value *saved = rt_value_new(&self->arena, RT_LIST);
    RT_FOR_EACH (load, each, self->loads)
        rt_list_add(&self->arena, saved, rt_value_int(&self->arena, (int64_t)each->step));
    rt_scenario saving = *scenario;
    saving.save = saved->count ? rt_value_json(&self->arena, saved) : (rt_str){0};
    const rt_trace *traces[2];
    rt_work_end end = rt_runner_play_one(self->test->runner, &saving, traces, err);
    if (end != RT_WORK_DONE)
        return end;
    self->trace = rt_trace_copy(&self->arena, traces[0]);
    self->played = rt_played_game_of(&self->arena, &self->trace);
    self->states = rt_trace_states(&self->arena, &self->trace);
    return end;
}

/* Nothing goes on from the state of a game that is over. A load may play one step past the end, to
 * see that it ends there too. */
RT_MUST_USE static rt_work_end play_loads(reloading *self, rt_error *err)
{
    size_t played = self->trace.steps_begun, kept = 0;
    size_t end = RT_MIN(played + 1, self->trace.scenario.step_count);
    rt_runner *runner = self->test->runner, loader = rt_runner_side(runner, 0);
    int64_t steps_left = rt_runner_steps_left(runner);
    RT_FOR_EACH (load, each, self->loads) {
        if (each->step + 1 >= played || self->states[each->step].len == 0 ||
            (kept && steps_left <= 0))
            continue;
        size_t length = RT_MIN(each->length, end - each->step - 1);
        self->loads.at[kept++] = (load){each->step, length};
        steps_left -= (int64_t)length;
    }
    self->loads.count = kept;
    loader.pools[0] = self->test->loader;
    rt_work_end end_of_work = rt_runner_play(&loader, (rt_task){next_load, take_load, self}, err);
    runner->faults += loader.faults;
    return end_of_work;
}

/* Holds the game that was saved to the same game without saves. If they differ, the saving is at
 * fault, and the states are of no use. */
RT_MUST_USE static rt_work_end test_saving(reloading *self, bool *can_load, rt_error *err)
{
    rt_reload_test *test = self->test;
    rt_scenario plain = self->trace.scenario;
    plain.save = (rt_str){0};
    const rt_trace *traces[2];
    *can_load = false;
    rt_work_end end = rt_runner_play_one(test->runner, &plain, traces, err);
    if (end != RT_WORK_DONE)
        return end;
    if (rt_trace_is_fault(traces[0]))
        return end;
    rt_difference difference;
    rt_compare(&self->scratch, &test->compare_options, traces[0], &self->trace, &difference);
    if (self->trace.unsaved.len && !test->unsaved)
        test->unsaved = rt_str_copy(test->arena, self->trace.unsaved).at;
    *can_load = difference.kind == RT_SAME && self->trace.unsaved.len == 0;
    if (difference.kind == RT_SAME)
        return end;
    rt_trace saved = self->trace;
    saved.states = (rt_str){0};
    test->failures++;
    rt_words_add_once(test->arena, &test->flaws, RT_STR("saving"));
    if (test->example.traces->scenario.step_count == 0)
        rt_example_set(&test->example, (const rt_trace *[]){traces[0], &saved});
    return end;
}

static void add_load(reloading *self, size_t step, size_t length)
{
    *RT_PUSH(&self->arena, self->loads.at, self->loads.count) = (load){step, length};
}

/* The length of the game is known only once it has been played. */
static void choose_lengths(reloading *self, uint64_t key)
{
    size_t played = self->trace.steps_begun, count = 0;
    while (count < self->loads.count && self->loads.at[count].step < played)
        count++;
    for (size_t i = 0; i < count && played > SHORT_GAME; i++) {
        size_t place = (size_t)(key % MOST_SAVES) + i + 1;
        if (rt_dice_scale(rt_dice_mix(key + i), count) >= WHOLE_LOADS)
            self->loads.at[i].length = place & -place;
    }
}

static void free_reloading(reloading *self)
{
    rt_arena_free(&self->arena);
    rt_arena_free(&self->scratch);
}

rt_work_end rt_reload_game(rt_reload_test *test, const rt_scenario *scenario, rt_error *err)
{
    reloading self = {.test = test};
    uint64_t key = rt_dice_mix(scenario->seed);
    /* Saves thin out along a game, since most games end long before their steps do. */
    for (size_t step = 0; step + 1 < scenario->step_count;
         step += 1 + rt_dice_scale(rt_dice_mix(key ^ step), 2 * (step / MOST_SAVES) + 1))
        add_load(&self, step, SIZE_MAX);
    if (self.loads.count == 0)
        return RT_WORK_DONE;
    bool can_load = false;
    rt_work_end end = play_through(&self, scenario, err);
    if (end == RT_WORK_DONE)
        end = test_saving(&self, &can_load, err);
    if (can_load) {
        choose_lengths(&self, key);
        end = play_loads(&self, err);
        test->games += self.loads.count > 0;
    }
    free_reloading(&self);
    return end;
}

bool rt_reload_wants_more(const rt_reload_test *test)
{
    return rt_runner_can_go_on(test->runner) && test->failures < ENOUGH_FAILURES;
}

size_t rt_reload_step(const rt_example *example)
{
    rt_arena arena = {0};
    size_t step =
        (size_t)rt_json_parse(&arena, example->traces[1].scenario.save)->items[0]->integer;
    rt_arena_free(&arena);
    return step;
}

typedef struct {
    rt_reload_test test;
    const rt_example *best;
    rt_trace passing;
    bool restarts_loader; /* for each game, which then counts as a fault */
    rt_arena arena;
} shrinking;

/* An edit moves the save with the steps before it, or with those after it. */
static rt_work_end play_candidate(void *context, const rt_scenario *scenario,
                                  const rt_trace *traces[2], rt_error *err)
{
    shrinking *self = context;
    if (self->restarts_loader) {
        self->test.runner->faults++;
        rt_pool_restart(self->test.loader);
    }
    reloading game = {.test = &self->test};
    size_t count = scenario->step_count, saved = rt_reload_step(self->best);
    size_t after = self->best->traces->scenario.step_count - saved;
    bool blames_saving = self->best->traces[1].states.len == 0;
    for (size_t step = 0; step + 1 < count; step++)
        if (count <= SHORT_GAME || blames_saving || step == saved || step + after == count ||
            step + 2 == count)
            add_load(&game, step, SIZE_MAX);
    rt_arena_free(&self->test.example.arena);
    self->test.example = (rt_example){0};
    bool can_load = false;
    rt_work_end end = play_through(&game, scenario, err);
    if (end == RT_WORK_DONE)
        end = test_saving(&game, &can_load, err);
    if (can_load && !blames_saving)
        end = play_loads(&game, err);
    rt_arena_reset(&self->arena);
    self->passing = rt_trace_copy(&self->arena, &game.trace);
    bool fails = self->test.example.traces->scenario.step_count > 0;
    traces[0] = fails ? &self->test.example.traces[0] : &self->passing;
    traces[1] = fails ? &self->test.example.traces[1] : &self->passing;
    free_reloading(&game);
    return end;
}

static rt_failure judge_pair(const void *context, rt_arena *arena, const rt_trace *const traces[2])
{
    rt_difference difference;
    (void)context;
    rt_compare(arena, &(rt_compare_options){0}, traces[0], traces[1], &difference);
    if (!difference.kind || rt_trace_is_fault(traces[0]))
        return (rt_failure){0};
    bool knows_step = !rt_trace_is_fault(traces[1]) || traces[1]->steps_begun;
    return (rt_failure){rt_trace_is_fault(traces[1]) ? RT_STR("fault") : RT_STR("differs"),
                        knows_step ? difference.step : RT_STEP_UNKNOWN};
}

/* A time-out is too dear to repeat. */
static bool can_be_loaded_again(const rt_example *example)
{
    return example->traces[1].states.len && example->traces[1].status != RT_TIMED_OUT;
}

static rt_scenario rest_of_example(rt_arena *arena, const rt_example *example,
                                   const rt_played_game *game)
{
    size_t step = rt_reload_step(example);
    return rt_played_game_from(arena, game, rt_trace_states(arena, example->traces + 1)[step],
                               step + 1, SIZE_MAX);
}

typedef enum { ALONE, AFTER_ITS_GAME } company;

/* Loads the example's state in a new process. */
RT_MUST_USE static bool load_example(rt_runner *loader, const rt_example *example, company with,
                                     bool *differs, rt_error *err)
{
    rt_arena arena = {0};
    const rt_played_game game = rt_played_game_of(&arena, example->traces);
    const rt_scenario rest = rest_of_example(&arena, example, &game);
    const rt_trace *traces[2];
    rt_pool_restart(loader->pools[0]);
    bool ok = (with == ALONE || rt_runner_play_one(loader, &example->traces->scenario, traces,
                                                   err) == RT_WORK_DONE) &&
              rt_runner_play_one(loader, &rest, traces, err) == RT_WORK_DONE;
    rt_difference difference = {0};
    if (ok)
        compare_load(&arena, &(rt_compare_options){0}, example->traces, &game,
                     (load){rt_reload_step(example), rest.step_count}, traces[0], &difference);
    *differs = difference.kind != RT_SAME;
    rt_arena_free(&arena);
    return ok;
}

RT_MUST_USE static bool shrink_pair(shrinking *self, rt_shrink_problem problem, rt_example *example,
                                    rt_shrink_result *result, rt_error *err)
{
    problem.property = (rt_property){.builds = 2, .judge = judge_pair};
    problem.play = play_candidate;
    problem.context = self;
    self->best = example;
    return rt_shrink(&problem, example, result, err);
}

/* Loads may leave things behind for each other too. So an example that does not fail in a new
 * process is shrunk once more, with a new one for each edit. */
bool rt_reload_shrink(rt_shrink_problem problem, rt_pool *loader, rt_example *example,
                      rt_shrink_result *result, rt_error *err)
{
    rt_arena flaws = {0};
    shrinking self = {.test = {problem.runner, loader, .arena = &flaws}};
    rt_example shrunk = {0};
    rt_example_set(&shrunk, (const rt_trace *[]){example->traces, example->traces + 1});
    bool is_real = true, ok = shrink_pair(&self, problem, &shrunk, result, err);
    ok = ok && (!can_be_loaded_again(&shrunk) ||
                load_example(&(rt_runner){.pools = {loader}}, &shrunk, ALONE, &is_real, err));
    self.restarts_loader = true;
    problem.runner->budget += problem.runner->steps;
    if (is_real)
        rt_example_set(example, (const rt_trace *[]){shrunk.traces, shrunk.traces + 1});
    ok = ok && (is_real || shrink_pair(&self, problem, example, result, err));
    rt_arena_free(&shrunk.arena);
    rt_arena_free(&self.test.example.arena);
    rt_arena_free(&self.arena);
    rt_arena_free(&flaws);
    return ok;
}

/* Sets `varies` if the loaded game comes out otherwise under other seeds. */
RT_MUST_USE static bool load_under_other_seeds(rt_runner *loader, const rt_example *example,
                                               bool *varies, rt_error *err)
{
    rt_arena arena = {0};
    const rt_played_game game = rt_played_game_of(&arena, example->traces);
    rt_scenario rest = rest_of_example(&arena, example, &game);
    uint64_t first = 0;
    bool ok = true;
    for (int i = 0; i < OTHER_SEEDS && ok && !*varies;
         i++, rest.seed = rt_dice_mix(rest.seed + 1)) {
        const rt_trace *traces[2];
        ok = rt_runner_play_one(loader, &rest, traces, err) == RT_WORK_DONE;
        uint64_t seen = ok ? rt_compare_fingerprint(&(rt_compare_options){0}, traces[0]) : 0;
        first = i ? first : seen;
        *varies = seen != first;
    }
    rt_arena_free(&arena);
    return ok;
}

bool rt_reload_find_cause(rt_pool *pool, const rt_example *example, rt_reload_cause *cause,
                          rt_error *err)
{
    rt_runner *loader = &(rt_runner){.pools = {pool}};
    bool fails_alone = true, fails_after_game = true, varies = false;
    rt_pool_use_one_process(loader->pools[0], true);
    bool ok =
        !can_be_loaded_again(example) ||
        (load_example(loader, example, ALONE, &fails_alone, err) &&
         load_example(loader, example, AFTER_ITS_GAME, &fails_after_game, err) &&
         (rt_runner_forces_dice(loader) || load_under_other_seeds(loader, example, &varies, err)));
    rt_pool_use_one_process(loader->pools[0], false);
    *cause = !fails_alone                     ? RT_LEFT_BY_ANOTHER_LOAD
             : !fails_after_game              ? RT_LEFT_IN_THE_PROCESS
             : varies                         ? RT_LACKS_GENERATOR
             : !rt_runner_forces_dice(loader) ? RT_MAY_LACK_GENERATOR
                                              : RT_STATE_LACKS_SOMETHING;
    return ok;
}
