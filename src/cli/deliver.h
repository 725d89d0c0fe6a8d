/* Where a result goes: the store, standard output, and the files that options name. */
#ifndef RT_CLI_DELIVER_H
#define RT_CLI_DELIVER_H

#include "cli/context.h"

/* Tries the output files. It is better to hear of a wrong path before the work than after it. */
RT_MUST_USE bool rt_cli_check_outputs(rt_cli *cli);

/* Delivers cli->result, of a command that took so long. */
RT_MUST_USE bool rt_cli_deliver(rt_cli *cli, double seconds);

/* Prints cli->err on standard error. */
void rt_cli_print_error(const rt_cli *cli);

/* Prints it on standard output, as the JSON of a result that failed. */
RT_MUST_USE bool rt_cli_print_error_as_json(const rt_cli *cli);

#endif
