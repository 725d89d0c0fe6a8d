/* A condition is learnt from a small part of the sample, tested by trials, and then counted over
 * all the games that were kept. It is shown only if it stands up there. */
#include "jobs/diff/explain.h"

#include "core/dice.h"
#include "core/limits.h"
#include "core/progress.h"
#include "jobs/diff/join.h"
#include "jobs/diff/refute.h"
#include "run/budget.h"
#include "search/explain/learn.h"

enum {
    NEAR_MISSES = 400, /* points that agree though the condition holds, to learn from once more */
    FAILED_WIDENINGS = 32, /* then the condition is left partial */
    FEW_MEMBERS = 24,      /* in so small a group, the example adds evidence */
};

typedef struct {
    rt_group *group;
    rt_group_evidence found;
    rt_cover points; /* that agree */
    rt_points near_misses, missed_members;
    int failed_widenings;
    bool is_settled; /* its condition has had its trials */
} subject;

typedef struct rt_explainer {
    rt_tally *tally;
    rt_arena *arena, scratch;
    const rt_step_sample *steps;
    subject subjects[RT_MAX_EXPLAINED_GROUPS];
    size_t count;
    bool keeps_mistakes;
} explainer;

typedef void game_visitor(explainer *self, subject *of, const rt_kept_game *kept,
                          const rt_game *game);

static bool is_member(const explainer *self, const subject *of, const rt_kept_game *kept)
{
    return rt_group_of_kept(&self->tally->groups, kept) == of->group;
}

/* Shows each subject that has a condition the games of its rule, or only its own. */
static void visit_games(explainer *self, bool only_members, game_visitor *visit)
{
    rt_game_file *games = &self->tally->evidence;
    rt_kept_game kept;
    bool has_condition = false;
    for (size_t i = 0; i < self->count; i++)
        has_condition |= self->subjects[i].group->condition.count > 0;
    rt_game_file_rewind(games);
    for (int64_t seen = 0; has_condition && rt_game_file_next(games, &kept); seen++) {
        rt_game game = {0};
        rt_arena_reset(&self->scratch);
        rt_progress("explaining", seen, games->count);
        for (subject *of = self->subjects; of < self->subjects + self->count; of++) {
            if (!of->group->condition.count ||
                !rt_str_equal(of->group->rule, kept.trace.scenario.rule) ||
                (only_members && !is_member(self, of, &kept)))
                continue;
            if (!game.given)
                game =
                    rt_game_resumed(&self->scratch, &kept.trace,
                                    rt_trace_steps(&self->scratch, &kept.trace), kept.resumption);
            visit(self, of, &kept, &game);
        }
    }
}

/* The points of all the changed fields that the focus is on, or else one that is bound to nothing.
 */
static rt_points changed_points(rt_arena *arena, const rt_focus *focus, const rt_scope *scope,
                                rt_str changed)
{
    rt_points points = {0};
    rt_point point = {.scope = *scope, .differs = true};
    for (const char *path = changed.at; path < changed.at + changed.len; path += strlen(path) + 1)
        if (rt_point_of_change(focus, scope, rt_str_of(path), &point))
            *RT_PUSH(arena, points.at, points.count) = point;
    if (points.count == 0)
        *RT_PUSH(arena, points.at, points.count) = point;
    return points;
}

static size_t others_covered(const subject *of, rt_condition condition)
{
    size_t count = 0;
    RT_FOR_EACH (rt_point, other, of->found.evidence.others)
        count += rt_condition_holds(&condition, other);
    return count;
}

/* A member far beyond a bound has another cause, and is left as one that the condition misses. */
static void widen(explainer *self, subject *of, const rt_kept_game *kept, const rt_game *game)
{
    rt_condition *condition = &of->group->condition;
    const rt_scope scope = rt_kept_scope(kept, game);
    const rt_points points =
        changed_points(&self->scratch, condition->focus, &scope, kept->changed);
    RT_FOR_EACH (rt_point, point, points) {
        if (rt_condition_holds(condition, point) || of->failed_widenings == FAILED_WIDENINGS)
            continue;
        rt_condition wider = *condition;
        if (!rt_condition_widen(&wider, point))
            continue;
        size_t room =
            2 * others_covered(of, *condition) + of->found.evidence.others.count / 100 + 2;
        if (others_covered(of, wider) <= room)
            *condition = wider;
        else
            of->failed_widenings++;
    }
}

