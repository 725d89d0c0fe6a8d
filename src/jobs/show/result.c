/* The result of `show`, as JSON. */
#include "jobs/show/result.h"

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

RT_STRUCT_SCHEMA(rt_shown_game,
    {RT_FIELD(rt_shown_game, rule)},
    {RT_FIELD(rt_shown_game, entry)},
    {RT_FIELD(rt_shown_game, index)},
    {RT_FIELD(rt_shown_game, seed)},
    {RT_FIELD(rt_shown_game, given)},
    {RT_FIELD(rt_shown_game, steps)},
    {RT_FIELD(rt_shown_game, inputs)},
    {RT_FIELD_OF(rt_shown_game, status, rt_status)},
    {RT_FIELD(rt_shown_game, message), .optional = true},
    {RT_FIELD(rt_shown_game, played)},
    {RT_FIELD(rt_shown_game, notes), .optional = true},
    {RT_FIELD(rt_shown_game, forced), .optional = true},
    {RT_ARRAY_OF(rt_shown_game, rolls, rt_words)});

RT_STRUCT_SCHEMA(rt_shown_trace,
    {RT_FIELD(rt_shown_trace, run)},
    {RT_FIELD(rt_shown_trace, number)},
    {RT_FIELD(rt_shown_trace, digest)},
    {RT_FIELD_OF(rt_shown_trace, game, rt_shown_game), .flattened = true});

RT_STRUCT_SCHEMA(rt_shown_match,
    {RT_FIELD(rt_shown_match, number)},
    {RT_FIELD(rt_shown_match, scenario)},
    {RT_FIELD(rt_shown_match, step)},
    {RT_FIELD(rt_shown_match, times)});

RT_STRUCT_SCHEMA(rt_shown_search,
    {RT_FIELD(rt_shown_search, run)},
    {RT_FIELD(rt_shown_search, where)},
    {RT_FIELD(rt_shown_search, searched)},
    {RT_FIELD(rt_shown_search, matched)},
    {RT_ARRAY_OF(rt_shown_search, matches, rt_shown_match)});

RT_STRUCT_SCHEMA(rt_show_result,
    RT_RESULT_HEAD(rt_show_result),
    {RT_POINTER_TO(rt_show_result, run, rt_shown_run), .flattened = true},
    {RT_POINTER_TO(rt_show_result, trace, rt_shown_trace), .flattened = true},
    {RT_POINTER_TO(rt_show_result, search, rt_shown_search), .flattened = true});
