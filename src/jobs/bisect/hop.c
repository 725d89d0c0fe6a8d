/* Working out hops, and keeping the answers about the graph. */
#include "jobs/bisect/hop.h"

typedef enum { HOP, ANCESTORS, MERGE_BASES, LINE } question;

/* Where the answer is kept. That place is good until the next question. */
static void **answer_to(rt_ancestry *ancestry, question asked, size_t a, size_t b)
{
    size_t key[] = {asked, a, b};
    return &rt_table_put(&ancestry->answers, (rt_str){(const char *)key, sizeof key})->value;
}

const bool *rt_ancestry_of(rt_ancestry *ancestry, size_t commit)
{
    void **answer = answer_to(ancestry, ANCESTORS, commit, 0);
    if (!*answer)
        *answer = rt_graph_ancestors(ancestry->graph, ancestry->answers.arena, commit);
    return *answer;
}

static rt_commits list_for(rt_ancestry *ancestry, question asked, size_t a, size_t b)
{
    rt_arena *arena = ancestry->answers.arena;
    void **answer = answer_to(ancestry, asked, a, b);
    if (!*answer) {
        rt_commits *list = *answer = RT_NEW(arena, rt_commits, 1);
        *list = asked == LINE ? rt_graph_line(ancestry->graph, arena, a, b)
                              : rt_graph_merge_bases(ancestry->graph, arena, a, b);
    }
    return *(const rt_commits *)*answer;
}

rt_commits rt_ancestry_merge_bases(rt_ancestry *ancestry, size_t a, size_t b)
{
    return list_for(ancestry, MERGE_BASES, a, b);
}

rt_commits rt_ancestry_line(rt_ancestry *ancestry, size_t from, size_t to)
{
    return list_for(ancestry, LINE, from, to);
}

static bool is_behind_a_tip(rt_ancestry *ancestry, const rt_hop *hop, size_t commit)
{
    RT_FOR_EACH (size_t, tip, hop->tips)
        if (rt_ancestry_of(ancestry, *tip)[commit])
            return true;
    return false;
}

/* Goes back from the hop's end, newest first, so that a tip is met before all that it has. */
static rt_need gather(rt_ancestry *ancestry, const int *behaviours, rt_hop *hop)
{
    rt_arena *arena = ancestry->answers.arena;
    rt_commits waiting = {0};
    rt_commits_insert(arena, &waiting, hop->after);
    while (waiting.count) {
        size_t commit = waiting.at[--waiting.count];
        if (hop->had[commit] || is_behind_a_tip(ancestry, hop, commit))
            continue;
        if (behaviours[commit] == RT_UNTRIED)
            return (rt_need){commit, waiting.count + 1};
        if (commit != hop->after && behaviours[commit] != RT_UNUSABLE) {
            rt_commits_insert(arena, &hop->tips, commit);
            continue;
        }
        rt_commits parents = ancestry->graph->parents[commit];
        rt_commits_insert(arena, &hop->suspects, commit);
        hop->is_all_merges &= parents.count > 1;
        RT_FOR_EACH (size_t, parent, parents)
            rt_commits_insert(arena, &waiting, *parent);
    }
    return (rt_need){0};
}

rt_need rt_ancestry_hop(rt_ancestry *ancestry, const int *behaviours, size_t before, size_t after,
                        const rt_hop **hop)
{
    if ((*hop = *answer_to(ancestry, HOP, before, after)))
        return (rt_need){0};
    rt_hop *made = RT_NEW(ancestry->answers.arena, rt_hop, 1);
    *made = (rt_hop){before, after, rt_ancestry_of(ancestry, before), .is_all_merges = true};
    rt_need need = gather(ancestry, behaviours, made);
    *hop = made;
    if (!need.among)
        *answer_to(ancestry, HOP, before, after) = made;
    return need;
}
