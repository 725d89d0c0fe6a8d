/* Every range that is met ends in one of three ways: it is cleared, it is reported as unsettled, or
 * what moved in it is laid on the narrowest range that is known to have moved. */
#include "commands/bisect/measure_search.h"

#include <math.h>

/* Any commit could be the unlucky one, so blame is corrected for all of them, and for no fewer than
 * this. That puts the risk for one commit at 1 in 1,000 or less. */
enum { FEWEST_SUSPECTS = 50 };

typedef struct {
    const rt_measure_search *request;
    rt_blame *blame;
    rt_measure_findings *findings;
    rt_error *err;
    int *behaviours;  /* of each commit */
    int64_t suspects; /* how many commits blame is corrected for */
} search;

/* A line of descent whose ends are usable, and how the measures differ between those. */
typedef struct {
    rt_commits line;
    rt_change change; /* as yet without candidates */
    rt_measure_verdict verdict;
} range;

static rt_paired pair_up(const search *self, size_t before, size_t after, size_t measure)
{
    const rt_measure_search *request = self->request;
    void *context = request->oracle.context;
    const rt_game_value *old = request->values_of(context, self->behaviours[before]),
                        *new = request->values_of(context, self->behaviours[after]);
    size_t count = request->measures.count;
    rt_paired paired = {0};
    for (size_t at = measure; at < request->games * count; at += count)
        rt_measure_add(&paired, old[at], new[at]);
    return paired;
}

/* A range is cleared if `diff` would pass it, or if no game has another value. */
static range judge(const search *self, rt_commits line, int64_t suspects)
{
    rt_measures measures = self->request->measures;
    int64_t among = (int64_t)measures.count;
    range it = {line, {.before = line.at[0], .after = line.at[line.count - 1]}, RT_WITHIN};
    bool differs = false;
    for (size_t i = 0; i < measures.count; i++) {
        rt_paired paired = pair_up(self, it.change.before, it.change.after, i);
        rt_measured *measured = RT_APPEND(self->blame->arena, it.change.measures);
        *measured = rt_measure_judge(&measures.at[i], &paired, among);
        if (measured->verdict != RT_WITHIN)
            *measured = rt_measure_judge(&measures.at[i], &paired, among * suspects);
        differs |= paired.largest_change > 0;
    }
    if (differs)
        it.verdict = rt_measured_verdict(it.change.measures);
    return it;
}

static rt_bisect_end try_commit(search *self, size_t commit, size_t left)
{
    const rt_oracle *oracle = &self->request->oracle;
    int *behaviour = &self->behaviours[commit];
    return *behaviour == RT_UNTRIED
               ? oracle->try_commit(oracle->context, commit, left, behaviour, self->err)
               : RT_BISECT_DONE;
}

/* Sets `at` to the place of a usable commit inside the line, or to 0 if there is none. */
static rt_bisect_end find_middle(search *self, rt_commits line, size_t *at)
{
    for (;;) {
        for (*at = 1; *at + 1 < line.count; ++*at)
            if (self->behaviours[line.at[*at]] >= 0)
                return RT_BISECT_DONE;
        *at = 0;
        rt_need need =
            rt_line_middle((rt_known){self->behaviours, NULL}, line, (rt_span){0, line.count - 1});
        rt_bisect_end end = need.among ? try_commit(self, need.commit, need.among) : RT_BISECT_DONE;
        if (!need.among || end != RT_BISECT_DONE)
            return end;
    }
}

/* Whether the changes from `first` on have each measure that moved in the range move that way. */
static bool is_accounted_for(const search *self, const range *it, size_t first)
{
    const rt_changes changes = self->blame->changes;
    for (size_t i = 0; i < it->change.measures.count; i++) {
        const rt_measured *whole = &it->change.measures.at[i];
        bool is_found = whole->verdict != RT_CHANGED;
        for (size_t k = first; k < changes.count && !is_found; k++) {
            const rt_measured *part = &changes.at[k].measures.at[i];
            is_found = part->verdict == RT_CHANGED && (part->change > 0) == (whole->change > 0);
        }
        if (!is_found)
            return false;
    }
    return true;
}

