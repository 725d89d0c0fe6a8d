/* Both sides' lines count, since an old line that ran may be what the new side lacks. */
#include "jobs/diff/suspects.h"

#include "model/parting.h"

#include <math.h>
#include <stdlib.h>

static const double ALIKE = 1.5;       /* rates within this factor tell nothing apart */
static const double SURE_MATCH = 0.25; /* the strength of a name that makes up much of a text */
static const double RARE = 0.5; /* of games: the absence of a more common name says nothing */

typedef struct {
    rt_tracker *tracker;
    size_t first, last; /* the steps that differ: that of a draw or a parting, and of its effect */
    rt_suspect *all;    /* by change */
    double *name_rates; /* the same; 0 where it has no name in this game */
} inquiry;

static double rate_of(const inquiry *self, const rt_frequency *frequency, const rt_frequency *all,
                      size_t step)
{
    return step == self->first || step == self->last
               ? (double)(frequency->steps + 1) / (double)(all->steps + 1)
               : (double)(frequency->games + 1) / (double)(all->games + 1);
}

static void weigh_lines(inquiry *self, rt_change_hits hits)
{
    const rt_tracker *tracker = self->tracker;
    RT_FOR_EACH (rt_change_hit, hit, hits) {
        rt_suspect *suspect = &self->all[hit->change];
        suspect->runs_later |= !hit->distance && hit->step > self->last;
        if (hit->distance || hit->step > self->last)
            continue;
        suspect->suspicion = RT_RAN_HERE;
        suspect->rate = fmin(suspect->rate, rate_of(self, &tracker->changes[hit->change].ran,
                                                    &tracker->sampled, hit->step));
    }
}

static void weigh_names(inquiry *self, rt_arena *arena, const rt_trace *trace, rt_steps steps)
{
    rt_tracker *tracker = self->tracker;
    steps.count = RT_MIN(steps.count, self->last + 1);
    const rt_mentions mentions = rt_mentions_in(&tracker->names, arena, &trace->scenario, steps);
    RT_FOR_EACH (rt_mention, mention, mentions) {
        const rt_name *name = mention->match.name;
        if (name->index >= tracker->name_count ||
            rt_name_match_strength(mention->match) < SURE_MATCH)
            continue;
        double rate = rate_of(self, rt_tracker_frequency(tracker, mention), &tracker->read,
                              mention->kind == RT_NAMED_IN_GIVEN ? SIZE_MAX : mention->step);
        RT_FOR_EACH (rt_name_use, use, name->uses) {
            double *known = &self->name_rates[use->change];
            if (use->weight == RT_OWN_NAME)
                *known = *known > 0 ? fmin(*known, rate) : rate;
        }
    }
}

/* Whether the change would have shown by its lines, had it done anything in this game. */
static bool lines_would_tell(const inquiry *self, size_t index, const rt_trace *const traces[2])
{
    const rt_reach *reach = &self->tracker->reach;
    const rt_code_change *change = &reach->edit->changes.at[index];
    for (int side = 0; side < 2; side++) {
        const rt_change_view *view = &reach->sides[side].views[index];
        bool is_silent = !view->is_loaded || rt_trace_ended_process(traces[side]);
        if (change->lines[side].count == 0 || (is_silent && side != rt_change_side(change)))
            continue;
        if (is_silent || view->has_more)
            return false;
        RT_FOR_EACH (uint32_t, line, view->lines)
            if (rt_line_is(&reach->sides[side].watch->files.at[change->file], *line,
                           RT_LINE_RAN_LOADING))
                return false;
    }
    return change->lines[RT_BEFORE].count || change->lines[RT_AFTER].count;
}

static int compare_suspects(const void *left, const void *right)
{
    const rt_suspect *a = left, *b = right;
    int ranks[2] = {(int)RT_MAX(a->suspicion, RT_UNSEEN), (int)RT_MAX(b->suspicion, RT_UNSEEN)};
    if (ranks[0] != ranks[1])
        return ranks[0] - ranks[1];
    if (a->rate != b->rate)
        return a->rate < b->rate ? -1 : 1;
    return a->change < b->change ? -1 : 1;
}

