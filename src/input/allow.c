/* Reading the file that --allow names. */
#include "input/allow.h"

#include "input/pattern.h"

RT_MUST_USE static bool read_declaration(rt_reading *in, const rt_node *node,
                                         rt_declaration *declaration)
{
    const rt_node *when = rt_node_get(node, "when");
    *declaration = (rt_declaration){.node = node};
    if (!rt_node_check_keys(in, node, "a declaration",
                            "rule! reason! fields draws rejections endings when") ||
        !rt_node_name(in, rt_node_get(node, "rule"), "rule", &declaration->rule) ||
        !rt_node_text(in, rt_node_get(node, "reason"), "reason", &declaration->reason) ||
        !rt_node_names(in, rt_node_get(node, "fields"), "fields", &declaration->fields) ||
        !rt_node_names(in, rt_node_get(node, "draws"), "draws", &declaration->draws) ||
        !rt_node_bool(in, rt_node_get(node, "rejections"), "rejections",
                      &declaration->rejections) ||
        !rt_node_bool(in, rt_node_get(node, "endings"), "endings", &declaration->endings) ||
        (when && !(declaration->when = rt_pattern_read(in, when))))
        return false;
    if (when && declaration->when->type != RT_MAP)
        return rt_node_fail(
            when, in->err,
            "when must be a map that given is to match, such as {difficulty: moderate}");
    if (declaration->reason.len == 0)
        return rt_node_fail(rt_node_get(node, "reason"), in->err,
                            "say why this change is intended");
    return declaration->fields.count || declaration->draws.count || declaration->rejections ||
           declaration->endings ||
           rt_node_fail(
               node, in->err,
               "say what may change: \"fields\", \"draws\", \"rejections\" or \"endings\"");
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
