/* Starting a program, or /bin/sh, in a process group of its own, with a pipe for each standard
 * stream. */
#ifndef RT_OS_POSIX_SPAWN_H
#define RT_OS_POSIX_SPAWN_H

#include "os/process.h"

#include <sys/types.h>

enum { RT_PIPE_BYTES = 1 << 18, RT_MAX_SIGNAL = 31 };

/* Runs in the child, once it leads its group. It may do only what a signal handler may. */
typedef void rt_before_exec(void);

/* `pipes` gets our ends, by the number of the stream. They do not block. `before_exec` may be
 * NULL. */
RT_MUST_USE bool rt_spawn(const rt_command *command, rt_before_exec *before_exec, pid_t *pid,
                          int pipes[3], rt_error *err);
/* Closes a pipe unless it is -1, and sets it to that. */
void rt_pipe_close(int *fd);

#endif
