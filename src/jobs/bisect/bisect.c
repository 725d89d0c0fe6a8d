/* The course of a bisect: try both ends, search, and confirm each change.
 *
 * The search trusts incremental builds and the cache. If a fresh build then behaves otherwise, all
 * of that is dropped, and the search is made once more with clean builds alone. It is also
 * made anew whenever a case turns out to differ by luck, with the games that showed that, and
 * whenever aiming finds games that the evidence lacks. */
#include "jobs/bisect/bisect.h"

#include "jobs/bisect/aim.h"
#include "jobs/bisect/confirm.h"
#include "os/clock.h"
#include "run/budget.h"

#include <inttypes.h>

enum { MAX_STRIP = 600 };

/* Each may repeat every build. The games of the ends make one, and those of all stretches another.
 */
enum { WIDER_SEARCHES = 4 };

typedef struct {
    const rt_bisect *request;
    rt_arena *arena;
    rt_graph graph;
    rt_commits line;
    rt_bisect_oracle oracle;
    rt_bisect_aimer aimer;
    rt_bisect_result *result;
    size_t earlier_notes; /* those about the evidence, which outlast a search */
} bisection;

#define ADD_NOTE(self, ...) \
    rt_words_add((self)->arena, &(self)->result->head.notes, rt_format((self)->arena, __VA_ARGS__))

RT_MUST_USE static bool read_history(bisection *self, rt_git *git, rt_error *err)
{
    const rt_bisect *request = self->request;
    if (request->versions.count) {
        self->graph = rt_graph_straight(self->arena, request->versions);
        self->line = rt_graph_line(&self->graph, self->arena, 0, request->versions.count - 1);
        return true;
    }
    const char *old, *new;
    if (!rt_git_open(git, self->arena, err)) {
        rt_error_prefix(err, "without --versions, ");
        return false;
    }
    if (!(old = rt_git_resolve(git, request->old, err)) ||
        !(new = rt_git_resolve(git, request->new, err)))
        return false;
    return rt_git_read_history(git, old, new, &self->graph, &self->line, err) ||
           rt_error_prefix(err, "%s..%s: ", request->old, request->new);
}

static bool has_merges(const bisection *self)
{
    for (size_t i = 1; i < self->line.count; i++)
        if (self->graph.parents[self->line.at[i]].count > 1)
            return true;
    return false;
}

static bool has_measures(const bisection *self)
{
    return self->request->evidence.measures.count > 0;
}

static rt_tolerances tolerances_of(const bisection *self)
{
    return self->request->evidence.compare_options.tolerances;
}

static const char *no_step_shows_it(const bisection *self)
{
    return rt_tolerances_allow_any(tolerances_of(self))
               ? "the two ends differ by more than the tolerance, but no one step between them does"
               : "the two ends differ, but no one step between them shows it";
}

static size_t end_at(const bisection *self, int side)
{
    return self->line.at[side == RT_BEFORE ? 0 : self->line.count - 1];
}

static const rt_behaviour_summary *summary_at(bisection *self, size_t commit)
{
    return &self->oracle.behaviours.at[rt_oracle_revision(&self->oracle, commit)->behaviour]
                .summary;
}

RT_MUST_USE static bool require_substance(bisection *self, rt_error *err)
{
    const rt_behaviour_summary *old = summary_at(self, end_at(self, RT_BEFORE)),
                               *new = summary_at(self, end_at(self, RT_AFTER));
    const char *reason =
        rt_engine_is_plain(&self->request->engine)
            ? "the program printed nothing"
            : "the engine rejects every scenario or lacks its rule, or every outcome is empty";
    if (old->crashes || old->timeouts || new->crashes || new->timeouts)
        reason = "the engine crashes or hangs wherever there would be something to compare";
    else if (self->request->evidence.compare_options.fields.only.count)
        reason = "--field matches no field of any outcome";
    return old->has_substance || new->has_substance ||
           rt_bad_input(err, "the evidence tests nothing: at both ends, %s", reason);
}

