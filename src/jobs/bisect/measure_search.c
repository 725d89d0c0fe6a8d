/* Moves can cancel, so a range that is within the limits says nothing of the commits in it. Halving
 * only passes over ranges in which no game has another value, and every other step is judged alone.
 *
 * What the named commits do not account for is found by taking their moves away, game by game. That
 * leaves a merge's own move, and on a line the small moves that add up. */
#include "jobs/bisect/measure_search.h"

#include "search/measure/sample.h"

#include <math.h>

/* Any commit could be the unlucky one. Blame is corrected as for ten times as many, which puts the
 * risk that any is blamed wrongly at 1 in 200, and for no fewer than make it 1 in 1,000 for each.
 */
enum { COMPARISONS_PER_COMMIT = 10, FEWEST_COMPARISONS = 50 };

/* So many builds are bearable, and with all commits tried even a move that is exactly undone shows.
 */
enum { MOST_TRIED_IN_FULL = 32 };

typedef struct {
    const rt_measure_search *request;
    rt_blame *blame;
    rt_measure_findings *findings;
    rt_error *err;
    int *behaviours;     /* of each commit */
    int64_t comparisons; /* that blame is corrected for */
    bool tries_all;
} search;

/* From a usable commit to a later one. */
typedef struct {
    size_t before, after;
} range;

typedef RT_ARRAY(range) ranges;

static const ranges nothing = {0};

static range range_of(rt_commits line)
{
    return (range){line.at[0], line.at[line.count - 1]};
}

static const rt_game_value *values_at(const search *self, size_t commit, size_t game)
{
    const rt_measure_search *request = self->request;
    return request->values_of(request->oracle.context, self->behaviours[commit]) +
           game * request->measures.count;
}

/* The game's values at a commit, had the given ranges made their moves there. */
static void expect(const search *self, size_t commit, ranges moves, size_t game,
                   rt_game_value *values)
{
    for (size_t i = 0; i < self->request->measures.count; i++) {
        rt_game_value *value = &values[i];
        *value = values_at(self, commit, game)[i];
        RT_FOR_EACH (range, move, moves)
            value->number += values_at(self, move->after, game)[i].number -
                             values_at(self, move->before, game)[i].number;
        if (value->kind && (value->number < 0 || value->number > 1))
            value->kind = RT_NUMBER_VALUE;
    }
}

/* How the measures move across a range, less their moves across some others. */
typedef struct {
    rt_measured_list measures;
    bool differs;               /* some game has another value */
    rt_measure_verdict verdict; /* RT_WITHIN if none has, however few they are */
} movement;

static movement measure_among(const search *self, range whole, ranges less, int64_t comparisons,
                              rt_arena *arena)
{
    rt_measures measures = self->request->measures;
    rt_arena scratch = {0};
    rt_measure_sample sample = rt_measure_sample_of(measures, &scratch);
    rt_game_value *old = RT_NEW(&scratch, rt_game_value, measures.count);
    movement it = {0};
    RT_FOR_EACH (rt_entry_games, entry, self->request->entries) {
        for (size_t game = entry->first; game < entry->first + entry->count; game++) {
            const rt_game_value *new = values_at(self, whole.after, game);
            expect(self, whole.before, less, game, old);
            rt_measure_sample_add(&sample, entry->name, old, new);
            for (size_t i = 0; i < measures.count; i++)
                it.differs |= old[i].number != new[i].number;
        }
    }
    it.measures = rt_measure_sample_judge(&sample, comparisons, arena);
    it.verdict = it.differs ? rt_measured_verdict(it.measures) : RT_WITHIN;
    rt_arena_free(&scratch);
    return it;
}

/* Its measures are not kept. */
static movement judge(const search *self, range whole, ranges less)
{
    rt_arena scratch = {0};
    movement it = measure_among(self, whole, less, self->comparisons, &scratch);
    rt_arena_free(&scratch);
    return (movement){.differs = it.differs, .verdict = it.verdict};
}

/* Whether a mean that is shown to have moved, of all games or of an entry, is past the limit on the
 * same side in `other`. */
static bool goes_along(rt_measured_list shown, rt_measured_list other)
{
    for (size_t i = 0; i < shown.count; i++) {
        const rt_measured *one = &shown.at[i], *two = &other.at[i];
        if ((rt_measured_has_moved(one) && copysign(1, one->change) * two->change > two->within) ||
            goes_along(one->entries, two->entries))
            return true;
    }
    return false;
}

