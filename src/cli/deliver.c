/* Trying the outputs, and writing a result to each. */
#include "cli/deliver.h"

#include "git/commit.h"
#include "os/files.h"
#include "os/system.h"
#include "report/csv.h"
#include "report/formats.h"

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
                                               &rt_html_option, &rt_csv_option, &rt_lcov_option};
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

static rt_doc *document_for(const rt_cli *cli, rt_arena *arena, rt_medium medium)
{
    rt_doc *doc = rt_doc_new(arena, cli->result, medium);
    doc->is_verbose = medium == RT_SCREEN && rt_arg_given(&cli->args, &rt_verbose_option);
    if (cli->command->document)
        cli->command->document(doc, cli->result);
    else
        rt_doc_lines(doc->body, RT_PLAIN, rt_str_of(cli->result->message));
    return doc;
}

RT_MUST_USE static bool print_result(const rt_cli *cli, rt_arena *arena)
{
    if (rt_arg_given(&cli->args, &rt_json_option))
        return print_json(cli->command->schema, cli->result, arena, cli->err);
    rt_text text = rt_text_for_output();
    rt_write_terminal(&text, document_for(cli, arena, RT_SCREEN));
    return rt_text_print(&text, cli->err);
}

static bool wants_annotations(const rt_cli *cli)
{
    bool is_on_github = rt_str_is(rt_str_of(rt_environment("GITHUB_ACTIONS")), "true");
    for (rt_options option = cli->command->options; *option; option++)
        if (*option == &rt_annotations_option)
            return is_on_github || rt_arg_given(&cli->args, *option);
    return false;
}

RT_MUST_USE static bool print_annotations(const rt_cli *cli, rt_arena *arena)
{
    rt_text text = {0};
    rt_write_annotations(&text.out, document_for(cli, arena, RT_CI));
    if (!rt_arg_given(&cli->args, &rt_json_option))
        return rt_text_print(&text, cli->err);
    rt_text_print_to_errors(&text); /* the JSON must stand alone, and GitHub reads both streams */
    return true;
}

/* Frees the report. A job's summary on GitHub is shared among its steps, so that is added to. */
RT_MUST_USE static bool save_report(rt_cli *cli, const char *path, rt_buf *report)
{
    rt_buf both = {0};
    bool adds =
        is_same_file(cli, path, rt_environment("GITHUB_STEP_SUMMARY")) && rt_path_exists(path);
    bool ok = !adds || rt_file_read(path, RT_MAX_FILE_BYTES, &both, cli->err);
    if (adds)
        rt_buf_add(&both, rt_buf_str(report));
    ok = ok && rt_file_write(path, rt_buf_str(adds ? &both : report), cli->err);
    rt_buf_free(report);
    rt_buf_free(&both);
    return ok;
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
    static const struct {
        const rt_option *option;
        rt_medium medium;
        void (*write)(rt_buf *out, const rt_doc *doc);
    } files[] = {{&rt_junit_option, RT_CI, rt_write_junit},
                 {&rt_markdown_option, RT_CI, rt_write_markdown},
                 {&rt_html_option, RT_PAGE, rt_write_html}};
    rt_arena arena = {0};
    bool ok = keep_result(cli) && print_result(cli, &arena) &&
              (!wants_annotations(cli) || print_annotations(cli, &arena));
    for (size_t i = 0; ok && i < RT_COUNT(files); i++) {
        const char *path = rt_arg_text(&cli->args, files[i].option, NULL);
        if (!path)
            continue;
        rt_arena_free(&arena); /* so that only one document is held at a time */
        rt_doc *doc = document_for(cli, &arena, files[i].medium);
        rt_buf report = {0};
        doc->seconds = seconds;
        files[i].write(&report, doc);
        ok = save_report(cli, path, &report);
    }
    rt_arena_free(&arena);
    return ok && save_csv(cli);
}

void rt_cli_print_error(const rt_cli *cli)
{
    const rt_error *err = cli->err;
    rt_doc *doc = rt_doc_new(cli->arena, NULL, RT_SCREEN);
    rt_doc_explain(rt_doc_line(doc->body, RT_BAD, "ruletrace: "), RT_PLAIN, rt_str_of(err->text),
                   (rt_str){err->log, err->log_len});
    rt_text text = rt_text_for_errors();
    rt_write_terminal(&text, doc);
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
