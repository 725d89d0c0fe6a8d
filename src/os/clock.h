/* Time. */
#ifndef RT_OS_CLOCK_H
#define RT_OS_CLOCK_H

#include "core/text.h"

#include <time.h>

/* From some fixed moment; it never goes back. */
int64_t rt_clock_us(void);
void rt_clock_sleep_us(int64_t duration_us);

/* Sleeps while time() gives that second, but not past `deadline_us`. */
static inline void rt_clock_await_change(time_t second, int64_t deadline_us)
{
    enum { POLL_US = 5000 };
    for (int64_t left_us; time(NULL) == second && (left_us = deadline_us - rt_clock_us()) > 0;)
        rt_clock_sleep_us(RT_MIN(left_us, POLL_US));
}

/* The present, as "2026-01-31T12:00:00Z", in the arena. */
const char *rt_clock_date(rt_arena *arena);

#endif
