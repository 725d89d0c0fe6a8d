/* Each question walks the template as generate.c does, with no key. */
#include "input/template_query.h"

#include "core/json.h"
#include "core/lookup.h"

#include <assert.h>

rt_choices rt_template_choices(rt_arena *arena, const rt_template *shape)
{
    rt_choices choices = shape->choices;
    if (!rt_template_is_choice(shape))
        *RT_PUSH(arena, choices.at, choices.count) = shape;
    return choices;
}

const rt_template *rt_template_find_choice(const rt_template *shape, const rt_value *value,
                                           size_t *position)
{
    *position = 0;
    if (!rt_template_is_choice(shape))
        return rt_template_admits(shape, value) ? shape : NULL;
    if (shape->places.count) {
        rt_buf text = {0};
        rt_json_write(&text, value);
        const rt_template **place = rt_table_get(&shape->places, rt_buf_str(&text));
        rt_buf_free(&text);
        *position = place ? (size_t)(place - shape->choices.at) : 0;
        return place ? *place : NULL;
    }
    for (; *position < shape->choices.count; ++*position)
        if (rt_template_admits(shape->choices.at[*position], value))
            return shape->choices.at[*position];
    return NULL;
}

const rt_template *rt_template_of_part(const rt_template *shape, size_t index)
{
    return shape->kind == RT_FIXED ? NULL
                                   : shape->parts[shape->kind == RT_GEN_LIST ? 0 : index].shape;
}

static bool is_between(const rt_template *shape, const rt_value *number)
{
    return rt_value_compare_numbers(shape->lo, number) <= 0 &&
           rt_value_compare_numbers(number, shape->hi) <= 0;
}

/* Sweeps side by side are free of each other. Only the items of a $list must share theirs. */
enum { ANY_COMBINATION = -1 };

static bool admits(const rt_template *shape, int64_t combination, const rt_value *value);

static bool part_admits(const rt_template *part, int64_t combination, int64_t *remaining,
                        const rt_value *value)
{
    if (combination != ANY_COMBINATION)
        combination = rt_template_share(part, combination, remaining);
    return admits(part, combination, value);
}

static bool admits_items(const rt_template *item, int64_t combination, const rt_value *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (!admits(item, combination, list->items[i]))
            return false;
    return true;
}

bool rt_template_find_combination(const rt_template *shape, const rt_value *list,
                                  int64_t *combination)
{
    for (int64_t tried = 0; tried < shape->combinations; tried++) {
        if (admits_items(shape->parts[0].shape, *combination, list))
            return true;
        *combination = (*combination + 1) % shape->combinations;
    }
    return false;
}

static bool admits_start(const rt_template *shape, int64_t combination, const rt_value *list)
{
    int64_t most = shape->kind == RT_GEN_LIST ? shape->hi->integer
                   : shape->kind == RT_FIXED  ? shape->value->count
                                              : (int64_t)shape->part_count;
    bool fits = list->type == RT_LIST && list->count <= most;
    if (fits && shape->kind == RT_GEN_LIST)
        return combination == ANY_COMBINATION
                   ? rt_template_find_combination(shape, list, &(int64_t){0})
                   : admits_items(shape->parts[0].shape, combination, list);
    int64_t remaining = shape->combinations;
    for (size_t i = 0; fits && i < list->count; i++)
        fits = shape->kind == RT_FIXED
                   ? rt_value_equal(shape->value->items[i], list->items[i])
                   : part_admits(shape->parts[i].shape, combination, &remaining, list->items[i]);
    return fits;
}

static bool admits_fields(const rt_template *shape, int64_t combination, const rt_value *map)
{
    bool fits = map->type == RT_MAP && map->count == shape->part_count;
    int64_t remaining = shape->combinations;
    for (size_t i = 0; fits && i < map->count; i++)
        fits = rt_str_equal(map->members[i].key, shape->parts[i].key) &&
               part_admits(shape->parts[i].shape, combination, &remaining, map->members[i].value);
    return fits;
}

static bool admits_choice(const rt_template *shape, int64_t combination, const rt_value *value)
{
    if (shape->kind == RT_GEN_EACH && combination != ANY_COMBINATION) {
        const rt_template *chosen = rt_template_swept(shape, &combination);
        return admits(chosen, combination, value);
    }
    if (combination == ANY_COMBINATION || shape->combinations == 1)
        return rt_template_find_choice(shape, value, &(size_t){0}) != NULL;
    int64_t remaining = shape->combinations;
    for (size_t i = 0; i < shape->part_count; i++)
        if (part_admits(shape->parts[i].shape, combination, &remaining, value))
            return true;
    return false;
}

