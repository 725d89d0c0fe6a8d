/* Rounds are small, so that what one game has reached is soon built on.
 *
 * A process tells of a line only once, and one with a cache runs other lines than a fresh one. So
 * an engine that tells lines plays each search in one new process. The search then depends neither
 * on -j nor on what was played before it. */
#include "search/explore/explore.h"

#include "core/dice.h"
#include "core/progress.h"
#include "input/template_query.h"
#include "model/replay.h"
#include "run/checkpoints.h"
#include "search/explore/planner.h"

#include <stdlib.h>

enum {
    ROUND = 4,              /* games: enough to keep a few engines busy */
    LONGEST_WEIGHED = 200,  /* an entry may allow far more steps than its games take */
    ONE_IN_BY_BOTS = 4,     /* of the games that go on from a goal; the rest try any move */
    FORGIVEN_SHORTCUTS = 8, /* once so many more fail than work, the situations hide something */
};

static const rt_goal_kind *const kinds[] = {&rt_situation_goals, &rt_value_goals, &rt_move_goals,
                                            &rt_branch_goals, &rt_line_goals};

RT_STRUCT_SCHEMA(rt_explored,
    {RT_FIELD(rt_explored, steps)},
    {RT_FIELD(rt_explored, games)},
    {RT_FIELD(rt_explored, situations)},
    {RT_FIELD(rt_explored, kept), .optional = true},
    {RT_FIELD(rt_explored, uncovered), .optional = true},
    {RT_FIELD(rt_explored, is_full), .key = "full"},
    {RT_FIELD(rt_explored, is_given_up), .key = "given_up"});

typedef struct {
    rt_goal *goal; /* NULL for a new game */
    const rt_route *shortcut;
    rt_line_hits lines; /* told while it was played from a checkpoint */
} errand;

typedef struct {
    const rt_exploration *request;
    rt_goal_archive archive;
    rt_planner planner;
    errand round[ROUND];
    rt_runner runner;
    int line_side; /* the build whose lines are goals: the last */
    int64_t games;
    int64_t shortcut_credit; /* those that worked, less those that did not */
    bool has_freedom;        /* some game has had a move or a roll */
    rt_arena plans, scratch;
    rt_buf text;
} explorer;

static int64_t weight_of(rt_runner *runner, const rt_entry *entry)
{
    for (size_t i = 0; i < 2; i++)
        if (runner->pools[i] &&
            !rt_greeting_has_rule(rt_pool_greeting(runner->pools[i]), entry->rule))
            return 0;
    size_t longest = rt_longest_game(entry->steps);
    return (int64_t)RT_MIN(longest, LONGEST_WEIGHED);
}

static int64_t share_of_entry(rt_runner *runner, const rt_exploration *request)
{
    const rt_corpus *corpus = request->corpus;
    int64_t total = 0, before = 0, own = weight_of(runner, request->entry), steps = request->steps;
    for (size_t i = 0; i < corpus->entry_count; i++) {
        before = &corpus->entries[i] == request->entry ? total : before;
        total += weight_of(runner, &corpus->entries[i]);
    }
    return total ? steps * (before + own) / total - steps * before / total : 0;
}

/* With no move, no roll and no generator, every game is the first one over again. */
static bool is_exhausted(const explorer *self)
{
    const rt_entry *entry = self->request->entry;
    return self->games >= ROUND && !self->has_freedom && rt_runner_forces_dice(&self->runner) &&
           entry->given->kind == RT_FIXED && entry->steps->kind == RT_FIXED;
}

static rt_scenario scenario_of(const explorer *self, rt_script *script)
{
    script->start.rule = self->request->entry->rule;
    script->start.entry = self->request->entry->id;
    return rt_script_write(script->arena, script);
}

