/* A property is a case with no scenario of its own, so that all that selects, shards and reports
 * cases serves it too. */
#include "input/properties.h"

#include "input/expression.h"

RT_MUST_USE static bool read_property(rt_reading *in, rt_stated *stated, rt_case *property)
{
    const rt_node *node = property->node, *when = rt_node_get(node, "when");
    if (!rt_node_check_keys(in, node, "a property",
                            "id! holds! when cite basis note editions source") ||
        !rt_node_name(in, rt_node_get(node, "id"), "id", &property->id) ||
        !rt_case_read_provenance(in, node, property) ||
        (when && !(stated->when = rt_node_expression(in, when, "when", RT_A_TEST))) ||
        !(stated->holds = rt_node_expression(in, rt_node_get(node, "holds"), "holds", RT_A_TEST)))
        return false;
    if (rt_str_is(property->id, rt_stated_kind_names[RT_SAVE_AND_LOAD]))
        return rt_node_fail(rt_node_get(node, "id"), in->err,
                            "the id \"%s\" is taken by the test of play.state; choose another",
                            property->id.at);
    property->name = rt_str_of(rt_format(in->arena, "%s/%s", property->rule.at, property->id.at));
    property->stated = stated;
    return true;
}

bool rt_properties_read(rt_reading *in, const rt_node *document, const rt_node *owner,
                        rt_suite *properties)
{
    for (rt_stated_kind kind = RT_ALWAYS; kind <= RT_FINALLY; kind++) {
        const rt_node *list = rt_node_get(owner, rt_stated_kind_names[kind]);
        if (rt_node_is_null(list))
            continue;
        rt_case shared = {0};
        if (!rt_node_check_list(in, list, rt_stated_kind_names[kind]) ||
            !rt_node_name(in, rt_node_get(document, "rule"), "rule", &shared.rule) ||
            !rt_case_read_provenance(in, document, &shared))
            return false;
        shared.note = (rt_str){0}; /* the file's is about its scenarios */
        for (size_t i = 0; i < list->count; i++) {
            rt_stated *stated = RT_NEW(in->arena, rt_stated, 1);
            rt_case property = shared;
            *stated = (rt_stated){.kind = kind, .owner = owner};
            property.node = list->pairs[i].value;
            if (!read_property(in, stated, &property) || !rt_suite_add(in, properties, &property))
                return false;
        }
    }
    return true;
}

rt_case rt_save_and_load_case(rt_arena *arena, rt_str rule, const rt_node *entry)
{
    static const rt_stated stated = {.kind = RT_SAVE_AND_LOAD};
    const char *id = rt_stated_kind_names[RT_SAVE_AND_LOAD];
    return (rt_case){.rule = rule,
                     .id = rt_str_of(id),
                     .name = rt_str_of(rt_format(arena, "%s/%s", rule.at, id)),
                     .node = entry,
                     .stated = &stated};
}
