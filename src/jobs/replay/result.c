/* The result of `replay`, as JSON. */
#include "jobs/replay/result.h"

RT_STRUCT_SCHEMA(rt_replay_result,
    {RT_FIELD_OF(rt_replay_result, diff, rt_diff_result), .flattened = true},
    {RT_POINTER_TO(rt_replay_result, accepted, rt_record_result)});
