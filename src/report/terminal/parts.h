/* The parts that the terminal reports of several commands have. */
#ifndef RT_REPORT_TERMINAL_PARTS_H
#define RT_REPORT_TERMINAL_PARTS_H

#include "jobs/result.h"
#include "report/terminal/text.h"

/* The whole report of a result that has only its message to show. */
void rt_text_message(rt_text *text, const void *result);

void rt_text_error(rt_text *text, const rt_error *err);
void rt_text_problems(rt_text *text, rt_problems problems);
void rt_text_notes(rt_text *text, rt_style style, const rt_result *result);

/* The last line: "ok", or else the word `failure`, and then a summary. */
void rt_text_verdict(rt_text *text, const rt_result *result, const char *failure,
                     const char *format, ...) RT_PRINTF(4, 5);

#endif
