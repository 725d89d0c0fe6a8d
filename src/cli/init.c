/* `ruletrace init`: writes the files under tools/templates/, those for all and those for one
 * language. */
#include "cli/cli.h"

#include "core/assets.h"
#include "os/files.h"

#include <sys/stat.h>

typedef struct {
    const char *path;
    rt_str text;
} new_file;

typedef struct {
    new_file *at;
    size_t count;
} new_files;

static void add_template(rt_cli *cli, const char *name, const char *folder, new_files *files)
{
    const char *prefix = rt_format(cli->arena, "tools/templates/%s/", name);
    for (const rt_asset *asset = NULL; (asset = rt_asset_next(prefix, asset));)
        *RT_PUSH(cli->arena, files->at, files->count) =
            (new_file){rt_path_join(cli->arena, folder, asset->path + strlen(prefix)), asset->text};
}

static bool is_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0; /* a link to nothing is in the way too */
}

/* Most folders have this one already, and the project works without ours. */
static bool is_optional(const char *path)
{
    const char *slash = strrchr(path, '/');
    return strcmp(slash ? slash + 1 : path, ".gitignore") == 0;
}

static bool check_room(rt_cli *cli, new_files files)
{
    rt_words taken = {0};
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.at[i].path;
        if (is_taken(path) && !is_optional(path))
            rt_words_add(cli->arena, &taken, path);
        while (strchr(path + 1, '/'))
            if (is_taken(path = rt_path_folder(cli->arena, path)) && !rt_path_is_folder(path))
                rt_words_add_once(cli->arena, &taken, rt_str_of(path));
    }
    return taken.count == 0 ||
           rt_bad_input(
               cli->err,
               "init overwrites nothing, so it wrote nothing; name another folder. In its way: %s",
               rt_words_join(cli->arena, taken, ", "));
}

static bool run_init(rt_cli *cli)
{
    const char *folder = cli->args.operands.count ? cli->args.operands.at[0] : ".";
    const char *language = rt_arg_text(&cli->args, OPT_LANG, "");
    if (!rt_words_have(rt_words_split(cli->arena, rt_str_of(rt_options[OPT_LANG].placeholder), '|'),
                       rt_str_of(language)))
        return rt_bad_input(
            cli->err, "choose a language with --lang %s; any other can follow the protocol's page",
            rt_options[OPT_LANG].placeholder);
    new_files files = {0};
    add_template(cli, language, folder, &files);
    add_template(cli, "all", folder, &files);
    if (!check_room(cli, files))
        return false;

    rt_buf message = {0};
    rt_doc written = rt_doc_list(cli->result, "files");
    bool ok = true;
    for (const new_file *file = files.at; ok && file < files.at + files.count; file++) {
        bool stays = is_taken(file->path);
        ok = stays || (rt_folder_make(rt_path_folder(cli->arena, file->path), cli->err) &&
                       rt_file_write(file->path, file->text, cli->err));
        if (!stays)
            rt_doc_text(written, NULL, file->path);
        rt_buf_printf(&message, "%s %s\n", stays ? "kept " : "wrote", file->path);
    }
    rt_buf_puts(&message, "\nNext:\n");
    if (strcmp(folder, ".") != 0)
        rt_buf_printf(&message, "  cd %s\n", rt_shell_quote(cli->arena, folder));
    rt_buf_puts(&message, "  ruletrace doctor    # tests the adapter\n"
                          "  ruletrace check     # judges it against golden/\n"
                          "  ruletrace record    # stores the traces of corpus/\n"
                          "  ruletrace replay    # after a change to the rule: what differs?\n");
    rt_doc_str(cli->result, "message", rt_buf_finish(&message, cli->arena));
    return ok;
}

const rt_cli_command rt_init_command = {
    .name = "init",
    .operands = "[DIR]",
    .most = 1,
    .summary = "start a project",
    .description = "Writes a working project: the kit, a small engine, golden cases, a corpus,\n"
                   "ruletrace.yaml and a CI job. It overwrites nothing.",
    .example = "ruletrace init my-game --lang python",
    .options = RT_TAKES(OPT_LANG, OPT_JSON),
    .run = run_init,
    .report = rt_report_message,
};
