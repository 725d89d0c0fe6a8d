/* `ruletrace delete` */
#include "cli/context.h"

typedef struct {
    rt_result head;
    const char *run;
} rt_delete_result;

RT_STRUCT_SCHEMA(rt_delete_result,
    RT_RESULT_HEAD(rt_delete_result),
    {RT_FIELD(rt_delete_result, run)});

static bool run_delete(rt_cli *cli, void *result)
{
    rt_delete_result *deleted = result;
    deleted->run = cli->args.operands.at[0];
    deleted->head.message = rt_format(cli->arena, "deleted the run \"%s\"", deleted->run);
    return rt_cli_store(cli, RT_STORE_EXISTING) &&
           rt_store_delete(cli->store, deleted->run, cli->err);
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
    .options = RT_TAKES(&rt_db_option, &rt_json_option),
    .schema = &rt_delete_result_schema,
    .run = run_delete,
};
