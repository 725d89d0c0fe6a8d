/* The two clocks. */
#include "os/clock.h"

#include "os/windows/text.h"

int64_t rt_clock_us(void)
{
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks.QuadPart / rate.QuadPart * 1000000 +
           ticks.QuadPart % rate.QuadPart * 1000000 / rate.QuadPart;
}

void rt_clock_sleep_us(int64_t duration_us)
{
    Sleep((DWORD)((duration_us + 999) / 1000));
}

const char *rt_clock_date(rt_arena *arena)
{
    SYSTEMTIME now;
    GetSystemTime(&now);
    return rt_format(arena, "%04d-%02d-%02dT%02d:%02d:%02dZ", now.wYear, now.wMonth, now.wDay,
                     now.wHour, now.wMinute, now.wSecond);
}
