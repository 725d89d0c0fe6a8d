/* Time. */
#ifndef RT_OS_CLOCK_H
#define RT_OS_CLOCK_H

#include "core/text.h"

/* From some fixed moment; it never goes back. */
int64_t rt_clock_us(void);
void rt_clock_sleep_us(int64_t duration_us);

/* The present, as "2026-01-31T12:00:00Z", in the arena. */
const char *rt_clock_date(rt_arena *arena);

#endif
