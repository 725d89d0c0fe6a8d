/* `ruletrace report` */
#include "cli/context.h"

#include "os/files.h"
#include "report/terminal/parts.h"

#include <stdlib.h>

typedef struct {
    rt_result head;
    const char *file;
} rt_report_result;

RT_STRUCT_SCHEMA(rt_report_result,
    RT_RESULT_HEAD(rt_report_result),
    {RT_FIELD(rt_report_result, file)});

static const char how_to_keep[] = "check, replay and diff keep their results in a store that --db, "
                                  "or `db:` in ruletrace.yaml, names";

/* The stored results of one command, oldest first. */
typedef struct {
    const rt_cli_command *command;
    char *results;
    size_t count;
} section;

typedef RT_ARRAY(section) sections;

/* A damaged result is passed over, so that it does not hide the sound ones. */
RT_MUST_USE static bool load_section(rt_cli *cli, const rt_cli_command *command, section *loaded)
{
    rt_stored_reports reports;
    if (!rt_store_reports(cli->store, cli->arena, command->name, command->history.count, &reports,
                          cli->err))
        return false;
    size_t size = command->schema->size;
    *loaded = (section){command, rt_arena_zeroed(cli->arena, reports.count, size), 0};
    RT_FOR_EACH (rt_stored_report, report, reports) {
        rt_result *result = memset(loaded->results + loaded->count * size, 0, size);
        result->created = report->created;
        loaded->count += rt_value_is(report->document, RT_MAP) &&
                         rt_schema_read(command->schema, report->document, result, cli->arena);
    }
    return true;
}

static int compare_ranks(const void *a, const void *b)
{
    return ((const section *)a)->command->history.rank -
           ((const section *)b)->command->history.rank;
}

RT_MUST_USE static bool load_sections(rt_cli *cli, sections *all)
{
    for (rt_cli_commands command = cli->commands; *command; command++) {
        section loaded = {0};
        if ((*command)->history.count && !load_section(cli, *command, &loaded))
            return false;
        if (loaded.count)
            *RT_PUSH(cli->arena, all->at, all->count) = loaded;
    }
    if (all->count)
        qsort(all->at, all->count, sizeof *all->at, compare_ranks);
    return true;
}

static void write_runs(rt_page *page, rt_runs runs)
{
    rt_page_put(page, "<section><h2>Runs</h2><div class=scroll><table><thead><tr><th>name<th>status"
                      "<th class=number>traces<th>digest<th>created<th>engine<tbody>\n");
    RT_FOR_EACH (rt_run, run, runs)
        rt_page_put(page,
                    "<tr class=item><th>%s<td>%s<td class=number>%d"
                    "<td><code>%s</code><td>%s<td><code>%s</code>\n",
                    run->name, rt_run_status_names[run->status], run->sum.traces,
                    run->status == RT_RUN_INCOMPLETE ? "" : rt_run_digest_text(page->arena, run),
                    run->created, run->engine);
    rt_page_put(page, "</table></div></section>\n");
}

static rt_str write_page(rt_arena *arena, sections all, rt_runs runs)
{
    rt_buf html = {0};
    rt_page page = {.out = &html, .arena = arena};
    rt_page_begin(&page, "report");
    RT_FOR_EACH (section, one, all)
        one->command->html(&page, one->results, one->count);
    if (runs.count)
        write_runs(&page, runs);
    rt_page_end(&page);
    return rt_buf_finish(&html, arena);
}

static bool run_report(rt_cli *cli, void *result)
{
    rt_report_result *report = result;
    rt_runs runs;
    sections all = {0};
    if (!rt_cli_store(cli, RT_STORE_EXISTING) ||
        !rt_store_runs(cli->store, cli->arena, false, &runs, cli->err) || !load_sections(cli, &all))
        return false;
    if (all.count == 0 && runs.count == 0)
        return rt_bad_input(cli->err, "%s holds nothing to report\n%s", rt_store_path(cli->store),
                            how_to_keep);
    const char *path = report->file = rt_arg_text(&cli->args, &rt_output_option, "report.html");
    if (strcmp(path, "-") != 0)
        report->head.message =
            all.count ? rt_format(cli->arena, "wrote %s", path)
                      : rt_format(cli->arena, "wrote %s, with runs alone\n%s", path, how_to_keep);
    return rt_file_write(path, write_page(cli->arena, all, runs), cli->err);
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
    .terminal = rt_text_message,
};
