/* Word of how far long work has come. */
#ifndef RT_CORE_PROGRESS_H
#define RT_CORE_PROGRESS_H

#include <stdint.h>

/* Long work calls rt_progress() as often as it likes; `total` is 0 when unknown. It goes to the
 * listener, if the program has set one. */
extern void (*rt_progress_listener)(const char *phase, int64_t done, int64_t total);

static inline void rt_progress(const char *phase, int64_t done, int64_t total)
{
    if (rt_progress_listener)
        rt_progress_listener(phase, done, total);
}

#endif
