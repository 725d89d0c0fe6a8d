/* Features are kept in the first player's terms, with a mirrored path for each of the others, so
 * that no game's data is ever copied. */
#include "search/explain/feature.h"

#include "core/lookup.h"
#include "core/number.h"

#include <inttypes.h>
#include <stdio.h>

/* False if it is too deep. */
static bool read_path(rt_str text, rt_feature_path *path)
{
    *path = (rt_feature_path){0};
    for (size_t at = 0; at < text.len && path->count < RT_MAX_CONDITION_DEPTH;) {
        bool is_item = text.at[at] == '[';
        rt_str word = {text.at + at + (is_item || (at && text.at[at] == '.')), 0};
        while (word.at + word.len < text.at + text.len &&
               !strchr(is_item ? "]" : ".[", word.at[word.len]))
            word.len++;
        uint64_t index = 0;
        bool is_list = rt_number_read_unsigned(word, 10, &index);
        path->at[path->count++] = (rt_feature_part){is_item   ? RT_BY_ITEM
                                                    : is_list ? RT_BY_MEMBER
                                                              : RT_BY_KEY,
                                                    is_item || is_list, word, (size_t)index};
        at = (size_t)(word.at - text.at) + word.len + is_item;
        if (at >= text.len)
            return true;
    }
    return text.len == 0;
}

rt_feature_path rt_feature_path_mirror(const rt_focus *focus, size_t player, rt_feature_path path,
                                       rt_arena *arena)
{
    for (size_t i = 0; i < path.count; i++)
        if (path.at[i].kind == RT_BY_KEY)
            path.at[i].key = rt_players_mirror(&focus->players, player, path.at[i].key, arena);
    if (path.selector.key.at)
        path.selector.key = rt_players_mirror(&focus->players, player, path.selector.key, arena);
    return path;
}

void rt_focus_aim(rt_focus *focus, rt_arena *arena, rt_str path)
{
    rt_feature_path first;
    if (!read_path(rt_str_copy(arena, path), &first))
        first.count = 0;
    for (size_t player = 0; player < rt_players_count(&focus->players); player++)
        focus->fields[player] = rt_feature_path_mirror(focus, player, first, arena);
}

bool rt_feature_paths_start_alike(const rt_feature_path *a, const rt_feature_path *b, size_t count)
{
    bool alike = a->count >= count && b->count >= count;
    for (size_t i = 0; alike && i < count; i++)
        alike = a->at[i].kind == b->at[i].kind &&
                (a->at[i].kind != RT_BY_KEY || rt_str_equal(a->at[i].key, b->at[i].key));
    return alike;
}

bool rt_point_of_change(const rt_focus *focus, const rt_scope *scope, rt_str path, rt_point *point)
{
    *point = (rt_point){.scope = *scope, .differs = true};
    if (!read_path(path, &point->field))
        point->field.count = 0;
    for (; point->player < rt_players_count(&focus->players); point->player++)
        if (rt_feature_paths_start_alike(&point->field, &focus->fields[point->player],
                                         focus->fields[0].count))
            return true;
    *point = (rt_point){.scope = *scope, .differs = true};
    return false;
}

static rt_type type_holding(const rt_feature_part *part)
{
    return part->kind == RT_BY_ITEM ? RT_LIST : RT_MAP;
}

static const rt_value *child_of(const rt_value *owner, size_t index)
{
    return owner->type == RT_LIST ? owner->items[index] : owner->members[index].value;
}

static bool has_list_from(const rt_feature_path *path, size_t depth)
{
    while (depth < path->count && path->at[depth].kind == RT_BY_KEY)
        depth++;
    return depth < path->count;
}

