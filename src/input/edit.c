/* An edit is a span of the file's text and what to put there. New values are written in flow style,
 * except that a list laid out in lines keeps its lines, and a JSON file stays JSON. */
#include "input/edit.h"

#include "core/json.h"
#include "core/lookup.h"
#include "input/pattern.h"

#include <stdlib.h>

static bool has_anchor(const rt_node *node)
{
    for (size_t i = 0; i < node->count; i++)
        if (has_anchor(node->pairs[i].value))
            return true;
    return node->anchored;
}

/* libyaml ends a block past any blank lines or comments; we end it at its last character. */
static size_t end_of(const rt_node *node)
{
    if (node->block && node->count)
        return end_of(node->pairs[node->count - 1].value);
    size_t end = node->end;
    if (node->block)
        for (const char *at = node->file->text.at + rt_yaml_offset(node->file, end);
             end > node->start && strchr(" \t\r\n", at[-1]); at--)
            end--;
    return end;
}

static size_t end_of_line(const rt_yaml *file, size_t characters)
{
    for (const char *at = file->text.at + rt_yaml_offset(file, characters);
         *at && *at != '\n' && *at != '\r'; at++)
        characters += !rt_utf8_is_tail(*at);
    return characters;
}

static const char *newline_of(const rt_yaml *file)
{
    return file->has_crlf ? "\r\n" : "\n";
}

static void write_pattern(rt_buf *out, const rt_yaml *file, const rt_value *pattern)
{
    if (file->text.at[strspn(file->text.at, " \t\r\n")] == '{' &&
        strstr(file->text.at, "\"cases\""))
        rt_json_write(out, pattern);
    else
        rt_yaml_write_pattern(out, pattern);
}

/* Writes the items from `first` on as lines of the block list `node`, each after a line break. */
static void write_lines(rt_buf *out, const rt_node *node, const rt_value *list, size_t first)
{
    for (size_t i = first; i < list->count; i++) {
        rt_buf_printf(out, "%s%*s- ", newline_of(node->file), (int)node->column - 1, "");
        write_pattern(out, node->file, list->items[i]);
    }
}

static void add_edit(rt_edits *edits, size_t start, size_t end, rt_buf *text)
{
    *RT_PUSH(edits->arena, edits->at, edits->count) =
        (rt_edit){start, end, rt_buf_finish(text, edits->arena).at};
}

bool rt_edit_replace(rt_edits *edits, const rt_node *node, const rt_value *pattern)
{
    if (has_anchor(node))
        return false;
    rt_buf text = {0};
    bool in_lines = node->block && node->kind == RT_NODE_LIST;
    if (in_lines && rt_length(pattern)) {
        rt_buf_puts(&text, "- ");
        write_pattern(&text, node->file, pattern->items[0]);
        write_lines(&text, node, pattern, 1);
    } else {
        /* A list in lines may stand level with its key, and an empty value touches its colon. */
        rt_buf_puts(&text, in_lines ? "  " : node->start == node->end ? " " : "");
        write_pattern(&text, node->file, pattern);
    }
    add_edit(edits, node->start, end_of(node), &text);
    return true;
}

static bool has_operator_key(const rt_value *value)
{
    for (size_t i = 0; value->type == RT_MAP && i < value->count; i++)
        if ((value->members[i].key.len && value->members[i].key.at[0] == '$') ||
            has_operator_key(value->members[i].value))
            return true;
    RT_EACH (item, value)
        if (has_operator_key(item))
            return true;
    return false;
}

const rt_value *rt_pattern_of(rt_arena *arena, const rt_value *value)
{
    if (!has_operator_key(value))
        return value;
    rt_value *literal = rt_value_new(arena, RT_MAP);
    rt_map_append(arena, literal, RT_STR("$literal"), value);
    return literal;
}

