/* A header is the JSON object that has the key "ruletrace". */
#include "archive/header.h"

#include "core/lookup.h"

RT_STRUCT_SCHEMA(rt_export_header,
    {RT_FIELD(rt_export_header, format), .key = "ruletrace"},
    {RT_FIELD_OF(rt_export_header, run, rt_run), .flattened = true},
    {RT_FIELD(rt_export_header, run.total), .key = "total"},
    {RT_FIELD(rt_export_header, run.logged), .key = "logged"},
    {RT_POINTER_TO(rt_export_header, origin, rt_origin)});

void rt_header_write(rt_buf *out, const rt_run *run, const rt_origin *origin, rt_arena *arena)
{
    rt_export_header header = {RT_EXPORT_FORMAT, *run, origin};
    rt_json_write(out, rt_schema_write(&rt_export_header_schema, &header, arena));
    rt_buf_putc(out, '\n');
}

rt_header_state rt_header_read(rt_str line, rt_arena *arena, rt_export_header *header)
{
    const rt_value *value = rt_str_contains(line, RT_STR("\"ruletrace\""))
                                ? rt_json_parse(arena, rt_str_copy(arena, line))
                                : NULL;
    if (!rt_get(value, "ruletrace"))
        return RT_HEADER_ABSENT;
    *header = (rt_export_header){0};
    bool is_well_typed = rt_schema_read(&rt_export_header_schema, value, header, arena);
    if (header->format != RT_EXPORT_FORMAT)
        return RT_HEADER_OF_OTHER_FORMAT;
    const rt_run *run = &header->run;
    bool is_whole = header->origin && rt_value_is(rt_get(value, "digest"), RT_TEXT) &&
                    run->total > 0 && run->total <= RT_MAX_SCENARIOS &&
                    run->sum.traces == rt_shard_size(run->shard, run->total);
    return is_well_typed && is_whole ? RT_HEADER_SOUND : RT_HEADER_DAMAGED;
}
