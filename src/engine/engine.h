/* An engine as the user has described it. Its text is borrowed. */
#ifndef RT_ENGINE_ENGINE_H
#define RT_ENGINE_ENGINE_H

#include "os/process.h"

typedef struct {
    const char *label;      /* as the user names it */
    const char *definition; /* what that name stands for: a command, or ref:RULE */
    rt_command command;
    rt_command control; /* for an engine from git: the command without the checkout's files */
    int jobs;
    int64_t timeout_ms, start_timeout_ms;
} rt_engine;

/* Its running processes; see pool.h. */
typedef struct rt_pool rt_pool;

#endif
