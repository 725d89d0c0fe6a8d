/* Reading input by type and range. Each map remembers which of its fields were read, so that a
 * misspelt one is rejected by name and never quietly takes a default. */
#include "play.h"

#include "core/nearest.h"
#include "core/number.h"

#include <math.h>

enum { SHOWN_VALUE_BYTES = 60 };

static const rt_value *sorted_copy(rt_arena *arena, const rt_value *map)
{
    rt_value *copy = rt_value_new(arena, RT_MAP);
    copy->count = map->count;
    copy->members = rt_arena_take(arena, map->count * sizeof *map->members);
    memcpy(copy->members, map->members, map->count * sizeof *map->members);
    rt_map_sort(copy);
    return copy;
}

static rt_in *new_input(rt_play *play, const rt_value *value, const rt_in *parent)
{
    rt_in *in = rt_arena_take(play->arena, sizeof *in);
    *in = (rt_in){.play = play, .value = value, .parent = parent};
    if (rt_value_is(value, RT_MAP) && value->count) {
        in->order = value->members;
        in->value = sorted_copy(play->arena, value);
        in->fields = RT_NEW(play->arena, rt_in *, value->count);
        in->next_unchecked = play->unchecked;
        play->unchecked = in;
    }
    return in;
}

rt_in *rt_in_root(rt_play *play, const rt_value *map)
{
    return new_input(play, map, NULL);
}

static void write_name(rt_buf *out, const rt_in *in)
{
    if (!in->parent)
        return;
    write_name(out, in->parent);
    if (in->key.at)
        rt_buf_printf(out, "%s%.*s", out->len ? "." : "", RT_FMT(in->key));
    else
        rt_buf_printf(out, "[%lu]", (unsigned long)in->index);
}

/* Rejects with "NAME: expected WANTED, got VALUE". */
static void reject_value(const rt_in *in, const char *wanted)
{
    rt_buf text = {0};
    write_name(&text, in);
    rt_buf_printf(&text, ": expected %s, got ", wanted);
    size_t cut = text.len + SHOWN_VALUE_BYTES;
    rt_json_write(&text, in->value);
    if (text.len > cut) {
        text.len = rt_utf8_valid_length((rt_str){text.at, cut});
        rt_buf_puts(&text, "...");
    }
    rt_reject(in->play, "%s", rt_buf_cstr(&text));
    rt_buf_free(&text);
}

static void reject_key(const rt_in *map, rt_str key, const char *problem, const char *hint)
{
    rt_buf name = {0};
    write_name(&name, &(rt_in){.parent = map, .key = key});
    rt_reject(map->play, "%s: %s%s", rt_buf_cstr(&name), problem, hint);
    rt_buf_free(&name);
}

static void reject_unknown(const rt_in *map, rt_str key)
{
    rt_nearest nearest = {.wrong = key};
    for (size_t i = 0; i < map->asked_count; i++)
        rt_nearest_offer(&nearest, rt_str_of(map->asked[i]));
    reject_key(map, key, "unknown field", rt_nearest_hint(&nearest, map->play->arena));
}

bool rt_accept(rt_play *play)
{
    for (; play->unchecked && !play->bot; play->unchecked = play->unchecked->next_unchecked) {
        const rt_in *map = play->unchecked;
        for (size_t i = 0; i < map->value->count && !rt_play_is_over(play); i++)
            if (!map->fields[i] && !map->allows_unknown)
                reject_unknown(map, map->value->members[i].key);
    }
    return !rt_play_is_over(play);
}

static rt_in *field_at(rt_in *map, size_t index)
{
    if (!map->fields[index]) {
        const rt_member *member = &map->value->members[index];
        map->fields[index] = new_input(map->play, member->value, map);
        map->fields[index]->key = member->key.at ? member->key : RT_STR("");
    }
    return map->fields[index];
}

/* What a reader is to read, or NULL if that is absent. */
static rt_in *find_input(rt_in *in, const char *key)
{
    if (!key || !in->value)
        return in->value ? in : NULL;
    if (in->value->type != RT_MAP) {
        reject_value(in, "a map");
        return NULL;
    }
    if (in->value->count == 0)
        return NULL;
    const rt_member *member = rt_map_find(in->value, rt_str_of(key));
    if (member)
        return field_at(in, (size_t)(member - in->value->members));
    rt_arena *arena = in->play->arena;
    *RT_PUSH(arena, in->asked, in->asked_count) = rt_str_copy(arena, rt_str_of(key)).at;
    return NULL;
}

/* The same, and NULL too after rejecting another type. */
static rt_in *find_typed(rt_in *in, const char *key, rt_type type, const char *wanted)
{
    rt_in *field = find_input(in, key);
    if (!field || field->value->type == type)
        return field;
    reject_value(field, wanted);
    return NULL;
}

