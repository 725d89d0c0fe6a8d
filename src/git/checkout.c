/* The git commands are in checkout.sh. Names and paths reach it in the environment. */
#include "git/checkout.h"

#include "core/assets.h"
#include "git/redirect.h"
#include "os/files.h"

enum { MAX_BUILD_LOG_BYTES = 4 << 20, EXIT_NO_SUBMODULE = 3 };

static void set(rt_arena *arena, rt_command *command, const char *name, const char *value)
{
    rt_words_add(arena, &command->environment, rt_format(arena, "%s=%s", name, value));
}

RT_MUST_USE static bool relocate(const rt_checkout *checkout, rt_arena *arena, const char *id,
                                 const char *target, rt_command *command, rt_error *err)
{
    const char *home = rt_path_real(arena, command->folder ? command->folder : ".");
    if (!home)
        return rt_error_set(err, RT_ERROR_SYSTEM, "cannot find the current folder");
    command->environment = (rt_words){0};
    set(arena, command, "RULETRACE_REV", id);
    set(arena, command, "RULETRACE_PROJECT", rt_path_for_shell(arena, home));
    if (!checkout->git)
        return true;
    const char *inner = rt_git_path_within(checkout->git, home);
    if (!inner)
        return rt_bad_input(err,
                            "the project's folder %s is outside the repository %s, so no checkout "
                            "has a matching one",
                            home, checkout->git->top);
    rt_git_isolate(arena, &command->environment);
    rt_redirection how = {checkout->git,
                          checkout->scratch,
                          checkout->folder,
                          target,
                          inner,
                          checkout->is_strict,
                          checkout->installs_with_maven};
    command->folder = rt_path_join(arena, target, inner);
    return rt_redirect(&how, arena, &command->environment, err) &&
           rt_folder_make(command->folder, err); /* it may be newer than the revision */
}

bool rt_checkout_relocate(const rt_checkout *checkout, rt_arena *arena, const char *id,
                          rt_command *command, rt_error *err)
{
    return relocate(checkout, arena, id, checkout->folder, command, err);
}

bool rt_checkout_relocate_to_empty(const rt_checkout *checkout, rt_arena *arena, const char *id,
                                   rt_command *command, rt_error *err)
{
    const char *empty = rt_path_join(arena, checkout->scratch, "empty");
    return relocate(checkout, arena, id, empty, command, err);
}

RT_MUST_USE static bool make_scratch(rt_checkout *checkout, rt_error *err)
{
    rt_arena *arena = checkout->git->arena;
    const char *scratch = rt_folder_scratch(arena, err);
    if (!scratch || !rt_redirect_prepare(arena, scratch, err))
        return false;
    checkout->scratch = scratch;
    checkout->folder = rt_path_join(arena, scratch, "checkout");
    return true;
}

/* Keeps the log, in the arena, unless the command succeeds. */
RT_MUST_USE static bool run(const rt_command *command, int64_t timeout_ms, rt_arena *arena,
                            rt_ending *ending, rt_str *log, rt_error *err)
{
    rt_process *process = rt_process_start(command, err);
    if (!process)
        return false;
    rt_buf output = {0};
    *ending = rt_process_finish(process, timeout_ms, &output, &output, MAX_BUILD_LOG_BYTES);
    if (ending->how != RT_EXITED || ending->code != 0)
        *log = rt_str_copy(arena, rt_buf_str(&output));
    rt_buf_free(&output);
    return true;
}

