/* The phases stand here in the order in which they run. */
#include "jobs/diff/pass.h"

#include "core/progress.h"
#include "jobs/diff/causes.h"
#include "jobs/diff/changes.h"
#include "jobs/diff/describe.h"
#include "jobs/diff/examples.h"
#include "jobs/diff/explain.h"
#include "jobs/diff/explore.h"
#include "jobs/diff/odds.h"
#include "jobs/diff/other_moves.h"
#include "jobs/diff/probes.h"
#include "jobs/diff/save.h"
#include "os/interrupt.h"
#include "run/budget.h"

#include <inttypes.h>

/* Each phase gets one in so many of the steps that are left. */
enum {
    SHARE_FOR_OTHER_MOVES = 5,
    SHARE_FOR_PROBES = 3,
    SHARE_FOR_PARTED_PROBES = 4,
    SHARE_FOR_CUTS = 2,
    SHARE_FOR_TRIALS = 5,
    SHARE_FOR_ODDS = 8,
    SHARE_FOR_PASSES = 8, /* the games that agree, in the test of determinism */
};

/* The game of --example has the budget of the corpus that it came from, up to so many games, or its
 * shrinking would go on with far less than it had. */
enum { GAMES_FOR_AN_EXAMPLE = 200 };

/* The phases that look for differences beyond the sample. */
const char rt_aiming_phase[] = "aiming";
static const char BOUNDARIES[] = "the boundary search", EXPLORING[] = "exploring";

static rt_runner take_share(rt_diff_pass *self, int64_t one_in)
{
    return rt_runner_share(&self->extra, rt_runner_steps_left(&self->extra) / one_in);
}

/* For work that guards the verdict, and that --effort therefore never lowers. */
static int64_t steps_left_at_full_effort(const rt_diff_pass *self)
{
    return RT_MAX(self->extra.budget + self->withheld - self->extra.steps, 0);
}

static const char *cause_of_stop(void)
{
    return rt_interrupt_was_caught() ? "Ctrl-C" : "the time limit";
}

void rt_pass_note_cut_short(rt_diff_pass *self, const char *phase, const char *cause)
{
    RT_FOR_EACH (rt_diff_cut, known, self->result->cut_short)
        if (strcmp(known->phase, phase) == 0)
            return;
    *(rt_diff_cut *)RT_APPEND(self->arena, self->result->cut_short) = (rt_diff_cut){
        phase, cause, phase == rt_aiming_phase || phase == BOUNDARIES || phase == EXPLORING};
}

/* Notes a phase that was stopped. False if it failed. */
RT_MUST_USE static bool end_phase(rt_diff_pass *self, const char *phase, rt_work_end end)
{
    if (end == RT_WORK_STOPPED)
        rt_pass_note_cut_short(self, phase, cause_of_stop());
    return end != RT_WORK_FAILED;
}

/* An adapter that forgets its outcome would agree with any other that does. A rule that rejects
 * some scenarios may have nothing else to tell. */
RT_MUST_USE static bool check_content(const rt_diff_pass *self)
{
    const rt_sample *sample = &self->sample;
    return sample->has_content || sample->rejected.by_status[RT_REJECTED] ||
           self->tally.groups.by_key.count || sample->lost_rules.count ||
           self->diff->shard.count > 1 ||
           rt_bad_input(
               self->err,
               "every outcome is {} on both sides, and nothing is drawn or chosen, so there is "
               "nothing to compare\nhave the rule put what happened into its outcome");
}

RT_MUST_USE static bool check_common_ground(const rt_diff_pass *self)
{
    const rt_diff *diff = self->diff;
    const rt_sample *sample = &self->sample;
    rt_words wanted = diff->compare_options.fields.only;
    for (size_t i = 0; i < wanted.count && sample->compared && diff->shard.count <= 1; i++)
        if (!rt_words_have(sample->seen_fields, rt_str_of(wanted.at[i])))
            return rt_bad_input(self->err, "--field \"%s\" matches no field of any outcome",
                                wanted.at[i]);
    if (!rt_tolerances_check_use(diff->compare_options.tolerances, self->err))
        return false;
    if (sample->hides_substance && !sample->has_substance && self->tally.groups.by_key.count == 0)
        return rt_bad_input(
            self->err, diff->by_odds
                           ? "no field is left to compare, and --by-odds compares no draw"
                           : "--ignore and --ignore-draws leave no field and no draw to compare");
    if (self->tally.groups.by_key.count == 0 && diff->shard.count <= 1 &&
        !rt_runner_check_output(&self->whole, self->err))
        return false;
    if (sample->compared || rt_shard_size(diff->shard, diff->source->total) == 0)
        return rt_status_counts_check(&sample->rejected, self->err) && check_content(self);
    return rt_bad_input(
        self->err, "`%s` and `%s` have no scenario in common: %s", diff->sides[RT_BEFORE].label,
        diff->sides[RT_AFTER].label,
        rt_diff_has_two_engines(diff)
            ? "they announce different rules"
            : "scenarios match by rule, entry and index, and by equal input and seed; "
              "use the same corpus and --seed for both");
}

