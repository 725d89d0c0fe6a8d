/* Reading the file that --allow names. */
#include "input/allow.h"

#include "input/pattern.h"
#include "model/fields.h"

static bool has_computed_index(const char *list)
{
    for (; (list = strchr(list, '[')); list++)
        if (list[1 + strspn(list + 1, "0123456789")] != ']')
            return true;
    return false;
}

/* Whether the list could lie on the path of a change to one of the fields. */
static bool may_be_bound(const char *list, rt_words fields)
{
    static const char *const sources[] = {"before.", "given.", "outcome."};
    size_t start = 0;
    for (size_t i = 0; i < RT_COUNT(sources); i++)
        start += strncmp(list, sources[i], strlen(sources[i])) ? 0 : strlen(sources[i]);
    for (size_t i = 0; i < fields.count; i++)
        if (strpbrk(fields.at[i], "*?") || strpbrk(list, "\"'") || has_computed_index(list) ||
            rt_field_covers(fields.at[i], rt_str_of(list + start)) ||
            rt_field_covers(list + start, rt_str_of(fields.at[i])))
            return true;
    return false;
}

RT_MUST_USE static bool read_when(rt_reading *in, const rt_node *when, rt_declaration *declaration)
{
    if (when->kind == RT_NODE_MAP)
        return (declaration->when = rt_pattern_read(in, when)) &&
               (declaration->when->type == RT_MAP ||
                rt_node_fail(when, in->err,
                             "when must be an expression, or a map that given is to "
                             "match, such as {difficulty: moderate}"));
    if (!(declaration->condition = rt_node_expression(in, when, "when", RT_A_TEST)))
        return false;
    rt_words lists = rt_expr_free_lists(in->arena, declaration->condition);
    for (size_t i = 0; i < lists.count; i++)
        if (!may_be_bound(lists.at[i], declaration->fields))
            return rt_node_fail(when, in->err,
                                "when: `%s` is on the path of none of these fields, so it cannot "
                                "mean the item that changed; put `some` before the test",
                                lists.at[i]);
    return true;
}

RT_MUST_USE static bool read_rest(rt_reading *in, const rt_node *rest, rt_declaration *declaration)
{
    rt_str word;
    if (!rt_node_name(in, rest, "rest", &word))
        return false;
    if (!rt_str_is(word, "unjudged"))
        return rt_node_fail_unknown(in, rest, "value of rest", "unjudged");
    declaration->leaves_rest = true;
    return rt_declaration_is_by_step(declaration) ||
           rt_node_fail(rest, in->err,
                        "rest needs an expression in when; without one, every step is compared");
}

RT_MUST_USE static bool read_declaration(rt_reading *in, const rt_node *node,
                                         rt_declaration *declaration)
{
    const rt_node *when = rt_node_get(node, "when"), *rest = rt_node_get(node, "rest");
    *declaration = (rt_declaration){.node = node};
    if (!rt_node_check_keys(in, node, "a declaration",
                            "rule! reason! fields draws moves rejections endings when rest") ||
        !rt_node_name(in, rt_node_get(node, "rule"), "rule", &declaration->rule) ||
        !rt_node_text(in, rt_node_get(node, "reason"), "reason", &declaration->reason) ||
        !rt_node_names(in, rt_node_get(node, "fields"), "fields", &declaration->fields) ||
        !rt_node_names(in, rt_node_get(node, "draws"), "draws", &declaration->draws) ||
        !rt_node_names(in, rt_node_get(node, "moves"), "moves", &declaration->moves) ||
        !rt_node_bool(in, rt_node_get(node, "rejections"), "rejections",
                      &declaration->rejections) ||
        !rt_node_bool(in, rt_node_get(node, "endings"), "endings", &declaration->endings) ||
        (when && !read_when(in, when, declaration)) || (rest && !read_rest(in, rest, declaration)))
        return false;
    if (declaration->reason.len == 0)
        return rt_node_fail(rt_node_get(node, "reason"), in->err,
                            "say why this change is intended");
    return declaration->fields.count || declaration->draws.count || declaration->moves.count ||
           declaration->rejections || declaration->endings ||
           rt_node_fail(node, in->err,
                        "say what may change: \"fields\", \"draws\", \"moves\", \"rejections\" or "
                        "\"endings\"");
}

bool rt_allowance_load(rt_reading *in, const char *path, rt_allowance *allowance)
{
    const rt_node *list = rt_node_load_list(in, path, "allow", "a file of intended changes");
    *allowance = (rt_allowance){0};
    for (size_t i = 0; list && i < list->count; i++)
        if (!read_declaration(in, list->pairs[i].value,
                              RT_PUSH(in->arena, allowance->at, allowance->count)))
            return false;
    return list != NULL;
}
