/* An item is told by its shape alone, since a game does not declare its units or cards. */
#include "report/game_items.h"

#include "core/lookup.h"
#include "model/fields.h"
#include "wording/contrast.h"

/* A map with more fields than this holds items, and is none itself. */
enum { ITEM_FIELDS = 40, NAME_BYTES = 40 };

static rt_str name_of(const rt_value *map)
{
    static const char *const keys[] = {"name", "title", "label", "species", "id", "kind", "type"};
    rt_str name = {0};
    for (size_t i = 0; i < RT_COUNT(keys) && name.len == 0; i++)
        name = rt_get_str(map, keys[i]);
    return name;
}

/* It stops counting once it is past ITEM_FIELDS. */
static size_t count_fields(const rt_value *value)
{
    size_t count = 0;
    bool is_map = value->type == RT_MAP;
    for (size_t i = 0; i < (is_map ? value->count : rt_length(value)) && count <= ITEM_FIELDS; i++)
        count += count_fields(is_map ? value->members[i].value : value->items[i]);
    return RT_MAX(count, 1);
}

rt_str rt_game_item_of(rt_table *judged, const rt_value *outcome, rt_str path)
{
    rt_str innermost = {0};
    for (rt_str start = {path.at, 1}; start.len < path.len; start.len++) {
        const rt_value *map = path.at[start.len] == '.' ? rt_path_get(outcome, start) : NULL;
        if (!rt_value_is(map, RT_MAP))
            continue;
        size_t known = judged->count;
        rt_table_entry *entry = rt_table_put(judged, start);
        if (judged->count > known && (name_of(map).len || path.at[start.len - 1] == ']') &&
            count_fields(map) <= ITEM_FIELDS)
            entry->value = (void *)map;
        if (entry->value)
            return start;
        innermost = start;
    }
    return innermost;
}

const char *rt_game_item_name(rt_arena *arena, const rt_value *outcome, rt_str item)
{
    rt_words names = {0};
    for (rt_str start = {item.at, 1}; start.len <= item.len; start.len++) {
        bool is_map = start.len == item.len || item.at[start.len] == '.';
        rt_str name = name_of(is_map ? rt_path_get(outcome, start) : NULL);
        rt_str shown = {name.at,
                        rt_utf8_valid_length((rt_str){name.at, RT_MIN(name.len, NAME_BYTES)})};
        if (name.len)
            rt_words_add(arena, &names,
                         rt_format(arena, "%s%s", rt_reveal(arena, shown),
                                   shown.len < name.len ? "..." : ""));
    }
    return rt_words_join(arena, names, " › ");
}

rt_words rt_game_blamed_fields(rt_arena *arena, const char *failure, const rt_value *outcome)
{
    rt_words paths = {0};
    for (const char *end = failure; end && outcome && (end = strstr(end, " = ")); end++) {
        const char *start = end;
        while (start > failure && start[-1] != ' ' && start[-1] != '\n')
            start--;
        const rt_str path = {start, (size_t)(end - start)};
        if (rt_path_get(outcome, path))
            rt_words_add(arena, &paths, rt_str_copy(arena, path).at);
    }
    return paths;
}