static void add_items(rt_points *points, rt_arena *arena, rt_point *point, const rt_value *value,
                      size_t depth)
{
    rt_feature_part *part = &point->field.at[depth];
    if (!has_list_from(&point->field, depth)) {
        *RT_PUSH(arena, points->at, points->count) = *point;
    } else if (part->kind == RT_BY_KEY) {
        add_items(points, arena, point, rt_map_get(value, part->key), depth + 1);
    } else if (rt_value_is(value, type_holding(part))) {
        for (part->index = 0; part->index < value->count; part->index++) {
            part->key = part->kind == RT_BY_MEMBER ? value->members[part->index].key : (rt_str){0};
            add_items(points, arena, point, child_of(value, part->index), depth + 1);
        }
    }
}

void rt_points_add_step(rt_points *points, rt_arena *arena, const rt_focus *focus,
                        const rt_scope *scope)
{
    for (size_t player = 0; player < rt_players_count(&focus->players); player++) {
        size_t before = points->count;
        add_items(points, arena, &(rt_point){*scope, player, focus->fields[player], false},
                  scope->sources[RT_IN_OUTCOME], 0);
        if (points->count == before)
            *RT_PUSH(arena, points->at, points->count) =
                (rt_point){.scope = *scope, .player = player};
    }
}

typedef struct {
    const rt_focus *focus;
    const rt_feature *feature;
    const rt_point *point;
    rt_feature_values *values;
    const rt_value *selected; /* the selector's value, if that is a whole number or text */
} reading;

const rt_value *rt_select_child(const rt_value *owner, const rt_value *index)
{
    if (index->type == RT_TEXT)
        return rt_map_get(owner, rt_value_str(index));
    if (owner->type == RT_LIST)
        return rt_item(owner, (size_t)(index->integer + (index->integer < 0 ? owner->count : 0)));
    char digits[sizeof "-9223372036854775808"];
    snprintf(digits, sizeof digits, "%" PRId64, index->integer);
    return rt_map_get(owner, rt_str_of(digits));
}

static void read_values(const reading *self, const rt_value *value, size_t depth)
{
    const rt_feature_path *path = &self->feature->paths[self->point->player];
    const rt_feature_part *part = &path->at[depth], *item = &self->point->field.at[depth];
    rt_feature_values *values = self->values;
    if (value && depth < path->count && part->kind == RT_BY_SELECTOR) {
        if (self->selected)
            read_values(self, rt_select_child(value, self->selected), depth + 1);
    } else if (!value || (depth < path->count && value->type != type_holding(part))) {
        values->has_gap = true;
    } else if (depth == path->count) {
        if (values->count < RT_MAX_CONDITION_ITEMS)
            values->at[values->count++] =
                self->feature->is_length && value->type >= RT_LIST
                    ? (rt_value){.type = RT_INT, .integer = value->count}
                    : rt_players_mirror_value(&self->focus->players, self->point->player, *value);
        else
            self->focus->unread->items = true;
    } else if (part->kind == RT_BY_KEY) {
        read_values(self, rt_map_get(value, part->key), depth + 1);
    } else if (part->is_bound) {
        const rt_value *child = depth >= self->point->field.count ? NULL
                                : part->kind == RT_BY_MEMBER      ? rt_map_get(value, item->key)
                                : item->index < value->count      ? value->items[item->index]
                                                                  : NULL;
        values->is_passed_over |= !child;
        if (child)
            read_values(self, child, depth + 1);
    } else {
        for (size_t i = 0; i < value->count; i++)
            read_values(self, child_of(value, i), depth + 1);
    }
}

static const rt_value *source_at(const rt_point *point, rt_expr_source source, bool falls_back)
{
    const rt_value *map = point->scope.sources[source];
    return !map && source == RT_IN_BEFORE && falls_back ? point->scope.sources[RT_IN_GIVEN] : map;
}

