/* From the options of `replay --infer` to its result. */
#ifndef RT_CLI_INFER_OPTIONS_H
#define RT_CLI_INFER_OPTIONS_H

#include "cli/diff_options.h"

extern const rt_option rt_infer_option, rt_accept_option;

/* The diff has been set up as for any replay. The result is no diff's, so this puts its own, and a
 * command that can report it, in their places in `cli`. */
RT_MUST_USE bool rt_cli_infer(rt_cli *cli, const rt_diff *replay);

#endif
