/* Questions about commits and their ancestry. */
#include "git/history.h"

#include "core/table.h"

static const char *take_line(rt_arena *arena, rt_str *rest)
{
    return rt_str_copy(arena, rt_str_take_line(rest)).at;
}

bool rt_git_describe(const rt_git *git, const char *id, rt_commit *commit, rt_error *err)
{
    rt_str lines = rt_str_of(rt_git_ask(
        git,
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
        rt_git_ask(git, "git rev-list --parents --ancestry-path \"$A..$B\" --", old, new, err);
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
                            rt_git_shallow_hint(git));
    rt_words_add(git->arena, ids, old);
    reverse(*ids);
    return true;
}

static bool list(const rt_git *git, const char *script, const char *a, const char *b, rt_words *ids,
                 rt_error *err)
{
    const char *listing = rt_git_ask(git, script, a, b, err);
    *ids = rt_words_split(git->arena, rt_str_of(listing), '\n');
    return listing != NULL;
}

bool rt_git_branch(const rt_git *git, const char *other, const char *tip, rt_words *ids,
                   rt_error *err)
{
    /* Status 1 says that there is no common ancestor. */
    const char *base =
        rt_git_ask(git, "git merge-base \"$A\" \"$B\" || [ $? = 1 ]", other, tip, err);
    *ids = (rt_words){0};
    if (!base)
        return false;
    if (*base)
        return strcmp(base, tip) == 0 || rt_git_lineage(git, base, tip, ids, err);
    if (git->is_shallow)
        return rt_bad_input(
            err, "a change came with the branch that ends at %s, whose start is missing%s", tip,
            rt_git_shallow_hint(git));
    return list(git, "git rev-list --first-parent --reverse \"$A\" --", tip, NULL, ids, err);
}

bool rt_git_beyond(const rt_git *git, const char *tip, const char *a, const char *b, rt_words *ids,
                   rt_error *err)
{
    return list(git, "git rev-list --topo-order --reverse \"$A\" --not $B --", tip,
                rt_format(git->arena, "%s %s", a, b ? b : ""), ids, err);
}
