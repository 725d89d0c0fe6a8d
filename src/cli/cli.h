/* What the commands share. A command reads its options, calls the part that does the work, and
 * leaves a result; main.c reports that and chooses the exit code. */
#ifndef RT_CLI_CLI_H
#define RT_CLI_CLI_H

#include "cli/options.h"
#include "commands/check/check.h"
#include "input/project.h"
#include "model/compare.h"
#include "report/report.h"
#include "search/source.h"

typedef struct rt_cli rt_cli;

typedef struct {
    const char *name, *operands;
    size_t fewest, most; /* operands */
    const char *summary, *description, *example;
    const rt_option_id *options; /* ends with OPT_NONE */
    bool (*run)(rt_cli *cli);
    void (*report)(rt_text *text, const rt_value *result); /* NULL if `run` prints for itself */
} rt_cli_command;

#define RT_TAKES(...) ((const rt_option_id[]){__VA_ARGS__, OPT_HELP, OPT_NONE})
#define OPTS_REPORTS OPT_JUNIT, OPT_MARKDOWN, OPT_HTML, OPT_ANNOTATIONS
#define OPTS_RUNNING OPT_JOBS, OPT_TIMEOUT, OPT_START_TIMEOUT

/* Ends with NULL. */
extern const rt_cli_command *const rt_cli_commands[];

extern const rt_cli_command rt_check_command, rt_odds_command, rt_record_command, rt_replay_command,
    rt_diff_command, rt_bisect_command, rt_export_command, rt_import_command, rt_merge_command,
    rt_verify_command, rt_init_command, rt_doctor_command, rt_report_command, rt_generate_command,
    rt_runs_command, rt_show_command, rt_delete_command, rt_help_command, rt_version_command;

/* It owns the store, pools and source that the functions below open, and closes them at the end. */
struct rt_cli {
    rt_arena *arena;
    rt_error *err;
    rt_reading in;
    const rt_cli_command *command;
    rt_args args;
    rt_doc result; /* its "ok" is true unless the command sets it */
    rt_project project;
    rt_store *store;
    rt_pool *pools[2];
    rt_source source;
    enum { RT_KEEP_NOT, RT_KEEP_IF_ABLE, RT_KEEP } keeps_result; /* in the store, for `report` */
};

/* NULL on error. */
const rt_cli_command *rt_cli_find_command(rt_cli *cli, const char *name);

/* Loads the project file, once. NULL on error. */
const rt_project *rt_cli_project(rt_cli *cli);

/* The store that --db or the project names, or the default one. NULL on error. */
rt_store *rt_cli_store(rt_cli *cli, rt_store_mode mode);

/* Whether --db or the project file names a store. The project is loaded already. */
bool rt_cli_names_store(const rt_cli *cli);

/* A run of that store, or with a NULL name its newest complete one. NULL on error. */
const rt_run *rt_cli_run(rt_cli *cli, const char *name, bool must_be_complete);

/* Adds "runs" to the document. */
bool rt_cli_list_runs(rt_cli *cli, rt_doc doc);

/* A name that may be given to a run. NULL on error. */
const char *rt_cli_run_name(rt_cli *cli, const char *name);

bool rt_cli_engine(rt_cli *cli, const char *spelling, rt_engine *engine);

/* The engines that -e names, or else the project's. NULL on error. */
const rt_engine *rt_cli_engines(rt_cli *cli, size_t *count);

/* The same where there must be only one. */
const rt_engine *rt_cli_only_engine(rt_cli *cli);

/* Starts the engine, which may be NULL after an error. A command has at most two. */
rt_pool *rt_cli_pool(rt_cli *cli, const rt_engine *engine);

/* `given` if there are any; else the project's for the shelf, "golden" or "corpus"; else those of
 * the reference engines among `engines`. */
bool rt_cli_paths(rt_cli *cli, rt_words given, const char *shelf, rt_words engines,
                  rt_words *paths);

/* Loads a corpus as --seed and --count have it, or else as the description `like` does, which may
 * be NULL. Makes it the source. A corpus that the user did not name is cut down to the rules of the
 * open pools. */
bool rt_cli_corpus(rt_cli *cli, rt_words given, const rt_value *like);

/* Loads golden cases, and sets up a check of them as the options have it, all but its engines. */
bool rt_cli_cases(rt_cli *cli, rt_words paths, rt_check *check);

rt_compare_options rt_cli_compare_options(rt_cli *cli);
rt_enumeration_limits rt_cli_enumeration_limits(const rt_cli *cli);

/* Before the work, since it is better to hear of a wrong path then: tries the report files. */
bool rt_cli_check_outputs(rt_cli *cli);

/* Sends the result to the store, standard output and the report files. */
bool rt_cli_deliver(rt_cli *cli, double seconds);
bool rt_cli_print(rt_cli *cli);

/* Adds a line to the result's "notes". */
void rt_cli_note(rt_cli *cli, const char *format, ...) RT_PRINTF(2, 3);

#endif
