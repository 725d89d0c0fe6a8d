/* Search paths are rewritten here. What pip installed is left to sitecustomize.py. */
#include "git/redirect.h"

#include "core/assets.h"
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
                         rt_asset_next("src/git/sitecustomize.py", NULL)->text, err);
}

/* What the checkout lacks is likely a tool or a dependency, such as .venv/bin, and so is kept. */
static const char *redirect_entry(const rt_redirection *how, rt_arena *arena, const char *entry,
                                  bool keeps_missing)
{
    if (!rt_path_is_absolute(entry))
        return entry;
    const char *pattern = strpbrk(entry, "?*"); /* as in Lua's and Java's paths */
    const char *start = pattern ? rt_format(arena, "%.*s", (int)(pattern - entry), entry) : entry;
    const char *real = rt_path_real(arena, start);
    const char *inner = real ? rt_git_path_within(how->git, real) : NULL;
    if (!inner || (keeps_missing && !rt_path_exists(rt_path_join(arena, how->checkout, inner))))
        return entry;
    const char *moved = rt_path_join(arena, how->target, inner);
    return rt_path_for_shell(arena, pattern ? rt_path_join(arena, moved, pattern) : moved);
}

void rt_redirect(const rt_redirection *how, rt_arena *arena, rt_words *environment)
{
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
            rt_words_add(arena, &entries, redirect_entry(how, arena, entry, keeps_missing));
            rest = rest[len] ? rest + len + 1 : NULL;
        }
        if (entries.count)
            rt_words_add(
                arena, environment,
                rt_format(arena, "%s=%s", path->name, rt_words_join(arena, entries, separator)));
    }
    rt_words_add(arena, environment, rt_format(arena, "RULETRACE_WORK_TREE=%s", how->git->top));
    rt_words_add(arena, environment, rt_format(arena, "RULETRACE_CHECKOUT=%s", how->target));
}
