/* The report of `doctor`, as its rt_cli_command has it. */
#ifndef RT_REPORT_RESULTS_DOCTOR_REPORT_H
#define RT_REPORT_RESULTS_DOCTOR_REPORT_H

#include "jobs/doctor/result.h"
#include "report/terminal/text.h"

void rt_doctor_terminal(rt_text *text, const void *result);

#endif
