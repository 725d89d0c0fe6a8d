/* `ruletrace report` */
#include "cli/cli.h"

#include "os/files.h"

/* How many results of each command the page shows, newest first. */
static const struct {
    const char *command;
    int64_t count;
} shown[] = {{"check", 12}, {"bisect", 2}, {"replay", 3}, {"diff", 3}};

static const char how_to_keep[] = "check, replay and diff keep their results in a store that --db, "
                                  "or `db:` in ruletrace.yaml, names";

static bool run_report(rt_cli *cli)
{
    const char *path = rt_arg_text(&cli->args, OPT_OUTPUT, "report.html");
    rt_doc page = rt_doc_new(cli->arena), results = rt_doc_list(page, "results");
    rt_doc_text(page, "command", "report");
    if (!rt_cli_list_runs(cli, page))
        return false;
    for (size_t i = 0; i < RT_COUNT(shown); i++)
        if (!rt_store_reports(cli->store, shown[i].command, shown[i].count, results, cli->err))
            return false;
    if (results.value->count == 0 && rt_length(rt_get(page.value, "runs")) == 0)
        return rt_bad_input(cli->err, "%s holds nothing to report\n%s", rt_store_path(cli->store),
                            how_to_keep);
    rt_buf html = {0};
    rt_report_html(&html, page.value, cli->arena);
    rt_doc_text(cli->result, "file", path);
    if (strcmp(path, "-") != 0)
        rt_doc_printf(cli->result, "message", "wrote %s%s%s", path,
                      results.value->count ? "" : ", with runs alone\n",
                      results.value->count ? "" : how_to_keep);
    return rt_file_write(path, rt_buf_finish(&html, cli->arena), cli->err);
}

const rt_cli_command rt_report_command = {
    .name = "report",
    .operands = "",
    .summary = "write an HTML report of what the store holds",
    .description =
        "Writes one self-contained page, report.html unless -o names another: the newest checks\n"
        "as a matrix of cases by engine build, the newest differences and bisects, and the runs.",
    .example = "ruletrace report -o report.html",
    .options = RT_TAKES(OPT_OUTPUT, OPT_DB, OPT_JSON),
    .run = run_report,
    .report = rt_report_message,
};
