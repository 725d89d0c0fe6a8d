/* The one listener to progress. */
#include "core/progress.h"

void (*rt_progress_listener)(const char *phase, int64_t done, int64_t total);
