/* Changing the cells of a sheet while every other byte of it stays. */
#include "input/sheet/sheet.h"

#include "core/lookup.h"
#include "input/pattern.h"
#include "input/sheet/cell.h"
#include "input/sheet/rows.h"

/* A list or a map is edited as the YAML file that it is, so that its matchers and its layout stay.
 */
static bool write_edited_yaml(rt_arena *arena, const rt_node *node, const rt_value *actual,
                              rt_buf *out)
{
    rt_error unreachable; /* it has been read once already */
    const rt_yaml *alone = rt_yaml_parse(arena, "", node->text, &unreachable);
    rt_edits edits = {.arena = arena};
    if (!alone || !rt_edit_to_match(&edits, alone->documents[0], actual))
        return false;
    rt_str edited = rt_edits_apply(&edits, alone);
    if (edited.at[0] == '[' || edited.at[0] == '{')
        rt_buf_add(out, edited);
    else
        rt_cell_write(out, node->file->sheet, rt_pattern_of(arena, actual));
    return true;
}

static bool edit_cell(rt_edits *edits, const rt_node *node, const rt_value *actual)
{
    const rt_sheet *sheet = node->file->sheet;
    rt_buf text = {0}, cell = {0};
    if (node->kind != RT_NODE_SCALAR) {
        if (!write_edited_yaml(edits->arena, node, actual, &text))
            return false;
    } else if (actual->type == RT_BOOL &&
               (rt_str_is(node->text, "TRUE") || rt_str_is(node->text, "FALSE"))) {
        rt_buf_puts(&text, actual->flag ? "TRUE" : "FALSE");
    } else {
        rt_cell_write(&text, sheet, rt_pattern_of(edits->arena, actual));
    }
    rt_rows_write_cell(&cell, rt_buf_str(&text), sheet->separator);
    rt_buf_free(&text);
    *RT_PUSH(edits->arena, edits->at, edits->count) =
        (rt_edit){node->start, node->end, rt_buf_finish(&cell, edits->arena).at};
    return true;
}

bool rt_sheet_edit_to_match(rt_edits *edits, const rt_node *node, const rt_value *actual)
{
    rt_error unreachable;
    if (rt_pattern_matches(rt_pattern_read(&(rt_reading){edits->arena, &unreachable}, node),
                           actual))
        return true;
    if (!actual)
        return false;
    if (rt_node_is_in_cell(node))
        return edit_cell(edits, node, actual);
    if (node->kind == RT_NODE_LIST ? rt_length(actual) != node->count
                                   : node->pairs[0].key->text.at[0] == '$')
        return false;
    for (size_t i = 0; i < node->count; i++) {
        const rt_node *key = node->pairs[i].key;
        if (!rt_sheet_edit_to_match(edits, node->pairs[i].value,
                                    key ? rt_map_get(actual, key->text) : actual->items[i]))
            return false;
    }
    return true;
}
