/* To add a command, define rt_NAME_command in commands/NAME/command.c, and add its name here. */
#include "commands/table.h"

/* clang-format off */
#define COMMANDS(TASK, X)                                                            \
    TASK("Wire in a game")          X(init) X(doctor) X(play)                        \
    TASK("Test its rules")          X(check) X(odds)                                 \
    TASK("Find what changed")       X(diff) X(record) X(replay) X(bisect)            \
    TASK("Look into stored runs")   X(runs) X(show) X(report)                        \
    TASK("Move and tidy runs")      X(export) X(import) X(merge) X(verify) X(delete) \
    TASK("About ruletrace")         X(help) X(version) X(generate)
/* clang-format on */

#define NOTHING(title)

#define DECLARATION(name) extern const rt_cli_command rt_##name##_command;
COMMANDS(NOTHING, DECLARATION)

#define ADDRESS(name) &rt_##name##_command,
const rt_cli_command *const rt_command_table[] = {COMMANDS(NOTHING, ADDRESS) NULL};

#define TASK_LINE(title) {.task = (title)},
#define COMMAND_LINE(name) {.command = &rt_##name##_command},
const rt_overview_line rt_command_overview[] = {COMMANDS(TASK_LINE, COMMAND_LINE){0}};
