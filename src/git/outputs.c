/* A folder in the work tree becomes the same folder in the checkout. Any other keeps its whole path
 * below one folder of the checkout, so that folders stay nested as they were, and a clean build
 * finds none of them. */
#include "git/outputs.h"

#include "core/assets.h"
#include "os/files.h"
#include "os/system.h"

static const char own_folder[] = ".ruletrace-output";

/* Each is also looked for in capitals, since MSBuild takes its names in any case. */
static const char output_names[] =
    "CARGO_TARGET_DIR CARGO_BUILD_TARGET_DIR CARGO_BUILD_BUILD_DIR "
    "ArtifactsPath BaseOutputPath OutputPath OutDir PublishDir BaseIntermediateOutputPath "
    "IntermediateOutputPath MSBuildProjectExtensionsPath "
    "ORG_GRADLE_PROJECT_buildDir buildDir buildDirectory project.build.directory "
    "BUILD_DIR OUT_DIR OUTPUT_DIR TARGET_DIR OBJ_DIR OBJDIR DESTDIR KBUILD_OUTPUT MAKEOBJDIR "
    "MAKEOBJDIRPREFIX GOBIN PYTHONPYCACHEPREFIX";

/* These hold words such as BUILD_DIR=/x and -DbuildDirectory=/x. */
static const char *const option_lists[] = {"MAKEFLAGS", "MAVEN_ARGS", "MAVEN_OPTS", "GRADLE_OPTS"};

typedef struct {
    const rt_redirection *how;
    rt_arena *arena;
    rt_words *environment, *replaced;
    rt_words made;
} mover;

const char *rt_output_within(const rt_redirection *how, rt_arena *arena, const char *root,
                             const char *path)
{
    const char *real = rt_path_real(arena, path);
    const char *inner = rt_git_path_within(how->git, real ? real : path);
    if (inner) /* MSBuild needs the slash at the end */
        return rt_format(arena, "%s/%s%s", root, inner,
                         strchr("/\\", path[strlen(path) - 1]) ? "/" : "");
    size_t drive = path[0] && path[1] == ':' ? strlen("C:") : 0;
    return rt_format(arena, "%s/%s%s", root, own_folder, path + drive);
}

/* Whether a relative path leads out of the scratch folder, from a folder in the checkout. */
static bool leaves_scratch(const mover *self, const char *folder, const char *path)
{
    size_t depth = 0;
    for (const char *at = folder + strlen(self->how->scratch); *at; at++)
        depth += at[0] == '/' && at[1] && strcmp(at, "/.") != 0;
    for (; strncmp(path, "..", 2) == 0 && strspn(path + 2, "/\\"); path += strlen("../"))
        if (depth-- == 0)
            return true;
    return false;
}

/* The folder to use in place of `path`, as seen from `folder`; or NULL if that one will do. */
static const char *replacement(mover *self, const char *name, const char *folder, const char *path)
{
    const char *target = self->how->target, *own;
    if (rt_path_is_absolute(path)) {
        own = rt_output_within(self->how, self->arena, target, path);
        rt_words_add(self->arena, self->replaced, path);
    } else if (!folder || leaves_scratch(self, folder, path)) {
        own = rt_format(self->arena, "%s/%s/%s/", target, own_folder, name);
    } else {
        return NULL;
    }
    rt_words_add(self->arena, &self->made, own);
    return rt_path_for_shell(self->arena, own);
}

static void set(mover *self, const char *name, const char *value)
{
    if (value)
        rt_words_add(self->arena, self->environment, rt_format(self->arena, "%s=%s", name, value));
}

static const char *working_folder(const mover *self)
{
    return rt_path_join(self->arena, self->how->checkout, self->how->inner);
}

static rt_words all_output_names(rt_arena *arena)
{
    rt_words names = rt_words_split(arena, rt_str_of(output_names), ' ');
    for (size_t i = 0, count = names.count; i < count; i++)
        rt_words_add_once(arena, &names, rt_str_of(rt_upper_case(arena, rt_str_of(names.at[i]))));
    return names;
}

/* A backslash keeps a space within a word, as in MAKEFLAGS. */
static const char *redirect_options(mover *self, rt_words names, const char *rest)
{
    rt_buf out = {0};
    while (*rest) {
        size_t len = 0;
        while (rest[len] && (rest[len] != ' ' || (len && rest[len - 1] == '\\')))
            len++;
        const char *word = rt_str_copy(self->arena, (rt_str){rest, len}).at;
        const char *name = word + (word[0] == '-' && word[1] ? strlen("-D") : 0);
        rt_str key = {name, strcspn(name, "=")};
        const char *own = name[key.len] && rt_words_have(names, key)
                              ? replacement(self, rt_str_copy(self->arena, key).at,
                                            working_folder(self), name + key.len + 1)
                              : NULL;
        rt_buf_printf(&out, "%.*s%s%s", (int)(own ? (size_t)(name - word) + key.len + 1 : len),
                      word, own ? own : "", rest[len] ? " " : "");
        rest += len + (rest[len] != '\0');
    }
    return rt_buf_finish(&out, self->arena).at;
}

/* `mvn install` would replace the user's build in the local repository. Since 3.9, Maven can still
 * read what it needs from there. */
