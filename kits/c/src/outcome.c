/* Building a step's outcome. What JSON cannot hold fails the scenario: it is the engine's bug. */
#include "play.h"

#include "core/limits.h"

#include <float.h>

rt_out *rt_outcome(rt_play *play)
{
    return &play->outcome;
}

static void put_value(rt_out *out, const char *key, const rt_value *value)
{
    rt_arena *arena = out->play->arena;
    if (out->value->type == RT_MAP && key)
        rt_map_put(arena, out->value, rt_str_copy(arena, rt_str_of(key)), value);
    else if (out->value->type == RT_LIST && !key)
        rt_list_add(arena, out->value, value);
    else
        rt_fail(out->play, key ? "an item of an outcome's list takes no key"
                               : "a field of an outcome's map needs a key");
}

void rt_out_int(rt_out *out, const char *key, int64_t value)
{
    put_value(out, key, rt_value_int(out->play->arena, value));
}

void rt_out_real(rt_out *out, const char *key, double finite)
{
    if (finite >= -DBL_MAX && finite <= DBL_MAX)
        put_value(out, key, rt_value_number(out->play->arena, finite));
    else
        rt_fail(out->play, "the outcome's %s is NaN or infinite", key ? key : "item");
}

void rt_out_bool(rt_out *out, const char *key, bool value)
{
    put_value(out, key, rt_value_bool(out->play->arena, value));
}

void rt_out_text(rt_out *out, const char *key, const char *value)
{
    rt_str text = rt_str_of(value);
    if (value && rt_utf8_valid_length(text) == text.len)
        put_value(out, key, rt_value_text(out->play->arena, text));
    else
        rt_fail(out->play, "the outcome's %s is NULL or not UTF-8", key ? key : "item");
}

void rt_out_null(rt_out *out, const char *key)
{
    put_value(out, key, rt_value_new(out->play->arena, RT_NULL));
}

static rt_out *put_container(rt_out *out, const char *key, rt_type type)
{
    rt_out *inner = rt_arena_take(out->play->arena, sizeof *inner);
    *inner = (rt_out){out->play, rt_value_new(out->play->arena, type), out->depth + 1};
    if (inner->depth <= RT_MAX_DEPTH)
        put_value(out, key, inner->value);
    else
        rt_fail(out->play, "the outcome is nested more than %d deep", RT_MAX_DEPTH);
    return inner;
}

rt_out *rt_out_map(rt_out *out, const char *key)
{
    return put_container(out, key, RT_MAP);
}

rt_out *rt_out_list(rt_out *out, const char *key)
{
    return put_container(out, key, RT_LIST);
}
