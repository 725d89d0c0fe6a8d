/* A few points are enough to find the features, since most steps of a game have the same shape. */
#include "search/explain/discover.h"

#include "core/lookup.h"
#include "core/number.h"
#include "core/table.h"
#include "model/fields.h"

#include <stdlib.h>

enum {
    SEARCHED_ITEMS = 16,  /* of a list: later ones have the same fields */
    SEARCHED_POINTS = 64, /* likewise */
    MOST_FOUND = 8192,    /* bounds the time on an outcome whose keys are ids */
    MOST_OFFERS = 32,     /* moves whose being on offer is looked at */
    MOST_SELECTORS = 128, /* bounds the time on an outcome with many small fields */
    MOST_SELECTED = 8,    /* values of a selector: more are no players */
};

static bool is_number(rt_str key)
{
    return rt_number_read_unsigned(key, 10, &(uint64_t){0});
}

/* A field that may be a selector, and the values that it has had, but for null. */
typedef struct {
    rt_selector selector;
    const rt_value *values[MOST_SELECTED];
    size_t count;
    bool is_unfit;
} field_values;

typedef struct {
    rt_arena *arena;
    const rt_focus *focus;
    const rt_point *point;
    rt_expr_source source;
    rt_feature_path path;
    rt_buf name; /* of the path, as rt_field_covers() takes it */
    rt_table seen;
    RT_ARRAY(const field_values *) selectors;
    size_t selector_number; /* of the path's */
    rt_features found;
} finder;

static bool any_covers(rt_words fields, rt_str path)
{
    for (size_t i = 0; i < fields.count; i++)
        if (rt_field_covers(fields.at[i], path))
            return true;
    return false;
}

static bool is_hidden(const finder *self)
{
    bool is_outcome = self->source == RT_IN_OUTCOME;
    return (is_outcome && any_covers(self->focus->changed, rt_buf_str(&self->name))) ||
           ((is_outcome || self->source == RT_IN_BEFORE) &&
            any_covers(self->focus->ignored, rt_buf_str(&self->name)));
}

static void note_feature(finder *self, bool is_length)
{
    size_t len = self->name.len, players = rt_players_count(&self->focus->players);
    bool repeats = false;
    rt_buf_putc(&self->name, ' ');
    rt_buf_putc(&self->name, (char)(2 * self->source + is_length));
    for (size_t i = 0; i < self->path.count; i++) {
        const rt_feature_part *part = &self->path.at[i];
        repeats |= (part->kind == RT_BY_ITEM || part->kind == RT_BY_MEMBER) && !part->is_bound;
        rt_buf_putc(&self->name, (char)part->is_bound);
        if (part->kind == RT_BY_SELECTOR)
            rt_buf_printf(&self->name, " %zu ", self->selector_number);
    }
    rt_table_entry *entry =
        self->seen.count < MOST_FOUND
            ? rt_table_put(&self->seen,
                           rt_players_mirror(&self->focus->players, self->point->player,
                                             rt_buf_str(&self->name), self->arena))
            : NULL;
    self->name.len = len;
    if (!entry || entry->value)
        return;
    entry->value = self;
    rt_feature feature = {.source = self->source,
                          .is_length = is_length,
                          .repeats = repeats,
                          .paths = RT_NEW(self->arena, rt_feature_path, players),
                          .order = self->found.count};
    feature.paths[0] =
        rt_feature_path_mirror(self->focus, self->point->player, self->path, self->arena);
    for (size_t player = 1; player < players; player++)
        feature.paths[player] =
            rt_feature_path_mirror(self->focus, player, feature.paths[0], self->arena);
    *RT_PUSH(self->arena, self->found.at, self->found.count) = feature;
}

static void find_in(finder *self, const rt_value *value);

static void find_below(finder *self, rt_feature_part part, const rt_value *child,
                       const rt_value *owner)
{
    size_t len =
        owner->type == RT_LIST
            ? rt_path_push_index(&self->name, 0)
            : rt_path_push_key(&self->name, part.kind == RT_BY_KEY ? part.key : RT_STR("0"));
    self->path.at[self->path.count++] = part;
    if (!is_hidden(self))
        find_in(self, child);
    self->path.count--;
    self->name.len = len;
}

