/* Each example is written as a case in several forms. A form is read back and judged on both sides,
 * and the first that tells them apart stays. A run has only the one trace, so against a run a form
 * must allow no other. */
#include "jobs/diff/save.h"

#include "core/digest.h"
#include "jobs/check/judge.h"
#include "jobs/check/leaf_check.h"
#include "jobs/diff/case_text.h"
#include "jobs/diff/odds.h"
#include "jobs/diff/tally.h"

#include <inttypes.h>

enum {
    MAX_OUTCOMES = 16, /* a longer list is no case that a person reads */
    SLUG_BYTES = 40,
    BUDGET = 5000,            /* leaves, so that the saved case is quick to check */
    SAMPLES = 2000,           /* for the same reason */
    STEPS_FOR_A_FORM = 50000, /* and likewise for a long game */
};

typedef struct {
    const rt_diff *diff;
    const rt_group *group;
    rt_case_draft draft;
    bool has_own_dice; /* on either side */
} saving;

/* NULL if the text is no case, as when its form has nothing to expect. */
static const rt_case *read_back(const saving *self, const char *text)
{
    rt_arena *arena = self->draft.arena;
    rt_buf document = {0};
    rt_buf_puts(&document, "rule: ");
    rt_yaml_write_text(&document, self->group->rule);
    rt_buf_printf(&document, "\ncases:\n%s", text);

    rt_error no_case;
    rt_suite suite = {0};
    const rt_yaml *file = rt_yaml_parse(arena, "", rt_buf_finish(&document, arena), &no_case);
    return file && rt_suite_read(&(rt_reading){arena, &no_case}, file->documents[0], &suite)
               ? suite.cases
               : NULL;
}

/* Sets `works` if the case passes exactly on the old side, or fails on the new. */
RT_MUST_USE static rt_work_end try_on_engine(const saving *self, int side, const rt_case *golden,
                                             bool *works, rt_error *err)
{
    rt_runner both = rt_diff_runner(self->diff), build = rt_runner_side(&both, side);
    int64_t samples = RT_MIN(SAMPLES, STEPS_FOR_A_FORM / (int64_t)golden->step_count + 1);
    const rt_enumeration_limits limits = {
        .budget = BUDGET,
        .samples = side == RT_AFTER ? samples : 0,
        .rechecks = 2,
        .max_steps = RT_MAX(STEPS_FOR_A_FORM, 3 * (int64_t)golden->step_count)};
    rt_verdict verdict = {.golden = golden}, *verdicts = &verdict;
    rt_work_end end = rt_judge_all(&build, limits, &verdicts, 1, NULL, self->draft.arena, err);
    *works = end == RT_WORK_DONE && !verdict.nondeterministic &&
             (side == RT_BEFORE ? verdict.status == RT_PASSED && verdict.exact
                                : rt_case_status_fails(verdict.status));
    return end;
}

static bool passes_on_run(const saving *self, rt_case_form form, const rt_case *golden)
{
    const rt_case_draft *draft = &self->draft;
    const rt_leaf leaf = {draft->old, .steps = draft->difference.steps[RT_BEFORE]};
    bool has_rolled = self->has_own_dice;
    for (size_t i = 0; i <= draft->last_step; i++)
        has_rolled |= rt_steps_at(leaf.steps, i).draw_count > 0;
    return (form != RT_FORM_EVERY_ROLL || !has_rolled) &&
           (form == RT_FORM_ONE_SEED || !self->has_own_dice) &&
           rt_leaf_check(draft->arena, golden, &leaf).flaws.count == 0;
}

RT_MUST_USE static rt_work_end find_odds(saving *self, rt_error *err)
{
    rt_case_draft *draft = &self->draft;
    rt_odds_options options = {.one_step = true, .step = draft->last_step};
    rt_scenario scenario = draft->old->scenario;
    scenario.steps = rt_value_json(draft->arena, draft->inputs);
    const rt_value *expect = rt_case_expectation(draft);
    for (size_t i = 0; expect && i < expect->count; i++)
        rt_words_add(draft->arena, &options.fields.only,
                     rt_str_copy(draft->arena, expect->members[i].key).at);
    rt_runner both = rt_diff_runner(self->diff),
              share = rt_runner_share(&both, 2L * STEPS_FOR_A_FORM);
    return rt_diff_side_odds(self->diff, RT_BEFORE, &scenario, options, &share, draft->arena,
                             &draft->odds, err);
}

