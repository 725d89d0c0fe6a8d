/* Git lists the history once, and git/graph.h answers all questions about its shape. */
#include "git/history.h"

#include "core/table.h"

static const char *take_line(rt_arena *arena, rt_str *rest)
{
    return rt_str_copy(arena, rt_str_take_line(rest)).at;
}

bool rt_git_describe(const rt_git *git, const char *id, rt_commit *commit, rt_error *err)
{
    rt_str lines = rt_str_of(rt_git_ask(
        git, "git log -1 --no-show-signature --encoding=UTF-8 --format=%T%n%an%n%aI%n%s \"$A\" --",
        id, NULL, err));
    if (lines.len == 0)
        return false;
    commit->id = id;
    commit->tree = take_line(git->arena, &lines);
    commit->author = take_line(git->arena, &lines);
    commit->date = take_line(git->arena, &lines);
    commit->subject = take_line(git->arena, &lines);
    return true;
}

/* Each line of the listing has a commit's id and then its parents', and parents come first.
 * `indexes` leads from an id to its index. */
static void read_listing(rt_arena *arena, rt_str listing, rt_graph *graph, rt_table *indexes)
{
    while (listing.len) {
        rt_words ids = rt_words_split(indexes->arena, rt_str_take_line(&listing), ' ');
        rt_commits parents = {0};
        for (size_t i = 1; i < ids.count; i++) {
            const size_t *parent = rt_table_get(indexes, rt_str_of(ids.at[i]));
            if (parent)
                *RT_PUSH(arena, parents.at, parents.count) = *parent;
        }
        size_t *index = RT_NEW(indexes->arena, size_t, 1), count = graph->ids.count;
        *index = count;
        rt_table_put(indexes, rt_str_of(ids.at[0]))->value = index;
        *RT_PUSH(arena, graph->parents, count) = parents;
        rt_words_add(arena, &graph->ids, rt_str_copy(arena, rt_str_of(ids.at[0])).at);
    }
}

bool rt_git_read_history(const rt_git *git, const char *old, const char *new, rt_graph *graph,
                         rt_commits *line, rt_error *err)
{
    const char *listing =
        rt_git_ask(git, "git rev-list --parents --topo-order --reverse \"$A\" --", new, NULL, err);
    if (!listing)
        return false;
    rt_arena scratch = {0};
    rt_table indexes = {.arena = &scratch};
    *graph = (rt_graph){.is_shallow = git->is_shallow};
    read_listing(git->arena, rt_str_of(listing), graph, &indexes);
    const size_t *first = rt_table_get(&indexes, rt_str_of(old));
    *line =
        first ? rt_graph_line(graph, git->arena, *first, graph->ids.count - 1) : (rt_commits){0};
    rt_arena_free(&scratch);
    return line->count > 1 ||
           rt_bad_input(err, "%s%s",
                        line->count ? "OLD and NEW are the same commit"
                                    : "OLD must be an ancestor of NEW, and it is not",
                        rt_git_shallow_hint(git));
}
