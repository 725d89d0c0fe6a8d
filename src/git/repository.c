/* Finding the repository, and running git in it. */
#include "git/repository.h"

#include "os/files.h"

void rt_git_isolate(rt_arena *arena, rt_words *environment)
{
    static const char *const unset[] = {"GIT_DIR",        "GIT_WORK_TREE",        "GIT_INDEX_FILE",
                                        "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"};
    for (size_t i = 0; i < RT_COUNT(unset); i++)
        rt_words_add(arena, environment, unset[i]);
}

const char *rt_git_ask(const rt_git *git, const char *script, const char *a, const char *b,
                       rt_error *err)
{
    rt_arena *arena = git->arena;
    rt_command command = {.line = script, .is_for_sh = true};
    if (git->folder) {
        rt_words_add(arena, &command.environment, rt_format(arena, "GIT_DIR=%s", git->folder));
        rt_words_add(arena, &command.environment, rt_format(arena, "GIT_WORK_TREE=%s", git->top));
    }
    if (git->more_objects)
        rt_words_add(arena, &command.environment,
                     rt_format(arena, "GIT_ALTERNATE_OBJECT_DIRECTORIES=%s", git->more_objects));
    rt_words_add(arena, &command.environment, "GIT_OPTIONAL_LOCKS=0");
    rt_words_add(arena, &command.environment, "GIT_TERMINAL_PROMPT=0");
    rt_words_add(arena, &command.environment, rt_format(arena, "A=%s", a ? a : ""));
    rt_words_add(arena, &command.environment, rt_format(arena, "B=%s", b ? b : ""));
    return rt_process_output(arena, &command, err);
}

static const char *take_line(rt_arena *arena, rt_str *rest)
{
    return rt_str_copy(arena, rt_str_take_line(rest)).at;
}

/* A hook gets a GIT_DIR that holds only at the top of the work tree: further down, git would take
 * the current folder for the top. So GIT_DIR counts only if it names another repository than the
 * one that git finds without it. */
static const char find_repository[] =
    "named=$(git rev-parse --absolute-git-dir 2>/dev/null);"
    " found=$(unset GIT_DIR GIT_WORK_TREE; git rev-parse --absolute-git-dir 2>/dev/null);"
    " [ \"${named:-$found}\" != \"$found\" ] || unset GIT_DIR GIT_WORK_TREE;"
    " git rev-parse --is-shallow-repository --show-toplevel --absolute-git-dir";

bool rt_git_open(rt_git *git, rt_arena *arena, rt_error *err)
{
    *git = (rt_git){.arena = arena};
    rt_str lines = rt_str_of(rt_git_ask(git, find_repository, NULL, NULL, err));
    if (lines.len == 0) {
        rt_str log = rt_str_copy(arena, (rt_str){err->log, err->log_len});
        rt_error_set(err, RT_ERROR_INPUT,
                     "this needs git, and the current folder must be in a work tree");
        return rt_error_attach_log(err, log);
    }
    git->is_shallow = strcmp(take_line(arena, &lines), "true") == 0;
    git->top = rt_path_real(arena, take_line(arena, &lines));
    git->folder = rt_path_real(arena, take_line(arena, &lines));
    return (git->top && git->folder) ||
           rt_error_set(err, RT_ERROR_SYSTEM, "cannot find the repository");
}

const char *rt_git_path_within(const rt_git *git, const char *path)
{
    const char *inner = rt_path_relative(git->arena, git->top, path);
    bool is_above = strcmp(inner, "..") == 0 || strncmp(inner, "../", 3) == 0;
    return is_above || rt_path_is_absolute(inner) ? NULL : inner;
}

const char *rt_git_shallow_hint(const rt_git *git)
{
    return git->is_shallow ? "; this is a shallow clone, so fetch the rest of its history with "
                             "`git fetch --unshallow`"
                           : "";
}

const char *rt_git_resolve(const rt_git *git, const char *name, rt_error *err)
{
    const char *id =
        rt_git_ask(git,
                   "id=$(git rev-parse -q --verify --end-of-options \"$A\") && git rev-parse "
                   "-q --verify \"$id^{commit}\"",
                   name, NULL, err);
    if (id && strspn(id, "0123456789abcdef") == strlen(id))
        return id;
    rt_error_set(err, RT_ERROR_INPUT, "unknown revision \"%s\"%s", name, rt_git_shallow_hint(git));
    return NULL;
}
