/* The report of `doctor`, as its rt_cli_command has it. */
#ifndef RT_COMMANDS_DOCTOR_REPORT_H
#define RT_COMMANDS_DOCTOR_REPORT_H

#include "commands/doctor/result.h"
#include "report/terminal/text.h"

void rt_doctor_terminal(rt_text *text, const void *result);

#endif
