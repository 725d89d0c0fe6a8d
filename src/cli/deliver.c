/* Trying the outputs, and writing a result to each. */
#include "cli/deliver.h"

#include "git/commit.h"
#include "os/files.h"
#include "os/system.h"
#include "report/ci/formats.h"
#include "report/csv.h"
#include "report/terminal/parts.h"

#include <assert.h>

/* The file need not exist yet. */
static const char *full_path(rt_arena *arena, const char *path)
{
    const char *real = rt_path_real(arena, path);
    const char *folder = real ? NULL : rt_path_real(arena, rt_path_folder(arena, path));
    if (folder)
        return rt_path_join(arena, folder, rt_path_name(path));
    return real ? real : path;
}

static bool is_same_file(rt_cli *cli, const char *path, const char *other)
{
    return path && other && strcmp(full_path(cli->arena, path), full_path(cli->arena, other)) == 0;
}

/* NULL if the project file is broken, which the command will say if it needs the file. */
static const char *store_path(rt_cli *cli)
{
    rt_error broken;
    rt_project project;
    if (rt_arg_given(&cli->args, &rt_db_option))
        return rt_arg_text(&cli->args, &rt_db_option, NULL);
    return rt_project_load(&(rt_reading){cli->arena, &broken}, &project) ? project.db : NULL;
}

RT_MUST_USE static bool check_output(rt_cli *cli, const rt_option *option)
{
    const char *path = rt_arg_text(&cli->args, option, NULL);
    if (!path)
        return true;
    if (is_same_file(cli, path, store_path(cli)))
        return rt_bad_input(cli->err, "--%s would overwrite the store %s", option->name, path);
    if (rt_path_exists(path) && !rt_path_is_folder(path))
        return true; /* it may be a pipe, which must be opened only once */
    rt_output *trial = rt_output_open(path, cli->err);
    bool ok = trial != NULL;
    rt_output_discard(trial);
    return ok;
}

bool rt_cli_check_outputs(rt_cli *cli)
{
    static const rt_option *const reports[] = {&rt_junit_option, &rt_markdown_option,
                                               &rt_html_option, &rt_csv_option};
    for (size_t i = 0; i < RT_COUNT(reports); i++) {
        const char *path = rt_arg_text(&cli->args, reports[i], NULL);
        for (size_t k = 0; k < i; k++)
            if (is_same_file(cli, path, rt_arg_text(&cli->args, reports[k], NULL)))
                return rt_bad_input(cli->err, "--%s and --%s both name %s", reports[k]->name,
                                    reports[i]->name, path);
        if (!check_output(cli, reports[i]))
            return false;
    }
    return check_output(cli, &rt_output_option);
}

/* The commit goes into the store alone, so that the same work prints the same bytes anywhere. */
RT_MUST_USE static bool keep_result(rt_cli *cli)
{
    if (cli->keeps_result == RT_KEEP_NOT)
        return true;
    cli->result->commit = rt_current_commit(cli->arena, NULL);
    const rt_value *document = rt_schema_write(cli->command->schema, cli->result, cli->arena);
    cli->result->commit = NULL;
    return (rt_cli_store(cli, RT_STORE_CREATE) &&
            rt_store_add_report(cli->store, cli->command->name, document, cli->err)) ||
           cli->keeps_result == RT_KEEP_IF_ABLE;
}

RT_MUST_USE static bool print_json(const rt_schema *schema, const void *result, rt_arena *arena,
                                   rt_error *err)
{
    rt_text text = {0};
    rt_json_write(&text.out, rt_schema_write(schema, result, arena));
    rt_buf_putc(&text.out, '\n');
    return rt_text_print(&text, err);
}

RT_MUST_USE static bool print_result(const rt_cli *cli)
{
    if (rt_arg_given(&cli->args, &rt_json_option))
        return print_json(cli->command->schema, cli->result, cli->arena, cli->err);
    rt_text text = rt_text_for_output(cli->arena);
    text.verbose = rt_arg_given(&cli->args, &rt_verbose_option);
    if (cli->command->terminal)
        cli->command->terminal(&text, cli->result);
    return rt_text_print(&text, cli->err);
}