static const char *with_own_maven_repository(const mover *self, const char *options)
{
    static const char option[] = "-Dmaven.repo.local=";
    const char *named = strstr(options, option),
               *home = rt_environment(RT_ON_WINDOWS ? "USERPROFILE" : "HOME");
    const char *usual =
        named ? rt_format(self->arena, "%.*s", (int)strcspn(named + strlen(option), " "),
                          named + strlen(option))
              : rt_format(self->arena, "%s/.m2/repository", home ? home : "");
    return rt_format(self->arena, "%s %s%s/maven -Dmaven.repo.local.tail=%s", options, option,
                     self->how->scratch, usual);
}

/* The quoted value of the first `KEY =` that is in no comment; or NULL. */
static const char *toml_value(rt_arena *arena, rt_str rest, const char *key)
{
    while (rest.len) {
        const char *line = rt_str_copy(arena, rt_str_take_line(&rest)).at, *at = strstr(line, key);
        if (!at || strcspn(line, "#") < (size_t)(at - line))
            continue;
        at += strlen(key) + strspn(at + strlen(key), "\"' \t");
        if (*at++ != '=')
            continue;
        at += strspn(at, " \t");
        if (*at == '"' || *at == '\'')
            return rt_str_copy(arena, (rt_str){at + 1, strcspn(at + 1, (char[]){*at, '\0'})}).at;
    }
    return NULL;
}

static const char *cargo_setting_in(rt_arena *arena, const char *folder, const char *key)
{
    static const char *const names[] = {"config", "config.toml"};
    rt_buf text = {0};
    rt_error absent; /* or unreadable, which Cargo will say */
    const char *value = NULL;
    for (size_t i = 0; i < RT_COUNT(names) && !value; i++, text.len = 0)
        if (rt_file_read(rt_path_join(arena, folder, names[i]), RT_MAX_FILE_BYTES, &text, &absent))
            value = toml_value(arena, rt_buf_str(&text), key);
    rt_buf_free(&text);
    return value;
}

/* Cargo takes the nearest .cargo folder at or above its own that has the setting, and then that in
 * its home. The variable outranks them all. */
static void redirect_cargo_setting(mover *self, const char *key, const char *variable)
{
    rt_arena *arena = self->arena;
    const char *value = NULL, *folder = working_folder(self), *below = NULL;
    if (rt_environment(variable))
        return;
    while (!value && (!below || strlen(folder) < strlen(below))) {
        value = cargo_setting_in(arena, rt_path_join(arena, folder, ".cargo"), key);
        folder = rt_path_folder(arena, below = folder);
    }
    bool is_committed = value && strlen(below) >= strlen(self->how->checkout);
    const char *home = rt_environment("CARGO_HOME"),
               *user = rt_environment(RT_ON_WINDOWS ? "USERPROFILE" : "HOME");
    if (!value && (home || user))
        value = cargo_setting_in(arena, home ? home : rt_path_join(arena, user, ".cargo"), key);
    if (value && !strstr(value, "{workspace-root}"))
        set(self, variable,
            replacement(self, variable, is_committed && value[0] != '{' ? below : NULL, value));
}

/* outputs.props does the same for what project files say. MSBuild imports no file twice, so each
 * of these hooks has a copy, under its own name. */
static const char *const msbuild_hooks[] = {"CustomAfterDirectoryBuildProps",
                                            "CustomBeforeMicrosoftCommonTargets"};

bool rt_outputs_prepare(rt_arena *arena, const char *scratch, rt_error *err)
{
    for (size_t i = 0; i < RT_COUNT(msbuild_hooks); i++)
        if (!rt_file_write(rt_path_join(arena, scratch, msbuild_hooks[i]),
                           rt_asset_next("src/git/outputs.props", NULL)->text, err))
            return false;
    return true;
}

static void redirect_msbuild(mover *self)
{
    for (size_t i = 0; i < RT_COUNT(msbuild_hooks); i++)
        if (!rt_environment(msbuild_hooks[i]))
            set(self, msbuild_hooks[i],
                rt_path_join(self->arena, self->how->scratch, msbuild_hooks[i]));
    set(self, "RULETRACE_OUTPUT", rt_path_join(self->arena, self->how->target, own_folder));
}

bool rt_outputs_redirect(const rt_redirection *how, rt_arena *arena, rt_words *environment,
                         rt_words *replaced, rt_error *err)
{
    mover self = {.how = how, .arena = arena, .environment = environment, .replaced = replaced};
    const rt_words names = all_output_names(arena);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = rt_environment(names.at[i]);
        if (path)
            set(&self, names.at[i], replacement(&self, names.at[i], working_folder(&self), path));
    }
    for (size_t i = 0; i < RT_COUNT(option_lists); i++) {
        const char *options = rt_environment(option_lists[i]);
        options = options ? redirect_options(&self, names, options) : NULL;
        if (how->installs_with_maven && strcmp(option_lists[i], "MAVEN_OPTS") == 0)
            options = with_own_maven_repository(&self, options ? options : "");
        set(&self, option_lists[i], options);
    }
    redirect_cargo_setting(&self, "target-dir", "CARGO_BUILD_TARGET_DIR");
    redirect_cargo_setting(&self, "build-dir", "CARGO_BUILD_BUILD_DIR");
    redirect_msbuild(&self);
    for (size_t i = 0; i < self.made.count; i++)
        if (!rt_folder_make(self.made.at[i], err))
            return false;
    return true;
}
