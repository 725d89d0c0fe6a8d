/* A list or map that was long the last time is read part by part, and its parts are remembered.
 * The next time, each run of parts with the same text is taken over. The same text at the same
 * depth has the same meaning, so a poor guess at which part comes next only costs time. */
#include "core/json_series.h"

#include "core/common_length.h"
#include "core/json_scan.h"
#include "core/limits.h"

enum {
    MIN_SPLIT_BYTES = 96,  /* a shorter value is read whole sooner than in parts */
    MAX_SPLIT_DEPTH = 8,   /* each level may compare and copy all of the text once more */
    MIN_MOVED_BYTES = 16,  /* a shorter run in another place is taken for a coincidence */
    REST_AFTER_CHANGE = 15 /* times that a value is read whole, once its parts were of no use */
};

typedef struct rt_json_part part;

typedef struct {
    part *at;
    size_t count, capacity;
} part_list;

/* A list or map, as it was last read. */
typedef struct {
    char bracket;
    rt_str text; /* from after the opening bracket, up to and with the closing one */
    part_list parts, spare;
    const rt_value *order; /* a map from some earlier keys to their places among the parts */
    unsigned rest;
} container;

/* An item or a member. Its text starts where the last part ends, so it takes in a comma and a key.
 */
struct rt_json_part {
    size_t len;
    rt_str key;
    const rt_value *value;
    container *inside; /* or NULL */
    bool is_canonical; /* known only where text is asked for */
};

/* A place among the parts of a container. */
typedef struct {
    size_t index, offset;
} place;

static void read_value(const rt_json_series *series, rt_json *json, part *self);

static part *add_parts(rt_arena *arena, part_list *list, const part *parts, size_t count)
{
    if (list->count + count > list->capacity) {
        list->capacity = 2 * (list->count + count);
        part *moved = rt_arena_take(arena, list->capacity * sizeof *moved);
        list->at = list->count ? memcpy(moved, list->at, list->count * sizeof *moved) : moved;
    }
    list->count += count;
    return memcpy(list->at + list->count - count, parts, count * sizeof *parts);
}

static place place_after(const container *self, place at)
{
    return (place){at.index + 1, at.offset + self->parts.at[at.index].len};
}

/* Takes over the old parts from `from` on, as far as the text repeats them, and moves `next` past
 * them. The byte after a part must be the same too, or a number might go on. */
static bool take_run(rt_json *json, container *self, place from, size_t fewest_bytes, place *next)
{
    if ((from.index == 0) != json->first) /* only the first has no comma */
        return false;
    size_t same =
        rt_common_length(json->at, self->text.at + from.offset,
                         RT_MIN((size_t)(json->end - json->at), self->text.len - from.offset));
    place end = from;
    while (end.index < self->parts.count && place_after(self, end).offset < from.offset + same)
        end = place_after(self, end);
    if (end.offset - from.offset < fewest_bytes)
        return false;
    add_parts(json->arena, &self->spare, self->parts.at + from.index, end.index - from.index);
    json->at += end.offset - from.offset;
    json->first = false;
    *next = end;
    return true;
}

/* Looks at the part that is due, and then at its neighbours, for one may have left or joined. */
static bool take_nearby_run(rt_json *json, container *self, place *next)
{
    const place due = *next;
    if (due.index < self->parts.count &&
        (take_run(json, self, due, 1, next) ||
         take_run(json, self, place_after(self, due), MIN_MOVED_BYTES, next)))
        return true;
    return due.index > 0 &&
           take_run(json, self,
                    (place){due.index - 1, due.offset - self->parts.at[due.index - 1].len},
                    MIN_MOVED_BYTES, next);
}

/* Reads the next part, as a change of the one that is due. False at the end. */
static bool read_part(const rt_json_series *series, rt_json *json, container *self, place *next)
{
    const char *start = json->at;
    rt_str key = {0};
    size_t lead = !json->first;
    if (!(self->bracket == '[' ? rt_json_next_item(json) : rt_json_next_key(json, &key)))
        return false;
    lead += self->bracket == '[' ? 0 : key.len + sizeof "\"\":" - 1;
    bool is_due = next->index < self->parts.count;
    part *fresh =
        add_parts(json->arena, &self->spare, is_due ? &self->parts.at[next->index] : &(part){0}, 1);
    *next = is_due ? place_after(self, *next) : *next;

    rt_json_peek(json);
    bool is_compact = (size_t)(json->at - start) == lead; /* spaces and escapes would add to it */
    read_value(series, json, fresh);
    fresh->is_canonical &= is_compact;
    fresh->key = key;
    fresh->len = (size_t)(json->at - start);
    return !json->problem;
}

/* Returns whether it ends with no space before its bracket. */
static bool read_parts(const rt_json_series *series, rt_json *json, container *self)
{
    rt_json_open(json, self->bracket);
    const char *start = json->at, *last_end;
    self->spare.count = 0;
    size_t changed = 0;
    for (place next = {0};; changed++) {
        while (!json->problem && take_nearby_run(json, self, &next)) {
        }
        last_end = json->at;
        if (!read_part(series, json, self, &next))
            break;
    }
    const part_list old = self->parts;
    self->parts = self->spare;
    self->spare = old;
    self->text = (rt_str){start, (size_t)(json->at - start)};

    bool is_useless = old.count && changed > self->parts.count / 2;
    for (size_t i = 0; is_useless && i < self->parts.count; i++)
        is_useless = self->parts.at[i].len < MIN_SPLIT_BYTES;
    self->rest = is_useless ? REST_AFTER_CHANGE : 0;
    return json->at == last_end + 1;
}

