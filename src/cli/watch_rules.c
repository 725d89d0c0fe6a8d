/* No file may match two entries of a watch. */
#include "cli/watch_rules.h"

#include "cli/edit_options.h"
#include "core/table.h"
#include "os/files.h"

/* An entry's name may be just the end of a path. */
static bool is_watched(const rt_table *names, const char *path)
{
    for (const char *end = path; *end; end++)
        if ((end == path || end[-1] == '/') && rt_table_get(names, rt_str_of(end)))
            return true;
    return false;
}

/* A file outside the repository stays where it is. */
RT_MUST_USE static bool move_to_checkout(rt_cli *cli, const char *checkout, rt_words paths)
{
    rt_git git;
    if (!rt_git_open(&git, cli->arena, cli->err))
        return false;
    for (size_t i = 0; i < paths.count; i++) {
        const char *within = rt_git_path_within(&git, paths.at[i]);
        paths.at[i] = within ? rt_path_join(cli->arena, checkout, within) : paths.at[i];
    }
    return true;
}

bool rt_cli_watch_rules(rt_cli *cli, rt_engine *engine)
{
    const char *checkout = engine->from_git.checkout;
    rt_words paths = {0};
    if (rt_engine_is_plain(engine) || strncmp(engine->definition, "ref:", 4) == 0)
        return true;
    if (!rt_rule_files_list(rt_cli_rule_files(cli), &paths, cli->err) ||
        (checkout && !move_to_checkout(cli, checkout, paths)))
        return false;
    rt_watch *watch = engine->watch =
        engine->watch ? engine->watch : RT_NEW(cli->arena, rt_watch, 1);
    watch->arena = cli->arena;
    rt_table names = {.arena = cli->arena};
    RT_FOR_EACH (rt_watched_file, file, watch->files)
        rt_table_put(&names, rt_str_of(file->name))->value = watch;
    for (size_t i = 0; i < paths.count; i++)
        if (!is_watched(&names, paths.at[i]))
            rt_watch_add(watch, paths.at[i])->is_whole = true;
    return true;
}
