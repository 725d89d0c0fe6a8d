/* The revision's own project file says how its engine is built and started. What that file lacks,
 * or all if there is none, comes from the work tree's. */
#include "cli/revision.h"

#include "code/rule_files.h"
#include "core/progress.h"
#include "git/checkout.h"
#include "git/work_tree.h"
#include "os/files.h"
#include "run/runner.h"

static const char prefix[] = "git:";

bool rt_revision_is_named(const char *text)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The colon before ENGINE, or NULL. A revision may hold colons, as :/fix and main@{10:30} do. */
static const char *find_separator(const char *text)
{
    const char *colon = strrchr(text, ':');
    return colon > text + strlen(prefix) && !strchr(colon, '}') ? colon : NULL;
}

static const char *revision_in(rt_arena *arena, const char *text)
{
    const char *start = text + strlen(prefix), *end = find_separator(text);
    return end ? rt_format(arena, "%.*s", (int)(end - start), start) : start;
}

/* The names of the engines that are not themselves from git. */
static rt_words own_engines(rt_arena *arena, const rt_project *project)
{
    rt_words names = {0};
    for (size_t i = 0; i < project->engine_names.count; i++)
        if (!rt_revision_is_named(project->engine_commands.at[i]))
            rt_words_add(arena, &names, project->engine_names.at[i]);
    return names;
}

const char *rt_revision_engine_name(rt_reading *in, const rt_project *project, const char *text)
{
    const char *separator = find_separator(text);
    rt_words names = own_engines(in->arena, project);
    if (separator ? rt_words_have(names, rt_str_of(separator + 1)) : names.count == 1)
        return separator ? separator + 1 : names.at[0];
    if (names.count == 0)
        rt_error_set(
            in->err, RT_ERROR_INPUT,
            "%s: there is no engine to build; name one under \"engines\" in ruletrace.yaml", text);
    else
        rt_error_set(in->err, RT_ERROR_INPUT,
                     "%s: write git:REVISION:ENGINE, where ENGINE is one of the project's: %s",
                     text, rt_words_join(in->arena, names, ", "));
    return NULL;
}

/* A project's only engine is the same engine under any name. */
static const char *command_in(rt_arena *arena, const rt_project *then, const rt_project *now,
                              const char *name)
{
    rt_words names = own_engines(arena, then);
    if (names.count == 1 && own_engines(arena, now).count == 1)
        return rt_project_engine(then, names.at[0]);
    return rt_project_engine(rt_words_have(names, rt_str_of(name)) ? then : now, name);
}

RT_MUST_USE static bool build(rt_reading *in, rt_checkout *checkout,
                              const rt_build_request *request)
{
    rt_build result;
    if (!rt_checkout_build(checkout, in->arena, request, &result, in->err))
        return false;
    if (result.status == RT_BUILT)
        return true;
    rt_error_set(in->err, RT_ERROR_INPUT, "%s", result.failure);
    return rt_error_attach_log(in->err, result.log);
}

RT_MUST_USE static bool build_engine(rt_reading *in, const rt_project *project,
                                     const char *revision, const char *name, int64_t timeout_ms,
                                     rt_engine *engine)
{
    rt_git git;
    rt_checkout checkout = {.git = &git, .is_strict = true};
    rt_build_request request = {.timeout_ms = timeout_ms, .clean = true};
    rt_command place = {.folder = project->folder};
    rt_project then;
    if (!rt_git_open(&git, in->arena, in->err) ||
        !(request.id = rt_git_resolve(&git, revision, in->err)) ||
        !build(in, &checkout, &request) ||
        !rt_checkout_relocate(&checkout, in->arena, request.id, &place, in->err) ||
        !rt_project_load_from(in, place.folder, &then))
        return false;

    request.command =
        (rt_command){.line = then.build ? then.build : project->build, .folder = project->folder};
    if (request.command.line && !build(in, &checkout, &request))
        return false;

    engine->from_git.checkout = checkout.folder;
    engine->from_git.revision = request.id;
    engine->from_git.name = name;
    engine->from_git.build = request.command.line;
    engine->definition = command_in(in->arena, &then, project, name);
    engine->command = (rt_command){.line = engine->definition, .folder = project->folder};
    engine->control = engine->command;
    return rt_checkout_relocate(&checkout, in->arena, request.id, &engine->command, in->err) &&
           rt_checkout_relocate_to_empty(&checkout, in->arena, request.id, &engine->control,
                                         in->err);
}