static rt_bisect_end try_ends(bisection *self, int behaviours[2], rt_error *err)
{
    for (int side = RT_BEFORE; side <= RT_AFTER; side++) {
        size_t commit = end_at(self, side);
        rt_bisect_end end =
            rt_oracle_try_end(&self->oracle, side, commit, self->line.count - 2, err);
        if (end != RT_BISECT_DONE)
            return end;
        const rt_revision *revision = rt_oracle_revision(&self->oracle, commit);
        behaviours[side] = revision->behaviour;
        if (revision->failure) {
            *err = *revision->failure;
            err->kind = RT_ERROR_INPUT;
            rt_error_prefix(err, "both ends must build%s, and %s does not: ",
                            has_measures(self) ? ", run and give the measures" : " and run",
                            self->result->labels[side]);
            return RT_BISECT_FAILED;
        }
    }
    if (!require_substance(self, err) || !rt_tolerances_check_use(tolerances_of(self), err) ||
        !rt_bisect_aim_at_ends(&self->aimer, err))
        return RT_BISECT_FAILED;
    return self->aimer.found.count ? RT_BISECT_WIDER : RT_BISECT_DONE;
}

static rt_bisect_commit describe_commit(const rt_commit *commit)
{
    return (rt_bisect_commit){commit->id, commit->subject, commit->author, commit->date};
}

RT_MUST_USE static bool add_change(bisection *self, const rt_change *change,
                                   const rt_bisect_effect *effect, rt_error *err)
{
    rt_bisect_change *entry = RT_APPEND(self->arena, self->result->changes);
    entry->ids[RT_BEFORE] = self->graph.ids.at[change->before];
    entry->ids[RT_AFTER] = self->graph.ids.at[change->after];
    entry->effect = *effect;
    RT_FOR_EACH (size_t, commit, change->candidates) {
        const rt_revision *candidate = rt_oracle_describe(&self->oracle, *commit, err);
        if (!candidate)
            return false;
        rt_words_add(self->arena, &entry->candidates, candidate->commit.id);
        *RT_PUSH(self->arena, entry->commits.at, entry->commits.count) =
            describe_commit(&candidate->commit);
    }
    if (entry->commits.count == 1)
        entry->culprit = entry->commits.at[0];
    return true;
}

/* Whether the sides were diffed and nothing differs, though their traces are not the same. */
static bool is_without_effect(bisection *self, const rt_change *change,
                              const rt_bisect_effect *effect)
{
    const rt_diff_counts *counts = effect->counts;
    const rt_behaviour_summary *old = summary_at(self, change->before),
                               *new = summary_at(self, change->after);
    return !effect->has_cases && !effect->note && counts && !counts->differing &&
           !counts->only[RT_BEFORE] && !counts->only[RT_AFTER] && !effect->groups.count &&
           old->crashes == new->crashes && old->timeouts == new->timeouts;
}

static const char *name_of(bisection *self, size_t commit)
{
    return rt_builder_name(self->oracle.builder, rt_oracle_revision(&self->oracle, commit));
}

static rt_bisect_range *add_unsettled(bisection *self, const rt_change *change)
{
    rt_bisect_range *range = RT_APPEND(self->arena, self->result->unsettled);
    range->ends[RT_BEFORE] =
        describe_commit(&rt_oracle_revision(&self->oracle, change->before)->commit);
    range->ends[RT_AFTER] =
        describe_commit(&rt_oracle_revision(&self->oracle, change->after)->commit);
    range->measures = change->measures;
    return range;
}

static rt_bisect_end confirm_change(bisection *self, const rt_change *change, rt_error *err)
{
    rt_bisect_effect effect = {0};
    rt_bisect_end end = rt_bisect_confirm(&self->oracle, change, &effect, err);
    if (end != RT_BISECT_DONE)
        return end;
    effect.measures = change->measures;
    if (effect.doubt) {
        self->result->head.message = rt_format(
            self->arena,
            "%s changes the games, but it cannot be told whether it changes their odds: %s",
            name_of(self, change->after), effect.doubt);
        return RT_BISECT_DONE;
    }
    if (effect.unsettled.count)
        add_unsettled(self, change)->cases = effect.unsettled;
    if (effect.unsettled.count && !effect.cases.count)
        return RT_BISECT_DONE;
    if (has_measures(self) || !is_without_effect(self, change, &effect))
        return add_change(self, change, &effect, err) ? RT_BISECT_DONE : RT_BISECT_FAILED;
    ADD_NOTE(self, "%s is not blamed: %s", name_of(self, change->after),
             self->request->evidence.by_odds
                 ? "it rolls other dice than before, but a diff finds the same odds"
             : rt_tolerances_allow_any(tolerances_of(self))
                 ? "its games are not exactly as before, but a diff finds them within the tolerance"
                 : "its draws report other chances or weights than before, but a diff finds no "
                   "effect on what is compared");
    return RT_BISECT_DONE;
}