/* Ever fewer are taken, so that they come from many games. The points of one step share a copy of
 * its scope: they are those from `step_start` on. */
static void keep_mistake(explainer *self, rt_points *mistakes, size_t step_start, int64_t seen,
                         const rt_point *point)
{
    if (!self->keeps_mistakes ||
        rt_dice_scale(rt_dice_mix((uint64_t)seen), (uint64_t)seen) > NEAR_MISSES / 8 ||
        mistakes->count == NEAR_MISSES)
        return;
    rt_point copy = *point;
    copy.scope = step_start < mistakes->count ? mistakes->at[step_start].scope
                                              : rt_scope_copy(self->arena, &point->scope);
    for (size_t i = 0; i < copy.field.count; i++)
        copy.field.at[i].key = rt_str_copy(self->arena, copy.field.at[i].key);
    *RT_PUSH(self->arena, mistakes->at, mistakes->count) = copy;
}

/* Another group's step counts for nothing, but shows what the condition must guard against. */
static void count_cover(explainer *self, subject *of, const rt_kept_game *kept, const rt_game *game)
{
    rt_group *group = of->group;
    rt_condition *condition = &group->condition;
    bool is_covered = false;
    for (size_t at = 0; at < kept->step && kept->step != RT_STEP_UNKNOWN; at++) {
        const rt_scope scope = rt_game_scope(game, at);
        rt_points points = {0};
        int64_t before = of->points.count;
        size_t step_start = of->near_misses.count;
        rt_points_add_step(&points, &self->scratch, condition->focus, &scope);
        RT_FOR_EACH (rt_point, point, points) {
            bool holds = rt_condition_holds(condition, point);
            of->points = (rt_cover){of->points.count + holds, of->points.of + 1};
            is_covered |= holds;
            if (holds)
                keep_mistake(self, &of->near_misses, step_start, of->points.count, point);
        }
        group->steps_covered.count += of->points.count > before;
        group->steps_covered.of++;
    }
    if (kept->declaration || (kept->is_aimed && !kept->tag)) /* no game of the sample */
        return;
    if (kept->tag == 0) {
        group->agreeing_covered =
            (rt_cover){group->agreeing_covered.count + is_covered, group->agreeing_covered.of + 1};
        return;
    }
    const rt_scope scope = rt_kept_scope(kept, game);
    const rt_points points =
        changed_points(&self->scratch, condition->focus, &scope, kept->changed);
    is_covered = true;
    RT_FOR_EACH (rt_point, point, points)
        is_covered &= rt_condition_holds(condition, point);
    if (!is_member(self, of, kept))
        return;
    if (!is_covered)
        keep_mistake(self, &of->missed_members, of->missed_members.count,
                     group->members_covered.of - group->members_covered.count, points.at);
    group->members_covered =
        (rt_cover){group->members_covered.count + is_covered, group->members_covered.of + 1};
}

static bool is_at_most_a_quarter(rt_cover cover)
{
    return cover.of && cover.count * 4 <= cover.of;
}

static void count_covers(explainer *self)
{
    for (subject *of = self->subjects; of < self->subjects + self->count; of++)
        of->points = of->group->members_covered = of->group->agreeing_covered =
            of->group->steps_covered = (rt_cover){0};
    visit_games(self, false, count_cover);
}

static bool reads_a_list(const rt_condition *condition)
{
    bool reads = false;
    for (const rt_term *term = condition->terms; term < condition->terms + condition->count; term++)
        for (size_t i = 0; i < term->count; i++)
            reads |= term->clauses[i].feature.repeats;
    return reads;
}

static void drop_weak_conditions(explainer *self)
{
    for (subject *of = self->subjects; of < self->subjects + self->count; of++) {
        rt_group *group = of->group;
        rt_cover members = group->members_covered;
        if (!members.of || members.count * 10 < members.of * 9 ||
            !(is_at_most_a_quarter(of->points) || is_at_most_a_quarter(group->agreeing_covered)))
            group->condition.count = 0;

        const rt_unread *unread = of->found.evidence.focus->unread;
        rt_groups *groups = &self->tally->groups;
        groups->passes.condition_depth |= unread->fields && !group->condition.count;
        groups->passes.condition_items |=
            unread->items && (!group->condition.count || reads_a_list(&group->condition));
    }
}

