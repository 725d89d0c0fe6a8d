/* Games go out in rounds of a fixed size, each planned before any of its traces is seen, so the
 * search does not depend on -j. A game reserves its steps, and gives back what it did not play. */
#include "search/explore/explore.h"

#include "core/progress.h"
#include "model/replay.h"
#include "search/explore/planner.h"

#include <stdlib.h>

enum {
    ROUND = 4,
    LONGEST_WEIGHED = 200, /* a longer game gives its entry no greater share */
    MOST_FAULTS = 100,     /* each costs a new process */
    FAULTS_PER_TIMEOUT = 34,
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
    rt_scenario scenario;
    rt_cell *goal; /* NULL for a new game */
    const rt_route *shortcut;
} errand;

typedef struct {
    const rt_exploration *request;
    rt_cell_archive *archive;
    rt_planner planner;
    errand round[ROUND];
    size_t planned, sent, received; /* in this round */
    int64_t steps_left, games, faults;
    int64_t shortcut_credit; /* those that worked, less those that did not */
    bool has_freedom;        /* some game has had a move or a roll */
    rt_arena plans, scratch;
    rt_buf text;
} explorer;

static int64_t weight_of(const rt_builds *builds, const rt_entry *entry)
{
    for (size_t i = 0; i < 2; i++)
        if (builds->pools[i] &&
            !rt_greeting_has_rule(rt_pool_greeting(builds->pools[i]), entry->rule))
            return 0;
    size_t longest = rt_longest_game(entry->steps);
    return (int64_t)RT_MIN(longest, LONGEST_WEIGHED);
}

int64_t rt_explore_share(const rt_builds *builds, const rt_corpus *corpus, const rt_entry *entry,
                         int64_t steps)
{
    int64_t total = 0, before = 0;
    for (const rt_entry *each = corpus->entries; each < corpus->entries + corpus->entry_count;
         each++) {
        before = each == entry ? total : before;
        total += weight_of(builds, each);
    }
    return total ? steps * (before + weight_of(builds, entry)) / total - steps * before / total : 0;
}

/* With no move, no roll and no generator, every game is the first one over again. */
static bool is_exhausted(const explorer *self)
{
    const rt_entry *entry = self->request->entry;
    return self->games >= ROUND && !self->has_freedom && self->planner.forces_dice &&
           entry->given->kind == RT_FIXED && entry->steps->kind == RT_FIXED;
}

RT_MUST_USE static bool plan_game(explorer *self, errand *next, rt_error *err)
{
    const rt_exploration *request = self->request;
    rt_arena *arena = &self->plans;
    rt_plan plan;
    rt_cell *goal = rt_planner_next(&self->planner, arena, &plan);
    int64_t index = request->entry->count + self->games++;
    rt_scenario scenario = {.rule = request->entry->rule, .entry = request->entry->id};
    if (goal)
        rt_plan_write(&plan, self->planner.forces_dice, &scenario);
    else if (rt_entry_scenario(request->corpus, request->entry, index, &self->text, &scenario, err))
        scenario = rt_scenario_copy(arena, &scenario);
    else
        return false;
    scenario.index = index;
    scenario.number = request->entry->first;
    if ((int64_t)scenario.step_count > self->steps_left)
        scenario = rt_scenario_part(arena, &scenario, 0, (size_t)self->steps_left);
    if (request->asks_ending)
        scenario.save = rt_save_steps(arena, scenario.step_count - 1, 1);
    self->steps_left -= (int64_t)scenario.step_count;
    *next = (errand){scenario, goal, goal ? goal->shortcut : NULL};
    return true;
}

static rt_feed next_game(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    explorer *self = context;
    if (self->received == self->planned) {
        self->planned = self->sent = self->received = 0;
        rt_arena_reset(&self->plans);
        bool goes_on = self->faults < MOST_FAULTS && !is_exhausted(self);
        while (goes_on && self->planned < ROUND && self->steps_left > 0)
            if (!plan_game(self, &self->round[self->planned++], err))
                return RT_FEED_FAILED;
    }
    if (self->sent == self->planned)
        return RT_FEED_NOTHING;
    const errand *next = *tag = &self->round[self->sent++];
    *scenario = next->scenario;
    return RT_FEED_SCENARIO;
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
    self->received++;
    self->steps_left += (int64_t)done->scenario.step_count - rt_trace_cost(trace);
    self->has_freedom |= trace->moves.len || rt_str_contains(trace->played, RT_STR("\"draws\":"));
    for (size_t i = 0; i < 2 && traces[i]; i++)
        self->faults += traces[i]->status == RT_TIMED_OUT ? FAULTS_PER_TIMEOUT
                                                          : traces[i]->status == RT_CRASHED;
    rt_progress("exploring", request->max_steps - self->steps_left, request->max_steps);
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

RT_MUST_USE static rt_work_end play_to_keep(explorer *self, const rt_builds *builds,
                                            const rt_route *route, rt_error *err)
{
    const rt_exploration *request = self->request;
    rt_scenario scenario = {.rule = request->entry->rule, .entry = request->entry->id};
    const rt_trace *traces[2];
    rt_arena_reset(&self->scratch);
    const rt_plan plan = rt_plan_of(&self->scratch, route);
    rt_plan_write(&plan, self->planner.forces_dice, &scenario);
    rt_work_end end = rt_drive_one(builds, &scenario, traces, err);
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
RT_MUST_USE static rt_work_end cover(explorer *self, const rt_builds *builds, rt_explored *counts,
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
            end = play_to_keep(self, builds, cell->route, err);
        else
            counts->uncovered += cell->kind == RT_SITUATION;
    }
    counts->kept += archive->games - explored;
    free(cells);
    return end;
}

rt_work_end rt_explore(const rt_builds *builds, const rt_exploration *exploration,
                       rt_explored *counts, rt_error *err)
{
    const rt_entry *entry = exploration->entry;
    rt_cell_archive *archive = rt_cell_archive_open(entry, rt_longest_game(entry->steps));
    explorer self = {.request = exploration,
                     .archive = archive,
                     .planner = {archive, entry, rt_builds_force_dice(builds),
                                 rt_dice_mix(exploration->corpus->seed) ^ entry->hash, 0},
                     .steps_left = exploration->max_steps};
    archive->takes_shortcuts = rt_steps_are_alike(entry->steps);
    rt_work_end end = rt_drive(builds, (rt_task){next_game, take_game, &self}, err);
    if (end == RT_WORK_DONE && exploration->keep)
        end = cover(&self, builds, counts, err);
    counts->steps += exploration->max_steps - self.steps_left;
    counts->games += self.games;
    counts->situations += (int64_t)archive->situations.count;
    counts->is_given_up |= self.faults >= MOST_FAULTS;
    counts->is_full |= archive->is_full;
    rt_cell_archive_close(archive);
    rt_arena_free(&self.plans);
    rt_arena_free(&self.scratch);
    rt_buf_free(&self.text);
    return end;
}
