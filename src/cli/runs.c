/* `ruletrace runs`, `show` and `delete` */
#include "cli/cli.h"

#include "commands/show/inspect.h"
#include "core/number.h"

bool rt_cli_list_runs(rt_cli *cli, rt_doc doc)
{
    rt_runs runs;
    if (!rt_cli_store(cli, RT_STORE_EXISTING) ||
        !rt_store_runs(cli->store, cli->arena, false, &runs, cli->err))
        return false;
    rt_doc list = rt_doc_list(doc, "runs");
    for (size_t i = 0; i < runs.count; i++)
        rt_run_describe(&runs.at[i], rt_doc_map(list, NULL));
    return true;
}

static bool run_runs(rt_cli *cli)
{
    return rt_cli_list_runs(cli, cli->result);
}

const rt_cli_command rt_runs_command = {
    .name = "runs",
    .operands = "",
    .summary = "list the runs in the store",
    .description = "Lists the runs in the store, oldest first.",
    .example = "ruletrace runs --db traces.db",
    .options = RT_TAKES(OPT_DB, OPT_JSON),
    .run = run_runs,
    .report = rt_report_runs,
};

static bool run_show(rt_cli *cli)
{
    rt_words operands = cli->args.operands;
    uint64_t number = 0;
    if (operands.count > 1 &&
        (!rt_number_read_unsigned(rt_str_of(operands.at[1]), 10, &number) || number > INT64_MAX))
        return rt_bad_input(cli->err, "\"%s\" is not the number of a trace", operands.at[1]);
    const rt_run *run = rt_cli_run(cli, operands.at[0], false);
    return run && (operands.count > 1
                       ? rt_inspect_trace(cli->store, run, (int64_t)number, cli->result, cli->err)
                       : rt_inspect_run(cli->store, run, cli->result, cli->err));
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
    .options = RT_TAKES(OPT_DB, OPT_JSON),
    .run = run_show,
    .report = rt_report_show,
};

static bool run_delete(rt_cli *cli)
{
    const char *name = cli->args.operands.at[0];
    rt_doc_text(cli->result, "run", name);
    rt_doc_printf(cli->result, "message", "deleted the run \"%s\"", name);
    return rt_cli_store(cli, RT_STORE_EXISTING) && rt_store_delete(cli->store, name, cli->err);
}

const rt_cli_command rt_delete_command = {
    .name = "delete",
    .operands = "RUN",
    .fewest = 1,
    .most = 1,
    .summary = "delete a run",
    .description =
        "Deletes a run. Later runs use the room that it leaves; SQLite's VACUUM shrinks the file.",
    .example = "ruletrace delete old-baseline",
    .options = RT_TAKES(OPT_DB, OPT_JSON),
    .run = run_delete,
    .report = rt_report_message,
};