int64_t rt_in_int(rt_in *in, const char *key, int64_t lo, int64_t hi, int64_t fallback)
{
    const rt_in *field = find_input(in, key);
    if (!field)
        return fallback;
    const rt_value *value = field->value;
    if (value->type == RT_INT && value->integer >= lo && value->integer <= hi)
        return value->integer;
    reject_value(field, rt_format(in->play->arena, "a whole number from %lld to %lld",
                                  (long long)lo, (long long)hi));
    return fallback;
}

/* printf() would follow the game's locale, and round to six digits. */
static void write_bound(rt_buf *out, double bound)
{
    if (isfinite(bound))
        rt_number_write_real(out, bound);
    else
        rt_buf_puts(out, bound < 0 ? "-infinity" : "infinity");
}

double rt_in_real(rt_in *in, const char *key, double lo, double hi, double fallback)
{
    const rt_in *field = find_input(in, key);
    if (!field)
        return fallback;
    const rt_value *value = field->value;
    if (rt_value_is_number(value) && rt_value_real(value) >= lo && rt_value_real(value) <= hi)
        return rt_value_real(value);
    rt_buf wanted = {0};
    rt_buf_puts(&wanted, "a number from ");
    write_bound(&wanted, lo);
    rt_buf_puts(&wanted, " to ");
    write_bound(&wanted, hi);
    reject_value(field, rt_buf_finish(&wanted, in->play->arena).at);
    return fallback;
}

bool rt_in_bool(rt_in *in, const char *key, bool fallback)
{
    const rt_in *field = find_typed(in, key, RT_BOOL, "true or false");
    return field ? field->value->flag : fallback;
}

const char *rt_in_text(rt_in *in, const char *key, const char *fallback)
{
    const rt_in *field = find_typed(in, key, RT_TEXT, "text");
    if (!field)
        return fallback;
    rt_str text = rt_str_copy(in->play->arena, rt_value_str(field->value));
    if (strlen(text.at) == text.len)
        return text.at;
    reject_value(field, "text without NUL");
    return fallback;
}

int rt_in_word(rt_in *in, const char *key, const char *const *words, int fallback)
{
    const rt_in *field = find_input(in, key);
    if (!field)
        return fallback;
    for (int i = 0; field->value->type == RT_TEXT && words[i]; i++)
        if (rt_str_is(rt_value_str(field->value), words[i]))
            return i;
    rt_buf wanted = {0};
    for (size_t i = 0; words[i]; i++)
        rt_buf_printf(&wanted, "%s%s", i == 0 ? "" : words[i + 1] ? ", " : " or ", words[i]);
    reject_value(field, rt_buf_finish(&wanted, in->play->arena).at);
    return fallback;
}

static rt_in *absent_input(rt_in *parent, const char *key)
{
    rt_in *in = new_input(parent->play, NULL, key ? parent : parent->parent);
    in->key = key ? rt_str_copy(parent->play->arena, rt_str_of(key)) : parent->key;
    in->index = parent->index;
    return in;
}

rt_in *rt_in_map(rt_in *in, const char *key)
{
    rt_in *map = find_typed(in, key, RT_MAP, "a map");
    return map ? map : absent_input(in, key);
}

rt_in *rt_in_list(rt_in *in, const char *key, size_t min_count, size_t max_count)
{
    rt_in *list = find_typed(in, key, RT_LIST, "a list");
    if (!list)
        return absent_input(in, key);
    if (list->value->count >= min_count && list->value->count <= max_count)
        return list;
    unsigned long long least = min_count, most = max_count;
    rt_arena *arena = in->play->arena;
    reject_value(list, least == most ? rt_format(arena, "a list of exactly %llu", least)
                                     : rt_format(arena, "a list of %llu to %llu", least, most));
    return absent_input(in, key);
}

size_t rt_in_count(const rt_in *in)
{
    return rt_value_is(in->value, RT_LIST) || rt_value_is(in->value, RT_MAP) ? in->value->count : 0;
}

rt_in *rt_in_item(rt_in *in, size_t index)
{
    if (index >= rt_in_count(in)) {
        rt_in *absent = new_input(in->play, NULL, in);
        absent->index = index;
        return absent;
    }
    if (in->value->type == RT_MAP)
        return field_at(
            in, (size_t)(rt_map_find(in->value, in->order[index].key) - in->value->members));
    if (!in->items)
        in->items = RT_NEW(in->play->arena, rt_in *, in->value->count);
    if (!in->items[index]) {
        in->items[index] = new_input(in->play, in->value->items[index], in);
        in->items[index]->index = index;
    }
    return in->items[index];
}

const char *rt_in_key(rt_in *map, size_t index)
{
    if (!rt_value_is(map->value, RT_MAP) || index >= map->value->count)
        return "";
    return rt_str_copy(map->play->arena, map->order[index].key).at;
}

bool rt_in_has(const rt_in *in, const char *key)
{
    return (key ? rt_map_get(in->value, rt_str_of(key)) : in->value) != NULL;
}

void rt_in_require(rt_in *in, const char *key)
{
    if (key && !rt_in_has(in, key))
        reject_key(in, rt_str_of(key), "this field is required", "");
}

void rt_in_allow_unknown(rt_in *map)
{
    map->allows_unknown = true;
}
