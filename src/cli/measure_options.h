/* --measure and --within, which `diff`, `replay` and `bisect` share. */
#ifndef RT_CLI_MEASURE_OPTIONS_H
#define RT_CLI_MEASURE_OPTIONS_H

#include "cli/context.h"
#include "search/measure/measure.h"

extern const rt_option rt_measure_option, rt_within_option;

#define RT_MEASURE_OPTIONS &rt_measure_option, &rt_within_option

/* They live in the command's arena. */
RT_MUST_USE bool rt_measure_options_read(rt_cli *cli, rt_measures *measures);

/* Notes each limit that was given as a percentage, though its measure turned out to be a number. */
void rt_measure_options_note(rt_cli *cli, rt_measured_list results);

#endif