static void read_selected(reading *self, const rt_value *source, bool falls_back)
{
    const rt_selector *selector = &self->feature->paths[self->point->player].selector;
    const rt_value *map = source_at(self->point, selector->source, falls_back);
    const rt_value *index = rt_map_get(map, selector->key);
    rt_feature_values *values = self->values;
    self->selected = rt_value_is(index, RT_INT) || rt_value_is(index, RT_TEXT) ? index : NULL;
    if (source)
        read_values(self, source, 0);
    if (self->selected)
        return;
    values->selector =
        (rt_selector_gaps){!index && (map || values->has_gap), rt_value_is(index, RT_NULL),
                           index && index->type != RT_NULL};
    values->is_passed_over = true;
}

/* `in` is an error if no option is text, so the value is then of the wrong type. */
static void read_offer(const reading *self)
{
    const rt_value *options =
        rt_map_get(self->point->scope.options, self->feature->paths[self->point->player].at->key);
    rt_value is_offered = {.type = RT_INT};
    RT_EACH (option, options)
        if (option->type == RT_TEXT && !(is_offered.type == RT_BOOL && is_offered.flag))
            is_offered =
                (rt_value){.type = RT_BOOL, .flag = rt_value_equal(option, self->feature->offer)};
    self->values->at[0] = is_offered;
    self->values->count = options != NULL;
    self->values->has_gap = !options;
}

void rt_feature_read(const rt_focus *focus, const rt_feature *feature, const rt_point *point,
                     bool falls_back, rt_feature_values *values)
{
    const rt_value *source = source_at(point, feature->source, falls_back);
    reading self = {focus, feature, point, .values = values};
    values->count = feature->is_step;
    values->has_gap = false;
    values->selector = (rt_selector_gaps){0};
    values->is_passed_over = !source && !feature->is_step;
    if (feature->is_step)
        values->at[0] = (rt_value){.type = RT_INT, .integer = point->scope.step};
    else if (feature->offer && source)
        read_offer(&self);
    else if (rt_feature_selector(feature))
        read_selected(&self, source, falls_back);
    else if (source)
        read_values(&self, source, 0);
    if (feature->spans_step && point->scope.sources[RT_IN_BEFORE]) {
        read_values(&self, point->scope.sources[RT_IN_BEFORE], 0);
        values->is_passed_over &= values->count == 0;
    }
}

static const char *path_text(rt_arena *arena, rt_expr_source source, const rt_feature_path *path,
                             bool falls_back)
{
    static const char *const sources[RT_EXPR_SOURCES] = {"", "before", "given", "do"};
    bool is_prior = falls_back && source == RT_IN_BEFORE;
    rt_buf text = {0};
    rt_buf_puts(&text, is_prior ? "" : sources[source]);
    for (const rt_feature_part *part = path->at; part < path->at + path->count; part++) {
        rt_buf_puts(&text, text.len || part->kind == RT_BY_KEY ? "" : "outcome");
        if (part->kind == RT_BY_KEY)
            rt_expr_write_key(&text, part->key);
        else if (part->kind == RT_BY_SELECTOR)
            rt_buf_printf(&text, "[%s]", rt_selector_text(arena, path->selector, falls_back));
        else
            rt_buf_puts(&text, part->kind == RT_BY_ITEM ? "[]" : ".*");
    }
    const char *plain = rt_buf_finish(&text, arena).at;
    return is_prior ? rt_format(arena, "prior(%s)", plain) : plain;
}

const char *rt_selector_text(rt_arena *arena, rt_selector selector, bool falls_back)
{
    const rt_feature_path path = {{{.key = selector.key}}, .count = 1};
    return path_text(arena, selector.source, &path, falls_back);
}

const char *rt_feature_text(rt_arena *arena, const rt_feature *feature, bool falls_back,
                            size_t player)
{
    if (feature->offer) {
        const rt_feature_path path = {{{.key = RT_STR("options")}, feature->paths[player].at[0]},
                                      .count = 2};
        return path_text(arena, RT_IN_OUTCOME, &path, false);
    }
    return feature->is_step
               ? "step"
               : path_text(arena, feature->source, &feature->paths[player], falls_back);
}
