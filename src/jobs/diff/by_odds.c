/* A game is judged by the first step whose odds differ. Its example is a pair of games that agree
 * up to that step, each played from the start with dice of its own. */
#include "jobs/diff/by_odds.h"

#include "core/progress.h"
#include "jobs/diff/declared_odds.h"
#include "jobs/follower_report.h"
#include "model/replay.h"
#include "run/budget.h"

#include <inttypes.h>
#include <math.h>

enum { FEWEST_PROBE_STEPS = 30000 }; /* of the engines: enough for the boundaries of a short rule */

enum { TESTED_WAYS = 8 }; /* before a game is given up, since a bad state may be the cause */

typedef enum { AGREES, DIFFERS, IS_OPEN, GOES_ON, STARTS_AGAIN, RESUMES } progress;

typedef struct {
    rt_odds_diff *all;
    const rt_diff *diff;
    const rt_trace *game;
    rt_group_origin origin;
    rt_arena arena;

    rt_game unpacked;
    rt_compare_options options;
    rt_log log;               /* of the game, or of its rest after a declared change */
    rt_resumption resumption; /* of that */
    rt_side_by_side sides;
    rt_diff_followed followed;
    rt_declared_odds declared; /* of the step in hand */
    bool *has_matched;         /* for each declaration */
    bool is_declared;
} following;

bool rt_odds_diff_begin(rt_odds_diff *self, rt_runner *runner, rt_error *err)
{
    self->confirmed.arena = self->arena;
    if (!rt_two_builds_begin(&self->builds, runner, self->tally->diff->effort, self->arena, err))
        return false;
    const rt_allowance *allowance = self->tally->diff->allowance;
    for (size_t i = 0; allowance && i < allowance->count; i++)
        for (int side = 0; side < 2; side++) /* a declared draw may be inside a pool */
            self->builds.followers[side].lists_single_dice |= allowance->at[i].draws.count > 0;
    return true;
}

static size_t step_of(const following *self)
{
    return self->resumption.first_step + self->sides.filters[RT_AFTER].step;
}

static progress leave_open(following *self, rt_open_games *games, const char *how)
{
    if (self->origin != RT_FROM_SAMPLE && games == &self->all->unsettled)
        return IS_OPEN;
    if (games->count++ == 0)
        games->first = rt_format(self->all->arena, "in %s (number %" PRId64 "), step %zu %s",
                                 rt_scenario_name(&self->arena, &self->game->scenario),
                                 self->game->scenario.number, step_of(self), how);
    return IS_OPEN;
}

static void keep_odds(following *self, rt_group *group)
{
    rt_arena *arena = self->all->arena;
    const int64_t *samples = self->sides.request.samples;
    group->odds = (rt_diff_odds_rows){0};
    RT_FOR_EACH (rt_event_odds, it, self->sides.contrast.events)
        *RT_PUSH(arena, group->odds.at, group->odds.count) = (rt_diff_odds_row){
            .field = rt_format(arena, "%s", it->field),
            .value = rt_value_copy(arena, it->value),
            .is_at_most = it->is_at_most,
            .samples = RT_MAX(samples[RT_BEFORE], samples[RT_AFTER]),
            .chances = {rt_chance_of(arena, it->chances), rt_chance_of(arena, it->chances + 1)}};
}

/* Moves, rejections and endings keep their own kinds. */
static progress add_difference(following *self)
{
    const rt_odds_contrast *contrast = &self->sides.contrast;
    const rt_trace *traces[2];
    for (int side = 0; side < 2; side++)
        if (!(traces[side] = rt_follower_replay_way(&self->all->builds.followers[side], &self->log,
                                                    contrast->histories[side], contrast->ways[side],
                                                    &self->arena)))
            return IS_OPEN;
    rt_difference difference;
    rt_compare(&self->arena, &self->options, traces[RT_BEFORE], traces[RT_AFTER], &difference);
    if (!difference.kind)
        return leave_open(self, &self->all->lost, "asks for other choices");
    if (difference.kind == RT_OUTCOME && difference.fields.count) {
        difference.kind = RT_ODDS;
        difference.fields = contrast->fields.count ? contrast->fields : difference.fields;
    }
    rt_group *group = rt_tally_add_followed(self->all->tally, traces, &difference, self->origin,
                                            self->resumption);
    if (difference.kind != RT_MOVES && rt_trace_same(group->example.traces, traces[RT_BEFORE]) &&
        rt_trace_same(group->example.traces + 1, traces[RT_AFTER]))
        keep_odds(self, group);
    return DIFFERS;
}

