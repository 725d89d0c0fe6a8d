/* A mistake is shown under a copy of the expression, since quotes and escapes may stand between its
 * place there and its place in the file. */
#include "input/expression.h"

enum { SHOWN_BYTES = 60 }; /* on each side of the mistake */

static int count_characters(rt_str text)
{
    int count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += !rt_utf8_is_tail(text.at[i]);
    return count;
}

static const char *describe(rt_arena *arena, rt_str text, rt_expr_mistake mistake)
{
    size_t at = mistake.offset, from = at, to = at;
    while (from && text.at[from - 1] != '\n' &&
           (at - from < SHOWN_BYTES || rt_utf8_is_tail(text.at[from])))
        from--;
    while (to < text.len && text.at[to] != '\n' &&
           (to - at < SHOWN_BYTES || rt_utf8_is_tail(text.at[to])))
        to++;
    return rt_format(arena, "%s\n%.*s\n%*s^", mistake.message, (int)(to - from), text.at + from,
                     count_characters((rt_str){text.at + from, at - from}), "");
}

/* The place in the file of a byte of the scalar. Its characters stand there in order, though with
 * more between them, and a line break may have become a space. */
static rt_node place_of(const rt_node *scalar, size_t offset)
{
    rt_node place = *scalar;
    rt_str file = scalar->file->text;
    size_t end = rt_yaml_offset(scalar->file, scalar->end), matched = 0;
    for (size_t at = rt_yaml_offset(scalar->file, scalar->start); at < end; at++) {
        while (matched < offset && strchr(" \n", scalar->text.at[matched]))
            matched++;
        bool is_header = strchr("|>", file.at[at]) && place.column == scalar->column &&
                         place.line == scalar->line;
        if (!is_header && file.at[at] == scalar->text.at[matched] && matched++ == offset)
            break;
        place.line += file.at[at] == '\n';
        place.column = file.at[at] == '\n' ? 1 : place.column + !rt_utf8_is_tail(file.at[at]);
    }
    return place;
}

const rt_expr *rt_node_expression(rt_reading *in, const rt_node *node, const char *what,
                                  rt_expr_use use)
{
    if (node->kind != RT_NODE_SCALAR || node->text.len == 0) {
        rt_node_error(node, in->err,
                      "%s must be an expression, such as `hp >= 0`; put one that starts with a "
                      "bracket in quotes",
                      what);
        return NULL;
    }
    rt_expr_mistake mistake;
    const rt_expr *expr = rt_expr_parse(in->arena, node->text, use, &mistake);
    if (!expr) {
        rt_node place = place_of(node, mistake.offset);
        rt_node_error(&place, in->err, "%s: %s", what, describe(in->arena, node->text, mistake));
    }
    return expr;
}

const rt_expr *rt_option_expression(rt_reading *in, const char *option, const char *text,
                                    rt_expr_use use)
{
    rt_expr_mistake mistake;
    const rt_str whole = {text, strlen(text)};
    const rt_expr *expr = rt_expr_parse(in->arena, whole, use, &mistake);
    if (!expr)
        rt_error_set(in->err, RT_ERROR_INPUT, "%s, column %d: %s", option,
                     count_characters((rt_str){text, mistake.offset}) + 1,
                     describe(in->arena, whole, mistake));
    return expr;
}
