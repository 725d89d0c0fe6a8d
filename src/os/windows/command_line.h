/* From an rt_command to the program and the one line of arguments that Windows starts it with. */
#ifndef RT_OS_WINDOWS_COMMAND_LINE_H
#define RT_OS_WINDOWS_COMMAND_LINE_H

#include "os/process.h"

typedef struct {
    const char *program; /* absolute */
    const char *line;
    rt_words environment; /* the command's changes, and any that the line needs */
} rt_launch;

/* All of it lives in the arena. */
RT_MUST_USE bool rt_launch_of(rt_arena *arena, const rt_command *command, rt_launch *launch,
                              rt_error *err);

#endif