static void learn(explainer *self, subject *of)
{
    const rt_groups *groups = &self->tally->groups;
    const rt_focus *focus = rt_focus_of(self->tally->diff, self->steps, groups, of->group,
                                        rt_players_of(of->group), self->arena);
    of->found = rt_evidence_of(self->steps, groups, of->group, focus, self->arena);
    of->group->condition = rt_condition_learn(&of->found.evidence, self->arena);
    of->group->is_joined = false;
}

/* Those that were subjects before keep what was found of them. */
static void choose_subjects(explainer *self)
{
    rt_groups *groups = &self->tally->groups;
    const explainer earlier = *self;
    self->count = 0;
    groups->passes.explained_groups = false;
    for (size_t i = 0; i < groups->ranked_count; i++) {
        rt_group *group = groups->ranked[i];
        if (group->count + group->aimed < 2 || group->is_overflow || group->counts_cuts ||
            rt_group_has_drifted(group))
            continue;
        if ((groups->passes.explained_groups = self->count == RT_MAX_EXPLAINED_GROUPS))
            break;
        subject *of = &self->subjects[self->count++];
        *of = (subject){.group = group};
        for (size_t k = 0; k < earlier.count; k++)
            if (earlier.subjects[k].group == group && !group->is_joined)
                *of = earlier.subjects[k];
        if (!of->found.evidence.focus)
            learn(self, of);
    }
}

/* The first part of the sample may have had few of the points that the condition is wrong about.
 * With more of them, another clause may show, or one that was an accident may go. */
static void learn_from_mistakes(explainer *self)
{
    self->keeps_mistakes = true;
    count_covers(self);
    self->keeps_mistakes = false;
    for (subject *of = self->subjects; of < self->subjects + self->count; of++) {
        rt_evidence *evidence = &of->found.evidence;
        if (of->near_misses.count <= 2 * others_covered(of, of->group->condition))
            of->near_misses.count = 0;
        RT_FOR_EACH (rt_point, point, of->near_misses)
            *RT_PUSH(self->arena, evidence->others.at, evidence->others.count) = *point;
        of->missed_members.count =
            RT_MIN(of->missed_members.count, evidence->members.count / 32 + 1);
        RT_FOR_EACH (rt_point, point, of->missed_members) {
            *RT_PUSH(self->arena, evidence->members.at, evidence->members.count) = *point;
            *RT_PUSH(self->arena, of->found.scenarios.at, of->found.scenarios.count) = NULL;
        }
        if (of->near_misses.count || of->missed_members.count)
            of->group->condition = rt_condition_learn(evidence, self->arena);
    }
}

/* Falling back makes a condition longer, so only a member can ask for it. */
static void forget_learning(rt_condition *condition)
{
    for (rt_term *term = condition->terms; term < condition->terms + condition->count; term++)
        for (rt_clause *clause = term->clauses; clause < term->clauses + term->count; clause++)
            rt_clause_forget(clause);
}

static bool point_of(const rt_diff *diff, const rt_group *group, const rt_trace *const traces[2],
                     rt_arena *arena, rt_point *point)
{
    const rt_difference_test test = rt_group_test(diff, group);
    rt_differing_step step;
    if (!rt_differing_step_of(&test, traces, arena, &step))
        return false;
    *point = rt_point_of_step(group->condition.focus, &step.scope, step.changed);
    return true;
}

/* The example was chosen for being short, and may be one of the few that have another cause. */
RT_MUST_USE static rt_work_end choose_typical_example(explainer *self, subject *of,
                                                      rt_runner *runner, rt_error *err)
{
    const rt_diff *diff = self->tally->diff;
    rt_group *group = of->group;
    const rt_trace *traces[2] = {group->example.traces, group->example.traces + 1};
    rt_point point;
    if (!group->condition.count || !group->is_confirmed || diff->example ||
        !point_of(diff, group, traces, &self->scratch, &point) ||
        rt_condition_holds(&group->condition, &point))
        return RT_WORK_DONE;
    for (size_t i = 0; i < of->found.scenarios.count; i++) {
        if (!of->found.scenarios.at[i] ||
            !rt_condition_holds(&group->condition, &of->found.evidence.members.at[i]))
            continue;
        rt_work_end end = rt_runner_play_one(runner, of->found.scenarios.at[i], traces, err);
        if (end != RT_WORK_DONE)
            return end;
        if (!group->resumption.first_step &&
            point_of(diff, group, traces, &self->scratch, &point) &&
            rt_condition_holds(&group->condition, &point))
            rt_example_set(&group->example, traces);
        break;
    }
    return RT_WORK_DONE;
}

