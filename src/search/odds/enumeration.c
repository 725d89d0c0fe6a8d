/* Copies of what an enumeration has found. */
#include "search/odds/enumeration.h"

const char rt_bot_rolls[] = "a bot rolls dice of its own";

rt_enumerated rt_enumerated_copy(rt_arena *arena, const rt_enumerated *result)
{
    rt_enumerated copy = *result;
    copy.why_sampled = copy.why_sampled ? rt_format(arena, "%s", copy.why_sampled) : NULL;
    copy.advice = copy.advice ? rt_format(arena, "%s", copy.advice) : NULL;
    copy.unfollowed = (rt_fraction){0};
    rt_fraction_add(arena, &copy.unfollowed, &result->unfollowed);
    copy.unstable = copy.unstable ? rt_format(arena, "%s", copy.unstable) : NULL;
    copy.unsound = copy.unsound ? rt_format(arena, "%s", copy.unsound) : NULL;
    if (result->fault) {
        rt_trace *fault = RT_NEW(arena, rt_trace, 1);
        *fault = rt_trace_copy(arena, result->fault);
        copy.fault = fault;
    }
    return copy;
}

void rt_enumerated_overturn(rt_enumerated *result, const rt_enumerated *by, rt_arena *arena)
{
    const rt_enumerated copy = rt_enumerated_copy(arena, by);
    result->fault = copy.fault;
    result->unstable = copy.unstable;
    result->unsound = copy.unsound;
}
