/* A word of the command that is a file which git does not track is taken for a build's product. */
#include "git/work_tree.h"

#include "os/files.h"

/* A changed submodule is listed as its folder, which `find` then searches. */
static const char script[] =
    "set -f; cd \"$A\" || exit\n"
    "B=${B#tcp:}\n"
    "for word in $(printf %s \"${B#exec:}\" | tr '\"\\047;:=' '     '); do\n"
    "    case $word in /*) continue ;; esac\n"
    "    [ -e \"$word\" ] && tracked=$(git ls-files -- \"$word\" 2>/dev/null) || continue\n"
    "    [ -z \"$tracked\" ] || continue\n"
    "    (product=$PWD/$word && cd \"$GIT_WORK_TREE\" &&\n"
    "        git -c core.quotePath=false diff-index --name-only $commit | while read -r path; do\n"
    "            [ ! -e \"$path\" ] || find \"./$path\" -type f -newer \"$product\" | cut -c3-\n"
    "        done)\n"
    "done";

bool rt_git_newer_changes(const rt_git *git, const char *id, const rt_command *command,
                          rt_words *paths, rt_error *err)
{
    const char *output = rt_git_ask(git, rt_format(git->arena, "commit=%s\n%s", id, script),
                                    command->folder, command->line, err);
    rt_words names = rt_words_split(git->arena, rt_str_of(output), '\n');
    for (size_t i = 0; i < names.count; i++)
        rt_words_add(git->arena, paths, rt_path_join(git->arena, git->top, names.at[i]));
    return output != NULL;
}
