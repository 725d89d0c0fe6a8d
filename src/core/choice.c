/* An open choice rolls the dice function with a count that no draw reaches, so it is independent of
 * a draw with the same label. */
#include "core/choice.h"

#include "core/dice.h"
#include "core/order.h"

#include <stdlib.h>

static int compare_options(const void *left, const void *right)
{
    return rt_value_order_by_bytes(*(const rt_value *const *)left, *(const rt_value *const *)right);
}

rt_value *rt_choice_sort(rt_arena *arena, const rt_value *options)
{
    rt_value *sorted = rt_value_new(arena, RT_LIST);
    for (size_t i = 0; i < options->count; i++)
        rt_list_add(arena, sorted, options->items[i]);
    if (sorted->count > 1)
        qsort(sorted->items, sorted->count, sizeof *sorted->items, compare_options);
    uint32_t kept = 0;
    for (size_t i = 0; i < sorted->count; i++)
        if (kept == 0 || !rt_value_equal(sorted->items[kept - 1], sorted->items[i]))
            sorted->items[kept++] = sorted->items[i];
    sorted->count = kept;
    return sorted;
}

size_t rt_choice_find(const rt_value *options, const rt_value *value)
{
    size_t at = 0;
    while (at < options->count && !rt_value_equal(options->items[at], value))
        at++;
    return at;
}

size_t rt_choice_search(const rt_value *sorted, const rt_value *value)
{
    const rt_value *const *found =
        bsearch(&value, sorted->items, sorted->count, sizeof *sorted->items, compare_options);
    return (size_t)(found - sorted->items);
}

int64_t rt_choice_total(const rt_value *weights, size_t count)
{
    const int64_t most = INT64_C(1) << 53; /* the widest range of the dice function */
    int64_t total = 0;
    if (!rt_value_is(weights, RT_LIST) || weights->count != count)
        return 0;
    for (size_t i = 0; i < count; i++) {
        const rt_value *weight = weights->items[i];
        if (weight->type != RT_INT || weight->integer < 0 || weight->integer > most - total)
            return 0;
        total += weight->integer;
    }
    return total;
}

size_t rt_choice_locate(const rt_value *weights, int64_t value)
{
    size_t at = 0;
    while (value >= weights->items[at]->integer)
        value -= weights->items[at++]->integer;
    return at;
}

static size_t open_choice(const rt_choice *choice)
{
    size_t count = choice->options->count;
    int64_t total = choice->weights ? rt_choice_total(choice->weights, count) : (int64_t)count;
    int64_t value =
        rt_dice_value(choice->seed, choice->step, choice->name, UINT32_MAX, 0, total - 1);
    return choice->weights ? rt_choice_locate(choice->weights, value) : (size_t)value;
}

const rt_value *rt_choice_make(const rt_choice *choice)
{
    const rt_value *options = choice->options;
    const rt_value *named = choice->supplied ? choice->supplied : choice->preferred;
    if (!named)
        return options->items[open_choice(choice)];
    size_t at = rt_choice_find(options, named);
    return at < options->count ? options->items[at] : choice->supplied ? NULL : options->items[0];
}

static rt_str preference_key(rt_arena *arena, uint32_t step, rt_str name)
{
    char *key = rt_arena_take(arena, sizeof step + name.len);
    memcpy(key, &step, sizeof step);
    if (name.len)
        memcpy(key + sizeof step, name.at, name.len);
    return (rt_str){key, sizeof step + name.len};
}

const rt_value *rt_preferred_index(rt_arena *arena, const rt_value *list)
{
    rt_value *index = rt_value_new(arena, RT_MAP);
    for (size_t i = 0; rt_value_is(list, RT_LIST) && i < list->count; i++) {
        const rt_value *entry = list->items[i];
        if (entry->type == RT_LIST && entry->count == 3 && entry->items[0]->type == RT_INT)
            rt_map_append(arena, index,
                          preference_key(arena, (uint32_t)entry->items[0]->integer,
                                         rt_value_str(entry->items[1])),
                          entry->items[2]);
    }
    rt_map_sort(index);
    return index;
}

const rt_value *rt_preferred_find(rt_arena *arena, const rt_value *index, uint32_t step,
                                  rt_str name)
{
    return index && index->count ? rt_map_get(index, preference_key(arena, step, name)) : NULL;
}
