/* `ruletrace report` */
#include "cli/context.h"

#include "os/files.h"
#include "report/formats.h"
#include "report/results/documents.h"

typedef struct {
    rt_result head;
    const char *file;
} rt_report_result;

RT_STRUCT_SCHEMA(rt_report_result,
    RT_RESULT_HEAD(rt_report_result),
    {RT_FIELD(rt_report_result, file)});

static const char how_to_keep[] = "check, replay and diff keep their results in a store that --db, "
                                  "or `db:` in ruletrace.yaml, names";

/* Puts a new document at the top of the page. */
static rt_doc *prepend(rt_doc *page, const rt_result *result)
{
    rt_doc *doc = rt_doc_new(page->arena, result, RT_PAGE);
    doc->next = page->next;
    page->next = doc;
    return doc;
}

/* A damaged result is passed over, so that it does not hide the sound ones. */
RT_MUST_USE static bool add_results(rt_cli *cli, const rt_cli_command *command, rt_doc *page)
{
    rt_stored_reports reports;
    if (!rt_store_reports(cli->store, cli->arena, command->name, command->history.count, &reports,
                          cli->err))
        return false;
    RT_FOR_EACH (rt_stored_report, report, reports) {
        rt_result *result = rt_arena_zeroed(cli->arena, 1, command->schema->size);
        result->created = report->created;
        if (rt_value_is(report->document, RT_MAP) &&
            rt_schema_read(command->schema, report->document, result, cli->arena))
            command->document(prepend(page, result), result);
    }
    return true;
}

static bool run_report(rt_cli *cli, void *result)
{
    rt_report_result *report = result;
    rt_runs runs;
    if (!rt_cli_store(cli, RT_STORE_EXISTING) ||
        !rt_store_runs(cli->store, cli->arena, false, &runs, cli->err))
        return false;
    rt_doc *page = rt_doc_new(cli->arena, &report->head, RT_PAGE);
    if (runs.count)
        rt_runs_document(prepend(page, &report->head), runs);
    const rt_doc *runs_alone = page->next;
    for (int rank = RT_LAST_RANK; rank > 0; rank--)
        for (rt_cli_commands command = cli->commands; *command; command++)
            if ((*command)->history.rank == rank && !add_results(cli, *command, page))
                return false;
    if (!page->next)
        return rt_bad_input(cli->err, "%s holds nothing to report\n%s", rt_store_path(cli->store),
                            how_to_keep);
    const char *path = report->file = rt_arg_text(&cli->args, &rt_output_option, "report.html");
    if (strcmp(path, "-") != 0)
        report->head.message =
            page->next != runs_alone
                ? rt_format(cli->arena, "wrote %s", path)
                : rt_format(cli->arena, "wrote %s, with runs alone\n%s", path, how_to_keep);
    rt_buf html = {0};
    rt_write_html(&html, page);
    bool ok = rt_file_write(path, rt_buf_str(&html), cli->err);
    rt_buf_free(&html);
    return ok;
}

const rt_cli_command rt_report_command = {
    .name = "report",
    .operands = "",
    .summary = "write an HTML report of what the store holds",
    .description =
        "Writes one self-contained page, report.html unless -o names another: the newest checks\n"
        "as a matrix of cases by engine build, the newest differences and bisects, and the runs.",
    .example = "ruletrace report -o report.html",
    .options = RT_TAKES(&rt_output_option, &rt_db_option, &rt_json_option),
    .schema = &rt_report_result_schema,
    .run = run_report,
};
