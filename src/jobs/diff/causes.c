/* Half of a refactoring may not build, or may play in a third way. So only two results count as
 * evidence: that the example plays as on the old side, and that it plays as on the new. */
#include "jobs/diff/causes.h"

#include "jobs/diff/suspects.h"
#include "model/replay.h"

#include <math.h>
#include <stdlib.h>

enum { TRIED_ALONE = 3 }; /* of the likeliest; after those, halving takes fewer builds */

/* A change is cleared if the first suspect would have been in all of a group's games so seldom, had
 * the other been the cause. Aimed games have it by design, so however many are worth a few. */
static const double UNLIKELY = 0.01, AIMED_WORTH = 3;
static const double OFTEN = 0.1; /* of the sample: a dozen aimed games would meet it too */

typedef enum { UNTRIED, AS_OLD, AS_NEW, OTHERWISE } playing;

typedef struct {
    rt_group *group;
    rt_difference_test test;
    rt_trace traces[2]; /* of its example, up to the step that differs */
    rt_words fields;    /* that differ there */
    rt_suspects suspects;
    playing alone[TRIED_ALONE]; /* with each of the first suspects undone */
    bool is_open;               /* its cause is yet to be found by undoing */
    bool is_settled;
} subject;

typedef struct {
    rt_tracker *tracker;
    rt_undoer *undoer;
    rt_runner *runner;
    rt_error *err;
    RT_ARRAY(subject) subjects;
    rt_undone_build build;
    rt_work_end end;
    rt_arena arena, build_arena;
} investigation;

static void settle(investigation *self, subject *of, rt_change_list causes, bool is_proven)
{
    rt_group *group = of->group;
    RT_FOR_EACH (size_t, cause, causes) {
        *RT_PUSH(self->tracker->arena, group->causes.at, group->causes.count) = *cause;
        self->tracker->records[*cause].differs = true;
    }
    group->is_proven = is_proven;
    if (is_proven && self->build.pool &&
        rt_suspects_likeliest(&self->arena, of->suspects).count != 1)
        rt_example_set(&group->proof, (const rt_trace *[]){of->traces, of->traces + 1});
    of->is_settled = true;
    of->is_open = false;
}

/* Whether no other change could have done it. */
static bool is_alone(const investigation *self, rt_suspects suspects)
{
    return !self->tracker->known->edit.is_partial && suspects.at->suspicion != RT_NEVER_RAN &&
           (suspects.count == 1 ||
            (suspects.at->suspicion == RT_RAN_HERE && suspects.at[1].suspicion == RT_NEVER_RAN));
}

static subject *add_subject(investigation *self, const rt_diff *diff, rt_group *group,
                            bool is_declared)
{
    subject *of = RT_APPEND(&self->arena, self->subjects);
    const rt_trace *whole[2] = {group->example.traces, group->example.traces + 1};
    rt_judgement judgement;
    *of = (subject){group, .test = rt_group_test(diff, group)};
    of->test.allowance = is_declared ? NULL : of->test.allowance;
    rt_difference_judge(&of->test, &self->arena, whole, &judgement);
    of->suspects = rt_suspects_of(self->tracker, &self->arena, whole, &judgement.difference);
    rt_suspects_sort(of->suspects);
    of->fields = judgement.difference.fields;
    bool has_fault = rt_trace_is_fault(whole[RT_BEFORE]) || rt_trace_is_fault(whole[RT_AFTER]);
    for (int side = 0; side < 2; side++)
        of->traces[side] =
            has_fault ? *whole[side]
                      : rt_trace_cut(&self->arena, whole[side], judgement.difference.step + 1);
    of->is_open = !group->is_followed; /* undoing is judged by one set of dice */
    return of;
}

static void build(investigation *self, rt_change_list undone)
{
    rt_pool_free(self->build.pool);
    self->build.pool = NULL;
    rt_arena_reset(&self->build_arena);
    if (self->end == RT_WORK_DONE && rt_runner_must_stop(self->runner))
        self->end = RT_WORK_STOPPED;
    if (self->end == RT_WORK_DONE &&
        !rt_undo(self->undoer, &self->build_arena, undone, false, &self->build, self->err))
        self->end = RT_WORK_FAILED;
}