/* Sets `text` if the form works. */
RT_MUST_USE static rt_work_end try_form(saving *self, rt_case_form form, const char **text,
                                        rt_error *err)
{
    const rt_distribution *odds = &self->draft.odds;
    bool is_old_engine = self->diff->sides[RT_BEFORE].pool != NULL;
    if (form == RT_FORM_WITH_ODDS && self->draft.difference.kind == RT_MOVES)
        return RT_WORK_DONE;
    rt_work_end end =
        form == RT_FORM_WITH_ODDS && is_old_engine ? find_odds(self, err) : RT_WORK_DONE;
    if (form == RT_FORM_WITH_ODDS &&
        !(rt_distribution_is_exact(odds) && odds->count > 1 && odds->count <= MAX_OUTCOMES))
        return end;

    const char *written = rt_case_text(&self->draft, form);
    const rt_case *golden = read_back(self, written);
    bool works = golden && !(self->has_own_dice && rt_case_forces_dice(golden));
    if (works && is_old_engine)
        end = try_on_engine(self, RT_BEFORE, golden, &works, err);
    else
        works = works && passes_on_run(self, form, golden);
    if (works)
        end = try_on_engine(self, RT_AFTER, golden, &works, err);
    *text = works ? written : NULL;
    return end;
}

/* Words from the title, and a digest of the example, so that saving it twice makes one case. */
static const char *make_id(rt_arena *arena, const rt_group *group)
{
    const rt_trace *old = &group->example.traces[RT_BEFORE];
    rt_buf id = {0};
    for (const char *at = group->fields.count ? group->fields.at[0]
                                              : rt_difference_kind_names[group->kind];
         *at && id.len < SLUG_BYTES; at++) {
        char lower = (char)(*at | 0x20);
        if (lower >= 'a' && lower <= 'z')
            rt_buf_putc(&id, lower);
        else if (id.len && id.at[id.len - 1] != '-')
            rt_buf_putc(&id, '-');
    }
    uint64_t digest = rt_digest(old->scenario.given) + 3 * rt_digest(old->scenario.steps) +
                      5 * rt_digest(old->played) +
                      7 * rt_digest((rt_str){group->key.at, group->look_len});
    rt_buf_printf(&id, "%s%06" PRIx64,
                  id.len == 0                ? "case-"
                  : id.at[id.len - 1] == '-' ? ""
                                             : "-",
                  digest >> 40);
    return rt_buf_finish(&id, arena).at;
}

static rt_case_draft draft_of(const rt_diff *diff, const rt_group *group, const char *title,
                              rt_arena *arena)
{
    const rt_difference_test test = rt_group_test(diff, group);
    const rt_trace *traces = group->example.traces, *old = &traces[RT_BEFORE];
    rt_judgement judgement;
    rt_difference_judge(&test, arena, (const rt_trace *[]){traces, traces + 1}, &judgement);
    rt_compare_options counted = rt_allowance_narrow(&test, arena, &old->scenario);
    size_t finished = rt_steps_finished(judgement.difference.steps[RT_BEFORE]);
    bool is_fault = group->kind == RT_CRASH || group->kind == RT_TIMEOUT;
    return (rt_case_draft){.arena = arena,
                           .id = make_id(arena, group),
                           .title = title,
                           .old = old,
                           .inputs = rt_trace_inputs(arena, old, &traces[RT_AFTER]),
                           .difference = judgement.difference,
                           .fields = counted.fields,
                           .last_step = is_fault ? finished - (finished && old->status == RT_OK)
                                                 : judgement.difference.step};
}

rt_work_end rt_diff_save_case(const rt_diff *diff, const rt_group *group, rt_arena *arena,
                              rt_diff_group *described, rt_error *err)
{
    const rt_greeting *old_greeting = diff->sides[RT_BEFORE].greeting;
    rt_casebook *book = diff->casebook;
    saving self = {diff, group, draft_of(diff, group, described->title, arena),
                   !rt_diff_forces_dice(diff) || (old_greeting && old_greeting->own_dice)};
    const char *name = rt_format(arena, "%s/%s", group->rule.at, self.draft.id), *text = NULL;
    bool is_there = rt_table_get(&book->existing.by_name, rt_str_of(name)) != NULL;

    rt_work_end end = RT_WORK_DONE;
    rt_case_form forms = diff->by_odds ? RT_FORM_FORCED : RT_CASE_FORMS; /* that name no die */
    for (rt_case_form form = 0; form < forms && end == RT_WORK_DONE && !is_there && !text &&
                                !rt_trace_is_fault(self.draft.old);
         form++)
        end = try_form(&self, form, &text, err);
    if (text) {
        rt_table_entry *cases = rt_table_put(&book->added, group->rule);
        cases->value =
            (void *)rt_format(arena, "%s%s", cases->value ? (const char *)cases->value : "", text);
    }
    described->tried_saving = end == RT_WORK_DONE;
    described->saved_as = is_there || text ? name : NULL;
    return end;
}
