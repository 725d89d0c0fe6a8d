/* The report of `record`, as its rt_cli_command has it. */
#ifndef RT_REPORT_RESULTS_RECORD_REPORT_H
#define RT_REPORT_RESULTS_RECORD_REPORT_H

#include "jobs/record/result.h"
#include "report/terminal/text.h"

void rt_record_terminal(rt_text *text, const void *result);

/* Its last line, for a command that stores a run made elsewhere. */
void rt_record_put_stored(rt_text *text, const rt_result *result, const rt_run *run);

#endif