/* Once games are found the search will be made anew, so no more is confirmed. */
static rt_bisect_end confirm_and_aim(bisection *self, rt_changes changes, rt_error *err)
{
    for (size_t i = 0; i < changes.count && !self->aimer.found.count; i++) {
        rt_bisect_end end = confirm_change(self, &changes.at[i], err);
        if (end != RT_BISECT_DONE)
            return end;
        if (!rt_bisect_aim_before(&self->aimer, &changes.at[i], err))
            return RT_BISECT_FAILED;
    }
    if (!rt_bisect_aim_at_the_rest(&self->aimer, err))
        return RT_BISECT_FAILED;
    return self->aimer.found.count ? RT_BISECT_WIDER : RT_BISECT_DONE;
}

/* No change had an effect. That the ends agree does not follow, so they are diffed too. */
static rt_bisect_end confirm_ends_agree(bisection *self, const rt_blame *blame, rt_error *err)
{
    rt_change whole = {.before = end_at(self, RT_BEFORE), .after = end_at(self, RT_AFTER)};
    if (blame->changes.count == 1 && !has_merges(self))
        return RT_BISECT_DONE; /* its sides behave as the ends do */
    rt_bisect_effect effect = {0};
    rt_bisect_end end = rt_bisect_confirm(&self->oracle, &whole, &effect, err);
    if (end == RT_BISECT_DONE && !is_without_effect(self, &whole, &effect))
        self->result->head.message = no_step_shows_it(self);
    return end;
}

RT_MUST_USE static bool require_measurable(rt_measured_list ends, rt_error *err)
{
    RT_FOR_EACH (rt_measured, it, ends) {
        if (!it->has_games)
            return rt_bad_input(err, "the evidence tests nothing: no game gives `%s` a value",
                                it->expression);
        if (rt_measured_has_idle_limit(it))
            return rt_bad_input(err, RT_IDLE_LIMIT_FORMAT, it->expression, it->within);
    }
    return true;
}

static rt_bisect_end search_measures(bisection *self, const int ends[2], rt_blame *blame,
                                     rt_error *err)
{
    rt_measure_search request;
    if (!rt_oracle_for_measures(&self->oracle, &request, err))
        return RT_BISECT_FAILED;
    rt_measure_findings findings;
    rt_bisect_end end =
        rt_bisect_search_measures(&request, self->line, ends, blame, &findings, err);
    if (end != RT_BISECT_DONE)
        return end;
    if (!require_measurable(findings.ends, err))
        return RT_BISECT_FAILED;
    self->result->measures = findings.ends;
    if (findings.has_passed_over)
        ADD_NOTE(self,
                 "commits were not tried where every game has the same values before and after "
                 "them, so a move that was exactly undone there would not show");
    RT_FOR_EACH (rt_change, range, findings.unsettled)
        add_unsettled(self, range);
    return RT_BISECT_DONE;
}

static void note_combining(bisection *self, size_t merge)
{
    if (has_measures(self))
        ADD_NOTE(
            self,
            "the merge %s combines moves on both sides that may not add up, so a move of its own "
            "could not be told from those",
            name_of(self, merge));
    else
        ADD_NOTE(self,
                 "the merge %s combines changes to the same fields of the same scenarios, so an "
                 "edit of its own to those fields would not show",
                 name_of(self, merge));
}

