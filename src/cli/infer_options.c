/* A game that is undecided is no evidence against a commit, so it stops `git bisect`. */
#include "cli/infer_options.h"

#include "jobs/infer/infer.h"
#include "os/interrupt.h"
#include "report/results/documents.h"

#include <inttypes.h>

const rt_option rt_infer_option = {
    .name = "infer",
    .kind = RT_TAKES_NOTHING,
    .help = "find the dice and choices that the log leaves out",
};

const rt_option rt_accept_option = {
    .name = "accept",
    .kind = RT_TAKES_TEXT,
    .placeholder = "NEWRUN",
    .help = "store the engine's behaviour as a new run",
};

RT_MUST_USE static bool refuse_other_options(rt_cli *cli, const rt_run *run)
{
    const rt_option *const others[] = {&rt_allow_option, RT_MEASURE_OPTIONS};
    for (size_t i = 0; i < RT_COUNT(others); i++)
        if (rt_arg_given(&cli->args, others[i]))
            return rt_bad_input(cli->err, "--%s does not go with --infer", others[i]->name);
    const char *accepted = rt_arg_text(&cli->args, &rt_accept_option, NULL);
    if (accepted && strcmp(accepted, run->name) == 0)
        return rt_bad_input(
            cli->err, "--accept keeps the log, so it needs another name than \"%s\"", accepted);
    return !accepted || rt_cli_check_run_name(cli, accepted);
}

static void add_repeat_commands(rt_cli *cli, rt_inference *result)
{
    rt_options repeated =
        RT_OPTIONS(&rt_infer_option, &rt_engine_option, RT_COMPARING_OPTIONS, &rt_effort_option,
                   &rt_db_option, &rt_isolate_option, &rt_timeout_option);
    rt_command_line command = rt_args_repeat(cli->arena, cli->command->name, &cli->args, repeated);
    for (size_t i = 0; i < result->games.count; i++) {
        rt_inferred_game *game = &result->games.at[i];
        if (game->verdict != RT_POSSIBLE)
            game->again = rt_format(cli->arena, "%s --number %" PRId64 "%s", command.start,
                                    game->number, command.end);
    }
}

RT_MUST_USE static bool require_finding(rt_cli *cli, const rt_inference *result)
{
    return result->head.ok || rt_inference_has_finding(result) ||
           rt_bad_input(cli->err, "the log cannot tell good from bad: %s",
                        rt_inference_summary(cli->arena, result));
}

bool rt_cli_infer(rt_cli *cli, const rt_diff *replay)
{
    rt_infer infer = {.store = cli->store,
                      .run = replay->sides[RT_BEFORE].run,
                      .pool = replay->sides[RT_AFTER].pool,
                      .compare_options = replay->compare_options,
                      .effort = replay->effort,
                      .deadline_us = replay->deadline_us,
                      .accepted = rt_arg_text(&cli->args, &rt_accept_option, NULL),
                      .replaces = rt_arg_given(&cli->args, &rt_replace_option),
                      .casebook = replay->casebook};
    rt_cli_command *command = RT_NEW(cli->arena, rt_cli_command, 1);
    *command = *cli->command;
    command->schema = &rt_inference_schema;
    command->document = rt_inference_document;
    cli->command = command;
    rt_inference *result = RT_NEW(cli->arena, rt_inference, 1);
    result->head = *cli->result;
    cli->result = &result->head;
    if (!refuse_other_options(cli, infer.run) || !rt_cli_part(cli, &infer.shard) ||
        !rt_cli_verify_revisions(cli))
        return false;

    rt_interrupt_catch(true);
    bool ok = rt_infer_run(&infer, cli->arena, result, cli->err);
    rt_interrupt_catch(false);
    add_repeat_commands(cli, result);
    return ok && (!rt_arg_given(&cli->args, &rt_git_bisect_option) || require_finding(cli, result));
}
