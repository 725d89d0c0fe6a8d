/* The program: find the command, run it, report its result, and choose the exit code. */
#include "cli/cli.h"

#include "core/nearest.h"
#include "core/progress.h"
#include "os/clock.h"
#include "os/system.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_AGREES = 0, EXIT_DISAGREES = 1, EXIT_NOT_JUDGED = 2 };

/* To `git bisect run`, 2 would blame the commit. */
enum { EXIT_GIT_SKIPS = 125, EXIT_GIT_STOPS = 128 };

const rt_cli_command *const rt_cli_commands[] = {
    &rt_check_command,    &rt_odds_command,   &rt_record_command,  &rt_replay_command,
    &rt_diff_command,     &rt_bisect_command, &rt_runs_command,    &rt_show_command,
    &rt_delete_command,   &rt_export_command, &rt_import_command,  &rt_merge_command,
    &rt_verify_command,   &rt_report_command, &rt_init_command,    &rt_doctor_command,
    &rt_generate_command, &rt_help_command,   &rt_version_command, NULL,
};

static bool serves_git;

static int exit_code_of(rt_error_kind kind)
{
    if (kind == RT_ERROR_ENGINE)
        return EXIT_DISAGREES;
    if (!serves_git)
        return EXIT_NOT_JUDGED;
    return kind == RT_ERROR_NO_GREETING || kind == RT_ERROR_UNFIT ? EXIT_GIT_SKIPS : EXIT_GIT_STOPS;
}

static void out_of_memory(void)
{
    fputs("ruletrace: out of memory\n", stderr);
    _exit(exit_code_of(RT_ERROR_SYSTEM));
}

const rt_cli_command *rt_cli_find_command(rt_cli *cli, const char *name)
{
    rt_nearest nearest = {.wrong = rt_str_of(name)};
    for (const rt_cli_command *const *command = rt_cli_commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0)
            return *command;
        rt_nearest_offer(&nearest, rt_str_of((*command)->name));
    }
    rt_error_set(cli->err, RT_ERROR_INPUT, "there is no command \"%s\"%s; see `ruletrace --help`",
                 name, rt_nearest_hint(&nearest, cli->arena));
    return NULL;
}

static bool parse(rt_cli *cli, rt_words words)
{
    if (words.count == 0)
        return rt_bad_input(
            cli->err, "name a command, such as check, record or replay; see `ruletrace --help`");
    const char *name = words.at[0];
    bool asks_version = !strcmp(name, "--version") || !strcmp(name, "-V");
    bool asks_help = !strcmp(name, "--help") || !strcmp(name, "-h");
    const rt_cli_command *command = cli->command = rt_cli_find_command(cli, asks_version ? "version"
                                                                            : asks_help  ? "help"
                                                                                         : name);
    if (!command || !rt_args_parse(cli->arena, command->name, command->options,
                                   (rt_words){words.at + 1, words.count - 1}, &cli->args, cli->err))
        return false;
    if (rt_arg_given(&cli->args, OPT_HELP)) {
        cli->args = (rt_args){0};
        rt_words_add(cli->arena, &cli->args.operands, command->name);
        cli->command = &rt_help_command;
        return true;
    }
    size_t count = cli->args.operands.count;
    if (count >= command->fewest && count <= command->most)
        return true;
    const char *problem = count < command->fewest
                              ? "too few arguments"
                              : rt_format(cli->arena, "\"%s\" is one argument too many",
                                          cli->args.operands.at[command->most]);
    return rt_bad_input(cli->err, "%s; usage: ruletrace %s %s", problem, command->name,
                        command->operands);
}

static bool run(rt_cli *cli)
{
    int64_t began_us = rt_clock_us();
    rt_doc_text(cli->result, "command", cli->command->name);
    rt_doc_bool(cli->result, "ok", true);
    bool ok = rt_cli_check_outputs(cli) && cli->command->run(cli);
    rt_progress_clear();
    return ok && rt_cli_deliver(cli, (double)(rt_clock_us() - began_us) / 1e6);
}

static int report_failure(rt_cli *cli)
{
    int code = exit_code_of(cli->err->kind);
    rt_text text = rt_text_for(STDERR_FILENO, cli->arena);
    rt_report_error(&text, cli->err);
    rt_text_flush(&text, STDERR_FILENO);
    if (code == EXIT_DISAGREES && rt_arg_given(&cli->args, OPT_JSON)) {
        cli->result = rt_doc_new(cli->arena);
        rt_doc_text(cli->result, "command", cli->command->name);
        rt_doc_bool(cli->result, "ok", false);
        rt_doc_text(cli->result, "error", cli->err->text);
        rt_cli_print(cli);
    }
    return code;
}

int main(int argc, char **argv)
{
    rt_system_setup(argv[0]);
    rt_out_of_memory = out_of_memory;

    if (isatty(STDERR_FILENO) && !rt_str_is(rt_str_of(getenv("TERM")), "dumb"))
        rt_progress_listener = rt_progress_show;

    rt_arena arena = {0};
    rt_error err = {0};
    rt_cli cli = {.arena = &arena, .err = &err, .in = {&arena, &err}, .result = rt_doc_new(&arena)};
    rt_words words = {(const char **)argv + 1, (size_t)argc - 1};
    serves_git = rt_words_have(words, RT_STR("--git-bisect")); /* even if parsing fails */
    int code = !parse(&cli, words) || !run(&cli)     ? report_failure(&cli)
               : rt_get_bool(cli.result.value, "ok") ? EXIT_AGREES
                                                     : EXIT_DISAGREES;
    rt_source_free(&cli.source);
    for (size_t i = 0; i < RT_COUNT(cli.pools); i++)
        rt_pool_free(cli.pools[i]);
    rt_store_close(cli.store);
    rt_arena_free(&arena);
    return code;
}
