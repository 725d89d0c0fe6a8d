/* Making, finding and comparing values. Lists and maps grow through rt_arena_grow(). */
#include "core/value.h"

#include <assert.h>
#include <stdlib.h>

enum { FEW_MEMBERS = 16 };

rt_value *rt_value_new(rt_arena *arena, rt_type type)
{
    rt_value *value = rt_arena_take(arena, sizeof *value);
    *value = (rt_value){.type = type, .integer = 0};
    return value;
}

rt_value *rt_value_bool(rt_arena *arena, bool flag)
{
    rt_value *value = rt_value_new(arena, RT_BOOL);
    value->flag = flag;
    return value;
}

rt_value *rt_value_int(rt_arena *arena, int64_t integer)
{
    rt_value *value = rt_value_new(arena, RT_INT);
    value->integer = integer;
    return value;
}

rt_value *rt_value_number(rt_arena *arena, double finite)
{
    if (finite >= -0x1p63 && finite < 0x1p63 && (double)(int64_t)finite == finite)
        return rt_value_int(arena, (int64_t)finite);
    rt_value *value = rt_value_new(arena, RT_REAL);
    value->real = finite;
    return value;
}

rt_value *rt_value_text(rt_arena *arena, rt_str text)
{
    assert(text.len <= UINT32_MAX);
    rt_value *value = rt_value_new(arena, RT_TEXT);
    value->text = rt_str_copy(arena, text).at;
    value->count = (uint32_t)text.len;
    return value;
}

rt_value *rt_value_copy(rt_arena *arena, const rt_value *value)
{
    if (!value)
        return NULL;
    if (value->type == RT_TEXT)
        return rt_value_text(arena, rt_value_str(value));
    rt_value *copy = rt_value_new(arena, value->type);
    if (value->type == RT_LIST) {
        for (size_t i = 0; i < value->count; i++)
            rt_list_add(arena, copy, rt_value_copy(arena, value->items[i]));
    } else if (value->type == RT_MAP) {
        for (size_t i = 0; i < value->count; i++)
            rt_map_append(arena, copy, rt_str_copy(arena, value->members[i].key),
                          rt_value_copy(arena, value->members[i].value));
    } else {
        *copy = *value;
    }
    return copy;
}

void rt_list_add(rt_arena *arena, rt_value *list, const rt_value *item)
{
    assert(list->type == RT_LIST && item);
    *RT_PUSH(arena, list->items, list->count) = item;
}

void rt_map_append(rt_arena *arena, rt_value *map, rt_str key, const rt_value *value)
{
    assert(map->type == RT_MAP && value);
    *RT_PUSH(arena, map->members, map->count) = (rt_member){key, value};
}

/* Where `key` is, or where it would go. */
static size_t map_search(const rt_value *map, rt_str key, bool *found)
{
    size_t lo = 0, hi = map->count;
    *found = false;
    while (lo < hi) {
        size_t middle = lo + (hi - lo) / 2;
        int order = rt_str_compare(map->members[middle].key, key);
        if (order == 0) {
            *found = true;
            return middle;
        }
        if (order < 0)
            lo = middle + 1;
        else
            hi = middle;
    }
    return lo;
}

bool rt_map_put(rt_arena *arena, rt_value *map, rt_str key, const rt_value *value)
{
    bool found;
    size_t at = map_search(map, key, &found);
    if (!found) {
        rt_map_append(arena, map, key, value);
        for (size_t i = map->count - 1; i > at; i--)
            map->members[i] = map->members[i - 1];
    }
    map->members[at] = (rt_member){key, value};
    return !found;
}

const rt_member *rt_map_find(const rt_value *map, rt_str key)
{
    if (!rt_value_is(map, RT_MAP))
        return NULL;
    if (map->count <= FEW_MEMBERS) { /* lengths tell most keys apart, with no look at their text */
        for (size_t i = 0; i < map->count; i++)
            if (rt_str_equal(map->members[i].key, key))
                return &map->members[i];
        return NULL;
    }
    bool found;
    size_t at = map_search(map, key, &found);
    return found ? &map->members[at] : NULL;
}

static int compare_members(const void *a, const void *b)
{
    return rt_str_compare(((const rt_member *)a)->key, ((const rt_member *)b)->key);
}

static const rt_member *first_out_of_order(const rt_value *map)
{
    for (size_t i = 1; i < map->count; i++)
        if (compare_members(&map->members[i - 1], &map->members[i]) >= 0)
            return &map->members[i];
    return NULL;
}

const rt_member *rt_map_sort(rt_value *map)
{
    if (!first_out_of_order(map))
        return NULL;
    qsort(map->members, map->count, sizeof *map->members, compare_members);
    return first_out_of_order(map);
}

bool rt_value_equal(const rt_value *a, const rt_value *b)
{
    if (!a || !b || a == b)
        return a == b;
    if (a->type != b->type || a->count != b->count)
        return false;
    switch (a->type) {
    case RT_NULL:
        break;
    case RT_BOOL:
        return a->flag == b->flag;
    case RT_INT:
        return a->integer == b->integer;
    case RT_REAL:
        return a->real == b->real;
    case RT_TEXT:
        return rt_str_equal(rt_value_str(a), rt_value_str(b));
    case RT_LIST:
        for (size_t i = 0; i < a->count; i++)
            if (!rt_value_equal(a->items[i], b->items[i]))
                return false;
        break;
    case RT_MAP:
        for (size_t i = 0; i < a->count; i++)
            if (!rt_str_equal(a->members[i].key, b->members[i].key) ||
                !rt_value_equal(a->members[i].value, b->members[i].value))
                return false;
        break;
    }
    return true;
}

int rt_value_compare_numbers(const rt_value *a, const rt_value *b)
{
    if (a->type == RT_INT && b->type == RT_INT)
        return (a->integer > b->integer) - (a->integer < b->integer);
    double x = rt_value_real(a), y = rt_value_real(b);
    if (x == y && a->type != b->type) /* the real is 2^63, which no integer reaches */
        return a->type == RT_REAL ? 1 : -1;
    return (x > y) - (x < y);
}
