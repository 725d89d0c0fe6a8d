/* The program: find the command, run it, report its result, and choose the exit code. */
#include "cli/deliver.h"
#include "commands/table.h"
#include "core/progress.h"
#include "os/clock.h"
#include "os/system.h"
#include "report/terminal/progress.h"

#include <stdio.h>

enum { EXIT_AGREES = 0, EXIT_DISAGREES = 1, EXIT_NOT_JUDGED = 2 };

/* To `git bisect run`, 2 would blame the commit. */
enum { EXIT_GIT_SKIPS = 125, EXIT_GIT_STOPS = 128 };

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
    rt_system_exit(exit_code_of(RT_ERROR_SYSTEM));
}

RT_MUST_USE static bool parse(rt_cli *cli, rt_words words)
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
    if (rt_arg_given(&cli->args, &rt_help_option)) {
        cli->args = (rt_args){0};
        rt_words_add(cli->arena, &cli->args.operands, command->name);
        return (cli->command = rt_cli_find_command(cli, "help")) != NULL;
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

RT_MUST_USE static bool run(rt_cli *cli)
{
    int64_t began_us = rt_clock_us();
    cli->result = rt_arena_zeroed(cli->arena, 1, cli->command->schema->size);
    *cli->result = (rt_result){.command = cli->command->name, .ok = true};
    bool ok = rt_cli_check_outputs(cli) && cli->command->run(cli, cli->result) &&
              (!cli->result->ok || rt_cli_check_logs(cli));
    rt_progress_clear();
    return ok && rt_cli_deliver(cli, (double)(rt_clock_us() - began_us) / 1e6);
}

/* An engine that stopped the work has been judged, so --json has a result to print. */
static int report_failure(const rt_cli *cli)
{
    int code = exit_code_of(cli->err->kind);
    rt_cli_print_error(cli);
    if (code == EXIT_DISAGREES && rt_arg_given(&cli->args, &rt_json_option) &&
        !rt_cli_print_error_as_json(cli))
        rt_cli_print_error(cli);
    return code;
}

int main(int argc, char **argv)
{
    const rt_words words = rt_system_setup(argc, argv);
    rt_out_of_memory = out_of_memory;
    if (rt_stream_is_terminal(RT_STANDARD_ERROR))
        rt_progress_listener = rt_progress_show;

    rt_arena arena = {0};
    rt_error err = {0};
    rt_cli cli = {.arena = &arena, .err = &err, .in = {&arena, &err}, .commands = rt_command_table};
    serves_git = rt_words_have(words, RT_STR("--git-bisect")); /* even if parsing fails */
    int code = !parse(&cli, words) || !run(&cli) ? report_failure(&cli)
               : cli.result->ok                  ? EXIT_AGREES
                                                 : EXIT_DISAGREES;
    rt_cli_close(&cli);
    rt_arena_free(&arena);
    return code;
}
