/* A header is the JSON object that has the key "ruletrace". */
#include "archive/header.h"

#include "core/digest.h"
#include "core/lookup.h"

RT_STRUCT_SCHEMA(rt_export_header,
    {RT_FIELD(rt_export_header, format), .key = "ruletrace"},
    {RT_FIELD_OF(rt_export_header, run, rt_run), .flattened = true},
    {RT_FIELD(rt_export_header, run.total), .key = "total"},
    {RT_FIELD(rt_export_header, run.logged), .key = "logged"},
    {RT_FIELD(rt_export_header, checksummed)},
    {RT_POINTER_TO(rt_export_header, origin, rt_origin)});

static rt_value *without_checksum(rt_arena *arena, const rt_value *header)
{
    rt_value *rest = rt_value_new(arena, RT_MAP);
    for (size_t i = 0; i < header->count; i++)
        if (!rt_str_is(header->members[i].key, "checksum"))
            rt_map_put(arena, rest, header->members[i].key, header->members[i].value);
    return rest;
}

static const rt_value *checksum_of(rt_arena *arena, const rt_value *header)
{
    uint64_t checksum = rt_digest(rt_value_json(arena, without_checksum(arena, header)));
    return rt_schema_write(&rt_hex_schema, &checksum, arena);
}

void rt_header_write(rt_buf *out, const rt_export_header *header, rt_arena *arena)
{
    rt_value *map =
        without_checksum(arena, rt_schema_write(&rt_export_header_schema, header, arena));
    rt_map_put(arena, map, RT_STR("checksum"), checksum_of(arena, map));
    rt_json_write(out, map);
    rt_buf_putc(out, '\n');
}

/* A header that says "format 1" but has what came later has had its format changed. */
static bool matches_checksum(rt_arena *arena, const rt_value *header, int64_t format)
{
    const rt_value *checksum = rt_get(header, "checksum");
    return format == 1 ? !checksum && !rt_get(header, "checksummed")
                       : checksum && rt_value_equal(checksum, checksum_of(arena, header));
}

rt_header_state rt_header_read(rt_str line, rt_arena *arena, rt_export_header *header)
{
    const rt_value *value = rt_str_contains(line, RT_STR("\"ruletrace\""))
                                ? rt_json_parse(arena, rt_str_copy(arena, line))
                                : NULL;
    if (!value || !rt_get(value, "ruletrace"))
        return RT_HEADER_ABSENT;
    *header = (rt_export_header){0};
    bool is_well_typed = rt_schema_read(&rt_export_header_schema, value, header, arena);
    if (header->format < 1 || header->format > RT_EXPORT_FORMAT)
        return RT_HEADER_OF_OTHER_FORMAT;
    const rt_run *run = &header->run;
    bool is_whole = header->origin && rt_value_is(rt_get(value, "digest"), RT_TEXT) &&
                    run->total > 0 && run->total <= RT_MAX_SCENARIOS &&
                    run->sum.traces == rt_shard_size(run->shard, run->total);
    if (!is_well_typed || !is_whole)
        return RT_HEADER_DAMAGED;
    return matches_checksum(arena, value, header->format) ? RT_HEADER_SOUND : RT_HEADER_CHANGED;
}