RT_MUST_USE static bool compare_sample(rt_diff_pass *self)
{
    const rt_diff *diff = self->diff;
    rt_sample *sample = &self->sample;
    self->by_odds = (rt_odds_diff){&self->tally, sample, self->unjudged, .arena = self->arena};
    if (diff->by_odds && !rt_odds_diff_begin(&self->by_odds, &self->whole, self->err))
        return false;
    rt_work_end end = rt_sample_compare(diff, &self->tally, self->arena, sample, self->err);
    int64_t stands_for = diff->example ? RT_MIN(diff->source->total, GAMES_FOR_AN_EXAMPLE) : 1;
    int64_t usual =
        rt_extra_steps(stands_for * sample->runner.known_steps, stands_for * sample->runner.games,
                       rt_runner_starts_often(&self->whole), 1);
    self->extra = rt_runner_share(&self->whole, rt_with_effort(usual, diff->effort));
    self->withheld = RT_MAX(usual - self->extra.budget, 0);
    self->all->compared = sample->compared;
    self->all->aiming.extra_steps = self->extra.budget;
    self->all->aiming.longest_game = sample->runner.longest_game;
    self->result->is_partial = end == RT_WORK_STOPPED;
    if (sample->own_fault)
        rt_problems_add(self->arena, &self->result->problems, "%s", sample->own_fault);
    if (end == RT_WORK_STOPPED)
        rt_problems_add(
            self->arena, &self->result->problems,
            "the sample was cut short by %s, after %" PRId64 " of %" PRId64 " scenarios\n"
            "nothing is known of the rest, so this cannot pass",
            cause_of_stop(), sample->compared, rt_shard_size(diff->shard, diff->source->total));
    return end_phase(self, "the sample", end) &&
           (end == RT_WORK_STOPPED || check_common_ground(self));
}

RT_MUST_USE static bool follow_games(rt_diff_pass *self)
{
    return !self->diff->by_odds ||
           end_phase(self, "following", rt_odds_diff_follow(&self->by_odds, self->err));
}

RT_MUST_USE static bool check_files(const rt_diff_pass *self)
{
    const rt_side *sides = self->diff->sides;
    return !self->diff->known ||
           rt_known_edit_check(self->diff->known,
                               (const char *[]){sides[RT_BEFORE].label, sides[RT_AFTER].label},
                               self->err);
}

RT_MUST_USE static bool play_earlier_examples(rt_diff_pass *self)
{
    rt_work_end end = RT_WORK_DONE;
    for (size_t i = 0; i < self->diff->earlier.count && end == RT_WORK_DONE; i++) {
        const rt_diff_example *example = &self->diff->earlier.at[i];
        const rt_trace *traces[2];
        if (!rt_words_have(self->sample.rules, example->game.rule)) /* so a side lacks it */
            continue;
        end = rt_runner_play_one(&self->whole, &example->game, traces, self->err);
        if (end == RT_WORK_DONE)
            rt_sample_add_probe(&self->sample, &self->tally, traces,
                                example->aimed      ? RT_FROM_AIMING
                                : example->explored ? RT_FROM_EXPLORING
                                                    : RT_FROM_PROBE);
    }
    return end_phase(self, "playing earlier examples", end);
}

RT_MUST_USE static bool aim(rt_diff_pass *self)
{
    return !rt_aiming_applies(self->diff) ||
           end_phase(self, rt_aiming_phase,
                     rt_diff_aim(&self->tally, &self->sample, &self->all->aiming, self->err));
}

RT_MUST_USE static bool find_causes(rt_diff_pass *self)
{
    return !self->tally.tracker ||
           end_phase(self, "finding causes",
                     rt_find_causes(&self->tally, &self->undoer, &self->extra, self->err));
}