/* Returns whether a difference is left. */
static bool set_declared_aside(following *self)
{
    const rt_allowance *allowance = self->diff->allowance;
    rt_tally *tally = self->all->tally;
    const rt_odds_contrast whole = self->sides.contrast;
    self->declared =
        (rt_declared_odds){.allowance = allowance,
                           .game = &self->unpacked,
                           .step = step_of(self),
                           .is_used = RT_NEW(&self->sides.step_arena, bool, allowance->count)};
    bool is_left = rt_side_by_side_contrast(&self->sides, rt_declared_odds_view, &self->declared);
    if (self->declared.error)
        rt_tally_fail(tally, self->declared.at_fault, &self->game->scenario, self->declared.error);
    bool is_plain = whole.evidence > (double)RT_STRONG_EVIDENCE;
    for (size_t i = 0; i < allowance->count; i++) {
        const rt_declaration *declaration = &allowance->at[i];
        self->has_matched[i] |= is_plain && self->declared.is_used[i] &&
                                (!is_left || (declaration->fields.count && whole.fields.count)) &&
                                rt_declaration_shows_in(declaration, &whole);
    }
    self->is_declared |= is_plain && !is_left;
    return is_left;
}

/* Of several, one that leaves the rest unjudged answers only if all do. */
static const rt_declaration *parting_declaration(const following *self)
{
    const rt_allowance *allowance = self->declared.allowance;
    const rt_declaration *strictest = NULL;
    for (size_t i = 0; allowance && i < allowance->count; i++) {
        const rt_declaration *it = &allowance->at[i];
        if (self->declared.is_used[i] && (!strictest || !it->leaves_rest))
            strictest = it;
    }
    return strictest;
}

static bool is_refused_or_over(const rt_filter *filter)
{
    RT_FOR_EACH (rt_hidden_state, from, filter->kept)
        RT_FOR_EACH (rt_listed_way, it, from->listing->ways)
            if (it->way.step.outcome)
                return false;
    return true;
}

/* Both builds begin the rest of the game from the old one's saved state. */
static progress resume(following *self, const rt_declaration *declaration)
{
    const rt_filter *new = &self->sides.filters[RT_AFTER];
    size_t next = new->step + 1, first = self->resumption.first_step + next;
    if (next == self->log.seen.count || (is_refused_or_over(new) && !declaration->moves.count))
        return AGREES;
    const rt_history *old = rt_side_by_side_fit(&self->sides, RT_BEFORE, next);
    if (old && old->is_over)
        return AGREES;
    self->declared.state_before = old && old->before ? old->before->state : (rt_str){0};
    const char *obstacle =
        !old || !old->state.len || !rt_follower_has_states(new->follower)
            ? "a build does not save its state"
        : !rt_declared_odds_admit_state(&self->declared, old->state, new, &self->arena)
            ? "the two builds' saved states differ in more than the declared fields"
            : NULL;
    if (obstacle) {
        rt_unjudged *unjudged = &self->all->unjudged[declaration - self->declared.allowance->at];
        *(self->origin == RT_FROM_SAMPLE ? &unjudged->games : &unjudged->probes) += 1;
        if (!unjudged->first) {
            unjudged->first = rt_scenario_name(self->all->arena, &self->game->scenario);
            unjudged->obstacle = obstacle;
        }
        return AGREES;
    }
    self->log = rt_log_rest(&self->arena, &self->log, next, old->state);
    self->resumption = (rt_resumption){
        .first_step = first,
        .given = self->game->scenario.given,
        .before = rt_value_json(&self->arena, self->unpacked.steps.at[first - 1].outcome)};
    return RESUMES;
}

