/* The options that many commands take. */
#include "cli/options.h"

const rt_option rt_engine_option = {
    .name = "engine",
    .letter = 'e',
    .kind = RT_TAKES_MANY,
    .placeholder = "ENGINE",
    .help = "a command, a name in ruletrace.yaml, or ref:, git:, tcp: or exec:...",
};

const rt_option rt_jobs_option = {
    .name = "jobs",
    .letter = 'j',
    .kind = RT_TAKES_JOBS,
    .placeholder = "N",
    .help = "engine processes at once (all cores)",
};

const rt_option rt_isolate_option = {
    .name = "isolate",
    .kind = RT_TAKES_NOTHING,
    .help = "start a fresh engine process for each scenario",
};

const rt_option rt_fail_on_log_option = {
    .name = "fail-on-log",
    .kind = RT_TAKES_MANY,
    .placeholder = "TEXT",
    .help = "fail if an engine prints this text",
};

const rt_option rt_timeout_option = {
    .name = "timeout",
    .kind = RT_TAKES_SECONDS,
    .placeholder = "SECONDS",
    .help = "the time for one scenario (10)",
};

const rt_option rt_start_timeout_option = {
    .name = "start-timeout",
    .kind = RT_TAKES_SECONDS,
    .placeholder = "SECONDS",
    .help = "the time for an engine to greet (60)",
};

const rt_option rt_build_timeout_option = {
    .name = "build-timeout",
    .kind = RT_TAKES_SECONDS,
    .placeholder = "SECONDS",
    .help = "the time for building one revision (3600)",
};

const rt_option rt_seed_option = {
    .name = "seed",
    .kind = RT_TAKES_SEED,
    .placeholder = "N",
    .help = "the seed that the corpus is generated from (0)",
};

const rt_option rt_count_option = {
    .name = "count",
    .kind = RT_TAKES_COUNT,
    .placeholder = "N",
    .help = "replace the count of every entry that generates",
};

const rt_option rt_explore_option = {
    .name = "explore",
    .kind = RT_TAKES_COUNT,
    .placeholder = "STEPS",
    .help = "spend so many more steps on reaching what the corpus does not",
};

const rt_option rt_shard_option = {
    .name = "shard",
    .kind = RT_TAKES_SHARD,
    .placeholder = "I/N",
    .help = "do part I of N, counting from 1",
};

const rt_option rt_run_option = {
    .name = "run",
    .kind = RT_TAKES_TEXT,
    .placeholder = "RUN",
    .help = "take the scenarios of this run",
};

const rt_option rt_budget_option = {
    .name = "budget",
    .kind = RT_TAKES_COUNT,
    .placeholder = "N",
    .help = "follow at most N falls of the dice, then sample (100000)",
};

const rt_option rt_effort_option = {
    .name = "effort",
    .kind = RT_TAKES_FACTOR,
    .placeholder = "N",
    .help = "multiply the default budgets for searching, shrinking and odds (1)",
};

const rt_option rt_samples_option = {
    .name = "samples",
    .kind = RT_TAKES_COUNT,
    .placeholder = "N",
    .help = "seeds in a sample (10000)",
};

const rt_option rt_recheck_option = {
    .name = "recheck",
    .kind = RT_TAKES_RECHECK,
    .placeholder = "N|all",
    .help = "how many to run again, to test determinism",
};

const rt_option rt_field_option = {
    .name = "field",
    .kind = RT_TAKES_MANY,
    .placeholder = "FIELD",
    .help = "look at this field of the outcomes alone",
};

const rt_option rt_ignore_option = {
    .name = "ignore",
    .kind = RT_TAKES_MANY,
    .placeholder = "FIELD",
    .help = "disregard this field of the outcomes",
};

const rt_option rt_ignore_draws_option = {
    .name = "ignore-draws",
    .kind = RT_TAKES_OPTIONAL,
    .placeholder = "GLOB",
    .help = "disregard draws, or those whose label matches",
};

const rt_option rt_tolerance_option = {
    .name = "tolerance",
    .kind = RT_TAKES_MANY,
    .placeholder = "[FIELD=]X",
    .help = "let numbers that are not whole differ by X, or by X%",
};

const rt_option rt_db_option = {
    .name = "db",
    .kind = RT_TAKES_FILE,
    .placeholder = "FILE",
    .help = "the store (.ruletrace/traces.db)",
};

const rt_option rt_name_option = {
    .name = "name",
    .kind = RT_TAKES_TEXT,
    .placeholder = "RUN",
    .help = "the name for the run",
};

const rt_option rt_replace_option = {
    .name = "replace",
    .kind = RT_TAKES_NOTHING,
    .help = "replace a run of that name, once the new one is whole",
};

const rt_option rt_junit_option = {
    .name = "junit",
    .kind = RT_TAKES_FILE,
    .placeholder = "FILE",
    .help = "write JUnit XML",
};

const rt_option rt_markdown_option = {
    .name = "markdown",
    .kind = RT_TAKES_FILE,
    .placeholder = "FILE",
    .help = "write Markdown, for a job summary or a pull request",
};

const rt_option rt_html_option = {
    .name = "html",
    .kind = RT_TAKES_FILE,
    .placeholder = "FILE",
    .help = "write a self-contained HTML report",
};

const rt_option rt_lcov_option = {
    .name = "lcov",
    .kind = RT_TAKES_FILE,
    .placeholder = "FILE",
    .help = "write which lines of the rules ran, for genhtml",
};

const rt_option rt_csv_option = {
    .name = "csv",
    .kind = RT_TAKES_FILE,
    .placeholder = "FILE",
    .help = "write the table as CSV, for a spreadsheet",
};

const rt_option rt_annotations_option = {
    .name = "annotations",
    .kind = RT_TAKES_NOTHING,
    .help = "print GitHub annotations (on in GitHub Actions)",
};

const rt_option rt_output_option = {
    .name = "output",
    .letter = 'o',
    .kind = RT_TAKES_FILE,
    .placeholder = "FILE",
    .help = "where to write it; - is standard output",
};

const rt_option rt_verbose_option = {
    .name = "verbose",
    .letter = 'v',
    .kind = RT_TAKES_NOTHING,
    .help = "leave nothing out of the report",
};

const rt_option rt_json_option = {
    .name = "json",
    .kind = RT_TAKES_NOTHING,
    .help = "print the result as one JSON object",
};

const rt_option rt_git_bisect_option = {
    .name = "git-bisect",
    .kind = RT_TAKES_NOTHING,
    .help = "exit as `git bisect run` needs",
};

const rt_option rt_help_option = {
    .name = "help",
    .letter = 'h',
    .kind = RT_TAKES_NOTHING,
    .help = "show this help",
};