bool rt_edit_drop_item(rt_edits *edits, const rt_node *list, size_t index)
{
    const rt_yaml *file = list->file;
    const rt_node *item = list->pairs[index].value;
    if (!list->block || has_anchor(item) || item->column <= list->column)
        return false;
    size_t line_start = item->start - (item->column - 1);
    const char *line = file->text.at + rt_yaml_offset(file, line_start);
    if (strspn(line, " ") != list->column - 1 || line[list->column - 1] != '-')
        return false;
    add_edit(edits, line_start - (line[-2] == '\r' && line[-1] == '\n' ? 2 : 1),
             end_of_line(file, end_of(item)), &(rt_buf){0});
    return true;
}

static bool append_lines(rt_edits *edits, const rt_node *node, const rt_value *list, size_t first)
{
    if (!node->block || has_anchor(node))
        return false;
    rt_buf text = {0};
    write_lines(&text, node, list, first);
    size_t end = end_of_line(node->file, end_of(node));
    add_edit(edits, end, end, &text);
    return true;
}

bool rt_edit_append(rt_edits *edits, const rt_node *list, const rt_value *patterns)
{
    return append_lines(edits, list, patterns, 0);
}

/* Adds lines to a block list, or takes them away. */
static bool edit_length(rt_edits *edits, const rt_node *node, const rt_value *list)
{
    for (size_t i = list->count; i < node->count; i++)
        if (!rt_edit_drop_item(edits, node, i))
            return false;
    return list->count <= node->count || append_lines(edits, node, list, node->count);
}

bool rt_edit_to_match(rt_edits *edits, const rt_node *node, const rt_value *actual)
{
    rt_error unreachable; /* it has been read once already */
    if (rt_pattern_matches(rt_pattern_read(&(rt_reading){edits->arena, &unreachable}, node),
                           actual))
        return true;
    if (!actual)
        return false;
    const rt_node *near = rt_node_get(node, "$near");
    if (near && rt_value_is_number(actual))
        return rt_edit_replace(edits, near->pairs[0].value, actual);

    bool is_matcher =
        node->kind == RT_NODE_MAP && node->count && node->pairs[0].key->text.at[0] == '$';
    bool by_field = node->kind == RT_NODE_MAP && !is_matcher && actual->type == RT_MAP;
    bool by_item = node->kind == RT_NODE_LIST && rt_length(actual) > 0 &&
                   (actual->count == node->count || (node->block && !has_operator_key(actual)));
    if (!by_field && !by_item)
        return rt_edit_replace(edits, node, rt_pattern_of(edits->arena, actual));
    for (size_t i = 0; i < node->count && (by_field || i < actual->count); i++)
        if (!rt_edit_to_match(edits, node->pairs[i].value,
                              by_field ? rt_map_get(actual, node->pairs[i].key->text)
                                       : actual->items[i]))
            return false;
    return by_field || actual->count == node->count || edit_length(edits, node, actual);
}

static int compare_edits(const void *left, const void *right)
{
    const rt_edit *a = left, *b = right;
    return a->start != b->start ? (a->start < b->start ? -1 : 1)
                                : (a->end > b->end) - (a->end < b->end);
}

rt_str rt_edits_apply(const rt_edits *edits, const rt_yaml *file)
{
    if (edits->count)
        qsort(edits->at, edits->count, sizeof *edits->at, compare_edits);
    rt_buf text = {0}, bytes = {0};
    size_t passed = 0; /* bytes */
    for (const rt_edit *edit = edits->at; edit && edit < edits->at + edits->count; edit++) {
        size_t start = rt_yaml_offset(file, edit->start);
        if (start < passed)
            continue;
        rt_buf_add(&text, (rt_str){file->text.at + passed, start - passed});
        rt_buf_puts(&text, edit->text);
        passed = rt_yaml_offset(file, edit->end);
    }
    rt_buf_add(&text, (rt_str){file->text.at + passed, file->text.len - passed});
    rt_encoding_encode(file->encoding, rt_buf_str(&text), &bytes);
    rt_buf_free(&text);
    return rt_buf_finish(&bytes, edits->arena);
}
