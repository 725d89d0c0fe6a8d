/* `ruletrace runs` */
#include "cli/context.h"

#include "report/terminal/parts.h"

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

static void put_runs(rt_text *text, const void *result)
{
    const rt_runs_result *list = result;
    rt_arena *arena = text->arena;
    if (list->runs.count == 0) {
        rt_text_line(text, RT_PLAIN, "no runs");
        return;
    }
    rt_words cells = {0};
    RT_ADD_ROW(arena, &cells, "name", "status", "traces", "digest", "created", "engine");
    RT_FOR_EACH (rt_run, run, list->runs)
        RT_ADD_ROW(arena, &cells, run->name, rt_run_status_names[run->status],
                   rt_thousands(arena, run->sum.traces), rt_run_digest_text(arena, run),
                   run->created, run->engine);
    rt_text_table(text, "", "llrlll", cells);
    rt_text_notes(text, RT_BAD, &list->head);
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
    .terminal = put_runs,
};