/* Marks the changes that have a name of their own which some games have, and most do not. */
static const bool *find_rarely_named(const rt_tracker *tracker, rt_arena *arena)
{
    bool *is_rare = RT_NEW(arena, bool, tracker->known->edit.changes.count + 1);
    for (size_t i = 0; i < tracker->name_count; i++) {
        const rt_name *name = tracker->names.by_text.entries[i].value;
        if (name->is_a_text &&
            (double)tracker->named[i][false].games < RARE * (double)tracker->read.games)
            RT_FOR_EACH (rt_name_use, use, name->uses)
                is_rare[use->change] |= use->weight == RT_OWN_NAME;
    }
    return is_rare;
}

rt_suspects rt_suspects_of(rt_tracker *tracker, rt_arena *arena, const rt_trace *const traces[2],
                           const rt_difference *difference)
{
    const rt_code_edit *edit = &tracker->known->edit;
    size_t count = edit->changes.count;
    const rt_trace *failed = traces[rt_trace_is_fault(traces[RT_AFTER])];
    size_t last =
        rt_trace_is_fault(failed) && !failed->steps_begun ? RT_MAX_STEPS : difference->step;
    size_t first = rt_difference_parting(difference) ? rt_difference_origin(difference)
                   : difference->draw.kind           ? difference->draw.step
                                                     : last;
    inquiry self = {tracker, first, last, RT_NEW(arena, rt_suspect, count + 1),
                    RT_NEW(arena, double, count + 1)};
    for (size_t i = 0; i < count; i++)
        self.all[i] = (rt_suspect){i, RT_UNSEEN, .rate = 1};
    weigh_lines(&self, rt_reach_hits(&tracker->reach, arena, traces));

    const bool *is_rare = NULL;
    rt_suspects suspects = {self.all, 0};
    for (size_t i = 0; i < count; i++) {
        rt_suspect suspect = self.all[i];
        if (edit->changes.at[i].is_undone)
            continue;
        if (suspect.suspicion == RT_UNSEEN && lines_would_tell(&self, i, traces))
            suspect.suspicion = tracker->records[i].games ? RT_RAN_ELSEWHERE : RT_NEVER_RAN;
        if (suspect.suspicion == RT_UNSEEN && count > 1 && !is_rare) {
            for (int side = 0; side < 2; side++)
                weigh_names(&self, arena, traces[side], difference->steps[side]);
            is_rare = find_rarely_named(tracker, arena);
        }
        if (suspect.suspicion == RT_UNSEEN && is_rare) {
            double rate = self.name_rates[i] > 0 ? self.name_rates[i] : 1;
            suspect.suspicion = is_rare[i] && rate >= RARE ? RT_NOT_NAMED : RT_UNSEEN;
            suspect.rate = rate;
        }
        suspects.at[suspects.count++] = suspect;
    }
    for (size_t i = 1; i < suspects.count; i++) {
        const rt_suspect suspect = suspects.at[i];
        if (compare_suspects(&suspect, suspects.at) < 0) {
            suspects.at[i] = suspects.at[0];
            suspects.at[0] = suspect;
        }
    }
    return suspects;
}

void rt_suspects_sort(rt_suspects suspects)
{
    qsort(suspects.at, suspects.count, sizeof *suspects.at, compare_suspects);
}

static int compare_indexes(const void *left, const void *right)
{
    return *(const size_t *)left < *(const size_t *)right ? -1 : 1;
}

rt_change_list rt_suspects_within(rt_arena *arena, rt_suspects suspects, double factor)
{
    rt_change_list list = {0};
    for (size_t i = 0; i < suspects.count && list.count <= RT_MAX_CAUSES; i++)
        if (rt_suspect_is_plausible(&suspects.at[i]) &&
            suspects.at[i].rate <= factor * suspects.at->rate)
            *RT_PUSH(arena, list.at, list.count) = suspects.at[i].change;
    if (list.count == 0 || list.count > RT_MAX_CAUSES)
        return (rt_change_list){0};
    qsort(list.at, list.count, sizeof *list.at, compare_indexes);
    return list;
}

rt_change_list rt_suspects_likeliest(rt_arena *arena, rt_suspects suspects)
{
    return rt_suspects_within(arena, suspects, ALIKE);
}
