/* The result of `show`, as JSON. */
#include "commands/show/result.h"

#include "model/schemas.h"

RT_STRUCT_SCHEMA(rt_shown_entry,
    {RT_FIELD(rt_shown_entry, rule)},
    {RT_FIELD(rt_shown_entry, id), .key = "entry"},
    {RT_FIELD(rt_shown_entry, first)},
    {RT_FIELD(rt_shown_entry, traces)},
    {RT_FIELD(rt_shown_entry, rejected)},
    {RT_FIELD(rt_shown_entry, crashed)});

RT_STRUCT_SCHEMA(rt_shown_run,
    {RT_FIELD_OF(rt_shown_run, run, rt_run), .flattened = true},
    {RT_POINTER_TO(rt_shown_run, origin, rt_origin)},
    {RT_ARRAY_OF(rt_shown_run, entries, rt_shown_entry)});

RT_STRUCT_SCHEMA(rt_shown_trace,
    {RT_FIELD(rt_shown_trace, run)},
    {RT_FIELD(rt_shown_trace, number)},
    {RT_FIELD(rt_shown_trace, digest)},
    {RT_FIELD(rt_shown_trace, rule)},
    {RT_FIELD(rt_shown_trace, entry)},
    {RT_FIELD(rt_shown_trace, index)},
    {RT_FIELD(rt_shown_trace, seed)},
    {RT_FIELD(rt_shown_trace, given)},
    {RT_FIELD(rt_shown_trace, steps)},
    {RT_FIELD_OF(rt_shown_trace, status, rt_status)},
    {RT_FIELD(rt_shown_trace, message), .optional = true},
    {RT_FIELD(rt_shown_trace, played)},
    {RT_FIELD(rt_shown_trace, notes), .optional = true},
    {RT_FIELD(rt_shown_trace, forced), .optional = true},
    {RT_ARRAY_OF(rt_shown_trace, rolls, rt_words)});

RT_STRUCT_SCHEMA(rt_show_result,
    RT_RESULT_HEAD(rt_show_result),
    {RT_POINTER_TO(rt_show_result, run, rt_shown_run), .flattened = true},
    {RT_POINTER_TO(rt_show_result, trace, rt_shown_trace), .flattened = true});
