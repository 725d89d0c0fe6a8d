/* `ruletrace init`: writes the starter project of one language, and the files that all share. */
#include "cli/context.h"

#include "core/assets.h"
#include "os/files.h"
#include "os/process.h"
#include "os/system.h"

static const rt_option lang_option = {
    .name = "lang",
    .kind = RT_TAKES_TEXT,
    .placeholder = "LANG",
    .help = "the engine's: " RT_LANGUAGES,
    .choices = RT_LANGUAGES,
};

typedef struct {
    rt_result head;
    rt_words files; /* that were written */
} rt_init_result;

RT_STRUCT_SCHEMA(rt_init_result,
    RT_RESULT_HEAD(rt_init_result),
    {RT_FIELD(rt_init_result, files)});

typedef struct {
    const char *path;
    rt_str text;
} new_file;

typedef struct {
    new_file *at;
    size_t count;
} new_files;

static void add_starter(rt_cli *cli, const char *prefix, const char *folder, new_files *files)
{
    for (const rt_asset *asset = NULL; (asset = rt_asset_next(prefix, asset));)
        *RT_PUSH(cli->arena, files->at, files->count) =
            (new_file){rt_path_join(cli->arena, folder, asset->path + strlen(prefix)), asset->text};
}

/* Most games have these already, and the project works without ours. */
static bool is_optional(const char *path)
{
    const char *name = rt_path_name(path);
    return strcmp(name, ".gitignore") == 0 || strcmp(name, "project.godot") == 0;
}

RT_MUST_USE static bool check_room(rt_cli *cli, new_files files)
{
    rt_words taken = {0};
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.at[i].path;
        if (rt_path_is_taken(path) && !is_optional(path))
            rt_words_add(cli->arena, &taken, path);
        for (const char *above; strcmp(above = rt_path_folder(cli->arena, path), path) != 0;
             path = above)
            if (rt_path_is_taken(above) && !rt_path_is_folder(above))
                rt_words_add_once(cli->arena, &taken, rt_str_of(above));
    }
    return taken.count == 0 ||
           rt_bad_input(
               cli->err,
               "init overwrites nothing, so it wrote nothing; name another folder. In its way: %s",
               rt_words_join(cli->arena, taken, ", "));
}

static void add_next_steps(rt_cli *cli, const char *folder, rt_buf *message)
{
    static const char *const steps[][2] = {{"doctor", "tests the adapter"},
                                           {"check", "judges it against golden/"},
                                           {"record", "stores the traces of corpus/"},
                                           {"replay", "after a change to the rule: what differs?"}};
    rt_buf_puts(message, "\nNext:\n");
    if (strcmp(folder, ".") != 0)
        rt_buf_printf(message, "  cd %s\n", rt_command_quote(cli->arena, folder));
    for (size_t i = 0; i < RT_COUNT(steps); i++)
        rt_buf_printf(message, "  ruletrace %-9s %s %s\n", steps[i][0],
                      RT_ON_WINDOWS ? "& rem" : "#", steps[i][1]);
    rt_buf_puts(
        message,
        "\nFor the CI job, put a git URL of ruletrace in .github/workflows/ruletrace.yml.\n");
}

static bool run_init(rt_cli *cli, void *result)
{
    rt_init_result *init = result;
    const char *folder = cli->args.operands.count ? cli->args.operands.at[0] : ".";
    const char *language = rt_arg_text(&cli->args, &lang_option, "");
    rt_words languages = rt_words_split(cli->arena, rt_str_of(lang_option.choices), ' ');
    if (!rt_words_have(languages, rt_str_of(language)))
        return rt_bad_input(
            cli->err, "choose a language with --lang %s; any other can follow the protocol's page",
            rt_words_join(cli->arena, languages, "|"));
    new_files files = {0};
    add_starter(cli, rt_format(cli->arena, "kits/%s/starter/", language), folder, &files);
    add_starter(cli, "kits/starter/", folder, &files);
    if (!check_room(cli, files))
        return false;

    rt_buf message = {0};
    bool ok = true;
    for (const new_file *file = files.at; ok && file < files.at + files.count; file++) {
        bool stays = rt_path_is_taken(file->path);
        ok = stays || (rt_folder_make(rt_path_folder(cli->arena, file->path), cli->err) &&
                       rt_file_write(file->path, file->text, cli->err));
        if (!stays)
            rt_words_add(cli->arena, &init->files, file->path);
        rt_buf_printf(&message, "%s %s\n", stays ? "kept " : "wrote", file->path);
    }
    if (ok)
        add_next_steps(cli, folder, &message);
    init->head.message = rt_buf_finish(&message, cli->arena).at;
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
    .options = RT_TAKES(&lang_option, &rt_json_option),
    .schema = &rt_init_result_schema,
    .run = run_init,
};