RT_MUST_USE static bool check_out(rt_checkout *checkout, rt_arena *arena,
                                  const rt_build_request *request, rt_build *build, rt_error *err)
{
    const char *id = request->id;
    if (!checkout->folder && !make_scratch(checkout, err))
        return false;
    rt_command script = {.line = rt_asset_next("src/git/checkout.sh", NULL)->text.at,
                         .is_for_sh = true};
    rt_git_isolate(arena, &script.environment);
    set(arena, &script, "GIT_TERMINAL_PROMPT", "0");
    set(arena, &script, "GIT_FOLDER", checkout->git->folder);
    set(arena, &script, "TOP", checkout->git->top);
    set(arena, &script, "FOLDER", checkout->folder);
    set(arena, &script, "COMMIT", id);
    set(arena, &script, "CLEAN", build->is_clean ? "yes" : "");
    set(arena, &script, "CHANGES", request->takes_changes ? "yes" : "");
    rt_ending ending;
    if (!run(&script, INT32_MAX, arena, &ending, &build->log, err))
        return false;
    if (ending.how == RT_EXITED && ending.code == EXIT_NO_SUBMODULE) {
        build->status = RT_BUILD_FAILED;
        build->failure = "its submodules cannot be checked out";
    } else if (ending.how != RT_EXITED || ending.code != 0) {
        rt_error_set(err, RT_ERROR_SYSTEM, "cannot check out %s in a scratch clone", id);
        return rt_error_attach_log(err, build->log);
    }
    return true;
}

/* Nothing is written through a link, which may lead to a file of the user's. */
RT_MUST_USE static bool replace_files(const rt_checkout *checkout, rt_arena *arena,
                                      const rt_build_request *request, rt_error *err)
{
    RT_FOR_EACH (rt_replaced_file, file, request->replaced) {
        const char *path = rt_path_join(arena, checkout->folder, file->name), *present = path;
        while (!rt_path_is_taken(present))
            present = rt_path_folder(arena, present);
        if (rt_str_is(rt_str_of(rt_path_real(arena, present)), present) &&
            !rt_path_is_folder(path) &&
            !(rt_folder_make(rt_path_folder(arena, path), err) &&
              rt_file_write(path, file->text, err)))
            return false;
    }
    return true;
}

RT_MUST_USE static bool run_build(const rt_checkout *checkout, rt_arena *arena,
                                  const rt_build_request *request, rt_build *build, rt_error *err)
{
    rt_command command = request->command;
    rt_ending ending;
    if (!rt_checkout_relocate(checkout, arena, request->id, &command, err) ||
        !run(&command, request->timeout_ms, arena, &ending, &build->log, err))
        return false;
    if (ending.how == RT_STILL_RUNNING) {
        build->status = RT_BUILD_TIMED_OUT;
        build->failure = rt_format(arena, "its build took longer than %g s (--build-timeout)",
                                   (double)request->timeout_ms / 1000);
    } else if (rt_ending_is_failure(ending)) {
        build->status = RT_BUILD_FAILED;
        build->failure = rt_format(arena, "its build %s", rt_ending_describe(arena, ending));
    }
    return true;
}

RT_MUST_USE static bool attempt(rt_checkout *checkout, rt_arena *arena,
                                const rt_build_request *request, bool clean, rt_build *build,
                                rt_error *err)
{
    *build = (rt_build){.is_clean = clean, .attempts = build->attempts + 1};
    if (checkout->git && !(check_out(checkout, arena, request, build, err) &&
                           replace_files(checkout, arena, request, err)))
        return false;
    if (build->status == RT_BUILT && request->command.line &&
        !run_build(checkout, arena, request, build, err))
        return false;
    checkout->is_reusable = build->status == RT_BUILT;
    return true;
}

bool rt_checkout_build(rt_checkout *checkout, rt_arena *arena, const rt_build_request *request,
                       rt_build *build, rt_error *err)
{
    bool clean = request->clean || !checkout->is_reusable || !checkout->git;
    const char *maven = request->command.line ? strstr(request->command.line, "mvn") : NULL;
    checkout->installs_with_maven = maven && strstr(maven, " install");
    *build = (rt_build){0};
    if (!attempt(checkout, arena, request, clean, build, err))
        return false;
    bool may_be_leftovers = build->status == RT_BUILD_FAILED && !clean;
    return !may_be_leftovers || attempt(checkout, arena, request, true, build, err);
}