static rt_bisect_end find_changes(bisection *self, rt_error *err)
{
    int ends[2];
    rt_blame blame = {.arena = self->arena};
    rt_bisect_end end = try_ends(self, ends, err);
    if (end == RT_BISECT_DONE && has_measures(self))
        end = search_measures(self, ends, &blame, err);
    else if (end == RT_BISECT_DONE)
        end = rt_bisect_search(&self->graph, self->line, ends, rt_oracle_for_search(&self->oracle),
                               &blame, err);
    if (end == RT_BISECT_DONE && self->graph.is_shallow && blame.unrelated.count) {
        rt_error_set(err, RT_ERROR_INPUT,
                     "a change came with the branch that ends at %s, whose start is missing%s",
                     self->graph.ids.at[blame.unrelated.at[0]],
                     rt_git_shallow_hint(self->oracle.builder->git));
        return RT_BISECT_FAILED;
    }
    if (end == RT_BISECT_DONE)
        end = confirm_and_aim(self, blame.changes, err);
    if (end == RT_BISECT_DONE && blame.changes.count && !self->result->changes.count &&
        !self->result->unsettled.count && !self->result->head.message)
        end = confirm_ends_agree(self, &blame, err);
    if (end == RT_BISECT_DONE && self->aimer.do_ends_differ && !self->result->changes.count &&
        !self->result->head.message)
        self->result->head.message = no_step_shows_it(self);
    for (size_t i = 0; i < blame.combining.count && end == RT_BISECT_DONE; i++)
        note_combining(self, blame.combining.at[i]);
    return end;
}

static void note_use_of_cache(bisection *self)
{
    int64_t recalled = self->oracle.recalled;
    if (self->oracle.cache_was_stale)
        ADD_NOTE(self, "the cache was not used, since a fresh run disagreed with it");
    if (recalled)
        ADD_NOTE(self,
                 "the cache stood in for %" PRId64 " build%s of the search; the two ends and both "
                 "sides of each change were built afresh",
                 recalled, rt_plural(recalled));
}

static void describe_skipped(const bisection *self)
{
    for (size_t i = 0; i < self->oracle.revisions.count; i++) {
        const rt_revision *revision = self->oracle.revisions.entries[i].value;
        if (revision->failure)
            *RT_PUSH(self->arena, self->result->skipped.at, self->result->skipped.count) =
                (rt_bisect_skip){describe_commit(&revision->commit), revision->failure->text,
                                 revision->log_path};
    }
}

/* The main line in brief. Behaviours are numbered anew, in the order that it has them. */
static void describe_strip(bisection *self)
{
    size_t count = self->line.count;
    int64_t *ranks = RT_NEW(self->arena, int64_t, self->oracle.behaviours.count), ranked = 0;
    for (size_t i = 0; i < count; i++) {
        const rt_revision *revision = rt_oracle_revision(&self->oracle, self->line.at[i]);
        int behaviour = revision->behaviour;
        if (behaviour == RT_UNTRIED && count > MAX_STRIP && i % (count / MAX_STRIP + 1))
            continue;
        rt_bisect_mark *mark = RT_APPEND(self->arena, self->result->strip);
        mark->commit = describe_commit(&revision->commit);
        mark->state = revision->failure ? RT_REVISION_SKIPPED : RT_REVISION_UNTRIED;
        if (behaviour < 0 || revision->failure)
            continue;
        if (!ranks[behaviour])
            ranks[behaviour] = ++ranked;
        mark->state = RT_REVISION_TRIED;
        mark->has_behaviour = true;
        mark->behaviour = ranks[behaviour] - 1;
    }
}

static rt_bisect_verdict verdict_of(const rt_bisect_result *result)
{
    if (result->head.message)
        return RT_BISECT_INCONCLUSIVE;
    RT_FOR_EACH (rt_bisect_change, change, result->changes)
        if (change->candidates.count > 1)
            return RT_BISECT_HIDDEN;
    if (result->unsettled.count || rt_measured_verdict(result->measures) == RT_TOO_FEW_GAMES)
        return RT_BISECT_TOO_FEW_GAMES;
    return result->changes.count ? RT_BISECT_LOCATED : RT_BISECT_ENDS_AGREE;
}

