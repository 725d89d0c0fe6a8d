/* The environment, whose names are alike in either letter case. */
#ifndef RT_OS_WINDOWS_ENVIRONMENT_H
#define RT_OS_WINDOWS_ENVIRONMENT_H

#include "core/words.h"
#include "os/windows/text.h"

/* Reads ours into an arena that lasts as long as the program. */
void rt_environment_setup(rt_arena *arena);

/* A variable as a child would see it, after the changes of its rt_command. NULL if it is not set.
 */
const char *rt_environment_after(rt_words changes, const char *name);

/* The same for all of them, as CreateProcessW() takes them. */
wchar_t *rt_environment_block(rt_arena *arena, rt_words changes);

#endif
