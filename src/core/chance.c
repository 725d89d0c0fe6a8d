/* The one place where a result's fraction is parsed: when it comes back from a store. */
#include "core/chance.h"

#include "core/fraction.h"

static const rt_value *write_chance(const rt_schema *schema, const void *from, rt_arena *arena)
{
    (void)schema;
    return rt_schema_write(&rt_c_string_schema, &((const rt_chance *)from)->text, arena);
}

static bool read_chance(const rt_schema *schema, const rt_value *value, void *to, rt_arena *arena)
{
    rt_chance *chance = to;
    rt_fraction fraction;
    (void)schema;
    chance->text = rt_str_copy(arena, rt_value_str(value)).at;
    if (!rt_fraction_read(arena, rt_value_str(value), &fraction))
        return !value;
    chance->probability = rt_fraction_real(&fraction);
    return true;
}

const rt_schema rt_chance_schema = {
    .size = sizeof(rt_chance), .write = write_chance, .read = read_chance};

rt_chance rt_chance_of(rt_arena *arena, const rt_fraction *fraction)
{
    return (rt_chance){rt_fraction_text(arena, fraction), rt_fraction_real(fraction)};
}

const rt_chance *rt_chance_unless_zero(rt_arena *arena, const rt_fraction *fraction)
{
    if (rt_fraction_is_zero(fraction))
        return NULL;
    rt_chance *chance = RT_NEW(arena, rt_chance, 1);
    *chance = rt_chance_of(arena, fraction);
    return chance;
}