/* The part that is so many from the start, once the keys are sorted. */
static const part *sorted_part(const container *self, size_t index)
{
    return &self->parts
                .at[self->order ? (size_t)self->order->members[index].value->integer : index];
}

static bool is_sorted(const container *self)
{
    if (self->order && self->order->count != self->parts.count)
        return false;
    for (size_t i = 1; i < self->parts.count; i++)
        if (rt_str_compare(sorted_part(self, i - 1)->key, sorted_part(self, i)->key) >= 0)
            return false;
    return true;
}

/* False if a key occurs twice. */
static bool sort_keys(rt_arena *arena, container *self)
{
    if (is_sorted(self))
        return true;
    rt_value *order = rt_value_new(arena, RT_MAP);
    for (size_t i = 0; i < self->parts.count; i++)
        rt_map_append(arena, order, self->parts.at[i].key, rt_value_int(arena, (int64_t)i));
    self->order = order;
    return !rt_map_sort(order);
}

static const rt_value *join_values(rt_arena *arena, const container *self)
{
    rt_value *whole = rt_value_new(arena, self->bracket == '[' ? RT_LIST : RT_MAP);
    for (size_t i = 0; i < self->parts.count; i++) {
        const part *next = sorted_part(self, i);
        if (whole->type == RT_LIST)
            rt_list_add(arena, whole, next->value);
        else
            rt_map_append(arena, whole, next->key, next->value);
    }
    return whole;
}

static const rt_value *join_texts(rt_arena *arena, const container *self, rt_buf *text)
{
    text->len = 0;
    rt_buf_putc(text, self->bracket);
    for (size_t i = 0; i < self->parts.count; i++) {
        const part *next = sorted_part(self, i);
        if (i)
            rt_buf_putc(text, ',');
        if (self->bracket == '{') {
            rt_json_write_text(text, next->key);
            rt_buf_putc(text, ':');
        }
        rt_buf_add(text, rt_value_str(next->value));
    }
    rt_buf_putc(text, self->bracket == '[' ? ']' : '}');
    return rt_value_text(arena, rt_buf_str(text));
}

/* The text from `start` up to the reader's place, which is not copied. */
static const rt_value *text_since(const rt_json *json, const char *start)
{
    rt_value *text = rt_value_new(json->arena, RT_TEXT);
    text->text = start;
    text->count = (uint32_t)(json->at - start);
    return text;
}

static void read_in_parts(const rt_json_series *series, rt_json *json, part *self)
{
    container *inside = self->inside;
    rt_json before = *json;
    self->is_canonical = read_parts(series, json, inside);
    if (!json->problem && inside->bracket == '{' && !sort_keys(json->arena, inside)) {
        *json = before;
        rt_json_value(json); /* for its problem */
    }
    if (json->problem)
        return;
    for (size_t i = 0; series->scratch && self->is_canonical && i < inside->parts.count; i++)
        self->is_canonical =
            inside->parts.at[i].is_canonical && sorted_part(inside, i) == &inside->parts.at[i];
    self->value = !series->scratch     ? join_values(json->arena, inside)
                  : self->is_canonical ? text_since(json, before.at)
                                       : join_texts(json->arena, inside, series->scratch);
}

static void read_whole(const rt_json_series *series, rt_json *json, part *self)
{
    const char *start = json->at;
    if (!series->scratch) {
        self->value = rt_json_value(json);
        return;
    }
    const rt_str text = rt_json_canonical(json, series->scratch);
    self->is_canonical =
        text.at == start || rt_str_equal(text, (rt_str){start, (size_t)(json->at - start)});
    self->value = self->is_canonical ? text_since(json, start) : rt_value_text(json->arena, text);
}

/* `self` is the part that was here before, and gets the new value. */
static void read_value(const rt_json_series *series, rt_json *json, part *self)
{
    char bracket = rt_json_peek(json);
    if (self->len < MIN_SPLIT_BYTES || (bracket != '[' && bracket != '{') ||
        json->max_depth - json->depth <= RT_MAX_DEPTH - MAX_SPLIT_DEPTH) {
        read_whole(series, json, self);
        return;
    }
    if (!self->inside || self->inside->bracket != bracket) {
        self->inside = RT_NEW(json->arena, container, 1);
        self->inside->bracket = bracket;
    }
    if (self->inside->rest == 0) {
        read_in_parts(series, json, self);
    } else {
        read_whole(series, json, self);
        self->inside->parts.count *= --self->inside->rest > 0; /* by then they are out of date */
    }
}

const rt_value *rt_json_series_next(rt_json_series *series, rt_json *json, const char *what)
{
    if (rt_json_peek(json) != '{')
        return rt_json_map(json, what);
    if (!series->last)
        *(series->last = rt_arena_take(json->arena, sizeof(part))) = (part){0};
    const char *start = json->at;
    unsigned outer_limit = json->max_depth;
    json->max_depth = json->depth + RT_MAX_DEPTH;
    read_value(series, json, series->last);
    json->max_depth = outer_limit;
    series->last->len = (size_t)(json->at - start);
    return json->problem ? NULL : series->last->value;
}
