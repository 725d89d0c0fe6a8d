/* The commands of the program, in the order of --help. */
#ifndef RT_COMMANDS_TABLE_H
#define RT_COMMANDS_TABLE_H

#include "cli/command.h"

extern const rt_cli_command *const rt_command_table[];

/* The same commands, under the tasks that they serve. A line has one member, and the last none. */
typedef struct {
    const char *task;
    const rt_cli_command *command;
} rt_overview_line;

extern const rt_overview_line rt_command_overview[];

#endif
