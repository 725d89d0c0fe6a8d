/* Building an outcome or the like. What JSON cannot hold fails the scenario: it is the engine's
 * bug. */
#include "play.h"

#include "core/limits.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#undef rt_out_real /* which is defined here */

enum { MAX_FLOAT_DIGITS = 9 }; /* so many tell any two floats apart */

rt_out *rt_outcome(rt_play *play)
{
    return play->bot ? &play->bot->outcome : &play->outcome;
}

/* For messages. */
static const char *subject(const rt_out *out)
{
    return out->pool ? rt_format(out->arena, "the pool \"%s\"", out->pool) : "the outcome";
}

/* A key that is set again keeps its place. */
static void put_in_order(rt_out *map, rt_str key, const rt_value *value)
{
    rt_arena *arena = map->arena;
    if (!map->places)
        map->places = rt_value_new(arena, RT_MAP);
    const rt_value *place = rt_map_get(map->places, key);
    if (place) {
        map->value->members[place->integer].value = value;
    } else {
        rt_map_put(arena, map->places, key, rt_value_int(arena, map->value->count));
        rt_map_append(arena, map->value, key, value);
    }
}

static void put_value(rt_out *out, const char *key, const rt_value *value)
{
    rt_arena *arena = out->arena;
    if (out->keeps_order)
        rt_lines_restore();
    if (out->value->type == RT_MAP && key && out->keeps_order)
        put_in_order(out, rt_str_copy(arena, rt_str_of(key)), value);
    else if (out->value->type == RT_MAP && key)
        rt_map_put(arena, out->value, rt_str_copy(arena, rt_str_of(key)), value);
    else if (out->value->type == RT_MAP)
        rt_fail(out->play, "a field of %s's map needs a key", subject(out));
    else if (key)
        rt_fail(out->play, "an item of %s's list takes no key", subject(out));
    else if (out->takes_one_item && out->value->count)
        rt_fail(out->play, "%s has a second result: put them in a list or a map", subject(out));
    else
        rt_list_add(arena, out->value, value);
}

void rt_out_int(rt_out *out, const char *key, int64_t value)
{
    if (out)
        put_value(out, key, rt_value_int(out->arena, value));
}

void rt_out_real(rt_out *out, const char *key, double finite)
{
    if (!out)
        return;
    if (finite >= -DBL_MAX && finite <= DBL_MAX)
        put_value(out, key, rt_value_number(out->arena, finite));
    else
        rt_fail(out->play, "%s's %s is NaN or infinite", subject(out), key ? key : "item");
}

/* Printing and reading follow one locale, so its decimal point does not matter. */
void rt_out_float(rt_out *out, const char *key, float finite)
{
    double wide = finite;
    for (int digits = 1; out && digits <= MAX_FLOAT_DIGITS; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, (double)finite);
        wide = strtod(text, NULL);
        float narrow = (float)wide;
        if (narrow == finite)
            break;
    }
    rt_out_real(out, key, wide);
}

void rt_out_bool(rt_out *out, const char *key, bool value)
{
    if (out)
        put_value(out, key, rt_value_bool(out->arena, value));
}

void rt_out_text(rt_out *out, const char *key, const char *value)
{
    if (!out)
        return;
    rt_str text = rt_str_of(value);
    if (value && rt_utf8_valid_length(text) == text.len)
        put_value(out, key, rt_value_text(out->arena, text));
    else
        rt_fail(out->play, "%s's %s is NULL or not UTF-8", subject(out), key ? key : "item");
}

void rt_out_null(rt_out *out, const char *key)
{
    if (out)
        put_value(out, key, rt_value_new(out->arena, RT_NULL));
}

static rt_out *put_container(rt_out *out, const char *key, rt_type type)
{
    if (!out)
        return NULL;
    rt_out *inner = rt_arena_take(out->arena, sizeof *inner);
    *inner = (rt_out){.play = out->play,
                      .arena = out->arena,
                      .value = rt_value_new(out->arena, type),
                      .depth = out->depth + 1,
                      .keeps_order = out->keeps_order,
                      .pool = out->pool};
    if (inner->depth <= RT_MAX_DEPTH)
        put_value(out, key, inner->value);
    else
        rt_fail(out->play, "%s is nested more than %d deep", subject(out), RT_MAX_DEPTH);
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
