/* The process groups of our children, none of which may outlive us. */
#ifndef RT_OS_POSIX_CHILDREN_H
#define RT_OS_POSIX_CHILDREN_H

#include "core/error.h"

#include <sys/types.h>

/* Takes over SIGPIPE and the signals that interrupt. */
void rt_children_setup(void);

/* Starts the watcher, unless it runs. A group may be added only after this. */
RT_MUST_USE bool rt_children_watch(rt_error *err);
void rt_children_add(pid_t leader);
/* Kills the group, and reaps its leader. */
void rt_children_kill(pid_t leader);

/* Has the watcher remove a folder after we end. */
RT_MUST_USE bool rt_children_remove_at_exit(const char *folder, rt_error *err);

#endif
