/* Building a revision, and keeping the log of one that is unusable. */
#include "commands/bisect/bisection.h"

#include "core/digest.h"
#include "os/files.h"

#include <inttypes.h>

enum { MAX_NAME_BYTES = 64 };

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

bool rt_bisection_build(rt_bisection *self, rt_revision *revision, int checkout_at, bool *clean,
                        rt_engine *engine)
{
    rt_checkout *checkout = &self->benches[checkout_at];
    rt_build_request request = {.id = revision->commit.id,
                                .command = self->request->build,
                                .timeout_ms = self->request->build_timeout_ms,
                                .clean = *clean};
    rt_build build;
    checkout->git = self->has_git ? &self->git : NULL;
    if (!rt_checkout_build(checkout, self->arena, &request, &build, self->err))
        return false;
    self->builds += build.attempts;
    *clean = build.is_clean;
    revision->failure = NULL;
    revision->log_path = NULL;
    if (build.status != RT_BUILT) {
        rt_error_set(self->err, RT_ERROR_INPUT, "%s", build.failure);
        rt_error_attach_log(self->err, build.log);
        rt_bisection_set_aside(self, revision, build.log);
    }
    *engine = self->request->engine;
    return rt_checkout_relocate(checkout, self->arena, request.id, &engine->command, self->err);
}
