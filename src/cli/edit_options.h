/* From the sides of a diff, or from --patch, to the edit between them. */
#ifndef RT_CLI_EDIT_OPTIONS_H
#define RT_CLI_EDIT_OPTIONS_H

#include "cli/context.h"
#include "jobs/diff/known_edit.h"

extern const rt_option rt_patch_option, rt_require_reached_option;

/* Less every file that the command line names. It lasts as long as the program. */
rt_rule_files *rt_cli_rule_files(rt_cli *cli);

/* Sets `known`, or leaves it NULL if the edit is not known. The engines are yet to start, and get
 * their watches. One is NULL for a side that is a run. */
RT_MUST_USE bool rt_edit_options_read(rt_cli *cli, rt_engine *const engines[2],
                                      rt_known_edit **known);

#endif
