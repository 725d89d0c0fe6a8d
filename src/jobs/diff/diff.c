/* A diff from its passes to its verdict. */
#include "jobs/diff/diff.h"

#include "jobs/diff/behind.h"
#include "jobs/diff/changes.h"
#include "run/budget.h"

#include <inttypes.h>

enum { BUILDS = 32 }; /* with changes undone: one for each of some groups, and a few halvings */

static void describe_unjudged(rt_diff_pass *self, const rt_declaration *declaration,
                              const rt_unjudged *unjudged)
{
    int64_t count = unjudged->games ? unjudged->games : unjudged->probes;
    if (count == 0 || declaration->leaves_rest)
        return;
    rt_problem *problem = rt_problems_add(
        self->arena, &self->result->problems,
        "after this declared change, the rest of %" PRId64 " game%s is unjudged, so another change "
        "could hide there\nin %s, %s\nto accept that, add `rest: unjudged` to the entry",
        count, rt_plural(count), unjudged->first, unjudged->obstacle);
    problem->file = declaration->node->file->path;
    problem->line = declaration->node->line;
}

/* A declaration is stale only if all the scenarios of its rule were compared. */
static void describe_declarations(rt_diff_pass *self)
{
    const rt_diff *diff = self->diff;
    rt_diff_allowed *allowed = RT_NEW(self->arena, rt_diff_allowed, 1);
    allowed->declared = self->sample.declared;
    allowed->knock_on = self->sample.excused.count;
    self->result->allowed = allowed;
    RT_FOR_EACH (rt_declaration, declaration, *diff->allowance) {
        const rt_node *node = declaration->node;
        const rt_unjudged *unjudged = &self->unjudged[declaration - diff->allowance->at];
        allowed->unjudged += unjudged->games;
        describe_unjudged(self, declaration, unjudged);
        bool is_covered = rt_words_have(self->sample.rules, declaration->rule) &&
                          diff->shard.count <= 1 && !self->result->is_partial &&
                          !self->result->counts.open;
        if (declaration->matches || !is_covered) {
            *(rt_diff_declaration *)RT_APPEND(self->arena, allowed->declarations) =
                (rt_diff_declaration){node->file->path, node->line, declaration->rule,
                                      declaration->reason, declaration->matches};
            continue;
        }
        rt_problem *stale =
            rt_problems_add(self->arena, &self->result->problems,
                            "this declared change matches nothing\n%s", declaration->reason.at);
        *stale = (rt_problem){.message = stale->message,
                              .file = node->file->path,
                              .line = node->line,
                              .is_declaration = true,
                              .rule = declaration->rule,
                              .reason = declaration->reason};
    }
}

/* One scenario is not expected to reach much. */
static void describe_changes(rt_diff_pass *self)
{
    const rt_diff *diff = self->diff;
    const rt_aiming *aiming = &self->all->aiming;
    if (!diff->is_one_scenario || diff->known->must_be_reached)
        rt_diff_describe_changes(self->arena, self->tally.tracker, diff->sides, self->result);
    if (self->all->builds_left < 0)
        rt_pass_note_cut_short(self, "finding causes", "its budget of builds (--effort)");
    if (aiming->gave_up)
        rt_pass_note_cut_short(self, rt_aiming_phase, aiming->gave_up);
    if (aiming->left_out)
        rt_pass_note_cut_short(self, rt_aiming_phase,
                               rt_format(self->arena,
                                         "its budget (--effort), which left out %zu change%s",
                                         aiming->left_out, rt_plural((int64_t)aiming->left_out)));
    rt_diff_aiming *aimed = RT_NEW(self->arena, rt_diff_aiming, 1);
    *aimed = (rt_diff_aiming){aiming->games, aiming->steps / 2};
    self->result->aiming = aiming->games ? aimed : NULL;
}

static void conclude(rt_diff_pass *self)
{
    const rt_side *sides = self->diff->sides;
    const rt_sample *sample = &self->sample;
    rt_diff_result *result = self->result;
    if (self->diff->by_odds)
        rt_odds_diff_describe(&self->by_odds, result);
    if (self->diff->allowance)
        describe_declarations(self);
    for (size_t i = 0; i < sample->lost_rules.count; i++)
        rt_problems_add(self->arena, &result->problems,
                        "`%s` does not announce the rule \"%s\", which the old side has",
                        sides[RT_AFTER].label, sample->lost_rules.at[i]);
    for (int side = 0; side < 2; side++) {
        rt_error bad_exit;
        if (sides[side].pool && !rt_pool_finish(sides[side].pool, &bad_exit))
            rt_problems_add_error(self->arena, &result->problems, &bad_exit);
        result->labels[side] = sides[side].label;
        result->counts.only[side] = sample->only[side];
    }
    if (self->tally.tracker)
        describe_changes(self);
    result->knows_edit = self->diff->known && (result->knows_edit || !self->tally.tracker);
    result->counts.compared = sample->compared;
    result->counts.differing =
        RT_MIN(result->counts.differing, sample->compared); /* cuts may overlap */
    result->rejected = sample->rejected.by_status[RT_REJECTED];
    result->within_tolerance = sample->within_tolerance;
    rt_measuring_describe(&sample->measuring, result);
    result->head.ok = !rt_diff_has_failing_group(result) && result->problems.count == 0 &&
                      rt_measured_verdict(result->measures) == RT_WITHIN;
}

bool rt_diff_run(const rt_diff *diff, rt_arena *arena, rt_diff_result *result, rt_error *err)
{
    rt_whole_diff all = {diff, diff->known ? rt_change_records_of(arena, &diff->known->edit) : NULL,
                         .builds_left = rt_with_effort(BUILDS, diff->effort)};
    rt_diff_pass self = {diff, &all, arena, result, .err = err};
    rt_pins pins = {0}, *earlier = diff->source->pins;
    diff->source->pins = earlier && earlier->is_complete ? earlier : &pins;
    rt_pass_begin(&self);
    bool ok = rt_pass_find_groups(&self) && rt_pass_study_groups(&self) &&
              rt_look_behind(&self, result) &&
              (!diff->casebook || rt_casebook_write(diff->casebook, err));
    if (ok)
        conclude(&self);
    rt_pass_end(&self);
    diff->source->pins = earlier;
    rt_pins_free(&pins);
    return ok;
}
