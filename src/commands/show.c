/* `ruletrace show` */
#include "cli/context.h"

#include "core/number.h"
#include "input/expression.h"
#include "jobs/show/inspect.h"
#include "jobs/show/search.h"
#include "report/results/documents.h"

enum { LISTED_MATCHES = 20 };

static const rt_option where_option = {
    .name = "where",
    .kind = RT_TAKES_TEXT,
    .placeholder = "EXPR",
    .help = "list the games in which this holds at some step",
};

static const rt_option rule_option = {
    .name = "rule",
    .kind = RT_TAKES_TEXT,
    .placeholder = "RULE",
    .help = "with --where: search only the games of this rule",
};

RT_MUST_USE static bool run_search(rt_cli *cli, rt_show_result *show)
{
    const rt_args *args = &cli->args;
    if (args->operands.count > 1)
        return rt_bad_input(cli->err, "--where searches a whole run, so it takes no NUMBER");
    bool lists_all = rt_arg_given(args, &rt_json_option) || rt_arg_given(args, &rt_verbose_option);
    const rt_game_query query = {
        rt_option_expression(&cli->in, "--where", rt_arg_text(args, &where_option, ""), RT_A_TEST),
        rt_arg_text(args, &rule_option, NULL), lists_all ? SIZE_MAX : LISTED_MATCHES};
    const rt_run *run =
        query.where ? rt_cli_run(cli, args->operands.count ? args->operands.at[0] : NULL, false)
                    : NULL;
    if (!run || !(show->search = rt_search_games(cli->store, run, &query, cli->arena, cli->err)))
        return false;
    rt_words lists = rt_expr_free_lists(cli->arena, query.where);
    if (lists.count)
        rt_cli_note(cli, "%s means every item; for any one of them, write some (...)", lists.at[0]);
    if (run->status == RT_RUN_INCOMPLETE)
        rt_cli_note(cli, "the run is incomplete");
    return true;
}

static bool run_show(rt_cli *cli, void *result)
{
    rt_show_result *show = result;
    rt_words operands = cli->args.operands;
    if (rt_arg_given(&cli->args, &where_option))
        return run_search(cli, show);
    if (rt_arg_given(&cli->args, &rule_option))
        return rt_bad_input(cli->err, "--rule needs --where");
    if (operands.count == 0)
        return rt_bad_input(cli->err, "too few arguments; usage: ruletrace show RUN [NUMBER]");
    uint64_t number = 0;
    if (operands.count > 1 &&
        (!rt_number_read_unsigned(rt_str_of(operands.at[1]), 10, &number) || number > INT64_MAX))
        return rt_bad_input(cli->err, "\"%s\" is not the number of a trace", operands.at[1]);
    const rt_run *run = rt_cli_run(cli, operands.at[0], false);
    if (run && operands.count > 1)
        show->trace = rt_inspect_trace(cli->store, run, (int64_t)number, cli->arena, cli->err);
    else if (run)
        show->run = rt_inspect_run(cli->store, run, cli->arena, cli->err);
    return show->trace || show->run;
}

const rt_cli_command rt_show_command = {
    .name = "show",
    .operands = "RUN [NUMBER]",
    .most = 2,
    .summary = "show a run or one of its traces, or search its games",
    .description =
        "Shows how a run was made and what it holds, or the moves, notes, draws and outcomes\n"
        "of one of its traces. Traces are numbered from 0. --where searches the run, which is\n"
        "then the newest by default.",
    .example = "ruletrace show baseline 42",
    .options =
        RT_TAKES(&where_option, &rule_option, &rt_db_option, &rt_verbose_option, &rt_json_option),
    .schema = &rt_show_result_schema,
    .run = run_show,
    .document = rt_show_document,
};
