/* The options that choose golden cases and say how to judge them. `bisect` takes them too. */
#ifndef RT_CLI_CHECK_OPTIONS_H
#define RT_CLI_CHECK_OPTIONS_H

#include "cli/context.h"
#include "jobs/check/check.h"

extern const rt_option rt_only_option, rt_basis_option, rt_edition_option;

/* Loads the cases and properties in the `given` paths, or else the project's, or else those of the
 * references among `engines`. Sets up a check of them as the options have it. Its engines and
 * `require_exact` stay as they are. */
RT_MUST_USE bool rt_check_load(rt_cli *cli, rt_words given, rt_words engines, rt_check *check);

#endif
