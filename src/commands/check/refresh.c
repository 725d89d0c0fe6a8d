/* The edits are first made in memory, and the edited cases are judged again. Only those that pass
 * reach the disk, so a value that holds for one roll or one engine alone is never written down. */
#include "commands/check/refresh.h"

#include "input/edit.h"
#include "input/pattern.h"
#include "os/files.h"
#include "search/odds/distribution.h"

enum { MAX_OUTCOMES = 64 };

typedef struct {
    const rt_case *golden;
    rt_edits edits; /* none if it cannot be refreshed */
} patient;

static bool edit_expectations(const rt_verdict *verdict, rt_edits *edits)
{
    const rt_case *golden = verdict->golden;
    rt_steps steps;
    rt_steps_unpack(edits->arena, verdict->example, &steps);
    for (size_t i = 0; i <= golden->step_count; i++) {
        const rt_expectation *expect =
            i < golden->step_count ? &golden->steps[i].expect : &golden->expect;
        if (expect->node &&
            !rt_edit_to_match(edits, expect->node,
                              rt_steps_at(steps, RT_MIN(i, golden->step_count - 1)).outcome))
            return false;
    }
    return true;
}

/* `narrow` tells that the odds are of the last step alone. */
static bool fits(const rt_case *golden, size_t entry, const rt_value *outcome, bool narrow)
{
    const rt_value *steps = rt_get(outcome, "steps");
    return rt_pattern_matches(golden->outcomes[entry].pattern,
                              golden->outcomes[entry].covers_all_steps
                                  ? steps
                                  : rt_item(steps, narrow ? 0 : golden->step_count - 1));
}

static bool fits_any(const rt_case *golden, const rt_value *outcome, bool narrow)
{
    for (size_t i = 0; i < golden->outcome_count; i++)
        if (fits(golden, i, outcome, narrow))
            return true;
    return false;
}

static bool add_entry(rt_doc entries, const rt_value *outcome)
{
    const rt_value *last = rt_item(rt_get(outcome, "steps"), 0);
    if (!last || last->count == 0 || entries.value->count == MAX_OUTCOMES)
        return false;
    rt_doc entry = rt_doc_map(entries, NULL);
    rt_doc_value(entry, "expect", rt_pattern_of(entries.arena, last));
    rt_doc_value(entry, "chance", rt_get(outcome, "chance"));
    return true;
}

/* Corrects the chances, and drops the entries that can no longer happen. Only from narrow odds can
 * it also add the entries that are missing. */
static bool edit_entries(const rt_case *golden, const rt_value *odds, bool narrow, rt_edits *edits)
{
    const rt_node *list = rt_node_get(golden->node, "outcomes");
    rt_doc missing = rt_doc_new_list(edits->arena);
    RT_EACH (outcome, odds)
        if (!fits_any(golden, outcome, narrow) && !(narrow && add_entry(missing, outcome)))
            return false;
    for (size_t i = 0; odds && i < golden->outcome_count; i++) {
        rt_fraction sum = rt_fraction_of(0, 1), chance;
        RT_EACH (outcome, odds)
            if (fits(golden, i, outcome, narrow) &&
                rt_fraction_read(rt_get_str(outcome, "chance"), &chance))
                rt_fraction_add(&sum, &chance); /* a part of a sum that fitted */
        const rt_fraction *stated = golden->outcomes[i].chance;
        const rt_value *text =
            rt_value_text(edits->arena, rt_str_of(rt_fraction_text(edits->arena, &sum)));
        if (sum.above.count == 0
                ? !rt_edit_drop_item(edits, list, i)
                : stated && !rt_fraction_equal(stated, &sum) &&
                      !rt_edit_replace(edits, rt_node_get(list->pairs[i].value, "chance"), text))
            return false;
    }
    return odds && (missing.value->count == 0 || rt_edit_append(edits, list, missing.value));
}

static bool replace_entries(const rt_case *golden, const rt_value *odds, rt_edits *edits)
{
    rt_doc entries = rt_doc_new_list(edits->arena);
    RT_EACH (outcome, odds)
        if (!add_entry(entries, outcome))
            return false;
    return odds && rt_edit_replace(edits, rt_node_get(golden->node, "outcomes"), entries.value);
}

/* The case's exact odds, or NULL. With `narrow`, of the last step's fields that its entries name.
 */
static const rt_value *find_odds(const rt_check *check, rt_pool *pool, const rt_case *golden,
                                 bool narrow)
{
    rt_odds_options options = {
        .survey = {check->survey.budget, 0, 0}, .one_step = narrow, .step = golden->step_count - 1};
    for (size_t i = 0; narrow && i < golden->outcome_count; i++) {
        const rt_value *pattern = golden->outcomes[i].pattern;
        if (golden->outcomes[i].covers_all_steps)
            return NULL;
        for (size_t k = 0; k < pattern->count; k++)
            rt_words_add_once(check->arena, &options.fields.only, pattern->members[k].key);
    }
    rt_doc odds = rt_doc_new(check->arena);
    rt_scenario scenario = rt_case_scenario(check->arena, golden);
    rt_error unknown;
    return rt_odds_find(pool, &scenario, &options, odds, &unknown) &&
                   rt_get_bool(odds.value, "exact")
               ? rt_get(odds.value, "outcomes")
               : NULL;
}