bool rt_revision_build(rt_reading *in, const rt_project *project, int64_t timeout_ms,
                       rt_engine *engine)
{
    const char *text = engine->definition, *name = rt_revision_engine_name(in, project, text);
    if (!name)
        return false;
    rt_progress("building", 0, 0);
    if (!build_engine(in, project, revision_in(in->arena, text), name, timeout_ms, engine))
        return rt_error_prefix(in->err, "%s: ", text);
    if (strstr(engine->definition, "RULETRACE_REV")) /* it finds the revision's build by itself */
        engine->control.line = NULL;
    return true;
}

/* No build reads a page, the project file, the cases or the corpus. */
static const char *first_source(rt_arena *arena, const rt_project *project, rt_words files)
{
    const rt_rule_files rules = rt_rule_files_of(arena, project);
    for (size_t i = 0; i < files.count; i++)
        if (rt_rule_files_judge(&rules, files.at[i]) != RT_HOLDS_NO_RULES)
            return files.at[i];
    return NULL;
}

bool rt_revision_refresh(rt_reading *in, const rt_project *project, const char *old,
                         int64_t timeout_ms, rt_engine *engine, const char **newer)
{
    rt_git git;
    rt_words files = {0};
    const char *id;
    if (!rt_git_open(&git, in->arena, in->err) ||
        !(id = rt_git_resolve(&git, revision_in(in->arena, old), in->err)) ||
        !rt_git_newer_changes(&git, id, &engine->command, &files, in->err))
        return false;
    if (!(*newer = first_source(in->arena, project, files)))
        return true;
    *newer = rt_git_path_within(&git, *newer);
    rt_checkout checkout = {.git = &git, .is_strict = true};
    const rt_build_request request = {
        .id = rt_git_resolve(&git, "HEAD", in->err),
        .command = {.line = project->build, .folder = project->folder},
        .timeout_ms = timeout_ms,
        .takes_changes = true,
        .clean = true};
    rt_progress("building", 0, 0);
    bool ok = request.id && build(in, &checkout, &request) &&
              rt_checkout_relocate(&checkout, in->arena, request.id, &engine->command, in->err);
    engine->from_git.checkout = checkout.folder;
    return ok ||
           rt_error_prefix(
               in->err,
               "%s is newer than the engine `%s`, so a copy of the work tree was to be built: ",
               *newer, engine->label);
}

bool rt_revision_build_work_tree(rt_reading *in, const rt_project *project, int64_t timeout_ms)
{
    const rt_build_request request = {
        .id = "",
        .command = {.line = project->build, .folder = project->folder},
        .timeout_ms = timeout_ms};
    rt_progress("building", 0, 0);
    return build(in, &(rt_checkout){0}, &request) || rt_error_prefix(in->err, "the work tree: ");
}

typedef struct {
    rt_source *source;
    const rt_pool *pool;
    int64_t next, played;
    bool differs;
} verification;

static rt_feed next_scenario(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    verification *self = context;
    rt_error unfit; /* the command itself says so */
    (void)tag;
    while (!self->differs && self->next < self->source->total) {
        if (!rt_source_get(self->source, self->next++, scenario, err))
            return RT_FEED_FAILED;
        if (rt_pool_can_run(self->pool, scenario, &unfit))
            return RT_FEED_SCENARIO;
    }
    return RT_FEED_NOTHING;
}

static bool take_traces(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    verification *self = context;
    (void)tag, (void)err;
    self->played++;
    self->differs |= !rt_trace_same(traces[0], traces[1]);
    return true;
}

bool rt_revision_verify(rt_pool *pool, rt_source *source, rt_error *err)
{
    rt_engine control = *rt_pool_engine(pool);
    if (!control.control.line)
        return true;
    control.command = control.control;
    control.watch = NULL;
    control.log_matches = NULL;
    control.jobs = 1;
    rt_error expected; /* nearly every engine needs its files even to greet */
    rt_runner builds = {.pools = {pool, rt_pool_open(&control, &expected)}};
    if (!builds.pools[1])
        return true;
    verification self = {.source = source, .pool = pool};
    rt_runner_survive_errors(&(rt_runner){.pools = {builds.pools[1]}}, true);
    rt_work_end end = rt_runner_play(&builds, (rt_task){next_scenario, take_traces, &self}, err);
    rt_pool_free(builds.pools[1]);
    if (end == RT_WORK_FAILED)
        return false;
    return self.differs || self.played == 0 ||
           rt_bad_input(err,
                        "%s: `%s` behaves the same in an empty folder as in the checkout, so it "
                        "does not run that revision's code; start the engine by a path from the "
                        "project's folder, and not from an installation",
                        control.label, control.definition);
}
