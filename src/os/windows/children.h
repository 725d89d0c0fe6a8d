/* What must not outlast the program: the processes that it starts, and its scratch folders. */
#ifndef RT_OS_WINDOWS_CHILDREN_H
#define RT_OS_WINDOWS_CHILDREN_H

#include "os/windows/text.h"

void rt_children_setup(void);

/* A job for one child and all that it starts, or NULL. It ends with rt_children_kill(). */
RT_MUST_USE HANDLE rt_children_new_job(void);
void rt_children_kill(HANDLE job);

/* `folder` is as rt_path_real() gives it. */
void rt_children_remove_at_exit(const char *folder);

#endif