/* Whether the list at the path is one on the field's own, under lists that are bound too. */
static bool can_bind(const finder *self, rt_feature_part part)
{
    const rt_feature_path *field = &self->focus->fields[self->point->player];
    size_t depth = self->path.count;
    bool can = self->source != RT_IN_INPUT && depth < field->count &&
               field->at[depth].kind == part.kind &&
               rt_feature_paths_start_alike(&self->path, field, depth);
    for (size_t i = 0; i < depth; i++)
        can &= self->path.at[i].kind == RT_BY_KEY || self->path.at[i].is_bound;
    return can;
}

/* Whether its values are all the indexes of a list, or are keys of a map. */
static bool selects_from(const field_values *field, const rt_value *owner)
{
    bool fits = owner->type == RT_MAP || field->count == owner->count;
    for (size_t i = 0; i < field->count && fits; i++)
        fits = rt_select_child(owner, field->values[i]) != NULL;
    return fits;
}

/* What a step does depends on the state before it, so the outcome needs no selector. */
static void find_selected(finder *self, const rt_value *owner)
{
    bool may_select = self->source == RT_IN_BEFORE || self->source == RT_IN_GIVEN;
    for (size_t i = 0; i < self->path.count; i++)
        may_select &= self->path.at[i].kind == RT_BY_KEY;
    for (size_t i = 0; i < self->selectors.count && may_select; i++) {
        const field_values *field = self->selectors.at[i];
        if (!selects_from(field, owner) ||
            (field->selector.source == RT_IN_GIVEN && self->source != RT_IN_GIVEN))
            continue;
        self->path.selector = field->selector;
        self->selector_number = i;
        for (size_t k = 0; k < field->count; k++)
            find_below(self, (rt_feature_part){.kind = RT_BY_SELECTOR},
                       rt_select_child(owner, field->values[k]), owner);
        self->path.selector = (rt_selector){0};
    }
}

static void find_in(finder *self, const rt_value *value)
{
    bool is_list = value->type == RT_LIST ||
                   (value->type == RT_MAP && value->count && is_number(value->members[0].key));
    if (self->path.count && (is_list || value->type != RT_MAP))
        note_feature(self, is_list);
    if (value->type < RT_LIST)
        return;
    if (self->path.count == RT_MAX_CONDITION_DEPTH) {
        self->focus->unread->fields |= value->count > 0;
        return;
    }
    for (size_t i = 0; i < (is_list ? RT_MIN(value->count, SEARCHED_ITEMS) : value->count); i++) {
        rt_feature_part part = {.kind = value->type == RT_LIST ? RT_BY_ITEM
                                        : is_list              ? RT_BY_MEMBER
                                                               : RT_BY_KEY};
        part.key = is_list ? (rt_str){0} : value->members[i].key;
        part.is_bound = is_list && can_bind(self, part);
        find_below(self, part, value->type == RT_LIST ? value->items[i] : value->members[i].value,
                   value);
    }
    find_selected(self, value);
}

static void note_value(field_values *field, const rt_value *value)
{
    bool is_new = value->type != RT_NULL;
    for (size_t i = 0; i < field->count; i++)
        is_new &= !rt_value_equal(field->values[i], value);
    if (!is_new)
        return;
    field->is_unfit |= field->count == MOST_SELECTED ||
                       (value->type != RT_TEXT && (value->type != RT_INT || value->integer < 0));
    if (!field->is_unfit)
        field->values[field->count++] = value;
}

static size_t stride_of(rt_points points)
{
    return (points.count / SEARCHED_POINTS) | 1;
}

/* The fields at the top of the source in hand that have a few values. */
static void find_selectors(finder *self, rt_points points)
{
    rt_table fields = {.arena = self->arena};
    for (size_t at = 0; at < points.count; at += stride_of(points)) {
        const rt_value *map = points.at[at].scope.sources[self->source];
        for (size_t i = 0; map && i < map->count && fields.count < MOST_FOUND; i++) {
            rt_table_entry *entry = rt_table_put(&fields, map->members[i].key);
            if (!entry->value) {
                field_values *fresh = entry->value = RT_NEW(self->arena, field_values, 1);
                fresh->selector = (rt_selector){self->source, entry->key};
            }
            note_value(entry->value, map->members[i].value);
        }
    }
    for (size_t i = 0; i < fields.count && self->selectors.count < MOST_SELECTORS; i++) {
        const field_values *field = fields.entries[i].value;
        size_t len = rt_path_push_key(&self->name, field->selector.key);
        if (field->count > 1 && !field->is_unfit && !is_hidden(self))
            *RT_PUSH(self->arena, self->selectors.at, self->selectors.count) = field;
        self->name.len = len;
    }
}

