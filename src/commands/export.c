/* `ruletrace export` */
#include "cli/context.h"

#include "archive/archive.h"

typedef struct {
    rt_result head;
    rt_run run;
} rt_export_result;

RT_STRUCT_SCHEMA(rt_export_result,
    RT_RESULT_HEAD(rt_export_result),
    {RT_FIELD_OF(rt_export_result, run, rt_run), .flattened = true});

static bool run_export(rt_cli *cli, void *result)
{
    rt_export_result *export = result;
    const char *path = rt_arg_text(&cli->args, &rt_output_option, "-");
    bool is_printed = strcmp(path, "-") == 0;
    if (is_printed && rt_arg_given(&cli->args, &rt_json_option))
        return rt_bad_input(
            cli->err,
            "export prints JSON Lines as it is; --json describes an export to a file, with -o");
    const rt_run *run = rt_cli_run(cli, cli->args.operands.at[0], false);
    if (!run || !rt_export(cli->store, run, path, cli->err))
        return false;
    export->run = *run;
    if (!is_printed)
        export->head.message =
            rt_format(cli->arena, "wrote %s trace%s to %s",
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
    .options = RT_TAKES(&rt_output_option, &rt_db_option, &rt_json_option),
    .schema = &rt_export_result_schema,
    .run = run_export,
};
