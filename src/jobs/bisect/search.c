/* The main line is halved by whole behaviours. Fields matter only across a merge, and there those
 * with one pattern are blamed as one. Whenever that needs a behaviour that was not yet compared,
 * the patterns are worked out anew, which costs little beside a build. */
#include "jobs/bisect/search.h"

#include <stdlib.h>

typedef struct {
    const rt_graph *graph;
    rt_commits line;
    rt_oracle oracle;
    rt_blame *blame;
    int *behaviours; /* of each commit */
    size_t behaviour_count;
} search;

typedef RT_ARRAY(int) behaviour_list;

static rt_known whole(const search *self)
{
    return (rt_known){self->behaviours, NULL};
}

static void learn(search *self, size_t commit, int behaviour)
{
    self->behaviours[commit] = behaviour;
    if (behaviour >= 0)
        self->behaviour_count = RT_MAX(self->behaviour_count, (size_t)behaviour + 1);
}

/* Tries the commit if it is untried. The work in hand reaches up to the place `at` of the line. */
static rt_bisect_end supply(search *self, rt_need need, size_t at, rt_error *err)
{
    if (self->behaviours[need.commit] != RT_UNTRIED)
        return RT_BISECT_DONE;
    for (rt_span span = {.hi = at}; span.hi < self->line.count;)
        need.among += rt_line_next_change(whole(self), self->line, &span).among;
    int behaviour = RT_UNUSABLE;
    rt_bisect_end end =
        self->oracle.try_commit(self->oracle.context, need.commit, need.among, &behaviour, err);
    learn(self, need.commit, behaviour);
    return end;
}

/* Blames pattern after pattern, until one needs more than is known. */
RT_MUST_USE static bool blame_patterns(search *self, rt_ancestry *ancestry, const rt_hop *hop,
                                       behaviour_list compared, rt_need *need, rt_error *err)
{
    rt_arena arena = {0};
    rt_patterns patterns = {0};
    int *values = RT_NEW(&arena, int, self->behaviour_count);
    for (size_t i = 0; i < self->behaviour_count; i++)
        values[i] = RT_UNCOMPARED;
    bool ok = self->oracle.compare(self->oracle.context, compared.at, compared.count, &arena,
                                   &patterns, err);
    for (size_t i = 0; ok && i < patterns.count && !need->among; i++) {
        for (size_t k = 0; k < compared.count; k++)
            values[compared.at[k]] = patterns.at[i][k];
        *need = rt_blame_hop(self->blame, ancestry, (rt_known){self->behaviours, values}, hop);
    }
    rt_arena_free(&arena);
    return ok;
}

static void add_behaviour(rt_arena *arena, behaviour_list *list, int behaviour)
{
    RT_FOR_EACH (int, listed, *list)
        if (*listed == behaviour)
            return;
    if (behaviour >= 0)
        *RT_PUSH(arena, list->at, list->count) = behaviour;
}

static rt_bisect_end blame_span(search *self, rt_span span, rt_arena *scratch, rt_error *err)
{
    size_t before = self->line.at[span.lo], after = self->line.at[span.hi];
    rt_ancestry ancestry = {self->graph, {.arena = scratch}};
    behaviour_list compared = {0};
    add_behaviour(scratch, &compared, self->behaviours[before]);
    add_behaviour(scratch, &compared, self->behaviours[after]);
    for (;;) {
        const rt_hop *hop;
        rt_need need = rt_ancestry_hop(&ancestry, self->behaviours, before, after, &hop);
        if (!need.among && hop->tips.count == 0)
            need = rt_blame_hop(self->blame, &ancestry, whole(self), hop);
        else if (!need.among && !blame_patterns(self, &ancestry, hop, compared, &need, err))
            return RT_BISECT_FAILED;
        if (!need.among)
            return RT_BISECT_DONE;
        rt_bisect_end end = supply(self, need, span.hi, err);
        if (end != RT_BISECT_DONE)
            return end;
        add_behaviour(scratch, &compared, self->behaviours[need.commit]);
    }
}

static int by_age(const void *a, const void *b)
{
    const rt_change *one = a, *other = b;
    return (one->after > other->after) - (one->after < other->after);
}

static rt_bisect_end blame_in_order(search *self, rt_span span, rt_error *err)
{
    rt_blame *blame = self->blame;
    size_t earlier = blame->changes.count;
    rt_arena scratch = {0};
    rt_bisect_end end = blame_span(self, span, &scratch, err);
    rt_arena_free(&scratch);
    if (blame->changes.count > earlier)
        qsort(&blame->changes.at[earlier], blame->changes.count - earlier, sizeof(rt_change),
              by_age);
    return end;
}

rt_bisect_end rt_bisect_search(const rt_graph *graph, rt_commits line, const int ends[2],
                               rt_oracle oracle, rt_blame *blame, rt_error *err)
{
    search self = {graph, line, oracle, blame, RT_NEW(blame->arena, int, graph->ids.count), 0};
    for (size_t commit = 0; commit < graph->ids.count; commit++)
        self.behaviours[commit] = RT_UNTRIED;
    learn(&self, line.at[0], ends[0]);
    learn(&self, line.at[line.count - 1], ends[1]);

    rt_bisect_end end = RT_BISECT_DONE;
    for (size_t settled = 0; end == RT_BISECT_DONE;) {
        rt_span span = {.hi = settled};
        rt_need need = rt_line_next_change(whole(&self), line, &span);
        if (span.hi == line.count)
            break;
        end = need.among ? supply(&self, need, span.hi, err) : blame_in_order(&self, span, err);
        settled = need.among ? span.lo : span.hi;
    }
    return end;
}
