/* Where a result goes: the store, standard output, and the files that options name. */
#include "cli/cli.h"

#include "git/commit.h"
#include "os/files.h"

#include <stdlib.h>
#include <unistd.h>

static const struct {
    rt_option_id option;
    void (*write)(rt_buf *out, const rt_value *result, rt_arena *arena);
} report_files[] = {
    {OPT_JUNIT, rt_report_junit}, {OPT_MARKDOWN, rt_report_markdown}, {OPT_HTML, rt_report_html}};

/* The file need not exist yet. */
static const char *full_path(rt_arena *arena, const char *path)
{
    const char *real = rt_path_real(arena, path), *slash = strrchr(path, '/');
    const char *folder = real ? NULL : rt_path_real(arena, rt_path_folder(arena, path));
    if (folder)
        return rt_path_join(arena, folder, slash ? slash + 1 : path);
    return real ? real : path;
}

static bool is_same_file(rt_cli *cli, const char *path, const char *other)
{
    return path && other && strcmp(full_path(cli->arena, path), full_path(cli->arena, other)) == 0;
}

static bool check_output(rt_cli *cli, rt_option_id id)
{
    const char *path = rt_arg_text(&cli->args, id, NULL);

    if (!path)
        return true;
    if (is_same_file(cli, path,
                     rt_arg_text(&cli->args, OPT_DB, rt_cli_project(cli) ? cli->project.db : NULL)))
        return rt_bad_input(cli->err, "--%s would overwrite the store %s", rt_options[id].name,
                            path);
    if (rt_path_exists(path) && !rt_path_is_folder(path))
        return true; /* it may be a pipe, which must be opened only once */
    rt_output *trial = rt_output_open(path, cli->err);
    bool ok = trial != NULL;
    rt_output_discard(trial);
    return ok;
}

bool rt_cli_check_outputs(rt_cli *cli)
{
    for (size_t i = 0; i < RT_COUNT(report_files); i++) {
        rt_option_id id = report_files[i].option;
        const char *path = rt_arg_text(&cli->args, id, NULL);
        for (size_t k = 0; k < i; k++)
            if (is_same_file(cli, path, rt_arg_text(&cli->args, report_files[k].option, NULL)))
                return rt_bad_input(cli->err, "--%s and --%s both name %s",
                                    rt_options[report_files[k].option].name, rt_options[id].name,
                                    path);
        if (!check_output(cli, id))
            return false;
    }
    return check_output(cli, OPT_OUTPUT);
}

static bool write_report_file(rt_cli *cli, size_t index)
{
    const char *path = rt_arg_text(&cli->args, report_files[index].option, NULL);
    if (!path)
        return true;
    rt_buf report = {0}, text = {0};
    report_files[index].write(&report, cli->result.value, cli->arena);
    bool adds = is_same_file(cli, path, getenv("GITHUB_STEP_SUMMARY")) && rt_path_exists(path);
    bool ok = !adds || rt_file_read(path, RT_MAX_FILE_BYTES, &text, cli->err);
    rt_buf_add(&text, rt_buf_str(&report));
    ok = ok && rt_file_write(path, rt_buf_str(&text), cli->err);
    rt_buf_free(&report);
    rt_buf_free(&text);
    return ok;
}

static bool wants_annotations(const rt_cli *cli)
{
    const rt_option_id *id = cli->command->options;
    while (*id && *id != OPT_ANNOTATIONS)
        id++;
    return *id && (rt_arg_given(&cli->args, OPT_ANNOTATIONS) ||
                   rt_str_is(rt_str_of(getenv("GITHUB_ACTIONS")), "true"));
}

/* Standard output is for the JSON alone when that is asked for; GitHub reads both streams. */
static void print_annotations(rt_cli *cli)
{
    rt_text text = {0};
    rt_report_annotations(&text.out, cli->result.value, cli->arena);
    rt_text_flush(&text, rt_arg_given(&cli->args, OPT_JSON) ? STDERR_FILENO : STDOUT_FILENO);
}

bool rt_cli_print(rt_cli *cli)
{
    rt_text text = rt_text_for(STDOUT_FILENO, cli->arena);
    if (rt_arg_given(&cli->args, OPT_JSON)) {
        rt_json_write(&text.out, cli->result.value);
        rt_buf_putc(&text.out, '\n');
    } else if (cli->command->report) {
        rt_doc_bool(cli->result, "verbose", rt_arg_given(&cli->args, OPT_VERBOSE));
        cli->command->report(&text, cli->result.value);
    }
    return rt_text_flush(&text, STDOUT_FILENO) ||
           rt_error_set(cli->err, RT_ERROR_SYSTEM, "cannot write the output");
}

static bool keep_result(rt_cli *cli)
{
    rt_doc kept = rt_doc_new(cli->arena);
    const rt_value *result = cli->result.value;
    for (size_t i = 0; i < result->count; i++)
        rt_map_append(cli->arena, kept.value, result->members[i].key, result->members[i].value);
    rt_note_commit(kept, NULL);
    return (rt_cli_store(cli, RT_STORE_CREATE) &&
            rt_store_add_report(cli->store, kept.value, cli->err)) ||
           cli->keeps_result == RT_KEEP_IF_ABLE;
}

bool rt_cli_deliver(rt_cli *cli, double seconds)
{
    if ((cli->keeps_result && !keep_result(cli)) || !rt_cli_print(cli))
        return false;
    if (wants_annotations(cli))
        print_annotations(cli);
    rt_doc_real(cli->result, "seconds",
                seconds); /* only now, so that the same work prints the same bytes */
    for (size_t i = 0; i < RT_COUNT(report_files); i++)
        if (!write_report_file(cli, i))
            return false;
    return true;
}
