/* `ruletrace export`, `import`, `merge` and `verify` */
#include "cli/cli.h"

#include "archive/archive.h"

static bool run_export(rt_cli *cli)
{
    const char *path = rt_arg_text(&cli->args, OPT_OUTPUT, "-");
    bool is_printed = strcmp(path, "-") == 0;
    if (is_printed && rt_arg_given(&cli->args, OPT_JSON))
        return rt_bad_input(
            cli->err,
            "export prints JSON Lines as it is; --json describes an export to a file, with -o");
    const rt_run *run = rt_cli_run(cli, cli->args.operands.at[0], false);
    if (!run || !rt_export(cli->store, run, path, cli->err))
        return false;
    rt_run_describe(run, cli->result);
    if (!is_printed)
        rt_doc_printf(cli->result, "message", "wrote %s trace%s to %s",
                      rt_thousands(cli->arena, run->sum.traces), rt_plural(run->sum.traces), path);
    return true;
}

const rt_cli_command rt_export_command = {
    .name = "export",
    .operands = "RUN",
    .fewest = 1,
    .most = 1,
    .summary = "write a run as JSON Lines",
    .description =
        "Writes a complete run or shard as JSON Lines, with nothing lost: a header, and then a\n"
        "line for each trace. The same run always gives the same bytes.",
    .example = "ruletrace export baseline | gzip >baseline.jsonl.gz",
    .options = RT_TAKES(OPT_OUTPUT, OPT_DB, OPT_JSON),
    .run = run_export,
    .report = rt_report_message,
};

static bool open_destination(rt_cli *cli, rt_destination *to)
{
    *to = (rt_destination){.name = rt_arg_text(&cli->args, OPT_NAME, NULL),
                           .replace = rt_arg_given(&cli->args, OPT_REPLACE)};
    return (!to->name || rt_cli_run_name(cli, to->name)) &&
           (to->store = rt_cli_store(cli, RT_STORE_CREATE));
}

static bool run_import(rt_cli *cli)
{
    const char *path = cli->args.operands.at[0];
    bool is_piped = strcmp(path, "-") == 0;
    rt_input *input = is_piped ? rt_input_open_standard(cli->err) : rt_input_open(path, cli->err);
    if (!input)
        return false;
    rt_destination to;
    bool ok = open_destination(cli, &to) &&
              rt_import(input, is_piped ? "standard input" : path, to, cli->result, cli->err);
    rt_input_close(input);
    return ok;
}

const rt_cli_command rt_import_command = {
    .name = "import",
    .operands = "FILE",
    .fewest = 1,
    .most = 1,
    .summary = "store an export, or traces from real play",
    .description =
        "Reads JSON Lines from a file, or from standard input if FILE is -. They are an export,\n"
        "or traces that a game logged, whose draws replay then forces. If a line is bad,\n"
        "nothing is kept.",
    .example = "ruletrace import playtest.jsonl --name playtest",
    .options = RT_TAKES(OPT_NAME, OPT_REPLACE, OPT_DB, OPT_JSON),
    .run = run_import,
    .report = rt_report_record,
};

static bool run_merge(rt_cli *cli)
{
    rt_destination to;
    return open_destination(cli, &to) &&
           rt_merge(cli->args.operands, rt_arg_text(&cli->args, OPT_RUN, NULL), to, cli->result,
                    cli->err);
}

const rt_cli_command rt_merge_command = {
    .name = "merge",
    .operands = "STORE...",
    .fewest = 1,
    .most = SIZE_MAX,
    .summary = "join the shards of a run",
    .description =
        "Joins the shards in these stores, in any order, into the run that one machine would\n"
        "have made. All must be there, and from the same corpus, seed and engine.",
    .example = "ruletrace merge shards/*.db --db traces.db",
    .options = RT_TAKES(OPT_RUN, OPT_NAME, OPT_REPLACE, OPT_DB, OPT_JSON),
    .run = run_merge,
    .report = rt_report_record,
};

static bool run_verify(rt_cli *cli)
{
    return rt_cli_store(cli, RT_STORE_EXISTING) &&
           rt_verify(cli->store, cli->args.operands, cli->result, cli->err);
}

const rt_cli_command rt_verify_command = {
    .name = "verify",
    .operands = "[RUN...]",
    .most = SIZE_MAX,
    .summary = "recompute every digest in the store",
    .description =
        "Recomputes the digest of every trace and run, or of those named, and has SQLite check\n"
        "the file. It names whatever is damaged, and then exits with 1.",
    .example = "ruletrace verify --db traces.db",
    .options = RT_TAKES(OPT_DB, OPT_JSON),
    .run = run_verify,
    .report = rt_report_verify,
};
