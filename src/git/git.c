/* Each job is a short shell script. Names and paths reach it as $A and $B, never as its text. */
#include "git/git.h"

#include "core/table.h"
#include "os/files.h"

void rt_git_isolate(rt_arena *arena, rt_words *environment)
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
        rt_git_isolate(arena, &command.environment);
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

static const char *take_line(rt_arena *arena, rt_str *rest)
{
    return rt_str_copy(arena, rt_str_take_line(rest)).at;
}

bool rt_git_open(rt_git *git, rt_arena *arena, rt_error *err)
{
    *git = (rt_git){.arena = arena};
    rt_str lines = rt_str_of(
        run(git, NULL, "git rev-parse --is-shallow-repository --show-toplevel --git-common-dir",
            NULL, NULL, err));
    if (lines.len == 0)
        return fail(err, RT_ERROR_INPUT,
                    "bisect needs git, and the current folder must be in a work tree; for released "
                    "builds, use --versions");
    git->is_shallow = strcmp(take_line(arena, &lines), "true") == 0;
    git->top = rt_path_real(arena, take_line(arena, &lines));
    git->common = rt_path_real(arena, take_line(arena, &lines));
    return (git->top && git->common) ||
           rt_error_set(err, RT_ERROR_SYSTEM, "cannot find the repository");
}

static const char *shallow_hint(const rt_git *git)
{
    return git->is_shallow ? "; this is a shallow clone, so fetch the rest of its history with "
                             "`git fetch --unshallow`"
                           : "";
}

const char *rt_git_resolve(const rt_git *git, const char *name, rt_error *err)
{
    const char *id = run(git, NULL,
                         "id=$(git rev-parse -q --verify --end-of-options \"$A\") && git rev-parse "
                         "-q --verify \"$id^{commit}\"",
                         name, NULL, err);
    if (id && strspn(id, "0123456789abcdef") == strlen(id))
        return id;
    rt_error_set(err, RT_ERROR_INPUT, "unknown revision \"%s\"%s", name, shallow_hint(git));
    return NULL;
}

bool rt_git_describe(const rt_git *git, const char *id, rt_commit *commit, rt_error *err)
{
    rt_str lines = rt_str_of(run(
        git, NULL,
        "git log -1 --no-show-signature --encoding=UTF-8 --format=%T%n%P%n%an%n%aI%n%s \"$A\" --",
        id, NULL, err));
    if (lines.len == 0)
        return false;
    commit->id = id;
    commit->tree = take_line(git->arena, &lines);
    commit->parents = rt_words_split(git->arena, rt_str_take_line(&lines), ' ');
    commit->author = take_line(git->arena, &lines);
    commit->date = take_line(git->arena, &lines);
    commit->subject = take_line(git->arena, &lines);
    return true;
}

static void reverse(rt_words words)
{
    for (size_t i = 0; i < words.count / 2; i++) {
        const char *word = words.at[i];
        words.at[i] = words.at[words.count - 1 - i];
        words.at[words.count - 1 - i] = word;
    }
}

bool rt_git_lineage(const rt_git *git, const char *old, const char *new, rt_words *ids,
                    rt_error *err)
{
    const char *listing =
        run(git, NULL, "git rev-list --parents --ancestry-path \"$A..$B\" --", old, new, err);
    if (!listing)
        return false;
    rt_table between = {.arena = git->arena}; /* each commit's id, to its id and its parents' */
    for (rt_str rest = rt_str_of(listing); rest.len;) {
        rt_words *family = RT_NEW(git->arena, rt_words, 1);
        *family = rt_words_split(git->arena, rt_str_take_line(&rest), ' ');
        rt_table_put(&between, rt_str_of(family->at[0]))->value = family;
    }
    *ids = (rt_words){0};
    for (const rt_words *family = rt_table_get(&between, rt_str_of(new)); family;) {
        const rt_words *next = NULL;
        rt_words_add(git->arena, ids, family->at[0]);
        for (size_t i = 1; i < family->count && !next && strcmp(family->at[i], old) != 0; i++)
            next = rt_table_get(&between, rt_str_of(family->at[i]));
        family = next;
    }
    if (ids->count == 0)
        return rt_bad_input(err, "%s%s",
                            strcmp(old, new) ? "OLD must be an ancestor of NEW, and it is not"
                                             : "OLD and NEW are the same commit",
                            shallow_hint(git));
    rt_words_add(git->arena, ids, old);
    reverse(*ids);
    return true;
}

static bool list(const rt_git *git, const char *script, const char *a, const char *b, rt_words *ids,
                 rt_error *err)
{
    const char *listing = run(git, NULL, script, a, b, err);
    *ids = rt_words_split(git->arena, rt_str_of(listing), '\n');
    return listing != NULL;
}

bool rt_git_branch(const rt_git *git, const char *other, const char *tip, rt_words *ids,
                   rt_error *err)
{
    /* Status 1 says that there is no common ancestor. */
    const char *base =
        run(git, NULL, "git merge-base \"$A\" \"$B\" || [ $? = 1 ]", other, tip, err);
    *ids = (rt_words){0};
    if (!base)
        return false;
    if (*base)
        return strcmp(base, tip) == 0 || rt_git_lineage(git, base, tip, ids, err);
    if (git->is_shallow)
        return rt_bad_input(
            err, "a change came with the branch that ends at %s, whose start is missing%s", tip,
            shallow_hint(git));
    return list(git, "git rev-list --first-parent --reverse \"$A\" --", tip, NULL, ids, err);
}

bool rt_git_beyond(const rt_git *git, const char *tip, const char *a, const char *b, rt_words *ids,
                   rt_error *err)
{
    return list(git, "git rev-list --topo-order --reverse \"$A\" --not $B --", tip,
                rt_format(git->arena, "%s %s", a, b ? b : ""), ids, err);
}

bool rt_git_clone(const rt_git *git, const char *folder, rt_error *err)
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

bool rt_git_check_out(const rt_git *git, const char *folder, const char *id, bool clean,
                      rt_error *err)
{
    static const char script[] =
        "git checkout -q --force --no-recurse-submodules --detach \"$A\" && if [ \"$B\" ]; then"
        " git clean -q -ffdx; git submodule -q foreach --recursive git clean -q -ffdx || :; fi";
    return run(git, folder, script, id, clean ? "clean" : NULL, err) ||
           fail(err, RT_ERROR_SYSTEM,
                rt_format(git->arena, "cannot check out %s in a scratch clone", id));
}

bool rt_git_update_submodules(const rt_git *git, const char *folder, rt_error *err)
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