/* A game that plainly differs as a sooner one was shown to, only adds to a count. */
static rt_odds_verdict confirm(following *self)
{
    const rt_odds_contrast *contrast = &self->sides.contrast;
    const rt_str key =
        rt_str_of(rt_format(&self->arena, "%.*s %s", RT_FMT(self->game->scenario.rule),
                            rt_words_join(&self->arena, contrast->fields, ",")));
    size_t *soonest = rt_table_get(&self->all->confirmed, key);
    if (soonest && *soonest <= step_of(self) && contrast->evidence > (double)RT_STRONG_EVIDENCE)
        return RT_OTHER_ODDS;
    rt_odds_verdict verdict = rt_side_by_side_confirm(&self->sides);
    if (verdict == RT_OTHER_ODDS && (!soonest || *soonest > step_of(self))) {
        soonest = rt_table_put(&self->all->confirmed, key)->value =
            RT_NEW(self->all->arena, size_t, 1);
        *soonest = step_of(self);
    }
    return verdict;
}

static progress judge_step(following *self)
{
    rt_side_by_side *sides = &self->sides;
    rt_odds_verdict verdict = rt_side_by_side_predict(sides);
    self->declared = (rt_declared_odds){0};
    if (verdict == RT_SAME_ODDS && rt_side_by_side_contrast(sides, NULL, NULL) &&
        (!self->diff->allowance || set_declared_aside(self)))
        verdict = confirm(self);
    if (verdict == RT_ODDS_SPOILT)
        return IS_OPEN;
    bool is_sampled = sides->request.samples[RT_BEFORE] || sides->request.samples[RT_AFTER];
    bool is_partial = false;
    for (int side = 0; side < 2; side++)
        is_partial |= sides->filters[side].is_partial || sides->filters[side].has_unfollowed;
    self->followed.steps++;
    self->followed.sampled += is_sampled;
    self->followed.partial += is_partial && !is_sampled;
    if (verdict == RT_ODDS_UNSETTLED)
        return leave_open(self, &self->all->unsettled, "looks different");
    return verdict == RT_OTHER_ODDS ? add_difference(self) : GOES_ON;
}

/* The old side has played this very game, so only its states or its luck can be at fault. */
static progress pass_old_step(following *self)
{
    const rt_filter *old = &self->sides.filters[RT_BEFORE];
    int64_t mishaps = old->follower->mishaps;
    if (rt_side_by_side_pass(&self->sides, RT_BEFORE))
        return GOES_ON;
    if (old->follower->mishaps == mishaps && rt_follower_can_go_on(old->follower))
        rt_follower_note_mismatch(old->follower, &self->log, old->step);
    return IS_OPEN;
}

/* A sample may have been too small to show why the new side cannot follow. */
static progress pass_step(following *self)
{
    rt_side_by_side *sides = &self->sides;
    if (rt_side_by_side_pass(sides, RT_AFTER))
        return pass_old_step(self);
    if (rt_filter_test_ways(&sides->filters[RT_AFTER], TESTED_WAYS) != RT_LISTED)
        return IS_OPEN;
    if (self->diff->allowance && !self->declared.is_used)
        set_declared_aside(self);
    const rt_declaration *declaration = parting_declaration(self);
    if (declaration) {
        self->has_matched[declaration - self->declared.allowance->at] = self->is_declared = true;
        return resume(self, declaration);
    }
    return rt_side_by_side_confirm(sides) == RT_OTHER_ODDS
               ? add_difference(self)
               : leave_open(self, &self->all->lost,
                            "has an outcome for which no dice were found on the new side");
}

/* Playing both histories from the start tests the states that they went through, and tells which
 * lines ran. */
static progress add_agreement(following *self)
{
    const rt_trace *traces[2];
    size_t length = self->sides.filters[RT_AFTER].step;
    if (length == 0 || self->resumption.first_step)
        return AGREES;
    for (int side = 0; side < 2; side++) {
        const rt_filter *filter = &self->sides.filters[side];
        if (!(traces[side] = rt_follower_replay(filter->follower, &self->log,
                                                rt_history_cut(filter->kept.at->history, length),
                                                false, &self->arena)))
            return IS_OPEN;
    }
    if (!self->is_declared)
        rt_tally_add_followed(self->all->tally, traces, NULL, self->origin, self->resumption);
    return AGREES;
}

