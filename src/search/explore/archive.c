/* A route is only ever one that was played. Random play wanders, though, so each whole state is
 * also offered a shortcut: the best way to the state before it, and then this step. That is right
 * only if the states tell all that matters, so it becomes the route only by being played. */
#include "search/explore/archive.h"

#include "input/template_query.h"

#include <stdlib.h>

enum { BYTES_FOR_A_GOAL = sizeof(rt_goal) + 128 }; /* with its share of the table and the list */

/* Going through one game. Its route is made only as far as some goal needs it. */
typedef struct {
    rt_goal_visit visit; /* first, so that its address is the walk's */
    rt_goal_archive *archive;
    rt_goal_set *set;
    const rt_game *game;
    const rt_value *inputs; /* as the scenario has them */
    size_t step;
    const rt_route *route;
    const rt_goal *state, *state_before; /* the whole ones; or NULL */
} walk;

void rt_goal_archive_open(rt_goal_archive *self, const rt_entry *entry,
                          const rt_goal_kind *const *kinds, size_t kind_count)
{
    *self = (rt_goal_archive){.situations.entry = entry};
    self->routes.nodes.arena = self->situations.fields.arena = self->by_key.arena = &self->arena;
    self->longest_game = rt_longest_game(entry->steps);
    self->takes_shortcuts = rt_steps_are_alike(entry->steps);
    for (size_t i = 0; i < kind_count; i++)
        *RT_PUSH(&self->arena, self->sets.at, self->sets.count) = (rt_goal_set){.kind = kinds[i]};
}

void rt_goal_archive_close(rt_goal_archive *archive)
{
    rt_arena_free(&archive->arena);
    rt_buf_free(&archive->routes.key);
    rt_buf_free(&archive->text);
}

static bool has_room(const rt_goal_archive *archive, bool for_whole_state)
{
    size_t limit = (size_t)RT_MAX_ARCHIVE_BYTES * (for_whole_state ? 1 : 2);
    return !archive->is_frozen && archive->routes.bytes < limit;
}

static const rt_route *extend(walk *self, const rt_route *route, size_t step)
{
    return rt_route_extend(&self->archive->routes, route, self->inputs->items[step],
                           &self->game->steps.at[step]);
}

/* Makes this game the goal's route, if it has none or a longer one. */
static bool improve_route(walk *self, rt_goal *goal)
{
    const rt_game *game = self->game;
    size_t length = self->step + 1;
    if (goal->route && (length >= goal->route->length || !has_room(self->archive, false)))
        return false;
    if (!self->route)
        self->route = rt_route_start(&self->archive->routes, &game->trace->scenario);
    while (self->route->length < length)
        self->route = extend(self, self->route, self->route->length);
    goal->route = self->route;
    goal->is_end =
        length == self->archive->longest_game || (length == game->finished && game->trace->is_over);
    if (goal->shortcut && goal->shortcut->length >= length)
        goal->shortcut = NULL;
    return true;
}

static const rt_route *best_way(const rt_goal *goal)
{
    return goal->shortcut ? goal->shortcut : goal->route;
}

static void reach_whole_state(walk *self, rt_goal *goal)
{
    const rt_route *before = self->state_before ? best_way(self->state_before) : NULL;
    if (before && self->archive->takes_shortcuts && has_room(self->archive, true) &&
        before->length + 1 < best_way(goal)->length)
        goal->shortcut = extend(self, before, self->step);
    self->state = goal;
}

rt_goal *rt_goal_find(rt_goal_visit *visit, uint64_t key)
{
    rt_goal_archive *archive = ((walk *)visit)->archive;
    rt_goal_set *set = ((walk *)visit)->set;
    const uint64_t both[] = {(uint64_t)(set - archive->sets.at), key};
    const rt_str name = {(const char *)both, sizeof both};
    rt_goal *goal = rt_table_get(&archive->by_key, name);
    if (goal || archive->is_frozen)
        return goal;
    if (!has_room(archive, set->kind->is_whole_state)) {
        archive->is_full = true;
        return NULL;
    }
    goal = rt_table_put(&archive->by_key, name)->value = RT_NEW(&archive->arena, rt_goal, 1);
    *goal = (rt_goal){set->kind, .number = archive->by_key.count - 1};
    *RT_PUSH(&archive->arena, set->goals.at, set->goals.count) = goal;
    archive->whole_states += set->kind->is_whole_state;
    archive->routes.bytes += BYTES_FOR_A_GOAL;
    return goal;
}

void rt_goal_reach(rt_goal_visit *visit, rt_goal *goal)
{
    walk *self = (walk *)visit;
    bool is_new = goal && (!goal->is_reached || goal->is_outdone);
    if (!goal || (is_new && goal->route && !has_room(self->archive, false)))
        return;
    if (!is_new && goal->kind->counts_once && !self->archive->is_frozen)
        return;
    if (is_new)
        *goal = (rt_goal){goal->kind, goal->detail, goal->is_void, .number = goal->number,
                          .is_reached = true};
    improve_route(self, goal);
    goal->visits += goal->last_game != self->archive->games;
    goal->last_game = self->archive->games;
    if (goal->kind->is_whole_state)
        reach_whole_state(self, goal);
}

bool rt_goal_offer(rt_goal_visit *visit, rt_goal *goal)
{
    return goal && !goal->is_reached && improve_route((walk *)visit, goal);
}

const void *rt_goal_keep(rt_goal_visit *visit, const void *bytes, size_t size)
{
    rt_goal_archive *archive = ((walk *)visit)->archive;
    archive->routes.bytes += size;
    return memcpy(rt_arena_take(&archive->arena, size), bytes, size);
}

static int compare_hits(const void *left, const void *right)
{
    const rt_line_hit *a = left, *b = right;
    if (a->step != b->step)
        return a->step < b->step ? -1 : 1;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

/* No route leads to a step that was not finished, so its lines go to the step before. */
static rt_line_hits lines_in_order(rt_arena *arena, const rt_game *game)
{
    rt_line_hits hits = rt_line_hits_copy(arena, game->trace->lines, 0);
    for (size_t i = 0; i < hits.count && game->finished; i++)
        hits.at[i].step = RT_MIN(hits.at[i].step, (uint32_t)game->finished - 1);
    if (hits.count)
        qsort(hits.at, hits.count, sizeof *hits.at, compare_hits);
    return hits;
}

static rt_line_hits take_lines_of_step(rt_line_hits *rest, size_t step)
{
    rt_line_hits own = {rest->at, 0};
    for (; rest->count && rest->at->step == step; rest->at++, rest->count--)
        own.count++;
    return own;
}

bool rt_goal_archive_add(rt_goal_archive *archive, rt_arena *scratch, const rt_trace *trace,
                         rt_error *err)
{
    const rt_game game = rt_game_of(scratch, trace);
    const rt_situation *situations = rt_situations_of(&archive->situations, scratch, &game, err);
    walk self = {{.text = &archive->text},
                 archive,
                 .game = &game,
                 .inputs = rt_json_parse(scratch, trace->scenario.steps)};
    rt_line_hits lines = lines_in_order(scratch, &game);
    archive->games++;
    for (; situations && self.step < game.finished; self.step++) {
        self.visit.step = &game.steps.at[self.step];
        self.visit.situation = &situations[self.step];
        self.visit.lines = take_lines_of_step(&lines, self.step);
        self.state_before = self.state;
        self.state = NULL;
        for (size_t i = 0; i < archive->sets.count; i++)
            (self.set = &archive->sets.at[i])->kind->see(&self.visit);
    }
    return situations != NULL;
}