RT_MUST_USE static bool plan_game(explorer *self, rt_round *round, size_t most_steps, rt_error *err)
{
    const rt_exploration *request = self->request;
    rt_arena *arena = &self->plans;
    rt_script plan;
    rt_goal *goal = rt_planner_next(&self->planner, arena, &plan);
    int64_t index = request->entry->count + self->games++;
    rt_scenario scenario;
    if (goal)
        scenario = scenario_of(self, &plan);
    else if (!rt_entry_scenario(request->corpus, request->entry, index, &self->text, &scenario,
                                err))
        return false;
    if (goal && index % ONE_IN_BY_BOTS)
        scenario.choosing = RT_EVENLY;
    scenario.index = index;
    scenario.number = request->entry->first;
    if (scenario.step_count > most_steps)
        scenario = rt_scenario_part(arena, &scenario, 0, most_steps);
    if (request->asks_ending)
        scenario.save = rt_save_steps(arena, scenario.step_count - 1, 1);
    errand *next = &self->round[rt_round_size(round)];
    *next = (errand){goal, .shortcut = goal ? goal->shortcut : NULL};
    return rt_round_add(round, &scenario, next);
}

static bool plan_round(void *context, rt_round *round, rt_error *err)
{
    explorer *self = context;
    int64_t price = rt_runner_price(&self->runner, 1);
    rt_progress("exploring", self->runner.steps, self->runner.budget);
    rt_arena_reset(&self->plans);
    bool ok = true, goes_on = !is_exhausted(self);
    while (ok && goes_on && rt_round_size(round) < ROUND && rt_round_steps_left(round) >= price)
        ok = plan_game(self, round, (size_t)(rt_round_steps_left(round) / price), err);
    return ok;
}

static bool is_finding(void *context, const rt_trace *const traces[2])
{
    const rt_exploration *request = ((const explorer *)context)->request;
    return request->is_finding && request->is_finding(request->context, traces);
}

/* A shortcut that led to its goal has become the route by now. */
static void learn_from(explorer *self, const errand *done, const rt_trace *trace)
{
    rt_goal *goal = done->goal;
    if (!goal) {
        self->planner.new_steps += rt_trace_cost(trace);
    } else if (done->shortcut) {
        bool has_worked = goal->route->length <= done->shortcut->length;
        goal->shortcut = goal->shortcut == done->shortcut ? NULL : goal->shortcut;
        self->shortcut_credit += has_worked ? 1 : -1;
        self->archive.takes_shortcuts &= self->shortcut_credit > -FORGIVEN_SHORTCUTS;
    }
}

static void keep_lines(void *context, const rt_trace *const traces[2], void *tag)
{
    explorer *self = context;
    ((errand *)tag)->lines = rt_line_hits_copy(&self->plans, traces[self->line_side]->lines, 0);
}

/* The first build's game, with all the lines that were told of it. */
RT_MUST_USE static bool archive_game(explorer *self, const rt_trace *const traces[2],
                                     rt_line_hits earlier, rt_error *err)
{
    rt_trace game = *traces[0];
    const rt_line_hits told = traces[self->line_side]->lines;
    game.lines = (rt_line_hits){0};
    RT_FOR_EACH (rt_line_hit, hit, earlier)
        *RT_PUSH(&self->scratch, game.lines.at, game.lines.count) = *hit;
    RT_FOR_EACH (rt_line_hit, hit, told)
        *RT_PUSH(&self->scratch, game.lines.at, game.lines.count) = *hit;
    return rt_goal_archive_add(&self->archive, &self->scratch, &game, err);
}

static bool take_game(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    explorer *self = context;
    const rt_trace *trace = traces[0];
    self->has_freedom |= trace->moves.len || rt_str_contains(trace->played, RT_STR("\"draws\":"));
    self->request->take(self->request->context, traces);
    rt_arena_reset(&self->scratch);
    bool ok = rt_trace_is_fault(trace) || archive_game(self, traces, ((errand *)tag)->lines, err);
    learn_from(self, tag, trace);
    return ok;
}

/* Whole states come last, and the longer route first, since it passes through the more. */
static int compare_for_cover(const void *left, const void *right)
{
    const rt_goal *a = *(rt_goal *const *)left, *b = *(rt_goal *const *)right;
    if (a->kind->is_whole_state != b->kind->is_whole_state)
        return a->kind->is_whole_state ? 1 : -1;
    if (a->route->length != b->route->length)
        return a->route->length < b->route->length ? 1 : -1;
    return a->number < b->number ? -1 : 1;
}