static progress follow_steps(following *self)
{
    progress end = GOES_ON;
    rt_side_by_side_begin(&self->sides, &self->all->builds, &self->log,
                          &self->diff->compare_options);
    while (end == GOES_ON && self->sides.filters[RT_AFTER].step < self->log.seen.count)
        if ((end = judge_step(self)) == GOES_ON)
            end = pass_step(self);
    if (end == GOES_ON)
        end = add_agreement(self);
    rt_side_by_side_free(&self->sides);
    return end;
}

/* What is declared for a whole scenario need not be followed, and neither need declared options. */
static void begin_game(following *self)
{
    const rt_allowance *allowance = self->diff->allowance;
    const rt_difference_test test = {.options = self->diff->compare_options,
                                     .allowance = allowance};
    self->unpacked = rt_game_of(&self->arena, self->game);
    self->options =
        allowance ? rt_allowance_narrow(&test, &self->arena, &self->game->scenario) : test.options;
    self->log = rt_log_of_game(&self->arena, self->game, &self->options);
    self->has_matched = RT_NEW(&self->arena, bool, allowance ? allowance->count : 0);
    for (size_t i = 0; allowance && i < allowance->count; i++)
        for (size_t k = 0; allowance->at[i].moves.count && k < self->log.seen.count; k++)
            self->log.seen.at[k].options = self->log.seen.at[k].choices = NULL;
}

static bool count_flaws(const rt_two_builds *builds, int *flaws)
{
    int before = *flaws;
    *flaws =
        (builds->followers[RT_BEFORE].flaw != NULL) + (builds->followers[RT_AFTER].flaw != NULL);
    return *flaws > before;
}

static void follow_game(rt_odds_diff *all, const rt_kept_game *kept)
{
    const rt_diff *diff = all->tally->diff;
    following self = {0};
    int flaws = 0;
    count_flaws(&all->builds, &flaws);
    for (progress end = STARTS_AGAIN; end == STARTS_AGAIN;) {
        rt_arena_reset(&self.arena);
        self =
            (following){all, diff, &kept->trace, (rt_group_origin)kept->tag, .arena = self.arena};
        begin_game(&self);
        while ((end = follow_steps(&self)) == RESUMES)
            continue;
        end = count_flaws(&all->builds, &flaws) && end != DIFFERS ? STARTS_AGAIN : end;
        self.is_declared &= end == AGREES;
        all->differing_probes += end == DIFFERS && self.origin == RT_FROM_PROBE;
        all->open += end == IS_OPEN && self.origin == RT_FROM_SAMPLE;
    }
    for (size_t i = 0; diff->allowance && i < diff->allowance->count; i++)
        diff->allowance->at[i].matches += self.has_matched[i];
    all->sample->declared += self.is_declared && self.origin == RT_FROM_SAMPLE;
    all->followed.steps += self.followed.steps;
    all->followed.sampled += self.followed.sampled;
    all->followed.partial += self.followed.partial;
    rt_arena_free(&self.arena);
}

static bool can_go_on(const rt_odds_diff *self)
{
    return rt_follower_can_go_on(&self->builds.followers[RT_BEFORE]) &&
           rt_follower_can_go_on(&self->builds.followers[RT_AFTER]) && !self->tally->has_failed;
}

static int64_t cost_so_far(const rt_odds_diff *self)
{
    const rt_follower *followers = self->builds.followers;
    return followers[RT_BEFORE].runner.steps + followers[RT_AFTER].runner.steps;
}

/* The share of the probes that are left which their budget pays for, to judge by the games so far.
 * After a fault, they would only meet it again. */
static double share_of_probes(const rt_odds_diff *self)
{
    const rt_follower *followers = self->builds.followers;
    if (followers[RT_BEFORE].fault || followers[RT_AFTER].fault)
        return 0;
    int64_t least = FEWEST_PROBE_STEPS / rt_follower_step_weight(followers);
    int64_t budget =
        rt_with_effort(RT_MAX(self->sample_cost / 2, least), self->tally->diff->effort);
    double price = (double)cost_so_far(self) / (double)RT_MAX(self->followed.steps, 1);
    return (double)RT_MAX(self->sample_cost + budget - cost_so_far(self), 0) /
           fmax(price * (double)self->tally->steps_to_follow, 1);
}

