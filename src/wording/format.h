/* Numbers as people read them. The text lives in the arena. */
#ifndef RT_WORDING_FORMAT_H
#define RT_WORDING_FORMAT_H

#include "core/chance.h"
#include "core/text.h"

/* "1,234,567" */
const char *rt_thousands(rt_arena *arena, int64_t number);

/* With so many significant digits, but a number of up to 15 digits has no exponent. */
const char *rt_decimal(rt_arena *arena, double number, int digits);

/* "12.5%" */
const char *rt_percent(rt_arena *arena, double share);

/* "3/4", or the decimal if the fraction is too long to read. */
const char *rt_brief_fraction(rt_arena *arena, const char *fraction, double nearest);
const char *rt_brief_chance(rt_arena *arena, rt_chance chance);

/* "2 min 5 s" */
const char *rt_duration(rt_arena *arena, double seconds);

/* "not exact: ...", with the chance that was not followed. */
const char *rt_unfollowed_text(rt_arena *arena, const rt_chance *unfollowed);

#endif
