/* A route is only ever one that was played. Random play wanders, though, so each situation is also
 * offered a shortcut: the best way to the situation before it, and then this step. That is right
 * only if situations tell all that matters, so it becomes the route only by being played. */
#include "search/explore/archive.h"

#include "core/digest.h"
#include "model/compare.h"

#include <stdlib.h>

enum {
    MOST_VALUES = 32,   /* of one field */
    MOST_BRANCHES = 32, /* a roll with more has only its two ends tried */
    MOST_REPEATS = 8,   /* later rolls of one label in a step count as this one */
    RARE = 4,           /* a branch that comes at most once in so many rolls */
    WEAK_CUE = 3,       /* added to the familiarity of a move that only follows a rare value */
    MOST_EVENTS = 50000,
    BYTES_FOR_A_CELL = sizeof(rt_cell) + 128,
};

/* Going through one game. Its route is made only as far as some cell needs it. */
typedef struct {
    rt_cell_archive *archive;
    const rt_game *game;
    const rt_value *inputs; /* as the scenario has them */
    size_t step;
    const rt_route *route;
    const rt_cell *cue, *rarest;  /* value of the step before, and of this step; or NULL */
    rt_str cue_text, rarest_text; /* the same, if they are text */
} visit;

rt_cell_archive *rt_cell_archive_open(const rt_entry *entry, size_t longest_game)
{
    rt_cell_archive *archive = rt_alloc(1, sizeof *archive);
    archive->routes.nodes.arena = archive->known.fields.arena = archive->cells.arena =
        &archive->arena;
    archive->known.entry = entry;
    archive->longest_game = longest_game;
    return archive;
}

void rt_cell_archive_close(rt_cell_archive *archive)
{
    rt_arena_free(&archive->arena);
    rt_buf_free(&archive->routes.key);
    rt_buf_free(&archive->text);
    free(archive);
}

static bool has_room(const rt_cell_archive *archive, size_t limits)
{
    return !archive->is_frozen && archive->routes.bytes < limits * RT_MAX_ARCHIVE_BYTES;
}

static const rt_route *extend(visit *self, const rt_route *route, size_t step)
{
    return rt_route_extend(&self->archive->routes, route, self->inputs->items[step],
                           &self->game->steps.at[step]);
}

static void set_route(visit *self, rt_cell *cell)
{
    const rt_game *game = self->game;
    if (!self->route)
        self->route = rt_route_start(&self->archive->routes, &game->trace->scenario);
    while (self->route->length <= self->step)
        self->route = extend(self, self->route, self->route->length);
    cell->route = self->route;
    cell->is_end = self->step + 1 == self->archive->longest_game ||
                   (self->step + 1 == game->finished && game->trace->is_over);
    if (cell->shortcut && cell->shortcut->length >= cell->route->length)
        cell->shortcut = NULL;
}

static void add_to(rt_cell_archive *archive, rt_cell_list *cells, rt_cell *cell)
{
    *RT_PUSH(&archive->arena, cells->at, cells->count) = cell;
}

/* The cell, which has no route yet if it is new. NULL if it is new and there is no room. */
static rt_cell *find_cell(rt_cell_archive *archive, rt_cell_kind kind, uint64_t hash, bool may_add)
{
    hash += kind;
    const rt_str key = {(const char *)&hash, sizeof hash};
    rt_cell *cell = rt_table_get(&archive->cells, key);
    if (cell || !may_add || archive->is_frozen)
        return cell;
    size_t events = archive->cells.count - archive->situations.count;
    if (kind == RT_SITUATION ? !has_room(archive, 1)
                             : !has_room(archive, 2) || events >= MOST_EVENTS) {
        archive->is_full = true;
        return NULL;
    }
    cell = rt_table_put(&archive->cells, key)->value = RT_NEW(&archive->arena, rt_cell, 1);
    cell->kind = kind;
    archive->routes.bytes += BYTES_FOR_A_CELL;
    return cell;
}

static bool is_shorter(const visit *self, const rt_cell *cell)
{
    return !cell->route || (self->step + 1 < cell->route->length && has_room(self->archive, 2));
}

