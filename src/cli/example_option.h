/* --example: how an `again` command carries an example that the corpus does not have as it is. */
#ifndef RT_CLI_EXAMPLE_OPTION_H
#define RT_CLI_EXAMPLE_OPTION_H

#include "cli/context.h"
#include "jobs/check/state.h"
#include "jobs/diff/request.h"
#include "jobs/diff/result.h"

extern const rt_option rt_example_option;

/* The option with a space before it, or "" if the example's number is enough or it is too long. */
const char *rt_example_option_text(rt_arena *arena, const rt_diff_example *example);

/* Gives the scenario the input, moves, dice and seed that the option holds, if it was given. */
RT_MUST_USE bool rt_example_option_apply(rt_cli *cli, rt_scenario *scenario);

/* If the option was given, makes its example the one scenario of the diff, whose shard is set. */
RT_MUST_USE bool rt_example_option_read(rt_cli *cli, rt_diff *diff);

/* The same two for the game that breaks a property. */
const char *rt_example_option_for_check(rt_arena *arena, const rt_case_result *entry);
RT_MUST_USE bool rt_example_option_read_for_check(rt_cli *cli, rt_check *check);

#endif
