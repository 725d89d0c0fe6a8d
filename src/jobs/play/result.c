/* The result of `play`, as JSON. */
#include "jobs/play/result.h"

#include "model/schemas.h"

RT_STRUCT_SCHEMA(rt_play_step,
    {RT_ARRAY_OF(rt_play_step, fields, rt_field_change)});

RT_STRUCT_SCHEMA(rt_play_result,
    RT_RESULT_HEAD(rt_play_result),
    {RT_FIELD(rt_play_result, remarks)},
    {RT_FIELD_OF(rt_play_result, game, rt_shown_game), .flattened = true},
    {RT_ARRAY_OF(rt_play_result, changes, rt_play_step)});
