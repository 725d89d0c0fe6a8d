/* A glob of `sources` is read as git reads a pathspec: `*` matches a slash too, and a folder stands
 * for all that is in it. */
#include "code/rule_files.h"

#include "git/repository.h"
#include "os/files.h"

/* In lower case, and matched with a path in lower case. */
static const char *const no_rules[] = {
    /* Prose. */
    "*.md", "*.markdown", "*.rst", "*.adoc", "*/readme", "*/readme.txt", "*/licen?e",
    "*/licen?e.txt", "*/copying", "*/changelog", "*/changelog.txt", "*/changes.txt", "*/notes.txt",
    "*/todo", "*/todo.txt", "*/authors", "*/doc/*.txt", "*/docs/*.txt",
    /* The project file, the store, the kits and what `init` writes for git and CI. */
    "*/ruletrace.yaml", "*/ruletrace.yml", "*/.ruletrace/*", "*/ruletrace_kit.py",
    "*/ruletrace-kit.cjs", "*/ruletrace.lua", "*/ruletrace.cs", "*/ruletrace.java",
    "*/ruletrace.rs", "*/ruletrace.gd", "*/ruletrace_love.lua", "*/ruletrace/kit.?",
    "*/.gitignore"};

static const char *const package_folders[] = {"node_modules", "site-packages", "__pycache__"};

static const char *quote(rt_arena *arena, const char *path)
{
    return rt_glob_quote(arena, rt_str_of(path));
}

/* The real path of all that stands before the first part with a wildcard; NULL if it is not there.
 */
static const char *fixed_start(const rt_rule_files *self, const char *glob, const char **rest)
{
    size_t len = strcspn(glob, "*?");
    while (glob[len] && len > 0 && glob[len - 1] != '/')
        len--;
    *rest = glob + len;
    const char *start = len ? rt_format(self->arena, "%.*s", (int)len, glob) : ".";
    return rt_path_real(self->arena, rt_path_join(self->arena, self->project->folder, start));
}

/* Two stars and a slash may stand for no folder at all. */
static void add_forms(rt_arena *arena, rt_words *globs, const char *glob)
{
    const char *stars = strstr(glob, "**/");
    if (stars) {
        add_forms(arena, globs, rt_format(arena, "%.*s%s", (int)(stars - glob), glob, stars + 3));
        add_forms(arena, globs, rt_format(arena, "%.*s%s", (int)(stars - glob), glob, stars + 1));
        return;
    }
    rt_words_add(arena, globs, glob);
    rt_words_add(arena, globs, rt_format(arena, "%s/*", glob));
}

static rt_words forms_of(const rt_rule_files *self, const char *glob)
{
    rt_arena *arena = self->arena;
    rt_words forms = {0};
    const char *rest, *start = fixed_start(self, glob, &rest);
    if (!start) { /* it may have been deleted, which is a change */
        start = rt_path_real(arena, self->project->folder);
        rest = glob;
    }
    add_forms(arena, &forms,
              rest[0] ? rt_path_join(arena, quote(arena, start), rest) : quote(arena, start));
    return forms;
}

rt_rule_files rt_rule_files_of(rt_arena *arena, const rt_project *project)
{
    rt_rule_files self = {.arena = arena, .project = project};
    for (size_t i = 0; i < project->sources.count; i++) {
        rt_words forms = forms_of(&self, project->sources.at[i]);
        for (size_t k = 0; k < forms.count; k++)
            rt_words_add(arena, &self.named, forms.at[k]);
    }
    for (size_t i = 0; i < project->golden.count; i++)
        rt_rule_files_leave_out(&self, project->golden.at[i]);
    for (size_t i = 0; i < project->corpus.count; i++)
        rt_rule_files_leave_out(&self, project->corpus.at[i]);
    rt_rule_files_leave_out(&self, project->db);
    return self;
}

void rt_rule_files_leave_out(rt_rule_files *self, const char *path)
{
    static const char *const endings[] = {"yaml", "yml", "json", "csv", "tsv"};
    rt_arena *arena = self->arena;
    const char *real = path ? rt_path_real(arena, path) : NULL;
    if (real && !rt_path_is_folder(real))
        rt_words_add(arena, &self->own, quote(arena, real));
    else if (real && !rt_path_is_same_file(real, self->project->folder))
        for (size_t i = 0; i < RT_COUNT(endings); i++)
            rt_words_add(arena, &self->own,
                         rt_format(arena, "%s/*.%s", quote(arena, real), endings[i]));
}