static bool admits(const rt_template *shape, int64_t combination, const rt_value *value)
{
    switch (shape->kind) {
    case RT_FIXED:
        return rt_value_equal(shape->value, value);
    case RT_FIELDS:
        return admits_fields(shape, combination, value);
    case RT_ITEMS:
        return value->count == shape->part_count && admits_start(shape, combination, value);
    case RT_GEN_LIST:
        return value->count >= shape->lo->integer && admits_start(shape, combination, value);
    case RT_GEN_BOOL:
        return value->type == RT_BOOL && rt_value_real(shape->value) != !value->flag;
    case RT_GEN_INT:
        return value->type == RT_INT && is_between(shape, value);
    case RT_GEN_FLOAT:
        return rt_value_is_number(value) && is_between(shape, value);
    case RT_GEN_ONE_OF:
    case RT_GEN_EACH:
        break;
    }
    return admits_choice(shape, combination, value);
}

bool rt_template_admits(const rt_template *shape, const rt_value *value)
{
    return admits(shape, ANY_COMBINATION, value);
}

bool rt_template_admits_start(const rt_template *shape, const rt_value *list)
{
    return admits_start(shape, ANY_COMBINATION, list);
}

bool rt_template_equal(const rt_template *a, const rt_template *b)
{
    if (!a || !b || a == b)
        return a == b;
    bool same = a->kind == b->kind && a->unique == b->unique && a->part_count == b->part_count &&
                rt_value_equal(a->value, b->value) && rt_value_equal(a->lo, b->lo) &&
                rt_value_equal(a->hi, b->hi);
    for (size_t i = 0; same && i < a->part_count; i++)
        same = rt_str_equal(a->parts[i].key, b->parts[i].key) &&
               rt_template_equal(a->parts[i].shape, b->parts[i].shape);
    return same;
}

static const rt_value *simplest_parts(rt_arena *arena, const rt_template *shape,
                                      const rt_value *like)
{
    bool is_map = shape->kind == RT_FIELDS;
    size_t count = shape->kind == RT_GEN_LIST ? (size_t)shape->lo->integer : shape->part_count;
    rt_value *whole = rt_value_new(arena, is_map ? RT_MAP : RT_LIST);
    for (size_t i = 0; i < count; i++) {
        const rt_template *part = rt_template_of_part(shape, i);
        rt_str key = is_map ? shape->parts[i].key : (rt_str){0};
        if (is_map)
            rt_map_append(arena, whole, key,
                          rt_template_simplest(arena, part, rt_map_get(like, key)));
        else
            rt_list_add(arena, whole, rt_template_simplest(arena, part, NULL));
    }
    return whole;
}

const rt_value *rt_template_simplest(rt_arena *arena, const rt_template *shape,
                                     const rt_value *like)
{
    if (like && rt_template_admits(shape, like))
        return like;
    switch (shape->kind) {
    case RT_FIXED:
        return shape->value;
    case RT_GEN_BOOL:
        return rt_value_bool(arena, rt_value_real(shape->value) == 1);
    case RT_GEN_INT:
    case RT_GEN_FLOAT:
        return rt_value_real(shape->lo) > 0   ? shape->lo
               : rt_value_real(shape->hi) < 0 ? shape->hi
                                              : rt_value_int(arena, 0);
    case RT_GEN_ONE_OF:
    case RT_GEN_EACH: {
        const rt_choices choices = rt_template_choices(arena, shape);
        assert(choices.count > 0);
        return rt_template_simplest(arena, choices.at[0], like);
    }
    default:
        return simplest_parts(arena, shape, like);
    }
}

size_t rt_longest_game(const rt_template *steps)
{
    if (steps->kind == RT_FIXED || steps->kind == RT_GEN_LIST)
        return steps->kind == RT_FIXED ? steps->value->count : (size_t)steps->hi->integer;
    size_t longest = steps->kind == RT_ITEMS ? steps->part_count : 0;
    for (size_t i = 0; steps->kind != RT_ITEMS && i < steps->part_count; i++) {
        size_t length = rt_longest_game(steps->parts[i].shape);
        longest = RT_MAX(longest, length);
    }
    return longest;
}

bool rt_steps_are_alike(const rt_template *steps)
{
    if (steps->kind != RT_FIXED)
        return steps->kind == RT_GEN_LIST && !steps->unique;
    RT_EACH (step, steps->value)
        if (!rt_value_equal(step, steps->value->items[0]))
            return false;
    return true;
}

const rt_value *rt_template_value(rt_arena *arena, const rt_template *shape, uint64_t key,
                                  int64_t combination)
{
    if (shape->kind == RT_FIXED)
        return shape->value;
    rt_buf text = {0};
    rt_error unfilled;
    size_t length;
    bool ok = rt_template_write(&text, shape, key, combination, &length, &unfilled);
    rt_str written = rt_buf_finish(&text, arena);
    return ok ? rt_json_parse(arena, written) : NULL;
}
