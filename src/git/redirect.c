/* Search paths are rewritten here. What pip installed is left to sitecustomize.py, and output
 * folders to outputs.c. */
#include "git/redirect.h"

#include "core/assets.h"
#include "git/outputs.h"
#include "os/files.h"
#include "os/system.h"

typedef struct {
    const char *name;
    char separator;
} search_path;

enum { USUAL = RT_PATH_LIST_SEPARATOR };

static const search_path search_paths[] = {
    {"PATH", USUAL},      {"LD_LIBRARY_PATH", USUAL}, {"PYTHONPATH", USUAL}, {"NODE_PATH", USUAL},
    {"CLASSPATH", USUAL}, {"MONO_PATH", USUAL},       {"RUBYLIB", USUAL},    {"PERL5LIB", USUAL},
    {"LUA_PATH", ';'},    {"LUA_CPATH", ';'}};

static const char *python_folder(rt_arena *arena, const char *scratch)
{
    return rt_path_join(arena, scratch, "python");
}

bool rt_redirect_prepare(rt_arena *arena, const char *scratch, rt_error *err)
{
    const char *folder = python_folder(arena, scratch);
    return rt_folder_make(folder, err) &&
           rt_file_write(rt_path_join(arena, folder, "sitecustomize.py"),
                         rt_asset_next("src/git/sitecustomize.py", NULL)->text, err) &&
           rt_outputs_prepare(arena, scratch, err);
}

static bool is_in_any(rt_words folders, const char *path)
{
    for (size_t i = 0; i < folders.count; i++) {
        size_t len = strlen(folders.at[i]);
        len -= strchr("/\\", folders.at[i][len - 1]) != NULL;
        if (strncmp(path, folders.at[i], len) == 0 && strchr("/\\", path[len]))
            return true;
    }
    return false;
}

/* What the checkout lacks is likely a tool or a dependency, such as .venv/bin, and so is kept. */
static const char *redirect_entry(const rt_redirection *how, rt_arena *arena, const char *entry,
                                  rt_words outputs, bool keeps_missing)
{
    if (!rt_path_is_absolute(entry))
        return entry;
    const char *pattern = strpbrk(entry, "?*"); /* as in Lua's and Java's paths */
    const char *start = pattern ? rt_format(arena, "%.*s", (int)(pattern - entry), entry) : entry;
    const char *real = rt_path_real(arena, start);
    if (!(real && rt_git_path_within(how->git, real)) && !is_in_any(outputs, start))
        return entry;
    if (keeps_missing && !rt_path_exists(rt_output_within(how, arena, how->checkout, start)))
        return entry;
    const char *moved = rt_output_within(how, arena, how->target, start);
    return rt_path_for_shell(arena, pattern ? rt_path_join(arena, moved, pattern) : moved);
}

bool rt_redirect(const rt_redirection *how, rt_arena *arena, rt_words *environment, rt_error *err)
{
    rt_words outputs = {0};
    if (!rt_outputs_redirect(how, arena, environment, &outputs, err))
        return false;
    for (const search_path *path = search_paths; path < search_paths + RT_COUNT(search_paths);
         path++) {
        const char separator[] = {path->separator, '\0'}, *rest = rt_environment(path->name);
        bool keeps_missing = !how->is_strict || strcmp(path->name, "PATH") == 0;
        rt_words entries = {0};
        if (strcmp(path->name, "PYTHONPATH") == 0)
            rt_words_add(arena, &entries, python_folder(arena, how->scratch));
        for (rest = rest && *rest ? rest : NULL; rest;) { /* empty entries have a meaning */
            size_t len = strcspn(rest, separator);
            const char *entry = rt_str_copy(arena, (rt_str){rest, len}).at;
            rt_words_add(arena, &entries,
                         redirect_entry(how, arena, entry, outputs, keeps_missing));
            rest = rest[len] ? rest + len + 1 : NULL;
        }
        if (entries.count)
            rt_words_add(
                arena, environment,
                rt_format(arena, "%s=%s", path->name, rt_words_join(arena, entries, separator)));
    }
    rt_words_add(arena, environment, rt_format(arena, "RULETRACE_WORK_TREE=%s", how->git->top));
    rt_words_add(arena, environment, rt_format(arena, "RULETRACE_CHECKOUT=%s", how->target));
    return true;
}