/* Two changes may alter different fields in one step. Each is then the cause of its own. */
static bool is_part_of(const rt_difference *rest, const subject *of)
{
    bool is_part = rest->kind == RT_OUTCOME && of->group->kind == RT_OUTCOME &&
                   rest->fields.count && rest->fields.count < of->fields.count &&
                   rest->step + 1 == of->traces->scenario.step_count;
    for (size_t i = 0; i < rest->fields.count; i++)
        is_part &= rt_words_have(of->fields, rt_str_of(rest->fields.at[i]));
    return is_part;
}

static playing play(investigation *self, const subject *of)
{
    rt_runner runner = {.pools = {self->build.pool},
                        .deadline_us = self->runner->deadline_us,
                        .whole = self->runner};
    const rt_trace *traces[2] = {0};
    rt_error cannot_start;
    if (!self->build.pool ||
        !rt_greeting_has_rule(rt_pool_greeting(self->build.pool), of->group->rule) ||
        rt_runner_play_one(&runner, &of->traces->scenario, traces, &cannot_start) != RT_WORK_DONE)
        return OTHERWISE;
    const rt_trace *played = traces[0];
    playing result = OTHERWISE;
    rt_difference_test test = of->test;
    for (int side = RT_BEFORE; side <= RT_AFTER && result == OTHERWISE; side++) {
        const rt_trace *known = &of->traces[side];
        rt_judgement judgement;
        rt_difference_judge(&test, &self->build_arena, (const rt_trace *[]){known, played},
                            &judgement);
        if (rt_trace_is_fault(known)
                ? known->status == played->status
                : !judgement.difference.kind ||
                      (side == RT_BEFORE && is_part_of(&judgement.difference, of)))
            result = side == RT_BEFORE ? AS_OLD : AS_NEW;
        test.allowance = NULL;
    }
    return result;
}

/* What a checkout lacks, such as an ignored file, may be what made the difference. */
static void try_with_nothing_undone(investigation *self)
{
    build(self, (rt_change_list){0});
    for (subject *of = self->subjects.at; of < self->subjects.at + self->subjects.count; of++) {
        playing result = of->is_open ? play(self, of) : UNTRIED;
        if (result == AS_OLD)
            settle(self, of, (rt_change_list){0}, false);
        of->is_open = result == AS_NEW;
    }
}

/* The one build serves every group that has this change among its first suspects. */
static void try_alone(investigation *self, size_t change)
{
    bool can = rt_change_can_be_undone(&self->tracker->known->edit, change);
    if (can)
        build(self, (rt_change_list){&change, 1});
    for (subject *of = self->subjects.at; of < self->subjects.at + self->subjects.count; of++) {
        for (size_t i = 0; of->is_open && i < RT_MIN(of->suspects.count, TRIED_ALONE); i++) {
            if (of->suspects.at[i].change != change)
                continue;
            of->alone[i] = can ? play(self, of) : OTHERWISE;
            if (of->alone[i] == AS_OLD)
                settle(self, of, (rt_change_list){&change, 1}, true);
        }
    }
}

static playing try_together(investigation *self, const subject *of, size_t *changes, size_t count)
{
    build(self, (rt_change_list){changes, count});
    return play(self, of);
}

/* The fewest of the changes whose undoing makes it play AS_OLD, or else no longer AS_NEW. That is
 * so with `high` of them, and not with `low`. */
static size_t halve(investigation *self, const subject *of, size_t *changes, size_t low,
                    size_t high, playing sought)
{
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        bool is_sought = try_together(self, of, changes, middle) == sought;
        *(is_sought == (sought == AS_OLD) ? &high : &low) = middle;
    }
    return high;
}

/* Undoes ever more of the suspects, in their order. The causes lie from the first that alters the
 * game to the one with which it plays as on the old side. */
