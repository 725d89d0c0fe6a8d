/* Looking into values. */
#include "core/lookup.h"

#include "core/json.h"

const rt_value *rt_get(const rt_value *map, const char *key)
{
    return rt_map_get(map, rt_str_of(key));
}

bool rt_get_bool(const rt_value *map, const char *key)
{
    return rt_value_is_true(rt_get(map, key));
}

int64_t rt_get_int(const rt_value *map, const char *key)
{
    const rt_value *value = rt_get(map, key);
    return rt_value_is(value, RT_INT) ? value->integer : 0;
}

rt_str rt_get_str(const rt_value *map, const char *key)
{
    return rt_value_str(rt_get(map, key));
}

bool rt_value_is_true(const rt_value *value)
{
    return rt_value_is(value, RT_BOOL) && value->flag;
}

size_t rt_length(const rt_value *list)
{
    return rt_value_is(list, RT_LIST) ? list->count : 0;
}

const rt_value *rt_item(const rt_value *list, size_t index)
{
    return index < rt_length(list) ? list->items[index] : NULL;
}

rt_str rt_value_json(rt_arena *arena, const rt_value *value)
{
    rt_buf text = {0};
    rt_json_write(&text, value);
    return rt_buf_finish(&text, arena);
}