RT_MUST_USE static bool try_other_moves(rt_diff_pass *self)
{
    if (!rt_other_moves_apply(self->diff))
        return true;
    rt_runner share = take_share(self, SHARE_FOR_OTHER_MOVES);
    rt_work_end end =
        rt_other_moves_compare(self->diff, &self->tally, &self->sample, &share, self->err);
    if (rt_runner_has_given_up(&share))
        rt_pass_note_cut_short(self, EXPLORING, rt_runner_fault_words(&share));
    return end_phase(self, EXPLORING, end);
}

RT_MUST_USE static bool search_boundaries(rt_diff_pass *self)
{
    if (!rt_probes_apply(self->diff))
        return true;
    rt_probes probes;
    rt_work_end end = rt_probes_compare(self->diff, &self->tally, &self->sample, &self->extra,
                                        rt_runner_steps_left(&self->extra) / SHARE_FOR_PROBES,
                                        &probes, self->err);
    if (probes.gave_up)
        rt_pass_note_cut_short(self, BOUNDARIES, probes.gave_up);

    rt_diff_boundaries *boundaries = RT_NEW(self->arena, rt_diff_boundaries, 1);
    *boundaries = (rt_diff_boundaries){probes.counts.edges, probes.counts.probes, probes.differing};
    self->result->boundaries = boundaries;
    return end_phase(self, BOUNDARIES, end);
}

RT_MUST_USE static bool explore(rt_diff_pass *self)
{
    if (self->diff->explore == 0)
        return true;
    rt_explored *explored = RT_NEW(self->arena, rt_explored, 1);
    self->result->explored = explored;
    return end_phase(self, EXPLORING,
                     rt_diff_explore(self->diff, &self->tally, &self->sample, explored, self->err));
}

RT_MUST_USE static bool try_changed_cuts(rt_diff_pass *self)
{
    static const char phase[] = "trying changed chances";
    rt_runner share =
        rt_runner_share(&self->extra, steps_left_at_full_effort(self) / SHARE_FOR_CUTS);
    bool left_untried;
    rt_work_end end =
        rt_changed_cuts_resolve(&self->sample.cuts, &self->tally, &share, &left_untried, self->err);
    self->result->has_untried_cuts = left_untried || end == RT_WORK_STOPPED;
    if (left_untried && end == RT_WORK_DONE)
        rt_pass_note_cut_short(self, phase, "its budget (--effort)");
    return end_phase(self, phase, end);
}

RT_MUST_USE static bool resume_within(rt_diff_pass *self, rt_runner *for_probes)
{
    rt_work_end end = rt_resume_parted(&self->tally, &self->sample, for_probes, self->arena,
                                       self->unjudged, self->err);
    if (end == RT_WORK_STOPPED)
        rt_problems_add(
            self->arena, &self->result->problems,
            "what follows a declared change was not compared before %s, so this cannot pass",
            cause_of_stop());
    if (self->tally.has_failed)
        *self->err = self->tally.failure;
    return end_phase(self, "going on from saved states", end) && !self->tally.has_failed;
}

RT_MUST_USE static bool resume_parted(rt_diff_pass *self)
{
    rt_runner share = take_share(self, SHARE_FOR_PARTED_PROBES);
    return resume_within(self, &share);
}

/* A changed chance has passed on the strength of these probes, so none may be left out. */
RT_MUST_USE static bool resume_cut_probes(rt_diff_pass *self)
{
    return resume_within(self, &self->whole);
}

RT_MUST_USE static bool verify_allowed(rt_diff_pass *self)
{
    rt_problems *problems = &self->result->problems;
    rt_work_end end = rt_verify_allowed(self->diff, &self->sample.excused, &self->tally.groups,
                                        problems, self->err);
    if (end == RT_WORK_STOPPED)
        rt_problems_add(
            self->arena, problems,
            "what follows a declared draw was not verified before %s, so this cannot pass",
            cause_of_stop());
    return end_phase(self, "verifying what is allowed", end);
}

/* No steps are spent on a group that does not fail, unless its example is to be saved. */
static void set_tolerated_aside(rt_diff_pass *self)
{
    const rt_diff *diff = self->diff;
    rt_groups *groups = &self->tally.groups;
    for (size_t i = 0; i < groups->ranked_count && !diff->casebook; i++)
        if (rt_group_is_tolerated(diff, groups->ranked[i]))
            *RT_PUSH(self->arena, self->set_aside.at, self->set_aside.count) = groups->ranked[i];
    for (size_t i = 0; i < self->set_aside.count; i++) {
        rt_groups_drop(groups, self->set_aside.at[i]);
        if (!diff->keeps_examples)
            rt_example_cut_unplayed(diff, self->set_aside.at[i]);
    }
}

