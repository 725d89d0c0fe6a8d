/* The commands of the program, in the order of --help. */
#ifndef RT_COMMANDS_TABLE_H
#define RT_COMMANDS_TABLE_H

#include "cli/command.h"

extern const rt_cli_command *const rt_command_table[];

#endif
