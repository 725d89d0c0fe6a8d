/* `ruletrace runs` */
#include "cli/context.h"

#include "report/results/documents.h"

typedef struct {
    rt_result head;
    rt_runs runs;
} rt_runs_result;

RT_STRUCT_SCHEMA(rt_runs_result,
    RT_RESULT_HEAD(rt_runs_result),
    {RT_ARRAY_OF(rt_runs_result, runs, rt_run)});

static bool run_runs(rt_cli *cli, void *result)
{
    rt_runs_result *list = result;
    if (!rt_cli_store(cli, RT_STORE_EXISTING) ||
        !rt_store_runs(cli->store, cli->arena, false, &list->runs, cli->err))
        return false;
    RT_FOR_EACH (rt_run, run, list->runs)
        if (run->is_damaged)
            rt_cli_note(cli, "the run \"%s\" is damaged; see `ruletrace verify`", run->name);
    return true;
}

static void runs_document(rt_doc *doc, const void *result)
{
    rt_runs_document(doc, ((const rt_runs_result *)result)->runs);
}

const rt_cli_command rt_runs_command = {
    .name = "runs",
    .operands = "",
    .summary = "list the runs in the store",
    .description = "Lists the runs in the store, oldest first.",
    .example = "ruletrace runs --db traces.db",
    .options = RT_TAKES(&rt_db_option, &rt_json_option),
    .schema = &rt_runs_result_schema,
    .run = run_runs,
    .document = runs_document,
};