static bool edit_outcomes(const rt_check *check, const rt_check_row *row, rt_edits *edits)
{
    const rt_case *golden = row->verdict.golden;
    rt_error unknown;
    rt_pool *pool = rt_pool_open(&check->engines[row->engine], &unknown);
    size_t before = edits->count;
    const rt_value *odds = NULL;
    bool edited = false;
    for (int narrow = 0; pool && narrow < 2 && !edited; narrow++) {
        odds = find_odds(check, pool, golden, narrow);
        edited = edit_entries(golden, odds, narrow, edits);
        edits->count = edited ? edits->count : before;
    }
    edited = edited || replace_entries(golden, odds, edits);
    rt_pool_free(pool);
    return edited;
}

static patient examine(const rt_check *check, const rt_check_row *row)
{
    patient p = {row->verdict.golden, {.arena = check->arena}};
    const rt_verdict *verdict = &row->verdict;
    const char *file = rt_path_real(check->arena, p.golden->node->file->path);
    bool editable = verdict->status == RT_FAILED && !verdict->nondeterministic && file &&
                    !rt_path_is_reference(check->arena, file) &&
                    (!verdict->example || edit_expectations(verdict, &p.edits)) &&
                    (!p.golden->outcome_count || edit_outcomes(check, row, &p.edits));
    p.edits.count = editable ? p.edits.count : 0;
    return p;
}

static rt_edits all_edits(rt_arena *arena, const rt_table *patients)
{
    rt_edits all = {.arena = arena};
    for (size_t i = 0; i < patients->count; i++) {
        const patient *p = patients->entries[i].value;
        for (size_t k = 0; k < p->edits.count; k++)
            *RT_PUSH(arena, all.at, all.count) = p->edits.at[k];
    }
    return all;
}

/* Judges the suite as it would be, and drops the edits of each case that still fails. */
static bool try_edits(const rt_check *check, const rt_table *patients, rt_error *err)
{
    rt_edits edits = all_edits(check->arena, patients);
    rt_reading in = {check->arena, err};
    rt_suite suite = {0};
    for (size_t i = 0; edits.count && i < check->suite->files.count; i++) {
        const rt_yaml *before = check->suite->files.at[i];
        const rt_yaml *file =
            rt_yaml_parse(check->arena, before->path, rt_edits_apply(&edits, before), err);
        bool ok = file != NULL;
        for (size_t k = 0; ok && k < file->document_count; k++)
            ok = rt_suite_read(&in, file->documents[k], &suite);
        if (!ok)
            return rt_error_prefix(err,
                                   "nothing was updated, since the file would then be wrong: ");
    }
    rt_check trial = *check;
    trial.suite = &suite;
    trial.rows = NULL;
    trial.row_count = 0;
    if (edits.count && !rt_check_run(&trial, err))
        return false;
    for (size_t i = 0; i < trial.row_count; i++) {
        patient *p = rt_table_get(patients, trial.rows[i].verdict.golden->name);
        if (p && rt_case_status_fails(trial.rows[i].verdict.status))
            p->edits.count = 0;
    }
    return true;
}

bool rt_check_refresh(const rt_check *check, rt_words *refreshed, rt_words *left, rt_error *err)
{
    rt_table patients = {.arena = check->arena};
    for (size_t i = 0; i < check->row_count; i++) {
        const rt_verdict *verdict = &check->rows[i].verdict;
        if (verdict->golden->basis != RT_RECORDED || !rt_case_status_fails(verdict->status) ||
            rt_table_get(&patients, verdict->golden->name))
            continue;
        patient *p = RT_NEW(check->arena, patient, 1);
        *p = examine(check, &check->rows[i]);
        rt_table_put(&patients, verdict->golden->name)->value = p;
    }
    if (!try_edits(check, &patients, err))
        return false;
    rt_edits edits = all_edits(check->arena, &patients);
    rt_words written = {0};
    for (size_t i = 0; i < patients.count; i++) {
        const patient *p = patients.entries[i].value;
        const rt_yaml *file = p->golden->node->file;
        rt_words_add(check->arena, p->edits.count ? refreshed : left, p->golden->name.at);
        if (p->edits.count == 0 || rt_words_have(written, rt_str_of(file->path)))
            continue;
        rt_words_add(check->arena, &written, file->path);
        if (!rt_file_write(file->path, rt_edits_apply(&edits, file), err))
            return false;
    }
    return true;
}