static void note_limits(rt_diff_pass *self)
{
    const rt_groups *groups = &self->tally.groups;
    size_t most_fields = 0;
    bool passes_options = false;
    for (size_t i = 0; i < groups->ranked_count; i++) {
        most_fields = RT_MAX(most_fields, groups->ranked[i]->fields.count);
        passes_options |= groups->ranked[i]->options.is_full;
    }
    const struct {
        bool is_reached;
        int limit;
        const char *phase, *unit;
    } limits[] = {
        {most_fields >= RT_MAX_GROUP_FIELDS, RT_MAX_GROUP_FIELDS, "listing fields", "in a group"},
        {passes_options, RT_MAX_GROUP_OPTIONS, "listing options", "in a group"},
        {groups->passes.causes, RT_MAX_CAUSES, "naming changes", "for a group"},
        {groups->passes.players, RT_MAX_PLAYERS, "joining players", "players"},
        {groups->passes.explained_groups, RT_MAX_EXPLAINED_GROUPS, "finding conditions", "groups"},
        {groups->passes.condition_depth, RT_MAX_CONDITION_DEPTH, "reading fields for a condition",
         "levels"},
        {groups->passes.condition_items, RT_MAX_CONDITION_ITEMS, "reading lists for a condition",
         "items"},
        {groups->ranked_count > RT_MAX_SHRUNK_GROUPS, RT_MAX_SHRUNK_GROUPS,
         "confirming and shrinking examples", "groups"}};
    for (size_t i = 0; i < RT_COUNT(limits); i++)
        if (limits[i].is_reached)
            rt_pass_note_cut_short(
                self, limits[i].phase,
                rt_format(self->arena, "the limit of %d %s", limits[i].limit, limits[i].unit));
}

RT_MUST_USE static bool study_examples(rt_diff_pass *self, rt_arena *conditions)
{
    static const char testing[] = "testing conditions";
    const rt_diff *diff = self->diff;
    rt_groups *groups = &self->tally.groups;
    rt_explainer *explainer = rt_explainer_of(&self->tally, conditions);
    int64_t left = rt_runner_steps_left(&self->extra);
    int64_t for_odds = diff->skips_odds ? 0 : left / SHARE_FOR_ODDS;
    rt_runner studying = rt_runner_share(&self->extra, left - for_odds);
    rt_runner trials = rt_runner_share(&studying, left / SHARE_FOR_TRIALS);
    rt_example_work work = {.runner = &studying,
                            .tracker = self->tally.tracker,
                            .steps_for_passes =
                                (steps_left_at_full_effort(self) - for_odds) / SHARE_FOR_PASSES,
                            .arena = self->arena,
                            .problems = &self->result->problems};
    bool ok = end_phase(self, "the test of determinism",
                        rt_examples_confirm(diff, &self->sample, groups, &work, self->err)) &&
              (!work.is_stable ||
               end_phase(self, testing, rt_explain_groups(explainer, &trials, self->err)));

    /* Half of what the trials have left is kept for those after shrinking. */
    trials.budget -= rt_runner_steps_left(&trials) / 2;
    studying.budget -= rt_runner_steps_left(&trials);
    ok =
        ok &&
        (diff->keeps_examples || groups->ranked_count == 0 ||
         end_phase(self, rt_shrinking_phase, rt_examples_shrink(diff, groups, &work, self->err))) &&
        end_phase(self, testing, rt_explain_examples(explainer, &trials, self->err));
    if (work.gave_up)
        rt_pass_note_cut_short(self, rt_shrinking_phase, work.gave_up);
    if (work.out_of_budget)
        rt_pass_note_cut_short(self, rt_shrinking_phase,
                               rt_format(self->arena, "its budget (--effort), for %zu example%s",
                                         work.out_of_budget,
                                         rt_plural((int64_t)work.out_of_budget)));
    if (self->tally.evidence.is_lost && groups->ranked_count)
        rt_pass_note_cut_short(self, "explaining", "a temporary file that could not be written");
    note_limits(self);
    return ok;
}

/* Its cost is about that of the example, so it is done even when the budget has run out. */
RT_MUST_USE static bool find_position(rt_diff_pass *self, const rt_group *group,
                                      rt_diff_example *example)
{
    const rt_diff *diff = self->diff;
    if (!group->is_confirmed || !rt_diff_has_two_engines(diff) || diff->skips_positions)
        return true;
    const rt_difference_test test = rt_group_test(diff, group);
    const rt_position_problem problem = {rt_difference_property(&test), &self->whole,
                                         diff->compare_options, RT_STEP_UNKNOWN};
    return end_phase(
        self, "finding positions",
        rt_position_find(&problem, &group->example, self->arena, &example->position, self->err));
}