static void reach(visit *self, rt_cell *cell)
{
    rt_cell_archive *archive = self->archive;
    if (!cell || (!cell->is_reached && cell->route && !has_room(archive, 2)))
        return;
    if (!cell->is_reached) {
        add_to(archive, cell->kind == RT_SITUATION ? &archive->situations : &archive->events, cell);
        cell->is_reached = true;
        cell->route = NULL;
        cell->visits = 0;
    }
    if (is_shorter(self, cell))
        set_route(self, cell);
    cell->visits += cell->last_game != archive->games;
    cell->last_game = archive->games;
}

static void offer(visit *self, rt_cell *cell)
{
    if (!cell->route)
        add_to(self->archive, &self->archive->untried, cell);
    if (!cell->is_reached && is_shorter(self, cell)) {
        set_route(self, cell);
        cell->cue = self->cue;
    }
}

static void reach_extreme(visit *self, rt_field_record *field, double *record, double number,
                          int sign)
{
    if (field->value_count && sign * number < sign * *record)
        return;
    rt_cell *cell =
        find_cell(self->archive, RT_EXTREME, rt_dice_mix(field->hash + (uint64_t)sign), true);
    if (cell && (!cell->route || (number != *record && has_room(self->archive, 2)))) {
        *record = number;
        cell->route = NULL;
        cell->visits = 0;
    }
    reach(self, cell);
}

static void reach_feature(visit *self, const rt_feature *feature)
{
    rt_field_record *field = feature->field;
    if (rt_value_is_number(feature->value)) {
        reach_extreme(self, field, &field->least, rt_value_real(feature->value), -1);
        reach_extreme(self, field, &field->most, rt_value_real(feature->value), 1);
    }
    if (field->value_count > MOST_VALUES || (feature->counts_steps && field->value_count))
        return;
    rt_cell *cell = find_cell(self->archive, RT_VALUE, feature->hash, true);
    if (cell && !cell->field) {
        cell->field = field;
        field->value_count++;
    }
    if (cell)
        cell->steps++;
    if (cell && !rt_value_is_number(feature->value) && field->value_count <= MOST_VALUES / 2 &&
        (!self->rarest || cell->steps < self->rarest->steps)) {
        self->rarest = cell;
        self->rarest_text = rt_value_str(feature->value);
    }
    reach(self, cell);
}

bool rt_cell_is_noise(const rt_cell *cell)
{
    return cell->kind == RT_VALUE && cell->field->value_count > MOST_VALUES;
}

static size_t letter_pair(rt_str text, size_t at)
{
    return ((size_t)(text.at[at] & 0x7f) << 7) | (size_t)(text.at[at + 1] & 0x7f);
}

uint32_t rt_cell_familiarity(const rt_cell_archive *archive, const rt_cell *move)
{
    uint32_t least = move->option.len > 1 ? UINT32_MAX : 0;
    for (size_t at = 0; at + 1 < move->option.len; at++)
        least = RT_MIN(least, archive->letter_pairs[letter_pair(move->option, at)]);
    if (!move->cue || rt_cell_is_noise(move->cue))
        return least;
    return (uint32_t)RT_MIN(least, move->cue->steps + (move->names_cue ? -1 : WEAK_CUE));
}

/* A move that names a rare value of the outcome before it, such as a target that has just appeared,
 * may well do something else than the same move does at other times. So it has a cell of its own.
 */
static void see_option(visit *self, rt_str name, const rt_value *option, bool is_taken)
{
    rt_cell_archive *archive = self->archive;
    archive->text.len = 0;
    rt_json_write(&archive->text, option);
    rt_str text = rt_buf_str(&archive->text);
    bool names_cue = self->cue_text.len > 1 && rt_str_contains(text, self->cue_text);
    uint64_t hash =
        rt_digest(name) + 3 * rt_digest(text) + (names_cue ? self->cue->field->hash : 0);
    rt_cell *cell = find_cell(archive, RT_MOVE, hash, true);
    if (!cell)
        return;
    if (!cell->route) {
        cell->names_cue = names_cue;
        cell->name = rt_str_copy(&archive->arena, name);
        cell->option = rt_str_copy(&archive->arena, text);
        archive->routes.bytes += name.len + text.len;
        add_to(archive, &archive->moves, cell);
    }
    for (size_t at = 0; is_taken && !cell->is_reached && at + 1 < text.len; at++)
        archive->letter_pairs[letter_pair(text, at)]++;
    (is_taken ? reach : offer)(self, cell);
}

