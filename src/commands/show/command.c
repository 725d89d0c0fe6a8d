/* `ruletrace show` */
#include "cli/context.h"

#include "commands/show/inspect.h"
#include "commands/show/report.h"
#include "core/number.h"

static bool run_show(rt_cli *cli, void *result)
{
    rt_show_result *show = result;
    rt_words operands = cli->args.operands;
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
    .fewest = 1,
    .most = 2,
    .summary = "show a run, or one of its traces",
    .description =
        "Shows how a run was made and what it holds, or the input, draws and outcomes of one\n"
        "of its traces. Traces are numbered from 0.",
    .example = "ruletrace show baseline 42",
    .options = RT_TAKES(&rt_db_option, &rt_json_option),
    .schema = &rt_show_result_schema,
    .run = run_show,
    .terminal = rt_show_terminal,
};
