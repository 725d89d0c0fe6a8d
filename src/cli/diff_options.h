/* From options to a diff and its result: the part of the command that `replay` shares. */
#ifndef RT_CLI_DIFF_OPTIONS_H
#define RT_CLI_DIFF_OPTIONS_H

#include "cli/context.h"
#include "cli/measure_options.h"
#include "jobs/diff/diff.h"
#include "jobs/diff/result.h"

extern const rt_option rt_allow_option, rt_save_cases_option, rt_number_option,
    rt_time_limit_option, rt_by_odds_option;

#define RT_COMPARING_OPTIONS                                                            \
    &rt_field_option, &rt_ignore_option, &rt_ignore_draws_option, &rt_tolerance_option, \
        &rt_allow_option

/* Sets up a diff over cli->source, all but its sides. */
RT_MUST_USE bool rt_diff_read_options(rt_cli *cli, rt_diff *diff);

/* Reads --by-odds, under which no draw is compared. */
RT_MUST_USE bool rt_cli_by_odds(rt_cli *cli, rt_compare_options *options, rt_measures measures,
                                bool *by_odds);

/* A NULL name stands for the newest complete run. */
RT_MUST_USE bool rt_diff_open_run(rt_cli *cli, const char *name, rt_side *side);
RT_MUST_USE bool rt_diff_open_engines(rt_cli *cli, rt_engine *engines[2], rt_side sides[2]);

/* The part of cli->source that --shard asks for; or that of --number, as a shard with no other. */
RT_MUST_USE bool rt_cli_part(rt_cli *cli, rt_shard *shard);

/* Runs the part of it that --shard or --number chooses. */
RT_MUST_USE bool rt_diff_compare(rt_cli *cli, rt_diff *diff, rt_diff_result *result);

#endif