RT_MUST_USE static rt_work_end play_to_keep(explorer *self, rt_runner *runner,
                                            const rt_route *route, rt_error *err)
{
    const rt_exploration *request = self->request;
    const rt_trace *traces[2];
    rt_arena_reset(&self->scratch);
    rt_script script = rt_route_script(&self->scratch, route, rt_runner_forces_dice(runner));
    rt_scenario scenario = scenario_of(self, &script);
    scenario.choosing = RT_EVENLY;
    rt_work_end end = rt_runner_play_one(runner, &scenario, traces, err);
    if (end != RT_WORK_DONE)
        return end;
    if (!rt_trace_is_fault(traces[0]))
        request->keep(request->context, traces[0]);
    else
        request->take(request->context, traces);
    return archive_game(self, traces, (rt_line_hits){0}, err) ? end : RT_WORK_FAILED;
}

/* Greedy: plays the route of each goal that no game kept so far has passed through. */
RT_MUST_USE static rt_work_end cover(explorer *self, rt_runner *runner, rt_explored *counts,
                                     rt_error *err)
{
    rt_goal_archive *archive = &self->archive;
    size_t count = archive->by_key.count;
    const rt_goal **goals = RT_NEW(&self->plans, const rt_goal *, count + 1);
    for (size_t i = 0; i < count; i++)
        goals[i] = archive->by_key.entries[i].value;
    qsort(goals, count, sizeof(rt_goal *), compare_for_cover);

    int64_t explored = archive->games;
    rt_work_end end = RT_WORK_DONE;
    archive->is_frozen = true;
    for (size_t i = 0; i < count && end == RT_WORK_DONE; i++) {
        const rt_goal *goal = goals[i];
        if (!goal->is_reached || (goal->is_void && *goal->is_void) || goal->last_game > explored)
            continue;
        if (archive->games - explored < RT_MAX_COVERING_GAMES)
            end = play_to_keep(self, runner, goal->route, err);
        else
            counts->uncovered += goal->kind->is_whole_state;
    }
    counts->kept += archive->games - explored;
    return end;
}

/* With `is_alone`, has an engine that tells lines go on in one new process. */
static void set_process(const explorer *self, bool is_alone)
{
    rt_pool *pool = self->runner.pools[self->line_side];
    const rt_engine *engine = rt_pool_engine(pool);
    if (!engine->watch || !rt_pool_greeting(pool)->tells_lines || engine->isolates ||
        self->runner.budget == 0)
        return;
    if (is_alone)
        rt_pool_restart(pool);
    rt_pool_use_one_process(pool, is_alone);
}

rt_work_end rt_explore(rt_runner *runner, const rt_exploration *exploration, rt_explored *counts,
                       rt_error *err)
{
    const rt_entry *entry = exploration->entry;
    int64_t budget = rt_runner_price(runner, (size_t)share_of_entry(runner, exploration));
    explorer self = {exploration, .planner = {&self.archive, entry, &self.runner, 0},
                     .runner = rt_runner_share(runner, budget),
                     .line_side = runner->pools[1] != NULL};
    rt_goal_archive_open(&self.archive, entry, kinds, RT_COUNT(kinds));
    self.runner.random = rt_dice_mix(exploration->corpus->seed) ^ entry->hash;
    self.runner.checkpoints = rt_checkpoints_open(runner);
    const rt_search search = {plan_round, take_game, &self, is_finding, keep_lines};
    set_process(&self, true);
    rt_work_end end = rt_runner_search(&self.runner, search, err);
    if (end == RT_WORK_DONE && exploration->keep) {
        set_process(&self, true); /* so that the games that are kept tell their lines again */
        end = cover(&self, runner, counts, err);
    }
    set_process(&self, false);
    counts->steps += self.runner.steps / rt_runner_price(runner, 1);
    counts->games += self.games;
    counts->situations += (int64_t)self.archive.whole_states;
    counts->is_given_up |= rt_runner_has_given_up(&self.runner);
    counts->is_full |= self.archive.is_full;
    rt_checkpoints_free(self.runner.checkpoints);
    rt_goal_archive_close(&self.archive);
    rt_arena_free(&self.plans);
    rt_arena_free(&self.scratch);
    rt_buf_free(&self.text);
    return end;
}
