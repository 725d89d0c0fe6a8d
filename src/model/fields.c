/* Paths into outcomes, and the globs that select them. */
#include "model/fields.h"

#include "core/number.h"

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

/* A key may hold dots and brackets itself, so each that fits is tried. */
static const rt_value *get_member(const rt_value *map, rt_str path)
{
    const rt_value *found = NULL;
    for (size_t len = 0; len <= path.len && !found; len++) {
        const rt_value *member = len == path.len || path.at[len] == '.' || path.at[len] == '['
                                     ? rt_map_get(map, (rt_str){path.at, len})
                                     : NULL;
        size_t next = len + (len < path.len && path.at[len] == '.');
        found = member && len < path.len
                    ? rt_path_get(member, (rt_str){path.at + next, path.len - next})
                    : member;
    }
    return found;
}

const rt_value *rt_path_get(const rt_value *value, rt_str path)
{
    if (!rt_value_is(value, RT_LIST))
        return get_member(value, path);
    size_t digits = path.len && path.at[0] == '[' ? digits_at(path, 1) : 0, end = digits + 2;
    uint64_t index;
    if (end > path.len || !rt_number_read_unsigned((rt_str){path.at + 1, digits}, 10, &index) ||
        index >= value->count)
        return NULL;
    size_t next = end + (end < path.len && path.at[end] == '.');
    return end == path.len
               ? value->items[index]
               : rt_path_get(value->items[index], (rt_str){path.at + next, path.len - next});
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

/* The length of the `[]`, `[*]` or `[N]` that starts here, or 0. */
static size_t brackets_at(rt_str text, size_t at)
{
    if (at + 1 >= text.len || text.at[at] != '[')
        return 0;
    size_t close = at + 1 + (text.at[at + 1] == '*' ? 1 : digits_at(text, at + 1));
    return close < text.len && text.at[close] == ']' ? close + 1 - at : 0;
}

/* The length of the character, or of the whole pair of brackets, that starts here. */
static size_t token_at(rt_str path, size_t at)
{
    size_t end = at + RT_MAX(brackets_at(path, at), 1);
    while (end < path.len && rt_utf8_is_tail(path.at[end]))
        end++;
    return end - at;
}

/* Moves past one part of the glob other than a star, or past brackets that the glob leaves out. */
static bool advance(rt_str glob, size_t *g, rt_str path, size_t *p)
{
    size_t wanted = brackets_at(glob, *g), found = brackets_at(path, *p);
    if (wanted || found) {
        if (wanted && digits_at(glob, *g + 1) &&
            !rt_str_equal((rt_str){glob.at + *g, wanted}, (rt_str){path.at + *p, found}))
            return false;
        *g += wanted;
        *p += found;
        return true;
    }
    if (*p == path.len || (glob.at[*g] != '?' && glob.at[*g] != path.at[*p]))
        return false;
    *p += glob.at[(*g)++] == '?' ? token_at(path, *p) : 1;
    return true;
}

static bool is_plain(char c)
{
    return c && c != '*' && c != '?' && c != '[';
}

bool rt_field_covers(const char *field, rt_str path)
{
    size_t g = 0; /* most fields part from the path among their first, plain characters */
    while (g < path.len && field[g] == path.at[g] && is_plain(field[g]))
        g++;
    if (is_plain(field[g]) && (g == path.len || path.at[g] != '['))
        return false;
    rt_str glob = rt_str_of(field);
    size_t p = g, after_star = 0, resume = 0;
    while (path.len) {
        if (g == glob.len && p && (p == path.len || path.at[p] == '.' || path.at[p] == '['))
            return true;
        if (g < glob.len && glob.at[g] == '*') {
            after_star = ++g;
            resume = p;
        } else if (g == glob.len || !advance(glob, &g, path, &p)) {
            if (!after_star || resume == path.len)
                break;
            g = after_star;
            p = resume += token_at(path, resume);
        }
    }
    return false;
}

/* Fields that are many mostly come in the order of the outcome, so the search goes round from the
 * last that covered a path. */
typedef struct {
    rt_words all;
    size_t place;
} field_ring;

static bool any_covers(field_ring *fields, rt_str path)
{
    for (size_t left = path.len ? fields->all.count : 0; left > 0; left--) {
        if (rt_field_covers(fields->all.at[fields->place], path))
            return true;
        fields->place = fields->place + 1 < fields->all.count ? fields->place + 1 : 0;
    }
    return false;
}

typedef struct {
    field_ring only, ignored;
} filtering;

/* NULL if nothing of the value stays. `wanted` tells that `only` covers something above it. */
static const rt_value *keep(rt_arena *arena, const rt_value *value, filtering *filter, rt_buf *path,
                            bool wanted)
{
    if (any_covers(&filter->ignored, rt_buf_str(path)))
        return NULL;
    wanted = wanted || any_covers(&filter->only, rt_buf_str(path));
    if ((value->type != RT_MAP && value->type != RT_LIST) || (wanted && !filter->ignored.all.count))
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
    filtering both = {{.all = filter->only}, {.all = filter->ignored}};
    const rt_value *kept = keep(arena, outcome, &both, &path, filter->only.count == 0);
    rt_buf_free(&path);
    return kept ? kept : rt_value_new(arena, RT_MAP);
}