/* Bound features, and then the shallowest. */
static int compare_nearness(const void *left, const void *right)
{
    const rt_feature *pair[2] = {left, right};
    int distances[2] = {0};
    for (int side = 0; side < 2; side++) {
        const rt_feature_path *path = pair[side]->paths;
        distances[side] = rt_feature_selector(pair[side]) != NULL;
        for (size_t i = 0; i < path->count; i++)
            distances[side] += path->at[i].is_bound ? -RT_MAX_CONDITION_DEPTH
                                                    : 1 + 2 * (path->at[i].kind != RT_BY_KEY);
    }
    return distances[0] != distances[1] ? distances[0] - distances[1]
                                        : (int)pair[0]->order - (int)pair[1]->order;
}

typedef struct {
    rt_str name;
    const rt_value *option;
    size_t points; /* that offer it */
} offer;

static void count_offers(rt_table *offers, const rt_value *options)
{
    for (size_t i = 0; options && i < options->count; i++) {
        rt_str name = options->members[i].key;
        RT_EACH (option, options->members[i].value) {
            if (option->type != RT_TEXT || offers->count == MOST_FOUND)
                continue;
            rt_table_entry *entry =
                rt_table_put(offers, rt_str_of(rt_format(offers->arena, "%s%.*s",
                                                         rt_value_json(offers->arena, option).at,
                                                         RT_FMT(name))));
            offer *known =
                entry->value ? entry->value : (entry->value = RT_NEW(offers->arena, offer, 1));
            *known = (offer){name, option, known->points + 1};
        }
    }
}

/* The moves that are on offer most often, but not always. They tell of state that no outcome shows.
 */
static void add_offers(finder *self, rt_points points, rt_features *features)
{
    rt_arena scratch = {0};
    rt_table offers = {.arena = &scratch};
    size_t searched = 0, added = 0, players = rt_players_count(&self->focus->players);
    bool is_shadowed = false; /* by a field of that name */
    for (size_t at = 0; at < points.count; at += stride_of(points), searched++) {
        is_shadowed |= rt_get(points.at[at].scope.sources[RT_IN_OUTCOME], "options") != NULL;
        count_offers(&offers, points.at[at].scope.options);
    }
    for (size_t times = is_shadowed ? 0 : searched; times-- > 1;) {
        for (size_t i = 0; i < offers.count && added < MOST_OFFERS; i++) {
            const offer *it = offers.entries[i].value;
            if (it->points != times)
                continue;
            const rt_feature_path path = {{{.key = it->name}}, .count = 1};
            rt_feature_path *paths = RT_NEW(self->arena, rt_feature_path, players);
            for (size_t player = 0; player < players; player++)
                paths[player] = rt_feature_path_mirror(self->focus, player, path, self->arena);
            *RT_PUSH(self->arena, features->at, features->count) =
                (rt_feature){RT_IN_OUTCOME, .paths = paths, .offer = it->option};
            added++;
        }
    }
    rt_arena_free(&scratch);
}

rt_features rt_features_find(rt_arena *arena, const rt_focus *focus, rt_points points, size_t most)
{
    static const rt_expr_source sources[] = {RT_IN_GIVEN, RT_IN_INPUT, RT_IN_OUTCOME, RT_IN_BEFORE};
    finder self = {.arena = arena, .focus = focus, .seen.arena = arena};
    for (size_t i = 0; i < RT_COUNT(sources); i++) {
        self.source = sources[i];
        if (focus->reads[self.source])
            find_selectors(&self, points);
    }
    for (size_t i = 0; i < RT_COUNT(sources); i++) {
        self.source = sources[i];
        for (size_t at = 0; at < points.count && focus->reads[self.source];
             at += stride_of(points)) {
            self.point = &points.at[at];
            if (self.point->scope.sources[self.source])
                find_in(&self, self.point->scope.sources[self.source]);
        }
    }
    rt_buf_free(&self.name);
    if (self.found.count)
        qsort(self.found.at, self.found.count, sizeof *self.found.at, compare_nearness);
    rt_features features = {0};
    for (size_t i = 0; i < RT_MIN(self.found.count, most); i++)
        *RT_PUSH(arena, features.at, features.count) = self.found.at[i];
    if (focus->reads_options)
        add_offers(&self, points, &features);
    if (focus->reads_step)
        *RT_PUSH(arena, features.at, features.count) = (rt_feature){.is_step = true};
    return features;
}