/* Tests the conditions by trials, and widens them to take in all their members. */
RT_MUST_USE static rt_work_end test_conditions(explainer *self, rt_runner *runner, rt_error *err)
{
    const rt_tally *tally = self->tally;
    rt_work_end end = RT_WORK_DONE;
    for (size_t i = 0; i < self->count; i++) {
        subject *of = &self->subjects[i];
        rt_runner share = rt_runner_share(
            runner, rt_share_of_steps(rt_runner_steps_left(runner), self->count - i));
        if (end == RT_WORK_DONE && of->group->is_confirmed && !of->is_settled)
            end = rt_refute(tally->diff, &tally->groups, of->group, &of->found, &share, self->arena,
                            err);
        if (end != RT_WORK_DONE && of->found.evidence.is_tentative)
            of->group->condition.count = 0;
        if (!of->is_settled)
            forget_learning(&of->group->condition);
    }
    visit_games(self, true, widen);
    return end;
}

rt_explainer *rt_explainer_of(rt_tally *tally, rt_arena *arena)
{
    explainer *self = RT_NEW(arena, explainer, 1);
    self->tally = tally;
    self->arena = arena;
    return self;
}

rt_work_end rt_explain_groups(rt_explainer *self, rt_runner *runner, rt_error *err)
{
    rt_tally *tally = self->tally;
    if (tally->groups.ranked_count == 0)
        return RT_WORK_DONE;
    self->steps = rt_step_sample_read(tally, self->arena);
    choose_subjects(self);
    rt_join_players(tally->diff, self->steps, &tally->groups);
    choose_subjects(self);
    learn_from_mistakes(self);
    rt_work_end end = test_conditions(self, runner, err);
    count_covers(self);
    drop_weak_conditions(self);
    for (size_t i = 0; i < self->count && end == RT_WORK_DONE; i++)
        end = choose_typical_example(self, &self->subjects[i], runner, err);
    rt_arena_free(&self->scratch);
    return end;
}

bool rt_explain_allows(const rt_diff *diff, const rt_group *group,
                       const rt_trace *const candidate[2], const rt_trace *const best[2])
{
    rt_arena arena = {0};
    rt_point next, last;
    bool allows = !point_of(diff, group, candidate, &arena, &next) ||
                  !point_of(diff, group, best, &arena, &last) ||
                  rt_condition_allows(&group->condition, &next, &last);
    rt_arena_free(&arena);
    return allows;
}

static bool point_of_example(explainer *self, const rt_group *group, rt_point *point)
{
    const rt_trace *traces = group->example.traces;
    return point_of(self->tally->diff, group, (const rt_trace *[]){traces, traces + 1}, self->arena,
                    point);
}

/* A few members have much in common by chance, but shrinking has rid the example of most of that.
 */
static void learn_from_example(explainer *self, subject *of)
{
    rt_evidence *evidence = &of->found.evidence;
    rt_group *group = of->group;
    rt_point point;
    group->condition.focus = evidence->focus;
    if (!group->is_shrunk || evidence->members.count > FEW_MEMBERS ||
        !point_of_example(self, group, &point))
        return;
    *RT_PUSH(self->arena, evidence->members.at, evidence->members.count) = point;
    *RT_PUSH(self->arena, of->found.scenarios.at, of->found.scenarios.count) =
        group->resumption.first_step ? NULL : &group->example.traces->scenario;
    evidence->is_tentative = true;
    group->condition = rt_condition_learn(evidence, self->arena);
    of->is_settled = false;
}

rt_work_end rt_explain_examples(rt_explainer *self, rt_runner *runner, rt_error *err)
{
    rt_point point;
    size_t changed = 0;
    for (subject *of = self->subjects; of < self->subjects + self->count; of++) {
        rt_condition *condition = &of->group->condition;
        of->is_settled = true;
        if (condition->count == 0)
            learn_from_example(self, of);
        if (condition->count && (!of->is_settled || (point_of_example(self, of->group, &point) &&
                                                     !rt_condition_holds(condition, &point))))
            self->subjects[changed++] = *of;
    }
    self->count = changed;
    rt_work_end end = test_conditions(self, runner, err);
    for (subject *of = self->subjects; of < self->subjects + self->count; of++)
        if (of->group->condition.count && point_of_example(self, of->group, &point))
            rt_condition_admit(&of->group->condition, &point);
    count_covers(self);
    drop_weak_conditions(self);
    rt_arena_free(&self->scratch);
    return end;
}
