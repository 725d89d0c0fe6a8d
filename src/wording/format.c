/* Numbers as people read them. */
#include "wording/format.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

const char *rt_thousands(rt_arena *arena, int64_t number)
{
    if (number < 1000)
        return rt_format(arena, "%" PRId64, number);
    return rt_format(arena, "%s,%03d", rt_thousands(arena, number / 1000), (int)(number % 1000));
}

const char *rt_decimal(rt_arena *arena, double number, int digits)
{
    if (fabs(number) >= pow(10, digits - 1) && fabs(number) < pow(10, DBL_DIG))
        return rt_format(arena, "%.0f", number);
    return rt_format(arena, "%.*g", digits, number + 0.0);
}

const char *rt_percent(rt_arena *arena, double share)
{
    if (share > 0 && share < 0.001)
        return rt_format(arena, "%.2g%%", share * 100);
    return share > 0.999 && share < 1 ? ">99.9%" : rt_format(arena, "%.1f%%", share * 100);
}

const char *rt_brief_fraction(rt_arena *arena, const char *fraction, double nearest)
{
    enum { LONGEST_FRACTION = 25 };
    return strcspn(fraction, " ") <= LONGEST_FRACTION ? fraction
                                                      : rt_format(arena, "%.10g", nearest);
}

const char *rt_brief_chance(rt_arena *arena, rt_chance chance)
{
    return rt_brief_fraction(arena, chance.text, chance.probability);
}

const char *rt_duration(rt_arena *arena, double seconds)
{
    long whole = (long)(seconds + 0.5);
    if (whole >= 3600)
        return rt_format(arena, "%ld h %ld min", whole / 3600, whole / 60 % 60);
    return whole >= 60 ? rt_format(arena, "%ld min %ld s", whole / 60, whole % 60)
                       : rt_format(arena, "%ld s", whole);
}

const char *rt_unfollowed_text(rt_arena *arena, const rt_chance *unfollowed)
{
    return rt_format(
        arena,
        "not exact: its dice can go on past the depth that was followed, with a chance "
        "of %.1g (--budget)",
        RT_MAX(unfollowed->probability, DBL_MIN));
}
