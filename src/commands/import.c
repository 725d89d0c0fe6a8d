/* `ruletrace import` */
#include "cli/context.h"

#include "archive/archive.h"
#include "report/results/documents.h"

typedef struct {
    rt_result head;
    rt_run run;
} rt_import_result;

RT_STRUCT_SCHEMA(rt_import_result,
    RT_RESULT_HEAD(rt_import_result),
    {RT_FIELD_OF(rt_import_result, run, rt_run), .flattened = true},
    {RT_FIELD(rt_import_result, run.name), .key = "run"});

static bool run_import(rt_cli *cli, void *result)
{
    rt_import_result *import = result;
    const char *path = cli->args.operands.at[0];
    bool is_piped = strcmp(path, "-") == 0;
    rt_input *input = is_piped ? rt_input_open_standard(cli->err) : rt_input_open(path, cli->err);
    if (!input)
        return false;
    rt_destination to;
    bool ok = rt_cli_destination(cli, &to) && rt_import(input, is_piped ? "standard input" : path,
                                                        to, cli->arena, &import->run, cli->err);
    rt_input_close(input);
    return ok;
}

static void import_document(rt_doc *doc, const void *result)
{
    const rt_import_result *import = result;
    rt_stored_run_document(doc, &import->run);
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
    .options = RT_TAKES(&rt_name_option, &rt_replace_option, &rt_db_option, &rt_json_option),
    .schema = &rt_import_result_schema,
    .run = run_import,
    .document = import_document,
};
