/* Scratch checkouts. Names and paths reach each script as $A and $B, never as its text. */
#include "git/checkout.h"

#include "os/files.h"

enum { MAX_BUILD_LOG_BYTES = 4 << 20 };

static void isolate(rt_arena *arena, rt_words *environment)
{
    static const char *const unset[] = {"GIT_DIR",        "GIT_WORK_TREE",        "GIT_INDEX_FILE",
                                        "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"};
    for (size_t i = 0; i < RT_COUNT(unset); i++)
        rt_words_add(arena, environment, unset[i]);
}

/* Runs in a clone, or with a NULL folder where the user stands. */
static const char *run(const rt_git *git, const char *folder, const char *script, const char *a,
                       const char *b, rt_error *err)
{
    rt_arena *arena = git->arena;
    rt_command command = {.line = script, .folder = folder};
    if (folder)
        isolate(arena, &command.environment);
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

static bool make_clone(const rt_git *git, const char *folder, rt_error *err)
{
    /* Git does not share the objects of a shallow repository unless told twice. The address of the
     * origin is copied because those of submodules may be relative to it, and because a partial
     * clone has files yet to fetch from it. */
    static const char script[] =
        "git clone -q --shared --no-checkout -c core.hooksPath=/dev/null -c gc.auto=0 -- \"$A\" "
        "\"$B\" &&"
        " printf '%s\\n' \"$A/objects\" >\"$B/.git/objects/info/alternates\" &&"
        " if url=$(git --git-dir=\"$A\" config remote.origin.url); then"
        "  git -C \"$B\" config remote.origin.url \"$url\"; "
        " else git -C \"$B\" config remote.origin.url \"${A%/.git}\"; fi &&"
        " for key in promisor partialclonefilter; do"
        "  ! value=$(git --git-dir=\"$A\" config remote.origin.$key) ||"
        "  git -C \"$B\" config remote.origin.$key \"$value\"; done &&"
        " git -C \"$B\" config remote.origin.pushurl /dev/null";
    return run(git, "/", script, git->common, folder, err) ||
           fail(err, RT_ERROR_SYSTEM, "cannot make a scratch clone of the repository");
}

static bool check_out(const rt_git *git, const char *folder, const char *id, bool clean,
                      rt_error *err)
{
    static const char script[] =
        "git checkout -q --force --no-recurse-submodules --detach \"$A\" && if [ \"$B\" ]; then"
        " git clean -q -ffdx; git submodule -q foreach --recursive git clean -q -ffdx || :; fi";
    return run(git, folder, script, id, clean ? "clean" : NULL, err) ||
           fail(err, RT_ERROR_SYSTEM,
                rt_format(git->arena, "cannot check out %s in a scratch clone", id));
}

static bool update_submodules(const rt_git *git, const char *folder, rt_error *err)
{
    /* A submodule that the user has is cloned from there, with no network. */
    static const char script[] =
        "git config -f .gitmodules --name-only --get-regexp '^submodule[.].*[.]path$' |"
        " while read -r key; do name=${key#submodule.}; name=${name%.path};"
        "  [ ! -d \"$A/modules/$name\" ] || git config \"submodule.$name.url\" "
        "\"$A/modules/$name\"; done;"
        " git -c protocol.file.allow=always submodule -q update --init --recursive --force";
    return !rt_path_exists(rt_path_join(git->arena, folder, ".gitmodules")) ||
           run(git, folder, script, git->common, NULL, err) ||
           fail(err, RT_ERROR_SYSTEM, "its submodules cannot be checked out");
}

bool rt_checkout_relocate(const rt_checkout *checkout, rt_arena *arena, const char *id,
                          rt_command *command, rt_error *err)
{
    const char *home = rt_path_real(arena, command->folder ? command->folder : ".");
    if (!home)
        return rt_error_set(err, RT_ERROR_SYSTEM, "cannot find the current folder");
    command->environment = (rt_words){0};
    rt_words_add(arena, &command->environment, rt_format(arena, "RULETRACE_REV=%s", id));
    rt_words_add(arena, &command->environment, rt_format(arena, "RULETRACE_PROJECT=%s", home));
    if (!checkout->git)
        return true;
    isolate(arena, &command->environment);
    const char *inner = rt_path_relative(arena, checkout->git->top, home);
    bool is_outside = strcmp(inner, "..") == 0 || strncmp(inner, "../", 3) == 0;
    if (is_outside)
        return rt_bad_input(err,
                            "the project's folder %s is outside the repository %s, so no checkout "
                            "has a matching one",
                            home, checkout->git->top);
    command->folder = rt_path_join(arena, checkout->folder, inner);
    return rt_folder_make(command->folder, err); /* it may be newer than the revision */
}

RT_MUST_USE static bool ensure_clone(rt_checkout *checkout, rt_error *err)
{
    if (checkout->folder)
        return true;
    const char *scratch = rt_folder_scratch(checkout->git->arena, err);
    const char *folder = scratch ? rt_path_join(checkout->git->arena, scratch, "checkout") : NULL;
    if (!folder || !make_clone(checkout->git, folder, err))
        return false;
    checkout->folder = folder;
    return true;
}

RT_MUST_USE static bool run_build(const rt_checkout *checkout, rt_arena *arena,
                                  const rt_build_request *request, rt_build *build, rt_error *err)
{
    rt_command command = request->command;
    rt_process *process;
    if (!command.line)
        return true;
    if (!rt_checkout_relocate(checkout, arena, request->id, &command, err) ||
        !(process = rt_process_start(&command, err)))
        return false;
    rt_buf log = {0};
    rt_ending ending =
        rt_process_finish(process, request->timeout_ms, &log, &log, MAX_BUILD_LOG_BYTES);
    if (ending.how == RT_STILL_RUNNING) {
        build->status = RT_BUILD_TIMED_OUT;
        build->failure = rt_format(arena, "its build took longer than %g s (--build-timeout)",
                                   (double)request->timeout_ms / 1000);
    } else if (rt_ending_is_failure(ending)) {
        build->status = RT_BUILD_FAILED;
        build->failure = rt_format(arena, "its build %s", rt_ending_describe(arena, ending));
    }
    if (build->failure)
        build->log = rt_str_copy(arena, rt_buf_str(&log));
    rt_buf_free(&log);
    return true;
}

RT_MUST_USE static bool attempt(rt_checkout *checkout, rt_arena *arena,
                                const rt_build_request *request, bool clean, rt_build *build,
                                rt_error *err)
{
    const rt_git *git = checkout->git;
    rt_error missing;
    *build = (rt_build){.is_clean = clean, .attempts = build->attempts + 1};
    if (git &&
        !(ensure_clone(checkout, err) && check_out(git, checkout->folder, request->id, clean, err)))
        return false;
    if (git && !update_submodules(git, checkout->folder, &missing)) {
        build->status = RT_BUILD_FAILED;
        build->failure = rt_format(arena, "%s", missing.text);
        build->log = rt_str_copy(arena, (rt_str){missing.log, missing.log_len});
    } else if (!run_build(checkout, arena, request, build, err))
        return false;
    checkout->is_reusable = build->status == RT_BUILT;
    return true;
}

bool rt_checkout_build(rt_checkout *checkout, rt_arena *arena, const rt_build_request *request,
                       rt_build *build, rt_error *err)
{
    bool clean = request->clean || !checkout->is_reusable || !checkout->git;
    *build = (rt_build){0};
    if (!attempt(checkout, arena, request, clean, build, err))
        return false;
    bool may_be_leftovers = build->status == RT_BUILD_FAILED && !clean;
    return !may_be_leftovers || attempt(checkout, arena, request, true, build, err);
}
