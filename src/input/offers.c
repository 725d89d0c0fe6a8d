/* A claim about a choice is never true of a step that does not ask it, so a misspelt name cannot
 * pass. */
#include "input/offers.h"

#include "core/lookup.h"
#include "input/pattern.h"

static bool is_matcher(const rt_value *pattern)
{
    return pattern->type == RT_MAP && pattern->count && pattern->members->key.len &&
           pattern->members->key.at[0] == '$';
}

const rt_value *rt_offers_read(rt_reading *in, const rt_node *node)
{
    const rt_value *offers = rt_pattern_read(in, node);
    if (!offers)
        return NULL;
    if (offers->type != RT_MAP || offers->count == 0 || is_matcher(offers)) {
        rt_node_error(node, in->err,
                      "offers must be a map from the name of each choice to a pattern for its "
                      "options, such as {move: [drink, rest]}");
        return NULL;
    }
    for (const rt_pair *pair = node->pairs; pair < node->pairs + node->count; pair++) {
        const rt_value *pattern = rt_map_get(offers, pair->key->text);
        const char *wrong =
            pattern->type != RT_LIST && !is_matcher(pattern)
                ? "the options of a choice are a list; give them all, or use {$contains: ...}"
            : rt_pattern_matches(pattern, NULL)
                ? "this would pass on a misspelt name, so offers speaks only of choices that are "
                  "asked; `holds: options.NAME is absent` says that one is not"
                : NULL;
        if (wrong) {
            rt_node_error(pair->value, in->err, "%s", wrong);
            return NULL;
        }
    }
    return offers;
}

const rt_value *rt_offer_excluded(const rt_value *pattern)
{
    return rt_get(rt_get(pattern, "$not"), "$contains");
}

/* Scalars have one shape. */
static rt_type shape_of(const rt_value *value)
{
    return value->type >= RT_LIST ? value->type : RT_TEXT;
}

/* A pattern and its $not both fail on a value of the wrong shape. But options may well have several
 * shapes, as `pass` and `[2, 9]` do, so one is enough to have the right one. */
bool rt_offer_matches(rt_arena *arena, const rt_value *pattern, const rt_value *options)
{
    const rt_value *excluded = rt_offer_excluded(pattern), *literal = rt_get(excluded, "$literal");
    rt_value *alike = rt_value_new(arena, RT_LIST);
    if (excluded && (literal || !is_matcher(excluded)))
        RT_EACH (option, options)
            if (shape_of(option) == shape_of(literal ? literal : excluded))
                rt_list_add(arena, alike, option);
    return options && rt_pattern_matches(pattern, alike->count ? alike : options);
}