static bool any_matches(rt_words globs, const char *path)
{
    for (size_t i = 0; i < globs.count; i++)
        if (rt_glob_match(rt_str_of(globs.at[i]), rt_str_of(path)))
            return true;
    return false;
}

rt_file_role rt_rule_files_judge(const rt_rule_files *self, const char *path)
{
    bool is_named = any_matches(self->named, path);
    bool is_named_in_full = rt_words_have(self->named, rt_str_of(quote(self->arena, path)));
    if (!is_named_in_full && (any_matches(self->own, path) ||
                              any_matches((rt_words){(const char **)no_rules, RT_COUNT(no_rules)},
                                          rt_lower_case(self->arena, rt_str_of(path)))))
        return RT_HOLDS_NO_RULES;
    return is_named || self->named.count == 0 ? RT_HOLDS_RULES : RT_NOT_IN_SOURCES;
}

bool rt_path_is_in_package(rt_arena *arena, const char *path)
{
    const rt_words parts = rt_words_split(arena, rt_str_of(path), '/');
    for (size_t i = 0; i < RT_COUNT(package_folders); i++)
        if (rt_words_have(parts, rt_str_of(package_folders[i])))
            return true;
    return false;
}

/* It follows no link. A folder that cannot be read has no file that an engine could load. */
static void walk(rt_arena *arena, const char *path, rt_words *paths)
{
    rt_words names = {0};
    rt_error unreadable;
    if (!rt_path_is_folder(path))
        rt_words_add(arena, paths, path);
    else if (rt_folder_list(arena, path, &names, &unreadable))
        rt_words_sort(names);
    for (size_t i = 0; i < names.count; i++) {
        const char *inner = rt_path_join(arena, path, names.at[i]);
        if (!rt_path_is_in_package(arena, names.at[i]) &&
            rt_str_is(rt_str_of(rt_path_real(arena, inner)), inner))
            walk(arena, inner, paths);
    }
}

RT_MUST_USE static bool list_named(const rt_rule_files *self, const char *glob, rt_words *paths,
                                   rt_error *err)
{
    const rt_words forms = forms_of(self, glob);
    rt_words below = {0};
    const char *rest, *start = fixed_start(self, glob, &rest);
    size_t before = paths->count;
    if (start)
        walk(self->arena, start, &below);
    for (size_t i = 0; i < below.count; i++)
        if (any_matches(forms, below.at[i]))
            rt_words_add(self->arena, paths, below.at[i]);
    return paths->count > before ||
           rt_bad_input(err, "%s: \"%s\" under sources matches no file", self->project->path, glob);
}

static void list_all(const rt_rule_files *self, rt_words *paths)
{
    static const char script[] = "cd \"$GIT_WORK_TREE\" && { git ls-files -z --recurse-submodules; "
                                 "git ls-files -z -o --exclude-standard; } | tr '\\0' '\\n'";
    rt_arena *arena = self->arena;
    rt_git git;
    rt_error no_repository;
    rt_str names = rt_git_open(&git, arena, &no_repository)
                       ? rt_str_of(rt_git_ask(&git, script, NULL, NULL, &no_repository))
                       : (rt_str){0};
    if (names.len == 0)
        walk(arena, rt_path_real(arena, self->project->folder), paths);
    while (names.len) {
        const char *name = rt_str_copy(arena, rt_str_take_line(&names)).at;
        if (!rt_path_is_in_package(arena, name))
            rt_words_add(arena, paths, rt_path_join(arena, git.top, name));
    }
}

bool rt_rule_files_list(const rt_rule_files *self, rt_words *paths, rt_error *err)
{
    const rt_words globs = self->project->sources;
    rt_words all = {0};
    for (size_t i = 0; i < globs.count; i++)
        if (!list_named(self, globs.at[i], &all, err))
            return false;
    if (globs.count == 0)
        list_all(self, &all);
    rt_words_sort(all);
    for (size_t i = 0; i < all.count; i++)
        if ((i == 0 || strcmp(all.at[i], all.at[i - 1]) != 0) &&
            rt_rule_files_judge(self, all.at[i]) == RT_HOLDS_RULES)
            rt_words_add(self->arena, paths, all.at[i]);
    return true;
}