static rt_findings list_findings(const rt_cli *cli, double seconds)
{
    rt_findings findings = rt_findings_new(cli->arena, cli->result, seconds);
    assert(cli->command->findings);
    cli->command->findings(&findings, cli->result);
    return findings;
}

RT_MUST_USE static bool print_annotations(const rt_cli *cli, double seconds)
{
    bool is_on_github = rt_str_is(rt_str_of(rt_environment("GITHUB_ACTIONS")), "true");
    if (!cli->command->findings ||
        !(is_on_github || rt_arg_given(&cli->args, &rt_annotations_option)))
        return true;
    rt_findings findings = list_findings(cli, seconds);
    rt_text text = {0};
    rt_write_annotations(&text.out, &findings);
    if (!rt_arg_given(&cli->args, &rt_json_option))
        return rt_text_print(&text, cli->err);
    rt_text_print_to_errors(&text); /* the JSON must stand alone, and GitHub reads both streams */
    return true;
}

/* Frees the report. A job's summary on GitHub is shared among its steps, so that is added to. */
RT_MUST_USE static bool save_report(rt_cli *cli, const char *path, rt_buf *report)
{
    rt_buf text = {0};
    bool adds =
        is_same_file(cli, path, rt_environment("GITHUB_STEP_SUMMARY")) && rt_path_exists(path);
    bool ok = !adds || rt_file_read(path, RT_MAX_FILE_BYTES, &text, cli->err);
    rt_buf_add(&text, rt_buf_str(report));
    ok = ok && rt_file_write(path, rt_buf_str(&text), cli->err);
    rt_buf_free(report);
    rt_buf_free(&text);
    return ok;
}

RT_MUST_USE static bool save_findings(rt_cli *cli, const rt_option *option,
                                      void (*format)(rt_buf *, const rt_findings *), double seconds)
{
    const char *path = rt_arg_text(&cli->args, option, NULL);
    if (!path)
        return true;
    rt_findings findings = list_findings(cli, seconds);
    rt_buf report = {0};
    format(&report, &findings);
    return save_report(cli, path, &report);
}

RT_MUST_USE static bool save_html(rt_cli *cli)
{
    const char *path = rt_arg_text(&cli->args, &rt_html_option, NULL);
    if (!path)
        return true;
    rt_buf report = {0};
    rt_page page = {.out = &report, .arena = cli->arena};
    assert(cli->command->html);
    rt_page_begin(&page, cli->command->name);
    cli->command->html(&page, cli->result, 1);
    rt_page_end(&page);
    return save_report(cli, path, &report);
}

RT_MUST_USE static bool save_csv(rt_cli *cli)
{
    const char *path = rt_arg_text(&cli->args, &rt_csv_option, NULL);
    if (!path)
        return true;
    rt_buf report = {0};
    assert(cli->command->table);
    rt_write_csv(&report, cli->command->table(cli->arena, cli->result));
    return save_report(cli, path, &report);
}

bool rt_cli_deliver(rt_cli *cli, double seconds)
{
    return keep_result(cli) && print_result(cli) && print_annotations(cli, seconds) &&
           save_findings(cli, &rt_junit_option, rt_write_junit, seconds) &&
           save_findings(cli, &rt_markdown_option, rt_write_markdown, seconds) && save_html(cli) &&
           save_csv(cli);
}

void rt_cli_print_error(const rt_cli *cli)
{
    rt_text text = rt_text_for_errors(cli->arena);
    rt_text_error(&text, cli->err);
    rt_text_print_to_errors(&text);
}

typedef struct {
    rt_result head;
    const char *error;
} rt_failed_result;

RT_STRUCT_SCHEMA(rt_failed_result,
    RT_RESULT_HEAD(rt_failed_result),
    {RT_FIELD(rt_failed_result, error)});

bool rt_cli_print_error_as_json(const rt_cli *cli)
{
    rt_failed_result result = {{.command = cli->command->name}, cli->err->text};
    return print_json(&rt_failed_result_schema, &result, cli->arena, cli->err);
}
