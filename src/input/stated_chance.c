/* Both figures are read as exact fractions, so 33.3% within 0.05% ends at 33.35% and no nearby
 * double. */
#include "input/stated_chance.h"

RT_MUST_USE static bool read_fraction(rt_reading *in, const rt_node *node, const char *what,
                                      rt_fraction *fraction)
{
    return rt_fraction_read(in->arena, node->text, fraction) ||
           rt_node_fail(node, in->err, "%s is written as 1/4, 25%% or 0.25", what);
}

RT_MUST_USE static bool widen(rt_reading *in, const rt_node *within, rt_stated_chance *stated)
{
    rt_fraction margin = {0};
    if (!read_fraction(in, within, "within", &margin))
        return false;
    bool reaches_zero = rt_fraction_compare(&stated->low, &margin) <= 0;
    stated->high = rt_fraction_combine(in->arena, &stated->high, '+', &margin);
    stated->low = reaches_zero ? (rt_fraction){0}
                               : rt_fraction_combine(in->arena, &stated->low, '-', &margin);
    stated->text =
        rt_format(in->arena, "%.*s within %.*s", RT_FMT(stated->node->text), RT_FMT(within->text));
    return !reaches_zero || rt_fraction_compare_to_one(&stated->high) < 0 ||
           rt_node_fail(within, in->err, "every chance is %s; is a %% sign missing?", stated->text);
}

bool rt_stated_chance_read(rt_reading *in, const rt_node *entry, bool may_be_zero,
                           const rt_stated_chance **stated)
{
    const rt_node *chance = rt_node_get(entry, "chance"), *within = rt_node_get(entry, "within");
    *stated = NULL;
    if (!chance)
        return !within || rt_node_fail(within, in->err, "within needs a \"chance\" beside it");
    rt_stated_chance *read = RT_NEW(in->arena, rt_stated_chance, 1);
    *stated = read;
    if (!read_fraction(in, chance, "a chance", &read->low))
        return false;
    if (rt_fraction_compare_to_one(&read->low) > 0 ||
        (rt_fraction_is_zero(&read->low) && !may_be_zero))
        return rt_node_fail(chance, in->err, "a chance must be %sat most 1",
                            may_be_zero ? "" : "above 0, and ");
    read->node = chance;
    read->high = read->low;
    read->text = rt_fraction_text(in->arena, &read->low);
    return !within || widen(in, within, read);
}
