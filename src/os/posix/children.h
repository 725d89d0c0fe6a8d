/* The process groups of our children, none of which may outlive us. */
#ifndef RT_OS_POSIX_CHILDREN_H
#define RT_OS_POSIX_CHILDREN_H

#include "os/process.h"

#include <sys/types.h>

/* Takes over SIGPIPE and the signals that interrupt. */
void rt_children_setup(void);

/* As rt_spawn(), for a group that ends with us. */
RT_MUST_USE bool rt_children_start(const rt_command *command, pid_t *leader, int pipes[3],
                                   rt_error *err);
/* Kills the group, and reaps its leader. */
void rt_children_kill(pid_t leader);

/* Has the watcher remove a folder after we end. */
RT_MUST_USE bool rt_children_remove_at_exit(const char *folder, rt_error *err);

#endif