rt_work_end rt_odds_diff_follow(rt_odds_diff *self, rt_error *err)
{
    rt_tally *tally = self->tally;
    rt_game_file *games = &tally->to_follow;
    rt_kept_game kept;
    double due = 0;
    rt_game_file_rewind(games);
    for (int64_t read = 0; rt_game_file_next(games, &kept); read++) {
        bool is_sampled = kept.tag == RT_FROM_SAMPLE;
        rt_progress("following", read, games->count);
        due += is_sampled ? 1 : fmin(share_of_probes(self), 1);
        self->builds.steps_left = tally->steps_to_follow;
        tally->steps_to_follow -= (int64_t)kept.step;
        self->open += is_sampled && !can_go_on(self);
        if (due >= 1 && can_go_on(self))
            follow_game(self, &kept);
        due -= floor(due);
        self->sample_cost = is_sampled ? cost_so_far(self) : self->sample_cost;
    }
    bool is_whole = rt_game_file_check(games, err);
    rt_game_file_free(games);
    if (tally->has_failed)
        *err = tally->failure;
    return !is_whole || tally->has_failed ? RT_WORK_FAILED
                                          : RT_MIN(self->builds.followers[RT_BEFORE].end,
                                                   self->builds.followers[RT_AFTER].end);
}

/* Fields that could never be tested do not pass. */
static void describe_doubts(const rt_odds_diff *self, rt_diff_result *result)
{
    for (size_t i = 0; i < self->builds.doubts.count; i++) {
        const rt_table_entry *entry = &self->builds.doubts.entries[i];
        const rt_hidden_doubt *doubt = entry->value;
        const char *text =
            rt_format(self->arena,
                      "in %" PRId64 " step%s, the odds of %s were not compared, since they depend "
                      "on more hidden states than could be followed",
                      doubt->untested, rt_plural(doubt->untested),
                      entry->key.len ? entry->key.at : "the outcome");
        if (doubt->untested && doubt->is_tested)
            rt_words_add(self->arena, &result->head.notes, text);
        else if (doubt->untested)
            rt_problems_add(self->arena, &result->problems,
                            "%s\nput what is hidden into the outcome, or raise --effort", text);
    }
}

void rt_odds_diff_describe(const rt_odds_diff *self, rt_diff_result *result)
{
    rt_arena *arena = self->arena;
    result->followed =
        memcpy(RT_NEW(arena, rt_diff_followed, 1), &self->followed, sizeof self->followed);
    result->counts.open = self->open;
    if (result->boundaries) {
        rt_diff_boundaries *search = RT_NEW(arena, rt_diff_boundaries, 1);
        *search = *result->boundaries;
        search->differing += self->differing_probes;
        result->boundaries = search;
    }
    for (int side = 0; side < 2; side++)
        rt_follower_report(&self->builds.followers[side], arena, &result->problems,
                           &result->head.notes);
    describe_doubts(self, result);
    if (self->lost.count)
        rt_problems_add(
            arena, &result->problems,
            "%" PRId64 " game%s could not be followed\n%s\nif the builds round "
            "differently, give a --tolerance; otherwise a higher --effort may find dice",
            self->lost.count, rt_plural(self->lost.count), self->lost.first);
    if (self->unsettled.count)
        rt_problems_add(
            arena, &result->problems,
            "in %" PRId64 " game%s, the budget (--effort) was too small to tell whether "
            "the odds differ\n%s",
            self->unsettled.count, rt_plural(self->unsettled.count), self->unsettled.first);
    if (self->open && result->problems.count == 0)
        rt_problems_add(arena, &result->problems,
                        "%" PRId64 " game%s of the sample were not followed to the end\n"
                        "nothing is known of the rest, so this cannot pass",
                        self->open, rt_plural(self->open));
}

void rt_odds_diff_free(rt_odds_diff *self)
{
    rt_two_builds_free(&self->builds);
}