static rt_change *add(search *self, rt_changes *list, const range *it)
{
    rt_change *change = RT_APPEND(self->blame->arena, *list);
    *change = it->change;
    return change;
}

/* Its candidates are all the commits that its end has and its start lacks. */
static void blame_all(search *self, const range *it)
{
    rt_arena scratch = {0};
    rt_change *change = add(self, &self->blame->changes, it);
    const bool *had = rt_graph_ancestors(self->request->graph, &scratch, change->before),
               *has = rt_graph_ancestors(self->request->graph, &scratch, change->after);
    for (size_t commit = 0; commit <= change->after; commit++)
        if (has[commit] && !had[commit])
            rt_commits_insert(self->blame->arena, &change->candidates, commit);
    rt_arena_free(&scratch);
}

static rt_bisect_end follow(search *self, const range *it);

/* Drops the unusable commits at both ends of a line. */
static rt_bisect_end trim(search *self, rt_commits *line)
{
    while (line->count) {
        size_t first = line->at[0], last = line->at[line->count - 1];
        rt_bisect_end end = try_commit(self, first, line->count);
        if (end != RT_BISECT_DONE || (end = try_commit(self, last, line->count)) != RT_BISECT_DONE)
            return end;
        if (self->behaviours[first] >= 0 && self->behaviours[last] >= 0)
            break;
        line->at += self->behaviours[first] < 0;
        line->count--;
    }
    return RT_BISECT_DONE;
}

/* What the branches of a merge say about it. */
typedef struct {
    bool are_cleared;     /* from their bases to their tips */
    bool is_like_a_tip;   /* the merge is within the limits of a branch that is not cleared */
    rt_commits witnesses; /* the bases and tips */
} branches;

static rt_bisect_end follow_branch(search *self, const rt_change *merge, size_t tip, branches *sum)
{
    const rt_graph *graph = self->request->graph;
    rt_arena *arena = self->blame->arena;
    /* With several bases, the line from one would have commits that the other side had already. */
    rt_commits bases = rt_graph_merge_bases(graph, arena, merge->before, tip), line = {0};
    if (bases.count == 1)
        line = rt_graph_line(graph, arena, bases.at[0], tip);
    size_t length = line.count;
    rt_bisect_end end = trim(self, &line);
    sum->are_cleared &= length && line.count == length;
    if (end != RT_BISECT_DONE || line.count < 2)
        return end;

    range branch = judge(self, line, self->suspects);
    rt_commits_insert(arena, &sum->witnesses, branch.change.before);
    rt_commits_insert(arena, &sum->witnesses, branch.change.after);
    if (branch.verdict == RT_WITHIN)
        return RT_BISECT_DONE;
    rt_commits to_merge = {(size_t[]){branch.change.after, merge->after}, 2};
    sum->are_cleared = false;
    sum->is_like_a_tip |= judge(self, to_merge, self->suspects).verdict == RT_WITHIN;
    return follow(self, &branch);
}

/* For a range of one step, which moved. A merge is to blame only if its branches are cleared. */
static rt_bisect_end follow_step(search *self, const range *it)
{
    rt_blame *blame = self->blame;
    size_t first = blame->changes.count, commit = it->change.after;
    branches sum = {.are_cleared = true};
    RT_FOR_EACH (size_t, parent, self->request->graph->parents[commit]) {
        if (*parent == it->change.before)
            continue;
        rt_bisect_end end = follow_branch(self, &it->change, *parent, &sum);
        if (end != RT_BISECT_DONE)
            return end;
    }
    if (sum.are_cleared) {
        rt_change *change = add(self, &blame->changes, it);
        rt_commits_insert(blame->arena, &change->candidates, commit);
        change->witnesses = sum.witnesses;
    } else if (!is_accounted_for(self, it, first)) {
        blame->changes.count = first; /* the merge may have discarded those */
    } else if (!sum.is_like_a_tip) {
        rt_commits_insert(blame->arena, &blame->combining, commit);
    }
    return RT_BISECT_DONE;
}

