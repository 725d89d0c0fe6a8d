/* The two clocks. */
#include "os/clock.h"

#include <time.h>

int64_t rt_clock_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

void rt_clock_sleep_us(int64_t duration_us)
{
    nanosleep(&(struct timespec){duration_us / 1000000, duration_us % 1000000 * 1000}, NULL);
}

const char *rt_clock_date(rt_arena *arena)
{
    time_t now = time(NULL);
    struct tm parts;
    char text[32];
    size_t len = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    return rt_str_copy(arena, (rt_str){text, len}).at;
}
