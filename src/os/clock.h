/* Time, and word of how far long work has come. */
#ifndef RT_OS_CLOCK_H
#define RT_OS_CLOCK_H

#include "core/text.h"

/* From some fixed moment; it never goes back. */
int64_t rt_clock_us(void);

/* The present, as "2026-01-31T12:00:00Z", in the arena. */
const char *rt_clock_date(rt_arena *arena);

/* Long work calls rt_progress() as often as it likes; `total` is 0 when unknown. It goes to the
 * listener, if the program has set one. */
extern void (*rt_progress_listener)(const char *task, int64_t done, int64_t total);

static inline void rt_progress(const char *task, int64_t done, int64_t total)
{
    if (rt_progress_listener)
        rt_progress_listener(task, done, total);
}

#endif
