/* An engine as the user has described it. Its text is borrowed. */
#ifndef RT_ENGINE_ENGINE_H
#define RT_ENGINE_ENGINE_H

#include "engine/exec_line.h"
#include "engine/watch.h"
#include "os/process.h"

/* An engine that answers in this process, as the unit tests' do. */
typedef struct {
    const char *greeting; /* as JSON */
    /* Appends the reply to a request, as JSON. */
    void (*answer)(void *context, rt_str request, rt_buf *reply);
    void (*restart)(void *context); /* where a process would be started anew; or NULL */
    void *context;
} rt_inner_engine;

/* What --fail-on-log has found, in any pool of an engine. Each error has no text until then. */
typedef struct {
    rt_error any;
    rt_error stray; /* a match that is no scenario's crash */
} rt_log_matches;

typedef struct {
    const char *label;      /* as the user names it */
    const char *definition; /* what that name stands for: a command, ref:RULE or exec:WORDS */
    rt_command command;
    rt_command control; /* for an engine from git: the command without the checkout's files */
    const rt_inner_engine *inner; /* or NULL; then it has no command */
    struct {
        const char *checkout;        /* the folder that it runs in */
        const char *revision, *name; /* a full id, and the project's engine that it is */
        const char *build;
    } from_git; /* all NULL for other engines; only the first is set for a copy of the work tree */
    rt_watch *watch; /* or NULL; its pool fills it in */
    rt_words fail_on_log;
    rt_log_matches *log_matches; /* or NULL; its pools fill it in */
    int jobs;
    bool fits_jobs;       /* short work gets fewer processes than that */
    bool isolates;        /* each scenario gets a fresh process */
    bool takes_no_sample; /* so a plain program's way of reading {seed} is not tested */
    int64_t timeout_ms, start_timeout_ms;
} rt_engine;

/* Whether it is a program that knows nothing of the protocol. */
static inline bool rt_engine_is_plain(const rt_engine *engine)
{
    return !engine->inner && rt_exec_line_text(engine->command.line) != NULL;
}

/* Whether every scenario costs the start of a process, so that searches must play far fewer. */
static inline bool rt_engine_starts_often(const rt_engine *engine)
{
    return engine->isolates || rt_engine_is_plain(engine);
}

/* Its running processes; see pool.h. */
typedef struct rt_pool rt_pool;

#endif
