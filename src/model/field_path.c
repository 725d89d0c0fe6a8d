/* A key is any text without a dot or a bracket. */
#include "model/field_path.h"

#include "core/limits.h"
#include "core/number.h"

static rt_str take_until_mark(const char **at, const char *end)
{
    const char *start = *at;
    while (*at < end && **at != '.' && **at != '[' && **at != ']')
        ++*at;
    return (rt_str){start, (size_t)(*at - start)};
}

bool rt_field_path_read(rt_arena *arena, rt_str text, rt_field_path *path)
{
    *path = (rt_field_path){0};
    if (text.len == 0)
        return false;
    const char *at = text.at, *end = at + text.len;
    for (char mark = '.'; path->count < RT_MAX_DEPTH; mark = *at++) {
        rt_str word = take_until_mark(&at, end);
        uint64_t index = 0;
        bool is_key = mark == '.' && word.len > 0;
        bool is_index = mark == '[' && at < end && *at++ == ']' &&
                        rt_number_read_unsigned(word, 10, &index) && index < RT_MAX_LIST_ITEMS;
        if (!is_key && !is_index)
            return false;
        *RT_PUSH(arena, path->at, path->count) =
            (rt_path_part){is_key ? word : (rt_str){0}, (size_t)index};
        if (at == end)
            return true;
    }
    return false;
}
