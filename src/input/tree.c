/* Building nodes, and naming their places. */
#include "input/tree.h"

enum { FEW_KEYS = 16, LETTERS = 26 };
enum { CHARACTERS_FOR_AN_OFFSET = 256 }; /* so that the offsets take 2% of the text's room */

static const uint32_t *offsets_in(rt_arena *arena, rt_str text)
{
    size_t count = text.len / CHARACTERS_FOR_AN_OFFSET + 1, known = 0;
    uint32_t *offsets = RT_NEW(arena, uint32_t, count);
    for (size_t at = 0, characters = 0; at < text.len; at++)
        if (!rt_utf8_is_tail(text.at[at]) && characters++ % CHARACTERS_FOR_AN_OFFSET == 0)
            offsets[known++] = (uint32_t)at;
    while (known < count)
        offsets[known++] = (uint32_t)text.len;
    return offsets;
}

rt_yaml *rt_yaml_decode(rt_arena *arena, const char *path, rt_str bytes, rt_error *err)
{
    rt_yaml *file = RT_NEW(arena, rt_yaml, 1);
    file->path = rt_str_copy(arena, rt_str_of(path)).at;
    rt_buf text = {0};
    bool ok = rt_encoding_decode(path, bytes, &file->encoding, &text, err);
    file->text = rt_buf_finish(&text, arena);
    file->has_crlf = rt_str_contains(file->text, RT_STR("\r\n"));
    file->offsets = offsets_in(arena, file->text);
    return ok ? file : NULL;
}

uint32_t rt_node_row(const rt_node *node)
{
    const rt_sheet *sheet = node->file->sheet;
    if (!sheet)
        return 0;
    size_t lo = 0, hi = sheet->row_count;
    while (hi - lo > 1) {
        size_t middle = lo + (hi - lo) / 2;
        *(sheet->rows[middle].line <= node->line ? &lo : &hi) = middle;
    }
    return sheet->rows[lo].number;
}

static void put_column_letters(rt_buf *out, uint32_t column)
{
    if (column > LETTERS)
        put_column_letters(out, (column - 1) / LETTERS);
    rt_buf_putc(out, (char)('A' + (column - 1) % LETTERS));
}

void rt_node_error(const rt_node *node, rt_error *err, const char *format, ...)
{
    rt_buf cause = {0};
    if (rt_node_is_in_cell(node)) {
        rt_buf_puts(&cause, "cell ");
        put_column_letters(&cause, node->column);
    }
    if (node->file->sheet)
        rt_buf_printf(&cause, "%s%u: ", cause.len ? "" : "row ", rt_node_row(node));
    va_list arguments;
    va_start(arguments, format);
    rt_buf_vprintf(&cause, format, arguments);
    va_end(arguments);
    rt_error_set(err, RT_ERROR_INPUT, "%s:%u:%u: %s", node->file->path, node->line, node->column,
                 rt_buf_cstr(&cause));
    rt_buf_free(&cause);
}

size_t rt_yaml_offset(const rt_yaml *file, size_t characters)
{
    if (characters >= file->text.len)
        return file->text.len;
    size_t at = file->offsets[characters / CHARACTERS_FOR_AN_OFFSET];
    for (characters %= CHARACTERS_FOR_AN_OFFSET; at < file->text.len; at++)
        if (!rt_utf8_is_tail(file->text.at[at]) && characters-- == 0)
            break;
    return at;
}

const rt_node *rt_node_twin_key(const rt_node *map, rt_table *index, const rt_node *key)
{
    if (map->count > FEW_KEYS) {
        for (size_t i = index->count; i < map->count; i++)
            rt_table_put(index, map->pairs[i].key->text)->value = (void *)map->pairs[i].key;
        return rt_table_get(index, key->text);
    }
    for (size_t i = 0; i < map->count; i++)
        if (rt_str_equal(map->pairs[i].key->text, key->text))
            return map->pairs[i].key;
    return NULL;
}

void rt_node_add(rt_arena *arena, rt_node *node, rt_pair pair)
{
    *RT_PUSH(arena, node->pairs, node->count) = pair;
    node->height = (uint8_t)RT_MAX(node->height, pair.value->height + 1);
    node->weight += pair.value->weight + (pair.key ? pair.key->weight : 0);
}
