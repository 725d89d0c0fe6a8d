/* The one way to run another program: a shell command, in a process group of its own.
 *
 * No group outlives us. They are killed when we are interrupted, and if we are killed outright, a
 * watcher does it. Call these from the main thread, except where noted. */
#ifndef RT_OS_PROCESS_H
#define RT_OS_PROCESS_H

#include "core/error.h"
#include "core/words.h"

#include <sys/types.h>

typedef struct {
    const char *line;     /* for /bin/sh -c */
    const char *folder;   /* NULL for the current one */
    rt_words environment; /* changes to ours: "NAME=value" sets, "NAME" unsets */
} rt_command;

/* Our ends of its three pipes do not block. Each is -1 once closed. */
typedef struct {
    pid_t pid; /* 0 when there is no process */
    int input, output, log;
} rt_process;

/* Once, before any other call: takes over SIGPIPE and the signals that interrupt. */
void rt_process_setup(void);

bool rt_process_start(rt_process *process, const rt_command *command, rt_error *err);

/* Appends what has arrived on a pipe, and returns how much that was. Closes it at its end. */
size_t rt_process_read(int *fd, rt_buf *into);
void rt_process_close(int *fd);

/* An ending is an exit status, or minus the signal that killed the process. */
bool rt_process_has_ended(const rt_process *process, int *ending);

/* "exited with status 3", "was killed by signal 11 (Segmentation fault)" */
const char *rt_process_describe(rt_arena *arena, int ending);

/* Closes the input, and gathers output until the process ends or the time is up; then kills its
 * group. `log` keeps only its last `max_log_bytes`, and may be the same as `output`. Returns
 * false, with no ending, if the time ran out. */
bool rt_process_finish(rt_process *process, int64_t timeout_ms, rt_buf *output, rt_buf *log,
                       size_t max_log_bytes, int *ending);

/* Runs a command to its end and returns its output, less the last newline. If it fails, returns
 * NULL, and the error has its standard error as the log. */
const char *rt_process_output(rt_arena *arena, const rt_command *command, rt_error *err);

/* Has the watcher remove a folder after we end. */
bool rt_process_remove_at_exit(const char *folder, rt_error *err);

/* Between these, from any thread, an interrupt waits. For short work that should not be cut. */
void rt_process_hold_interrupts(void);
void rt_process_release_interrupts(void);

#endif
