/* `ruletrace merge` */
#include "cli/context.h"

#include "archive/archive.h"
#include "report/results/documents.h"

typedef struct {
    rt_result head;
    rt_merged merged;
} rt_merge_result;

RT_STRUCT_SCHEMA(rt_merge_result,
    RT_RESULT_HEAD(rt_merge_result),
    {RT_FIELD_OF(rt_merge_result, merged.run, rt_run), .flattened = true},
    {RT_FIELD(rt_merge_result, merged.run.name), .key = "run"},
    {RT_FIELD(rt_merge_result, merged.shards), .key = "shards"});

static bool run_merge(rt_cli *cli, void *result)
{
    rt_merge_result *merge = result;
    rt_destination to;
    return rt_cli_destination(cli, &to) &&
           rt_merge(cli->args.operands, rt_arg_text(&cli->args, &rt_run_option, NULL), to,
                    cli->arena, &merge->merged, cli->err);
}

static void merge_document(rt_doc *doc, const void *result)
{
    const rt_merge_result *merge = result;
    rt_stored_run_document(doc, &merge->merged.run);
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
    .options = RT_TAKES(&rt_run_option, &rt_name_option, &rt_replace_option, &rt_db_option,
                        &rt_json_option),
    .schema = &rt_merge_result_schema,
    .run = run_merge,
    .document = merge_document,
};