static rt_change *add(search *self, rt_changes *list, range whole, ranges less)
{
    rt_arena *arena = self->blame->arena;
    rt_change *change = RT_APPEND(arena, *list);
    *change = (rt_change){whole.before, whole.after,
                          .measures =
                              measure_among(self, whole, less, self->comparisons, arena).measures};
    return change;
}

/* The commits that the end of the range has and its start lacks, less those of other ranges. */
static rt_commits commits_of(const rt_graph *graph, range whole, ranges less, rt_arena *arena)
{
    rt_arena scratch = {0};
    rt_commits commits = {0};
    bool *is_in = rt_graph_ancestors(graph, &scratch, whole.after);
    const bool *had = rt_graph_ancestors(graph, &scratch, whole.before);
    RT_FOR_EACH (range, part, less) {
        const rt_commits taken = commits_of(graph, *part, nothing, &scratch);
        RT_FOR_EACH (size_t, commit, taken)
            is_in[*commit] = false;
    }
    for (size_t commit = 0; commit <= whole.after; commit++)
        if (is_in[commit] && !had[commit])
            rt_commits_insert(arena, &commits, commit);
    rt_arena_free(&scratch);
    return commits;
}

/* A commit is named alone only for its own step, so one that is left over keeps the others. */
static void blame_range(search *self, range whole, ranges less)
{
    const rt_graph *graph = self->request->graph;
    rt_arena *arena = self->blame->arena;
    rt_commits rest = commits_of(graph, whole, less, arena);
    add(self, &self->blame->changes, whole, less)->candidates =
        rest.count > 1 ? rest : commits_of(graph, whole, nothing, arena);
}

static rt_bisect_end try_commit(search *self, size_t commit, size_t left)
{
    const rt_oracle *oracle = &self->request->oracle;
    int *behaviour = &self->behaviours[commit];
    return *behaviour == RT_UNTRIED
               ? oracle->try_commit(oracle->context, commit, left, behaviour, self->err)
               : RT_BISECT_DONE;
}

/* Cuts a line at the inner commit nearest to its middle that is known to be usable, if any is. */
static bool has_halves(const search *self, rt_commits line, rt_commits halves[2])
{
    size_t middle = line.count / 2;
    for (size_t distance = 0; distance < middle; distance++) {
        size_t at = middle - distance;
        if (self->behaviours[line.at[at]] < 0)
            at = middle + distance;
        if (at + 1 < line.count && self->behaviours[line.at[at]] >= 0) {
            halves[0] = (rt_commits){line.at, at + 1};
            halves[1] = (rt_commits){line.at + at, line.count - at};
            return true;
        }
    }
    return false;
}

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

/* The branches that a step merges. */
typedef struct {
    RT_ARRAY(rt_commits) lines; /* each from its first usable commit to its last */
    ranges moves;               /* the ends of those */
    bool are_whole;             /* they and the step's one commit are all that it brings */
} branches;

static rt_bisect_end add_branch(search *self, rt_commits line, branches *merged)
{
    rt_arena *arena = self->blame->arena;
    size_t length = line.count;
    rt_bisect_end end = trim(self, &line);
    merged->are_whole &= line.count == length;
    if (end == RT_BISECT_DONE && line.count > 1) {
        *RT_PUSH(arena, merged->lines.at, merged->lines.count) = line;
        *RT_PUSH(arena, merged->moves.at, merged->moves.count) = range_of(line);
    }
    return end;
}

/* Where branches may share commits, with each other or with the old side, each run of commits that
 * are no merges is taken for a branch. The merges between the runs are left over. */
static rt_bisect_end add_runs(search *self, rt_commits step, branches *merged)
{
    const rt_graph *graph = self->request->graph;
    rt_arena scratch = {0};
    const rt_commits brought = commits_of(graph, range_of(step), nothing, &scratch);
    bool *is_left = RT_NEW(&scratch, bool, graph->ids.count);
    RT_FOR_EACH (size_t, commit, brought)
        is_left[*commit] = true;
    RT_FOR_EACH (size_t, commit, step)
        is_left[*commit] = false;
    rt_bisect_end end = RT_BISECT_DONE;
    for (size_t i = brought.count; i-- > 0 && end == RT_BISECT_DONE;) {
        size_t last = brought.at[i], start = last;
        for (; is_left[start] && graph->parents[start].count == 1;
             start = graph->parents[start].at[0])
            is_left[start] = false;
        merged->are_whole &= !is_left[last];
        if (start != last)
            end = add_branch(self, rt_graph_line(graph, self->blame->arena, start, last), merged);
    }
    rt_arena_free(&scratch);
    return end;
}