static void try_by_halves(investigation *self, subject *of)
{
    rt_change_list order = {0}, opaque = {0};
    RT_FOR_EACH (rt_suspect, suspect, of->suspects) {
        rt_change_list *list = rt_change_can_be_undone(&self->tracker->known->edit, suspect->change)
                                   ? &order
                                   : &opaque;
        *RT_PUSH(&self->arena, list->at, list->count) = suspect->change;
    }
    playing all = order.count ? try_together(self, of, order.at, order.count) : AS_NEW;
    if (all == AS_NEW)
        settle(self, of, opaque.count <= RT_MAX_CAUSES ? opaque : (rt_change_list){0}, false);
    if (all != AS_OLD)
        return;
    size_t end = halve(self, of, order.at, 0, order.count, AS_OLD), first = end - 1;
    if (first > 0 && try_together(self, of, order.at, first) != AS_NEW)
        first = halve(self, of, order.at, 0, first, AS_NEW) - 1;
    if (*self->undoer->builds_left < 0) /* so some of those were not tried */
        return;
    size_t ends[2] = {RT_MIN(order.at[first], order.at[end - 1]),
                      RT_MAX(order.at[first], order.at[end - 1])};
    if (first + 1 == end)
        settle(self, of, (rt_change_list){ends, 1}, true);
    else if (first + 2 == end || try_together(self, of, ends, 2) == AS_OLD)
        settle(self, of, (rt_change_list){ends, 2}, true);
    else if (end - first <= RT_MAX_CAUSES)
        settle(self, of, (rt_change_list){order.at + first, end - first}, false);
}

/* One change often makes several groups. */
static void try_on_others(investigation *self, rt_change_list causes)
{
    bool is_built = false;
    for (subject *of = self->subjects.at; of < self->subjects.at + self->subjects.count; of++) {
        if (of->is_open && !is_built)
            build(self, causes);
        is_built |= of->is_open;
        if (of->is_open && play(self, of) == AS_OLD)
            settle(self, of, causes, true);
    }
}

/* The likeliest suspect of every group is tried before any group's second. */
static void try_undoing(investigation *self)
{
    subject *const start = self->subjects.at, *const end = start + self->subjects.count;
    try_with_nothing_undone(self);
    for (size_t i = 0; i < TRIED_ALONE; i++)
        for (subject *of = start; of < end; of++)
            if (of->is_open && i < of->suspects.count && of->alone[i] == UNTRIED &&
                (i == 0 || rt_suspect_is_plausible(&of->suspects.at[i])))
                try_alone(self, of->suspects.at[i].change);
    for (subject *of = start; of < end; of++) {
        if (!of->is_open)
            continue;
        try_by_halves(self, of);
        of->is_open = false;
        if (of->group->is_proven)
            try_on_others(self, of->group->causes);
    }
}

/* A harmless change runs in some of the games that another makes differ, and those then look like a
 * group of its own. In the sample they are about as many as its rate foretells. Aimed games all
 * have it, so they show nothing where the other differs often. */
static bool may_be_chance(const investigation *self, const subject *of, const subject *other)
{
    double own = (double)of->group->count, others = (double)other->group->count;
    return own > 0 ? own <= 2 * of->suspects.at->rate * (own + others) + 1
                   : others >= OFTEN * (double)self->tracker->sampled.games;
}

/* One whose cause shows as clearly in this group's example as in its own. */
static const subject *find_larger_twin(const investigation *self, const subject *of)
{
    RT_FOR_EACH (subject, other, self->subjects) {
        if (!other->is_settled || other->group->causes.count == 0 ||
            !rt_groups_look_alike(of->group, other->group) || !may_be_chance(self, of, other))
            continue;
        RT_FOR_EACH (rt_suspect, suspect, of->suspects)
            if (rt_suspect_is_plausible(suspect) && suspect->change == *other->group->causes.at &&
                suspect->rate <= other->suspects.at->rate)
                return other;
    }
    return NULL;
}