static void clear_result(bisection *self)
{
    self->result->changes.count = self->result->unsettled.count = self->result->measures.count = 0;
    self->result->head.notes.count = self->earlier_notes;
    self->result->head.message = NULL;
}

static void note_detours(bisection *self, bool was_stale)
{
    if (was_stale)
        ADD_NOTE(self, "a clean build behaved otherwise than an incremental or remembered one, so "
                       "the search was made again with clean builds; if the build misses "
                       "dependencies, --clean saves that detour");
    if (self->request->evidence.check)
        RT_FOR_EACH (rt_trial, trial, *self->request->evidence.trials)
            ADD_NOTE(self, "%s", trial->reason);
}

/* This ends, since clean builds are never stale, each trial overturns a verdict for good, and
 * aiming has a limit. */
RT_MUST_USE static bool search_until_sure(bisection *self, rt_error *err)
{
    rt_bisect_oracle fresh = self->oracle;
    self->earlier_notes = self->result->head.notes.count;
    bool was_stale = false;
    rt_bisect_end end;
    while ((end = find_changes(self, err)) == RT_BISECT_STALE || end == RT_BISECT_LUCKY ||
           end == RT_BISECT_WIDER) {
        if (end == RT_BISECT_WIDER) {
            rt_bisect_adopt_games(&self->aimer);
            fresh.cache = rt_bisect_cache_for(self->request, fresh.builder->git);
        } else if (end == RT_BISECT_LUCKY) {
            fresh.cache = (rt_bisect_cache){0}; /* it knows nothing of trials */
        } else if (rt_oracle_forget(&self->oracle, err)) {
            was_stale = fresh.ignores_cache = fresh.builds_clean = true;
        } else {
            return false;
        }
        self->oracle = fresh;
        clear_result(self);
        note_detours(self, was_stale);
    }
    if (end != RT_BISECT_NONDETERMINISTIC)
        return end == RT_BISECT_DONE;
    clear_result(self);
    self->result->head.message = rt_format(self->arena, "%s", err->text);
    return rt_oracle_forget(&self->oracle, err);
}

/* For a measure, each revision's bots play for themselves. */
RT_MUST_USE static bool search_with_same_moves(bisection *self, rt_error *err)
{
    const rt_evidence *evidence = &self->request->evidence;
    if (evidence->check || evidence->measures.count)
        return search_until_sure(self, err);
    rt_pins pins = {0};
    evidence->source->pins = &pins;
    bool ok = search_until_sure(self, err);
    evidence->source->pins = NULL;
    rt_pins_free(&pins);
    return ok;
}

bool rt_bisect_run(const rt_bisect *bisect, rt_arena *arena, rt_bisect_result *result,
                   rt_error *err)
{
    rt_git git;
    rt_builder builder = {bisect, bisect->versions.count ? NULL : &git, arena,
                          .began_us = rt_clock_us()};
    bisection self = {.request = bisect, .arena = arena, .result = result};
    if (!read_history(&self, &git, err))
        return false;
    self.oracle = (rt_bisect_oracle){.builder = &builder,
                                     .graph = &self.graph,
                                     .cache = rt_bisect_cache_for(bisect, builder.git),
                                     .ignores_cache = bisect->ignores_cache,
                                     .builds_clean = bisect->builds_clean,
                                     .keeps_fields = has_merges(&self) && !has_measures(&self)};
    self.aimer = (rt_bisect_aimer){
        &self.oracle, self.line, result,
        .searches_left = RT_MAX(rt_with_effort(WIDER_SEARCHES, bisect->evidence.effort), 2)};
    result->labels[RT_BEFORE] = builder.git ? bisect->old : bisect->versions.at[0];
    result->labels[RT_AFTER] =
        builder.git ? bisect->new : bisect->versions.at[bisect->versions.count - 1];
    if (!search_with_same_moves(&self, err))
        return false;
    note_use_of_cache(&self);
    describe_skipped(&self);
    describe_strip(&self);
    result->revisions = (int64_t)self.line.count - 1;
    result->builds = builder.builds;
    result->verdict = verdict_of(result);
    result->head.ok = result->verdict == RT_BISECT_LOCATED;
    return true;
}
