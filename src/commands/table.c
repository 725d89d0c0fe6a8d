/* To add a command, define rt_NAME_command in commands/NAME/command.c, and add its name here. */
#include "commands/table.h"

/* clang-format off */
#define COMMANDS(X)                                             \
    X(check) X(odds) X(record) X(replay) X(diff) X(bisect)      \
    X(play) X(runs) X(show) X(delete)                           \
    X(export) X(import) X(merge) X(verify)                      \
    X(report) X(init) X(doctor) X(generate) X(help) X(version)
/* clang-format on */

#define DECLARATION(name) extern const rt_cli_command rt_##name##_command;
COMMANDS(DECLARATION)

#define ADDRESS(name) &rt_##name##_command,
const rt_cli_command *const rt_command_table[] = {COMMANDS(ADDRESS) NULL};
