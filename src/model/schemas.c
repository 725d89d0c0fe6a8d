/* The JSON forms of the model's types. */
#include "model/schemas.h"

#include <inttypes.h>

RT_ENUM_SCHEMA(rt_status, rt_status_names);
RT_ENUM_SCHEMA(rt_difference_kind, rt_difference_kind_names);

const char *rt_shard_text(rt_arena *arena, rt_shard shard)
{
    return shard.count > 1 ? rt_format(arena, "%" PRId64 "/%" PRId64, shard.index, shard.count)
                           : NULL;
}

static const rt_value *write_shard(const rt_schema *schema, const void *from, rt_arena *arena)
{
    const char *text = rt_shard_text(arena, *(const rt_shard *)from);
    (void)schema;
    return text ? rt_value_text(arena, rt_str_of(text)) : NULL;
}

static bool read_shard(const rt_schema *schema, const rt_value *value, void *to, rt_arena *arena)
{
    (void)schema;
    (void)arena;
    return !value || rt_shard_read(rt_value_str(value), to);
}

const rt_schema rt_shard_schema = {
    .size = sizeof(rt_shard), .write = write_shard, .read = read_shard};

RT_STRUCT_SCHEMA(rt_field_change,
    {RT_FIELD(rt_field_change, path), .key = "field"},
    {RT_FIELD(rt_field_change, values[RT_BEFORE]), .key = "old", .optional = true},
    {RT_FIELD(rt_field_change, values[RT_AFTER]), .key = "new", .optional = true});