RT_MUST_USE static bool describe_group(rt_diff_pass *self, size_t rank, rt_diff_group *described)
{
    const rt_diff *diff = self->diff;
    const rt_groups *groups = &self->tally.groups;
    const rt_group *group = groups->ranked[rank];
    *described = rt_diff_describe_group(diff, groups, group, self->all->compared, self->arena);
    if (diff->known)
        rt_diff_describe_causes(self->arena, &self->all->diff->known->edit, group->causes,
                                described);
    rt_progress(diff->casebook ? "saving cases" : "working out odds", (int64_t)rank,
                (int64_t)groups->ranked_count);

    if (!find_position(self, group, &described->example))
        return false;
    if (group->is_confirmed && group->kind == RT_OUTCOME && rt_diff_has_two_engines(diff) &&
        !diff->skips_odds) {
        rt_runner share =
            rt_runner_share(&self->extra, rt_share_of_steps(rt_runner_steps_left(&self->extra),
                                                            groups->ranked_count - rank));
        if (!end_phase(
                self, "the odds",
                rt_diff_describe_odds(diff, group, &share, self->arena, described, self->err)))
            return false;
    }
    return !diff->casebook || rt_group_is_shared_fault(group) ||
           end_phase(self, "saving cases",
                     rt_diff_save_case(diff, group, self->arena, described, self->err));
}

RT_MUST_USE static bool describe_groups(rt_diff_pass *self)
{
    rt_diff_result *result = self->result;
    rt_groups *groups = &self->tally.groups;
    for (size_t i = 0; i < self->set_aside.count; i++) /* they come after those that fail */
        groups->ranked[groups->ranked_count++] = self->set_aside.at[i];
    for (size_t i = 0; i < groups->ranked_count; i++) {
        const rt_group *group = groups->ranked[i];
        rt_diff_groups *list =
            rt_group_is_shared_fault(group) ? &result->shared_faults : &result->groups;
        if (!describe_group(self, i, RT_APPEND(self->arena, *list)))
            return false;
        result->counts.differing += rt_group_is_shared_fault(group) ? 0 : group->count;
    }
    return true;
}

void rt_pass_begin(rt_diff_pass *self)
{
    const rt_diff *diff = self->diff;
    rt_arena *arena = self->arena;
    self->whole = rt_diff_runner(diff);
    self->tally =
        (rt_tally){.diff = diff, .groups.by_key.arena = arena, .declared.by_key.arena = arena};
    if (diff->known && diff->known->edit.changes.count)
        self->tally.tracker = rt_tracker_of(arena, diff->known, self->all->records);
    self->unjudged = RT_NEW(arena, rt_unjudged, diff->allowance ? diff->allowance->count : 0);
    self->undoer = (rt_undoer){diff->known, arena, .builds_left = &self->all->builds_left};
}

void rt_pass_end(rt_diff_pass *self)
{
    rt_tally_free(&self->tally);
    rt_sample_free(&self->sample);
    rt_odds_diff_free(&self->by_odds);
}

/* Earlier examples come last. Before aiming, they would cut its budget, and keep the place of the
 * shorter games that it finds. */
RT_MUST_USE static bool search(rt_diff_pass *self)
{
    return try_other_moves(self) && aim(self) && search_boundaries(self) && explore(self) &&
           play_earlier_examples(self) && resume_parted(self);
}

/* Behind other changes there is no verdict to guard: the first pass has failed already. */
bool rt_pass_find_groups(rt_diff_pass *self)
{
    bool ok = self->diff->is_behind
                  ? end_phase(self, "looking behind the first change",
                              rt_sample_compare(self->diff, &self->tally, self->arena,
                                                &self->sample, self->err)) &&
                        search(self) && try_changed_cuts(self)
                  : compare_sample(self) && check_files(self) && follow_games(self) &&
                        search(self) && follow_games(self) && try_changed_cuts(self) &&
                        resume_cut_probes(self) && verify_allowed(self) && check_files(self);
    ok = ok && find_causes(self);
    rt_groups_rank(&self->tally.groups);
    return ok;
}

bool rt_pass_study_groups(rt_diff_pass *self)
{
    rt_arena conditions = {0};
    set_tolerated_aside(self);
    bool ok = study_examples(self, &conditions) &&
              end_phase(self, "finding causes",
                        rt_recheck_causes(&self->tally, &self->undoer, &self->extra, self->err)) &&
              describe_groups(self);
    rt_arena_free(&conditions);
    return ok;
}
