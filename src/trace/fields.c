/* Paths into outcomes, and the globs that select them. */
#include "trace/fields.h"

#include "value/number.h"

enum { MAX_PATH_BYTES = 512 };

size_t rt_path_push_key(rt_buf *path, rt_str key)
{
    size_t before = path->len;
    if (before)
        rt_buf_putc(path, '.');
    rt_buf_add(path, key);
    return before;
}

size_t rt_path_push_index(rt_buf *path, size_t index)
{
    size_t before = path->len;
    rt_buf_putc(path, '[');
    rt_number_write_int(path, (int64_t)index);
    rt_buf_putc(path, ']');
    return before;
}

static size_t digits_at(rt_str text, size_t at)
{
    size_t end = at;
    while (end < text.len && text.at[end] >= '0' && text.at[end] <= '9')
        end++;
    return end - at;
}

void rt_path_fold(rt_buf *out, rt_str path)
{
    size_t start = out->len;
    for (size_t i = 0; i < path.len; i++) {
        size_t digits = digits_at(path, i), end = i + digits;
        bool in_brackets = digits && i && path.at[i - 1] == '[';
        bool whole_key = digits && (!i || path.at[i - 1] == '.') &&
                         (end == path.len || path.at[end] == '.' || path.at[end] == '[');
        if (!in_brackets)
            rt_buf_putc(out, (char)(whole_key ? '*' : path.at[i]));
        if (in_brackets || whole_key)
            i = end - 1;
    }
    while (out->len >= start + 2 && memcmp(out->at + out->len - 2, "[]", 2) == 0)
        out->len -= 2;
}

/* Drops `[]` and `[*]`, and `[N]` too unless positions are kept. `into` has MAX_PATH_BYTES. */
static rt_str without_brackets(rt_str text, bool keep_positions, char *into)
{
    if (!memchr(text.at, '[', text.len))
        return text;
    size_t len = 0;
    for (size_t i = 0; i < text.len && len < MAX_PATH_BYTES; i++) {
        size_t inner = keep_positions ? 0 : digits_at(text, i + 1);
        inner += i + 1 < text.len && text.at[i + 1] == '*';
        if (text.at[i] == '[' && i + inner + 1 < text.len && text.at[i + inner + 1] == ']')
            i += inner + 1;
        else
            into[len++] = text.at[i];
    }
    return (rt_str){into, len};
}

bool rt_field_covers(const char *field, rt_str path)
{
    char glob_room[MAX_PATH_BYTES], path_room[MAX_PATH_BYTES];
    rt_str glob = without_brackets(rt_str_of(field), true, glob_room);
    if (path.len && !memchr(glob.at, '[', glob.len))
        path = without_brackets(path, false, path_room);
    for (size_t end = 1; end <= path.len; end++)
        if ((end == path.len || path.at[end] == '.' || path.at[end] == '[') &&
            rt_glob_match(glob, (rt_str){path.at, end}))
            return true;
    return false;
}

static bool any_covers(rt_words fields, rt_str path)
{
    for (size_t i = 0; i < fields.count; i++)
        if (rt_field_covers(fields.at[i], path))
            return true;
    return false;
}

/* NULL if nothing of the value stays. `wanted` tells that `only` covers something above it. */
static const rt_value *keep(rt_arena *arena, const rt_value *value, const rt_field_filter *filter,
                            rt_buf *path, bool wanted)
{
    if (any_covers(filter->ignored, rt_buf_str(path)))
        return NULL;
    wanted = wanted || any_covers(filter->only, rt_buf_str(path));
    if ((value->type != RT_MAP && value->type != RT_LIST) || (wanted && !filter->ignored.count))
        return wanted ? value : NULL;

    rt_value *kept = rt_value_new(arena, value->type);
    for (size_t i = 0; i < value->count; i++) {
        bool is_map = value->type == RT_MAP;
        size_t before =
            is_map ? rt_path_push_key(path, value->members[i].key) : rt_path_push_index(path, i);
        const rt_value *part =
            keep(arena, is_map ? value->members[i].value : value->items[i], filter, path, wanted);
        path->len = before;
        if (part && is_map) {
            rt_map_append(arena, kept, value->members[i].key, part);
        } else if (part) {
            while (kept->count < i) /* an item keeps its position when earlier ones go */
                rt_list_add(arena, kept, rt_value_new(arena, RT_MAP));
            rt_list_add(arena, kept, part);
        }
    }
    return wanted || kept->count ? kept : NULL;
}

const rt_value *rt_fields_keep(rt_arena *arena, const rt_value *outcome,
                               const rt_field_filter *filter)
{
    if (!outcome || (filter->only.count == 0 && filter->ignored.count == 0))
        return outcome;
    rt_buf path = {0};
    const rt_value *kept = keep(arena, outcome, filter, &path, filter->only.count == 0);
    rt_buf_free(&path);
    return kept ? kept : rt_value_new(arena, RT_MAP);
}
