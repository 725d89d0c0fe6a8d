/* Rounds are small, so that what one game has reached is soon built on. */
#include "search/explore/explore.h"

#include "core/progress.h"
#include "model/replay.h"
#include "run/checkpoints.h"
#include "search/explore/planner.h"

#include <stdlib.h>

enum {
    ROUND = 4,
    LONGEST_WEIGHED = 200, /* a longer game gives its entry no greater share */
    FORGIVEN_SHORTCUTS = 8,
};

RT_STRUCT_SCHEMA(rt_explored,
    {RT_FIELD(rt_explored, steps)},
    {RT_FIELD(rt_explored, games)},
    {RT_FIELD(rt_explored, situations)},
    {RT_FIELD(rt_explored, kept), .optional = true},
    {RT_FIELD(rt_explored, uncovered), .optional = true},
    {RT_FIELD(rt_explored, is_full), .key = "full"},
    {RT_FIELD(rt_explored, is_given_up), .key = "given_up"});

typedef struct {
    rt_cell *goal; /* NULL for a new game */
    const rt_route *shortcut;
} errand;

typedef struct {
    const rt_exploration *request;
    rt_cell_archive *archive;
    rt_planner planner;
    errand round[ROUND];
    rt_runner runner;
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

int64_t rt_explore_share(rt_runner *runner, const rt_corpus *corpus, const rt_entry *entry,
                         int64_t steps)
{
    int64_t total = 0, before = 0;
    for (const rt_entry *each = corpus->entries; each < corpus->entries + corpus->entry_count;
         each++) {
        before = each == entry ? total : before;
        total += weight_of(runner, each);
    }
    return total ? steps * (before + weight_of(runner, entry)) / total - steps * before / total : 0;
}

/* With no move, no roll and no generator, every game is the first one over again. */
static bool is_exhausted(const explorer *self)
{
    const rt_entry *entry = self->request->entry;
    return self->games >= ROUND && !self->has_freedom && self->planner.forces_dice &&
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
    rt_cell *goal = rt_planner_next(&self->planner, arena, &plan);
    int64_t index = request->entry->count + self->games++;
    rt_scenario scenario;
    if (goal)
        scenario = scenario_of(self, &plan);
    else if (!rt_entry_scenario(request->corpus, request->entry, index, &self->text, &scenario,
                                err))
        return false;
    scenario.index = index;
    scenario.number = request->entry->first;
    if (scenario.step_count > most_steps)
        scenario = rt_scenario_part(arena, &scenario, 0, most_steps);
    if (request->asks_ending)
        scenario.save = rt_save_steps(arena, scenario.step_count - 1, 1);
    errand *next = &self->round[rt_round_size(round)];
    *next = (errand){goal, goal ? goal->shortcut : NULL};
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

/* A shortcut that led to its cell has become the route by now. */
static void learn_from(explorer *self, const errand *done, const rt_trace *trace)
{
    rt_cell *goal = done->goal;
    if (!goal) {
        self->planner.new_steps += rt_trace_cost(trace);
    } else if (done->shortcut) {
        bool has_worked = goal->route->length <= done->shortcut->length;
        goal->shortcut = goal->shortcut == done->shortcut ? NULL : goal->shortcut;
        self->shortcut_credit += has_worked ? 1 : -1;
        self->archive->takes_shortcuts &= self->shortcut_credit > -FORGIVEN_SHORTCUTS;
    } else if (goal->is_reached && trace->is_over && trace->steps_begun == goal->route->length) {
        goal->is_end = true;
    }
}

static bool take_game(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    explorer *self = context;
    const rt_exploration *request = self->request;
    const errand *done = tag;
    const rt_trace *trace = traces[0];
    self->has_freedom |= trace->moves.len || rt_str_contains(trace->played, RT_STR("\"draws\":"));
    if (request->take)
        request->take(request->context, traces);
    rt_arena_reset(&self->scratch);
    if (!rt_trace_is_fault(trace) &&
        !rt_cell_archive_add(self->archive, &self->scratch, trace, err))
        return false;
    learn_from(self, done, trace);
    return true;
}

typedef struct {
    const rt_cell *cell;
    size_t place;
} ranked_cell;

/* Events come first, and then the longer route, which passes through the more. */
static int compare_for_cover(const void *left, const void *right)
{
    const ranked_cell *a = left, *b = right;
    bool is_situation = a->cell->kind == RT_SITUATION;
    if (is_situation != (b->cell->kind == RT_SITUATION))
        return is_situation ? 1 : -1;
    if (a->cell->route->length != b->cell->route->length)
        return a->cell->route->length < b->cell->route->length ? 1 : -1;
    return a->place < b->place ? -1 : 1;
}

RT_MUST_USE static rt_work_end play_to_keep(explorer *self, rt_runner *runner,
                                            const rt_route *route, rt_error *err)
{
    const rt_exploration *request = self->request;
    const rt_trace *traces[2];
    rt_arena_reset(&self->scratch);
    rt_script script = rt_route_script(
        &self->scratch, route, self->planner.forces_dice ? RT_MOVES_AND_DICE : RT_MOVES_ALONE);
    const rt_scenario scenario = scenario_of(self, &script);
    rt_work_end end = rt_runner_play_one(runner, &scenario, traces, err);
    if (end != RT_WORK_DONE)
        return end;
    if (!rt_trace_is_fault(traces[0]))
        request->keep(request->context, traces[0]);
    else if (request->take)
        request->take(request->context, traces);
    return rt_cell_archive_add(self->archive, &self->scratch, traces[0], err) ? end
                                                                              : RT_WORK_FAILED;
}

/* Greedy: plays the route of each cell that no game kept so far has passed through. */
RT_MUST_USE static rt_work_end cover(explorer *self, rt_runner *runner, rt_explored *counts,
                                     rt_error *err)
{
    rt_cell_archive *archive = self->archive;
    size_t events = archive->events.count, count = events + archive->situations.count;
    ranked_cell *cells = rt_alloc(count + 1, sizeof *cells);
    for (size_t i = 0; i < count; i++)
        cells[i] = (ranked_cell){
            i < events ? archive->events.at[i] : archive->situations.at[i - events], i};
    qsort(cells, count, sizeof *cells, compare_for_cover);

    int64_t explored = archive->games;
    rt_work_end end = RT_WORK_DONE;
    archive->is_frozen = true;
    for (size_t i = 0; i < count && end == RT_WORK_DONE; i++) {
        const rt_cell *cell = cells[i].cell;
        if (cell->last_game > explored || rt_cell_is_noise(cell))
            continue;
        if (archive->games - explored < RT_MAX_COVERING_GAMES)
            end = play_to_keep(self, runner, cell->route, err);
        else
            counts->uncovered += cell->kind == RT_SITUATION;
    }
    counts->kept += archive->games - explored;
    free(cells);
    return end;
}

rt_work_end rt_explore(rt_runner *runner, const rt_exploration *exploration, rt_explored *counts,
                       rt_error *err)
{
    const rt_entry *entry = exploration->entry;
    rt_cell_archive *archive = rt_cell_archive_open(entry, rt_longest_game(entry->steps));
    explorer self = {
        .request = exploration,
        .archive = archive,
        .planner = {archive, entry, &self.runner, rt_runner_forces_dice(runner), 0},
        .runner = rt_runner_share(runner, rt_runner_price(runner, (size_t)exploration->max_steps))};
    self.runner.random = rt_dice_mix(exploration->corpus->seed) ^ entry->hash;
    self.runner.checkpoints = rt_checkpoints_open(runner);
    archive->takes_shortcuts = rt_steps_are_alike(entry->steps);
    rt_work_end end =
        rt_runner_search(&self.runner, (rt_search){plan_round, take_game, &self, is_finding}, err);
    if (end == RT_WORK_DONE && exploration->keep)
        end = cover(&self, runner, counts, err);
    counts->steps += self.runner.steps / rt_runner_price(runner, 1);
    counts->games += self.games;
    counts->situations += (int64_t)archive->situations.count;
    counts->is_given_up |= rt_runner_has_given_up(&self.runner);
    counts->is_full |= archive->is_full;
    rt_checkpoints_free(self.runner.checkpoints);
    rt_cell_archive_close(archive);
    rt_arena_free(&self.plans);
    rt_arena_free(&self.scratch);
    rt_buf_free(&self.text);
    return end;
}