/* How far the measure that moved most did so, in units of its limit. */
static double movement_of(const range *it)
{
    double most = 0;
    RT_FOR_EACH (rt_measured, measured, it->change.measures)
        most = fmax(most, fabs(measured->change) / measured->within);
    return most;
}

/* A half with too few games is searched only if it is the likelier place for the change. Otherwise
 * a history in which each commit rolls other dice would be built in full, and to no avail. */
static rt_bisect_end follow_halves(search *self, rt_commits line, size_t middle)
{
    const range halves[] = {
        judge(self, (rt_commits){line.at, middle + 1}, self->suspects),
        judge(self, (rt_commits){line.at + middle, line.count - middle}, self->suspects)};
    size_t likelier = halves[0].verdict == halves[1].verdict
                          ? movement_of(&halves[1]) > movement_of(&halves[0])
                          : halves[1].verdict > halves[0].verdict;
    rt_bisect_end end = RT_BISECT_DONE;
    for (size_t i = 0; i < 2 && end == RT_BISECT_DONE; i++) {
        if (halves[i].verdict == RT_TOO_FEW_GAMES && i != likelier)
            add(self, &self->findings->unsettled, &halves[i]);
        else if (halves[i].verdict != RT_WITHIN)
            end = follow(self, &halves[i]);
    }
    return end;
}

static rt_bisect_end follow(search *self, const range *it)
{
    size_t first = self->blame->changes.count, middle;
    rt_bisect_end end = find_middle(self, it->line, &middle);
    if (end != RT_BISECT_DONE)
        return end;
    if (middle)
        end = follow_halves(self, it->line, middle);
    else if (it->verdict == RT_TOO_FEW_GAMES)
        add(self, &self->findings->unsettled, it);
    else if (it->line.count == 2)
        end = follow_step(self, it);
    if (end == RT_BISECT_DONE && !is_accounted_for(self, it, first))
        blame_all(self, it);
    return end;
}

/* Two branches of one merge may share commits, which are then met twice. */
static void drop_repeats(rt_changes *list)
{
    size_t kept = 0;
    RT_FOR_EACH (rt_change, change, *list) {
        bool is_new = true;
        for (size_t i = 0; i < kept; i++)
            is_new &= list->at[i].before != change->before || list->at[i].after != change->after;
        if (is_new)
            list->at[kept++] = *change;
    }
    list->count = kept;
}

static int64_t count_suspects(const rt_graph *graph, size_t old)
{
    rt_arena scratch = {0};
    const bool *had = rt_graph_ancestors(graph, &scratch, old);
    int64_t count = 0;
    for (size_t commit = 0; commit < graph->ids.count; commit++)
        count += !had[commit];
    rt_arena_free(&scratch);
    return RT_MAX(count, FEWEST_SUSPECTS);
}

rt_bisect_end rt_bisect_search_measures(const rt_measure_search *request, rt_commits line,
                                        const int ends[2], rt_blame *blame,
                                        rt_measure_findings *findings, rt_error *err)
{
    size_t count = request->graph->ids.count;
    search self = {.request = request,
                   .blame = blame,
                   .findings = findings,
                   .err = err,
                   .behaviours = RT_NEW(blame->arena, int, count),
                   .suspects = count_suspects(request->graph, line.at[0])};
    for (size_t commit = 0; commit < count; commit++)
        self.behaviours[commit] = RT_UNTRIED;
    self.behaviours[line.at[0]] = ends[0];
    self.behaviours[line.at[line.count - 1]] = ends[1];

    *findings = (rt_measure_findings){.ends = judge(&self, line, 1).change.measures};
    if (rt_measured_verdict(findings->ends) != RT_CHANGED)
        return RT_BISECT_DONE;
    range whole = judge(&self, line, self.suspects);
    rt_bisect_end end = follow(&self, &whole);
    if (blame->changes.count == 0 && findings->unsettled.count == 0)
        add(&self, &findings->unsettled, &whole); /* its parts are cleared, though it is not */
    drop_repeats(&blame->changes);
    drop_repeats(&findings->unsettled);
    return end;
}
