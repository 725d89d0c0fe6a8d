/* What a command runs in: its arguments, the project, and the engines, store and corpus that those
 * name. A command reads its options, calls the part that does the work, and fills in a result.
 *
 * The functions that can fail return false or NULL, and set cli->err. */
#ifndef RT_CLI_CONTEXT_H
#define RT_CLI_CONTEXT_H

#include "archive/archive.h"
#include "cli/command.h"
#include "input/project.h"
#include "model/compare.h"
#include "search/odds/enumerate.h"
#include "search/source.h"

/* It owns the store, pools and source that the functions below open. */
struct rt_cli {
    rt_arena *arena; /* lasts as long as the program */
    rt_error *err;
    rt_reading in;
    rt_cli_commands commands;
    const rt_cli_command *command;
    rt_args args;
    rt_result *result;
    rt_project project;
    rt_tolerances tolerances;
    bool skips_rebuild; /* the work tree is built already, or no engine will run in it */
    rt_arena cases;     /* those of a check, with what came of them; loading others frees it */
    rt_store *store;
    rt_pool *pools[2];
    rt_log_matches log_matches; /* of the engines whose every match fails the command */
    rt_source source;
    enum { RT_KEEP_NOT, RT_KEEP_IF_ABLE, RT_KEEP } keeps_result; /* in the store, for `report` */
};

/* Closes all that it owns. */
void rt_cli_close(rt_cli *cli);

/* For a result that would pass: ends its engines, and fails if --fail-on-log has had a match, such
 * as one in a game that a search made up and dropped. */
RT_MUST_USE bool rt_cli_check_logs(rt_cli *cli);

RT_MUST_USE const rt_cli_command *rt_cli_find_command(rt_cli *cli, const char *name);

/* Adds a line to the result's notes. */
void rt_cli_note(rt_cli *cli, const char *format, ...) RT_PRINTF(2, 3);
/* Notes the files that look meant for us, and were not read along with these. */
void rt_cli_note_unread(rt_cli *cli, const rt_yaml_files *files);

/* Notes the entries that --count leaves as they are. */
void rt_cli_note_ignored_count(rt_cli *cli, const rt_corpus *corpus);

/* Loads the project file, once. */
RT_MUST_USE const rt_project *rt_cli_project(rt_cli *cli);

/* The store that --db or the project names, or the default one. */
RT_MUST_USE rt_store *rt_cli_store(rt_cli *cli, rt_store_mode mode);

/* Whether --db or the project file names a store. The project is loaded already. */
bool rt_cli_names_store(const rt_cli *cli);

/* A run of that store, or with a NULL name its newest complete one. */
RT_MUST_USE const rt_run *rt_cli_run(rt_cli *cli, const char *name, bool must_be_complete);

/* Fails unless a run may be given this name. */
RT_MUST_USE bool rt_cli_check_run_name(rt_cli *cli, const char *name);

/* Where --name, --replace and --db say that a run from elsewhere is to go. */
RT_MUST_USE bool rt_cli_destination(rt_cli *cli, rt_destination *to);

int64_t rt_cli_build_timeout_ms(const rt_cli *cli);

/* A name from the project file, ref:RULE, git:REVISION, which is built now, or a shell command. */
RT_MUST_USE bool rt_cli_engine(rt_cli *cli, const char *spelling, rt_engine *engine);

/* The engines that -e names, or else the project's. */
RT_MUST_USE rt_engine *rt_cli_engines(rt_cli *cli, size_t *count);

/* The same where there must be only one. */
RT_MUST_USE rt_engine *rt_cli_only_engine(rt_cli *cli);

/* Starts the engine. A command has at most two. */
RT_MUST_USE rt_pool *rt_cli_pool(rt_cli *cli, const rt_engine *engine);
/* The same in two halves. */
RT_MUST_USE rt_pool *rt_cli_start_pool(rt_cli *cli, const rt_engine *engine);
RT_MUST_USE bool rt_cli_await_greeting(rt_cli *cli, rt_pool *pool);

/* Fails unless each started engine from git needs its checkout to play the source. */
RT_MUST_USE bool rt_cli_verify_revisions(rt_cli *cli);

/* Those of `engines` that are ref:RULE, which also names that rule's cases and corpus. */
rt_words rt_cli_references(rt_cli *cli, rt_words engines);

/* Whether an operand is a PATH, since no engine could be started by it. The project is loaded. */
bool rt_cli_is_corpus_path(const rt_cli *cli, const char *operand);

typedef enum { RT_GOLDEN_FILES, RT_CORPUS_FILES } rt_file_kind;

/* `given` if there are any; else the project's; else the references among `engines`. */
RT_MUST_USE bool rt_cli_paths(rt_cli *cli, rt_words given, rt_file_kind kind, rt_words engines,
                              rt_words *paths);

/* Loads a corpus as --seed and --count have it, or else as the description `like` does, which may
 * be NULL. Makes it the source. A corpus that the user did not name is cut down to the rules of the
 * open pools. */
RT_MUST_USE bool rt_cli_corpus(rt_cli *cli, rt_words given, const rt_corpus_description *like);

/* Sets cli->tolerances, from the options or else from the project. */
RT_MUST_USE bool rt_cli_read_tolerances(rt_cli *cli);
void rt_cli_note_unused_tolerances(rt_cli *cli);

rt_compare_options rt_cli_compare_options(rt_cli *cli);
double rt_cli_effort(const rt_cli *cli);
rt_enumeration_limits rt_cli_enumeration_limits(rt_cli *cli);

/* The part of the work that --shard asks for. */
rt_shard rt_cli_shard(const rt_cli *cli);

#endif