static void judge_by_rates(investigation *self, subject *of)
{
    size_t kept = 0;
    for (size_t i = 0; i < of->suspects.count; i++)
        if (i >= TRIED_ALONE || of->alone[i] != AS_NEW)
            of->suspects.at[kept++] = of->suspects.at[i];
    of->suspects.count = kept;
    const subject *twin = kept ? find_larger_twin(self, of) : NULL;
    double games = of->group->count ? (double)of->group->count : AIMED_WORTH;
    double factor = pow(UNLIKELY, -1 / games);
    settle(self, of,
           twin ? twin->group->causes : rt_suspects_within(&self->arena, of->suspects, factor),
           false);
}

static int compare_sizes(const void *left, const void *right)
{
    const rt_group *a = ((const subject *)left)->group, *b = ((const subject *)right)->group;
    return a->count != b->count ? (a->count > b->count ? -1 : 1) : a->id - b->id;
}

static void add_subjects(investigation *self, const rt_diff *diff, const rt_groups *groups,
                         bool is_declared)
{
    size_t first = self->subjects.count;
    for (size_t i = 0; i < groups->by_key.count; i++) {
        rt_group *group = groups->by_key.entries[i].value;
        if (group->is_overflow || rt_group_is_shared_fault(group))
            continue;
        subject *of = add_subject(self, diff, group, is_declared);
        if (of->suspects.count == 0 || is_alone(self, of->suspects))
            settle(self, of, (rt_change_list){&of->suspects.at->change, of->suspects.count > 0},
                   true);
    }
    if (self->subjects.count > first)
        qsort(self->subjects.at + first, self->subjects.count - first, sizeof(subject),
              compare_sizes);
}

static rt_work_end finish(investigation *self)
{
    rt_pool_free(self->build.pool);
    rt_arena_free(&self->arena);
    rt_arena_free(&self->build_arena);
    return self->end;
}

rt_work_end rt_find_causes(rt_tally *tally, rt_undoer *undoer, rt_runner *runner, rt_error *err)
{
    investigation self = {tally->tracker, undoer, runner, err, .end = RT_WORK_DONE};
    add_subjects(&self, tally->diff, &tally->groups, false);
    add_subjects(&self, tally->diff, &tally->declared, true);
    bool has_open = false;
    RT_FOR_EACH (subject, of, self.subjects)
        has_open |= of->is_open;
    if (has_open)
        try_undoing(&self);
    for (size_t i = 0; i < self.subjects.count; i++) {
        subject *of = &self.subjects.at[i];
        if (of->is_settled)
            continue;
        judge_by_rates(&self, of);
        tally->groups.passes.causes |= of->group->causes.count == 0 && of->suspects.count &&
                                       rt_suspect_is_plausible(of->suspects.at);
    }
    return finish(&self);
}

rt_work_end rt_recheck_causes(rt_tally *tally, rt_undoer *undoer, rt_runner *runner, rt_error *err)
{
    investigation self = {tally->tracker, undoer, runner, err, .end = RT_WORK_DONE};
    for (size_t i = 0; i < tally->groups.ranked_count; i++) {
        rt_group *group = tally->groups.ranked[i];
        const rt_trace *proof = group->proof.traces;
        if (!proof->scenario.step_count ||
            try_together(&self, add_subject(&self, tally->diff, group, false), group->causes.at,
                         group->causes.count) == AS_OLD)
            continue;
        rt_example_set(&group->example, (const rt_trace *[]){proof, proof + 1});
        group->is_shrunk = false;
    }
    return finish(&self);
}

bool rt_causes_admit(rt_tracker *tracker, const rt_group *group, const rt_difference_test *test,
                     const rt_trace *const traces[2])
{
    rt_arena arena = {0};
    rt_judgement judgement;
    rt_difference_judge(test, &arena, traces, &judgement);
    const rt_change_list likeliest = rt_suspects_likeliest(
        &arena, rt_suspects_of(tracker, &arena, traces, &judgement.difference));
    bool admits = false;
    RT_FOR_EACH (size_t, cause, group->causes)
        admits |= rt_change_list_has(likeliest, *cause);
    rt_arena_free(&arena);
    return admits;
}
