/* git/checkout.h does the building. This adds what the user is told of it. */
#include "jobs/bisect/builder.h"

#include "core/digest.h"
#include "os/clock.h"
#include "os/files.h"

#include <inttypes.h>

enum { SHORT_ID = 10, MAX_NAME_BYTES = 64 };

const char *rt_builder_name(const rt_builder *builder, const rt_revision *revision)
{
    const rt_commit *commit = &revision->commit;
    return builder->git
               ? rt_format(builder->arena, "%.*s (%.50s)", SHORT_ID, commit->id, commit->subject)
               : commit->id;
}

void rt_builder_announce(const rt_builder *builder, const char *doing, const rt_revision *revision,
                         size_t left)
{
    builder->request->announce(doing, rt_builder_name(builder, revision), (int64_t)left,
                               (double)(rt_clock_us() - builder->began_us) / 1e6);
}

static const char *log_name(rt_arena *arena, const char *id)
{
    size_t plain = strspn(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-");
    if (!id[plain] && plain <= MAX_NAME_BYTES)
        return rt_format(arena, "%s.log", id);
    return rt_format(arena, "%.*s-%016" PRIx64 ".log", (int)RT_MIN(plain, MAX_NAME_BYTES), id,
                     rt_digest(rt_str_of(id)));
}

void rt_builder_set_aside(rt_builder *builder, rt_revision *revision, const rt_error *failure,
                          rt_str log)
{
    rt_arena *arena = builder->arena;
    const char *folder = rt_format(arena, "%s.logs", rt_store_path(builder->request->store));
    const char *path = rt_path_join(arena, folder, log_name(arena, revision->commit.id));
    rt_error unwritable; /* then the reason, in the result, must do */
    revision->failure = memcpy(RT_NEW(arena, rt_error, 1), failure, sizeof *failure);
    if (rt_folder_make(folder, &unwritable) && rt_file_write(path, log, &unwritable))
        revision->log_path = path;
}

bool rt_builder_build(rt_builder *builder, rt_revision *revision, int checkout, bool clean,
                      rt_built *built, rt_error *err)
{
    rt_checkout *place = &builder->places[checkout].checkout;
    rt_build_request request = {.id = revision->commit.id,
                                .command = builder->request->build,
                                .timeout_ms = builder->request->build_timeout_ms,
                                .clean = clean};
    rt_build build;
    place->git = builder->git;
    if (!rt_checkout_build(place, builder->arena, &request, &build, err))
        return false;
    builder->builds += build.attempts;
    revision->failure = NULL;
    revision->log_path = NULL;
    if (build.status != RT_BUILT) {
        rt_error failure;
        rt_error_set(&failure, RT_ERROR_INPUT, "%s", build.failure);
        rt_error_attach_log(&failure, build.log);
        rt_builder_set_aside(builder, revision, &failure, build.log);
    }
    *built = (rt_built){build.is_clean, builder->request->engine, place->folder};
    if (!rt_checkout_relocate(place, builder->arena, request.id, &built->engine.command, err))
        return false;
    /* Versions share one folder, where any build may unmake the last. */
    bool lasts = clean && !revision->failure && (builder->git || !request.command.line);
    builder->places[checkout].id = lasts ? request.id : NULL;
    builder->places[checkout].built = *built;
    return true;
}

bool rt_builder_holds(const rt_builder *builder, const rt_revision *revision, int checkout)
{
    const char *id = builder->places[checkout].id;
    return id && strcmp(id, revision->commit.id) == 0;
}

bool rt_builder_provide(rt_builder *builder, rt_revision *revision, int checkout, rt_built *built,
                        rt_error *err)
{
    *built = builder->places[checkout].built;
    return rt_builder_holds(builder, revision, checkout) ||
           rt_builder_build(builder, revision, checkout, true, built, err);
}

void rt_builder_swap(rt_builder *builder, int checkout, int other)
{
    const rt_build_place first = builder->places[checkout];
    builder->places[checkout] = builder->places[other];
    builder->places[other] = first;
}

const char *rt_builder_scratch_file(rt_builder *builder, const char *name, rt_error *err)
{
    if (!builder->scratch && !(builder->scratch = rt_folder_scratch(builder->arena, err)))
        return NULL;
    return rt_path_join(builder->arena, builder->scratch, name);
}
