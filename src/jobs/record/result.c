/* The result of `record`, as JSON. */
#include "jobs/record/result.h"

#include "model/schemas.h"

RT_STRUCT_SCHEMA(rt_record_counts,
    {RT_FIELD(rt_record_counts, rejected)},
    {RT_FIELD(rt_record_counts, crashed)},
    {RT_FIELD(rt_record_counts, timed_out)});

RT_STRUCT_SCHEMA(rt_record_entry,
    {RT_FIELD(rt_record_entry, rule)},
    {RT_FIELD(rt_record_entry, id), .key = "entry"},
    {RT_FIELD(rt_record_entry, traces)},
    {RT_FIELD_OF(rt_record_entry, counts, rt_record_counts), .flattened = true},
    {RT_FIELD(rt_record_entry, rejection), RT_ONLY_IF(rt_record_entry, has_rejection)});

RT_STRUCT_SCHEMA(rt_record_fault,
    {RT_FIELD(rt_record_fault, scenario)},
    {RT_FIELD(rt_record_fault, number)},
    {RT_FIELD_OF(rt_record_fault, status, rt_status)},
    {RT_FIELD(rt_record_fault, message)},
    {RT_FIELD(rt_record_fault, log)});

RT_STRUCT_SCHEMA(rt_record_result,
    RT_RESULT_HEAD(rt_record_result),
    {RT_FIELD_OF(rt_record_result, run, rt_run), .flattened = true},
    {RT_FIELD(rt_record_result, run.name), .key = "run"},
    {RT_FIELD_OF(rt_record_result, counts, rt_record_counts), .flattened = true},
    {RT_FIELD(rt_record_result, rechecked)},
    {RT_POINTER_TO(rt_record_result, explored, rt_explored)},
    {RT_ARRAY_OF(rt_record_result, entries, rt_record_entry)},
    {RT_ARRAY_OF(rt_record_result, faults, rt_record_fault)});