static rt_bisect_end find_branches(search *self, rt_commits step, branches *merged)
{
    const rt_graph *graph = self->request->graph;
    rt_arena *arena = self->blame->arena;
    const rt_commits parents = graph->parents[step.at[1]];
    *merged = (branches){.are_whole = step.count == 2};
    if (step.count > 2 || parents.count > 2)
        return add_runs(self, step, merged);
    if (parents.count == 1)
        return RT_BISECT_DONE;
    size_t tip = parents.at[parents.at[0] == step.at[0]];
    const rt_commits bases = rt_graph_merge_bases(graph, arena, step.at[0], tip);
    return bases.count == 1
               ? add_branch(self, rt_graph_line(graph, arena, bases.at[0], tip), merged)
               : add_runs(self, step, merged);
}

static void blame_merge(search *self, range step, ranges moves)
{
    rt_arena *arena = self->blame->arena;
    rt_change *change = add(self, &self->blame->changes, step, nothing);
    rt_commits_insert(arena, &change->candidates, step.after);
    RT_FOR_EACH (range, move, moves) {
        rt_commits_insert(arena, &change->witnesses, move->before);
        rt_commits_insert(arena, &change->witnesses, move->after);
    }
}

/* Whether no more than one of a merge's sides has moved since they parted. Otherwise the result may
 * differ from their sum with no edit at all, as when both sides have the same change. */
static bool is_sum_expected(const search *self, range step, ranges moves)
{
    size_t moved = 0;
    bool has_old_side_moved = false;
    RT_FOR_EACH (range, move, moves) {
        if (judge(self, *move, nothing).verdict == RT_WITHIN)
            continue;
        moved++;
        has_old_side_moved |=
            judge(self, (range){move->before, step.before}, nothing).verdict != RT_WITHIN;
    }
    return moved + has_old_side_moved <= 1;
}

/* For a merge that moved, and whose own move is not within the limits. */
static void judge_merge(search *self, range step, ranges moves, rt_measure_verdict own)
{
    bool is_own_edit = is_sum_expected(self, step, moves);
    if (own == RT_CHANGED && is_own_edit)
        blame_merge(self, step, moves);
    else if (own == RT_CHANGED)
        blame_range(self, step, nothing);
    else if (is_own_edit)
        add(self, &self->findings->unsettled, step, moves);
    else
        rt_commits_insert(self->blame->arena, &self->blame->combining, step.after);
}

static rt_bisect_end follow_line(search *self, rt_commits line, ranges *named);

/* A step is a line with only unusable commits between its ends. If it moved, it is added to
 * `named`.
 */
static rt_bisect_end follow_step(search *self, rt_commits line, ranges *named)
{
    const range step = range_of(line);
    const movement all = judge(self, step, nothing);
    size_t earlier = self->blame->changes.count;
    branches merged = {0};
    rt_bisect_end end =
        all.differs || self->tries_all ? find_branches(self, line, &merged) : RT_BISECT_DONE;
    if (end != RT_BISECT_DONE)
        return end;
    const movement own = merged.moves.count ? judge(self, step, merged.moves) : all;
    if (all.verdict == RT_WITHIN && (all.differs ? own.verdict == RT_CHANGED : own.differs))
        return end; /* the merge discarded the move of its branch, or had it already */
    RT_FOR_EACH (rt_commits, branch, merged.lines)
        if ((end = follow_line(self, *branch, &(ranges){0})) != RT_BISECT_DONE)
            return end;
    if (all.verdict == RT_TOO_FEW_GAMES)
        add(self, &self->findings->unsettled, step, nothing);
    if (all.verdict != RT_CHANGED)
        return end;

    if (own.verdict != RT_WITHIN && !merged.are_whole)
        self->blame->changes.count = earlier; /* what cannot be tried may have undone those */
    else if (own.verdict != RT_WITHIN && merged.moves.count)
        judge_merge(self, step, merged.moves, own.verdict);
    if (self->blame->changes.count == earlier)
        blame_range(self, step, nothing);
    *RT_PUSH(self->blame->arena, named->at, named->count) = step;
    return end;
}

