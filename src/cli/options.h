/* The options that many commands take. One that belongs to a command is defined in its folder. */
#ifndef RT_CLI_OPTIONS_H
#define RT_CLI_OPTIONS_H

#include "cli/args.h"

/* Engines. */
extern const rt_option rt_engine_option, rt_jobs_option, rt_timeout_option, rt_start_timeout_option,
    rt_build_timeout_option, rt_isolate_option, rt_fail_on_log_option;

/* Scenarios. */
extern const rt_option rt_seed_option, rt_count_option, rt_shard_option, rt_run_option,
    rt_explore_option;

/* Dice and determinism. */
extern const rt_option rt_effort_option, rt_budget_option, rt_samples_option, rt_recheck_option;

/* What counts as a difference. */
extern const rt_option rt_field_option, rt_ignore_option, rt_ignore_draws_option,
    rt_tolerance_option;

/* The store. */
extern const rt_option rt_db_option, rt_name_option, rt_replace_option;

/* Output. */
extern const rt_option rt_junit_option, rt_markdown_option, rt_html_option, rt_csv_option,
    rt_lcov_option, rt_annotations_option, rt_output_option, rt_verbose_option, rt_json_option,
    rt_git_bisect_option, rt_help_option;

#define RT_RUNNING_OPTIONS                                                             \
    &rt_jobs_option, &rt_isolate_option, &rt_timeout_option, &rt_start_timeout_option, \
        &rt_build_timeout_option, &rt_fail_on_log_option
#define RT_REPORT_OPTIONS \
    &rt_junit_option, &rt_markdown_option, &rt_html_option, &rt_annotations_option

#endif
