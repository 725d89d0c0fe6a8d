/* Shows long work on standard error. Clear it before printing anything else. */
#ifndef RT_REPORT_TERMINAL_PROGRESS_H
#define RT_REPORT_TERMINAL_PROGRESS_H

#include <stdint.h>

void rt_progress_show(const char *task, int64_t done, int64_t total);
void rt_progress_clear(void);

#endif
