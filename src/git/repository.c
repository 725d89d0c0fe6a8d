/* Finding the repository, and running git in it. */
#include "git/repository.h"

#include "os/files.h"

const char *rt_git_ask(const rt_git *git, const char *script, const char *a, const char *b,
                       rt_error *err)
{
    rt_arena *arena = git->arena;
    rt_command command = {.line = script};
    rt_words_add(arena, &command.environment, "GIT_OPTIONAL_LOCKS=0");
    rt_words_add(arena, &command.environment, "GIT_TERMINAL_PROMPT=0");
    rt_words_add(arena, &command.environment, rt_format(arena, "A=%s", a ? a : ""));
    rt_words_add(arena, &command.environment, rt_format(arena, "B=%s", b ? b : ""));
    return rt_process_output(arena, &command, err);
}

/* Replaces the text of a failed script's error, and keeps its log. */
static bool fail(rt_error *err, rt_error_kind kind, const char *message)
{
    size_t log_len = err->log_len;
    rt_error_set(err, kind, "%s", message);
    err->log_len = log_len;
    return false;
}

static const char *take_line(rt_arena *arena, rt_str *rest)
{
    return rt_str_copy(arena, rt_str_take_line(rest)).at;
}

bool rt_git_open(rt_git *git, rt_arena *arena, rt_error *err)
{
    *git = (rt_git){.arena = arena};
    rt_str lines = rt_str_of(
        rt_git_ask(git, "git rev-parse --is-shallow-repository --show-toplevel --git-common-dir",
                   NULL, NULL, err));
    if (lines.len == 0)
        return fail(err, RT_ERROR_INPUT,
                    "bisect needs git, and the current folder must be in a work tree; for released "
                    "builds, use --versions");
    git->is_shallow = strcmp(take_line(arena, &lines), "true") == 0;
    git->top = rt_path_real(arena, take_line(arena, &lines));
    git->common = rt_path_real(arena, take_line(arena, &lines));
    return (git->top && git->common) ||
           rt_error_set(err, RT_ERROR_SYSTEM, "cannot find the repository");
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
