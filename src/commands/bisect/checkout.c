/* Checking out and building. A revision's name reaches the user's commands only in the environment.
 * With versions there is no checkout, and commands run where the user stands. */
#include "commands/bisect/bisection.h"

#include "core/digest.h"
#include "os/files.h"

#include <inttypes.h>

enum { MAX_BUILD_LOG_BYTES = 4 << 20, MAX_NAME_BYTES = 64 };

const char *rt_bisection_scratch(rt_bisection *self)
{
    if (!self->scratch)
        self->scratch = rt_folder_scratch(self->arena, self->err);
    return self->scratch;
}

static const char *log_name(rt_arena *arena, const char *id)
{
    size_t plain = strspn(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-");
    if (!id[plain] && plain <= MAX_NAME_BYTES)
        return rt_format(arena, "%s.log", id);
    return rt_format(arena, "%.*s-%016" PRIx64 ".log", (int)RT_MIN(plain, MAX_NAME_BYTES), id,
                     rt_digest(rt_str_of(id)));
}

void rt_bisection_set_aside(rt_bisection *self, rt_revision *revision, rt_str log)
{
    revision->behaviour = NULL;
    revision->failure = memcpy(RT_NEW(self->arena, rt_error, 1), self->err, sizeof *self->err);
    const char *folder = rt_format(self->arena, "%s.logs", rt_store_path(self->request->store));
    const char *path =
        rt_path_join(self->arena, folder, log_name(self->arena, revision->commit.id));
    rt_error unwritable; /* then the end of the log, in the result, must do */
    if (rt_folder_make(folder, &unwritable) && rt_file_write(path, log, &unwritable))
        revision->log_path = path;
}

/* Moves a command from the user's folder to the same place in the checkout. */
static bool relocate(rt_bisection *self, const char *checkout, const char *id, rt_command *command)
{
    rt_arena *arena = self->arena;
    const char *home = rt_path_real(arena, command->folder ? command->folder : ".");
    if (!home)
        return rt_error_set(self->err, RT_ERROR_SYSTEM, "cannot find the current folder");
    command->environment = (rt_words){0};
    rt_words_add(arena, &command->environment, rt_format(arena, "RULETRACE_REV=%s", id));
    rt_words_add(arena, &command->environment, rt_format(arena, "RULETRACE_PROJECT=%s", home));
    if (!checkout)
        return true;
    rt_git_isolate(arena, &command->environment);
    const char *inner = rt_path_relative(arena, self->git.top, home);
    bool is_outside = strcmp(inner, "..") == 0 || strncmp(inner, "../", 3) == 0;
    if (is_outside)
        return rt_bad_input(self->err,
                            "the project's folder %s is outside the repository %s, so no checkout "
                            "has a matching one",
                            home, self->git.top);
    command->folder = rt_path_join(arena, checkout, inner);
    return rt_folder_make(command->folder, self->err); /* it may be newer than the revision */
}

static bool check_out(rt_bisection *self, rt_checkout *bench, const char *id, bool clean)
{
    if (!bench->folder) {
        const char *scratch = rt_bisection_scratch(self);
        const char *folder =
            scratch ? rt_format(self->arena, "%s/%td", scratch, bench - self->benches) : NULL;
        if (!folder || !rt_git_clone(&self->git, folder, self->err))
            return false;
        bench->folder = folder;
    }
    return rt_git_check_out(&self->git, bench->folder, id, clean, self->err);
}

static bool run_build(rt_bisection *self, rt_revision *revision, const char *checkout,
                      bool *timed_out)
{
    const rt_bisect *request = self->request;
    rt_command build = request->build;
    rt_process *process;
    if (!build.line)
        return true;
    if (!relocate(self, checkout, revision->commit.id, &build) ||
        !(process = rt_process_start(&build, self->err)))
        return false;
    rt_buf log = {0};
    rt_ending ending =
        rt_process_finish(process, request->build_timeout_ms, &log, &log, MAX_BUILD_LOG_BYTES);
    *timed_out = ending.how == RT_STILL_RUNNING;
    if (*timed_out || rt_ending_is_failure(ending)) {
        rt_error_set(self->err, RT_ERROR_INPUT, "its build %s",
                     *timed_out ? rt_format(self->arena, "took longer than %g s (--build-timeout)",
                                            (double)request->build_timeout_ms / 1000)
                                : rt_ending_describe(self->arena, ending));
        rt_error_attach_log(self->err, rt_buf_str(&log));
        rt_bisection_set_aside(self, revision, rt_buf_str(&log));
    }
    rt_buf_free(&log);
    return true;
}

bool rt_bisection_build(rt_bisection *self, rt_revision *revision, int bench_at, bool *clean,
                        rt_engine *engine)
{
    rt_checkout *bench = &self->benches[bench_at];
    bool timed_out = false;
    *clean |= !bench->is_reusable || !self->has_git;
    revision->failure = NULL;
    revision->log_path = NULL;
    self->builds++;
    if (self->has_git && !check_out(self, bench, revision->commit.id, *clean))
        return false;
    if (self->has_git && !rt_git_update_submodules(&self->git, bench->folder, self->err))
        rt_bisection_set_aside(self, revision, (rt_str){self->err->log, self->err->log_len});
    else if (!run_build(self, revision, bench->folder, &timed_out))
        return false;
    bench->is_reusable = !revision->failure;
    if (revision->failure && !*clean && !timed_out) /* the fault may lie in what was left over */
        return rt_bisection_build(self, revision, bench_at, clean, engine);
    *engine = self->request->engine;
    return relocate(self, bench->folder, revision->commit.id, &engine->command);
}