static void see_branch(visit *self, const rt_draw *draw, uint64_t roll, int64_t branch,
                       bool is_last)
{
    rt_cell_archive *archive = self->archive;
    uint64_t which = is_last ? UINT64_MAX : (uint64_t)branch;
    rt_cell *cell = find_cell(archive, RT_BRANCH, rt_dice_mix(roll + which), true);
    if (!cell)
        return;
    bool is_taken = rt_draw_branch_taken(draw) == branch;
    if (!cell->route || (!cell->is_reached && !is_taken && is_shorter(self, cell))) {
        int64_t first, last;
        rt_draw_branch_bounds(draw, branch, &first, &last);
        if (!cell->route && (last - first + 1) * RARE <= draw->hi - draw->lo + 1)
            add_to(archive, &archive->rare_draws, cell);
        cell->draw = (rt_script_die){rt_str_copy(&archive->arena, draw->label), draw->n,
                                     is_last ? last : first};
        archive->routes.bytes += draw->label.len;
    }
    (is_taken ? reach : offer)(self, cell);
}

static void see_draw(visit *self, const rt_draw *draw)
{
    rt_buf *label = &self->archive->text;
    label->len = 0;
    rt_label_fold(label, draw->label);
    uint64_t roll = rt_dice_mix(rt_digest(rt_buf_str(label)) + RT_MIN(draw->n, MOST_REPEATS));
    int64_t count = rt_draw_branch_count(draw);
    for (int64_t branch = 0; branch < count && count > 1;
         branch += count <= MOST_BRANCHES ? 1 : count - 1)
        see_branch(self, draw, roll, branch, branch == count - 1);
}

static void offer_shortcut(visit *self, const rt_cell *before, rt_cell *cell)
{
    const rt_route *best = before->shortcut ? before->shortcut : before->route;
    if (self->archive->takes_shortcuts && has_room(self->archive, 1) &&
        best->length + 1 < (cell->shortcut ? cell->shortcut : cell->route)->length)
        cell->shortcut = extend(self, best, self->step);
}

bool rt_cell_archive_add(rt_cell_archive *archive, rt_arena *scratch, const rt_trace *trace,
                         rt_error *err)
{
    const rt_game game = rt_game_of(scratch, trace);
    const rt_situation *situations = rt_situations_of(&archive->known, scratch, &game, err);
    visit self = {archive, &game, rt_json_parse(scratch, trace->scenario.steps), .step = 0};
    archive->games++;
    for (const rt_cell *before = NULL; situations && self.step < game.finished; self.step++) {
        const rt_step *step = &game.steps.at[self.step];
        rt_cell *cell = find_cell(archive, RT_SITUATION, situations[self.step].hash, true);
        reach(&self, cell);
        if (before && cell)
            offer_shortcut(&self, before, cell);
        before = cell;
        self.cue = self.rarest;
        self.cue_text = self.rarest_text;
        self.rarest = NULL;
        self.rarest_text = (rt_str){0};
        RT_FOR_EACH (rt_feature, feature, situations[self.step].features)
            reach_feature(&self, feature);
        for (size_t i = 0; step->options && i < step->options->count; i++) {
            rt_str name = step->options->members[i].key;
            RT_EACH (option, step->options->members[i].value)
                see_option(&self, name, option,
                           rt_value_equal(option, rt_map_get(step->choices, name)));
        }
        for (size_t i = 0; i < step->draw_count; i++)
            see_draw(&self, &step->draws[i]);
    }
    return situations != NULL;
}