static rt_bisect_end follow_steps(search *self, rt_commits line, ranges *named)
{
    rt_commits halves[2];
    rt_bisect_end end = RT_BISECT_DONE;
    while (end == RT_BISECT_DONE && !has_halves(self, line, halves)) {
        rt_need need =
            rt_line_middle((rt_known){self->behaviours, NULL}, line, (rt_span){0, line.count - 1});
        if (!need.among)
            return follow_step(self, line, named);
        if (!self->tries_all && !judge(self, range_of(line), nothing).differs) {
            self->findings->has_passed_over = true;
            return end;
        }
        end = try_commit(self, need.commit, need.among);
    }
    for (size_t i = 0; i < 2 && end == RT_BISECT_DONE; i++)
        end = follow_steps(self, halves[i], named);
    return end;
}

/* Along a line, commits come in rising order. */
static ranges ranges_within(rt_arena *arena, ranges all, range whole)
{
    ranges within = {0};
    RT_FOR_EACH (range, part, all)
        if (part->before >= whole.before && part->after <= whole.after)
            *RT_PUSH(arena, within.at, within.count) = *part;
    return within;
}

/* If the line has moved by more than its named steps did, blames the narrowest parts that show it.
 * Gives all the ranges in the line that are named after that. */
static ranges blame_the_rest(search *self, rt_commits line, ranges steps)
{
    rt_arena *arena = self->blame->arena;
    const range whole = range_of(line);
    ranges named = ranges_within(arena, steps, whole);
    rt_commits halves[2];
    if (!has_halves(self, line, halves) || judge(self, whole, named).verdict != RT_CHANGED)
        return named;
    named = blame_the_rest(self, halves[0], steps);
    const ranges later = blame_the_rest(self, halves[1], steps);
    RT_FOR_EACH (range, part, later)
        *RT_PUSH(arena, named.at, named.count) = *part;
    if (judge(self, whole, named).verdict == RT_CHANGED) {
        blame_range(self, whole, named);
        named.count = 0;
        *RT_PUSH(arena, named.at, named.count) = whole;
    }
    return named;
}

/* Sets `named` to the ranges of the line whose moves are laid on some commits. */
static rt_bisect_end follow_line(search *self, rt_commits line, ranges *named)
{
    rt_bisect_end end = follow_steps(self, line, named);
    if (end == RT_BISECT_DONE)
        *named = blame_the_rest(self, line, *named);
    return end;
}

rt_bisect_end rt_bisect_search_measures(const rt_measure_search *request, rt_commits line,
                                        const int ends[2], rt_blame *blame,
                                        rt_measure_findings *findings, rt_error *err)
{
    rt_arena *arena = blame->arena;
    const range whole = range_of(line);
    size_t count = request->graph->ids.count,
           suspects = commits_of(request->graph, whole, nothing, arena).count;
    search self = {.request = request,
                   .blame = blame,
                   .findings = findings,
                   .err = err,
                   .behaviours = RT_NEW(arena, int, count),
                   .comparisons =
                       (int64_t)RT_MAX(suspects * COMPARISONS_PER_COMMIT, FEWEST_COMPARISONS),
                   .tries_all = suspects <= MOST_TRIED_IN_FULL};
    for (size_t commit = 0; commit < count; commit++)
        self.behaviours[commit] = RT_UNTRIED;
    self.behaviours[whole.before] = ends[0];
    self.behaviours[whole.after] = ends[1];

    *findings =
        (rt_measure_findings){.ends = measure_among(&self, whole, nothing, 1, arena).measures};
    if (rt_measured_verdict(findings->ends) != RT_CHANGED)
        return RT_BISECT_DONE;
    ranges named = {0};
    rt_bisect_end end = follow_line(&self, line, &named);
    if (end == RT_BISECT_DONE && findings->unsettled.count == 0 &&
        goes_along(findings->ends,
                   measure_among(&self, whole, named, self.comparisons, arena).measures))
        add(&self, &findings->unsettled, whole,
            named); /* its steps are settled, though it is not */
    return end;
}
