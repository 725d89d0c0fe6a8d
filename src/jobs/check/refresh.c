/* The edits are first made in memory, and the edited cases are judged again. Only those that pass
 * reach the disk, so a value that holds for one roll or one engine alone is never written down. */
#include "jobs/check/refresh.h"

#include "core/limits.h"
#include "input/edit.h"
#include "input/offers.h"
#include "input/pattern.h"
#include "input/sheet/sheet.h"
#include "input/suite.h"
#include "os/files.h"
#include "run/confirm.h"
#include "search/odds/distribution.h"

typedef struct {
    const rt_case *golden;
    rt_edits edits; /* none if it cannot be refreshed */
} case_update;

typedef struct {
    bool is_writable;
    RT_ARRAY(case_update *) cases;
} file_update;

typedef struct {
    const rt_check *check;
    rt_table cases; /* of case_update, by name */
    rt_table files; /* of file_update, by path */
    rt_pool *pool;  /* of the engine that odds were last asked of, or NULL */
    size_t engine;
} refreshing;

static bool edit_to_match(rt_edits *edits, const rt_node *node, const rt_value *actual)
{
    return (node->file->sheet ? rt_sheet_edit_to_match : rt_edit_to_match)(edits, node, actual);
}

static bool edit_offers(rt_edits *edits, const rt_expectation *offers, const rt_value *asked)
{
    for (size_t i = 0; i < offers->node->count; i++) {
        const rt_pair *pair = &offers->node->pairs[i];
        const rt_value *options = rt_map_get(asked, pair->key->text);
        if (!rt_offer_matches(edits->arena, rt_map_get(offers->pattern, pair->key->text),
                              options) &&
            !edit_to_match(edits, pair->value, options))
            return false;
    }
    return true;
}

static bool edit_expectations(const rt_verdict *verdict, rt_edits *edits)
{
    const rt_case *golden = verdict->golden;
    rt_steps steps = rt_trace_steps(edits->arena, verdict->example);
    for (size_t i = 0; i <= golden->step_count; i++) {
        bool is_step = i < golden->step_count;
        size_t at = RT_MIN(i, golden->step_count - 1);
        const rt_expectation *expect = is_step ? &golden->steps[i].expect : &golden->expect;
        const rt_expectation *offers = is_step ? &golden->steps[i].offers : &golden->offers;
        if (expect->node && !edit_to_match(edits, expect->node, rt_steps_at(steps, at).outcome))
            return false;
        if (offers->node && !edit_offers(edits, offers, rt_steps_at(steps, at).options))
            return false;
    }
    return true;
}

/* `narrow` tells that the odds are of the last step alone. */
static bool fits(const rt_case *golden, size_t entry, const rt_possibility *possibility,
                 bool narrow)
{
    const rt_case_outcome *outcome = &golden->outcomes[entry];
    const rt_value *last = rt_item(possibility->steps, narrow ? 0 : golden->step_count - 1);
    return rt_pattern_matches_within(golden->tolerances, outcome->pattern,
                                     outcome->covers_all_steps ? possibility->steps : last);
}

static bool fits_any(const rt_case *golden, const rt_possibility *possibility, bool narrow)
{
    for (size_t i = 0; i < golden->outcome_count; i++)
        if (fits(golden, i, possibility, narrow))
            return true;
    return false;
}

static const rt_value *chance_text(rt_arena *arena, const rt_fraction *chance)
{
    return rt_value_text(arena, rt_str_of(rt_fraction_text(arena, chance)));
}

/* A rounded figure stays a percentage. */
static bool edit_chance(rt_edits *edits, const rt_stated_chance *stated, const rt_fraction *chance)
{
    const char *percentage = rt_format(edits->arena, "%.6f%%", 100 * rt_fraction_real(chance));
    return rt_stated_chance_is_met(stated, chance) ||
           rt_edit_replace(edits, stated->node,
                           rt_stated_chance_is_rounded(stated)
                               ? rt_value_text(edits->arena, rt_str_of(percentage))
                               : chance_text(edits->arena, chance));
}

static bool edit_chances(const rt_verdict *verdict, rt_edits *edits)
{
    for (size_t i = 0; i < verdict->chances.count; i++) {
        rt_fraction chance = {0};
        if (!rt_fraction_read(edits->arena, rt_str_of(verdict->chances.at[i].chance.text),
                              &chance) ||
            !edit_chance(edits, verdict->golden->chances.at[i].chance, &chance))
            return false;
    }
    return true;
}

static bool add_entry(rt_arena *arena, rt_value *entries, const rt_possibility *possibility)
{
    const rt_value *last = rt_item(possibility->steps, 0);
    if (!last || last->count == 0 || entries->count == RT_MAX_UPDATED_OUTCOMES)
        return false;
    rt_value *entry = rt_value_new(arena, RT_MAP);
    rt_map_put(arena, entry, RT_STR("expect"), rt_pattern_of(arena, last));
    rt_map_put(arena, entry, RT_STR("chance"), chance_text(arena, &possibility->chance));
    rt_list_add(arena, entries, entry);
    return true;
}

/* Corrects the chances, and drops the entries that can no longer happen. Only from narrow odds can
 * it also add the entries that are missing. */
static bool edit_entries(const rt_case *golden, const rt_distribution *odds, bool narrow,
                         rt_edits *edits)
{
    rt_arena *arena = edits->arena;
    const rt_node *list = rt_node_get(golden->node, "outcomes");
    rt_value *missing = rt_value_new(arena, RT_LIST);
    RT_FOR_EACH (rt_possibility, possibility, *odds)
        if (!fits_any(golden, possibility, narrow) &&
            !(narrow && add_entry(arena, missing, possibility)))
            return false;

    for (size_t i = 0; i < golden->outcome_count; i++) {
        rt_fraction sum = {0};
        RT_FOR_EACH (rt_possibility, possibility, *odds)
            if (fits(golden, i, possibility, narrow))
                rt_fraction_add(arena, &sum, &possibility->chance);
        const rt_stated_chance *stated = golden->outcomes[i].chance;
        if (rt_fraction_is_zero(&sum) ? !rt_edit_drop_item(edits, list, i)
                                      : stated && !edit_chance(edits, stated, &sum))
            return false;
    }
    return missing->count == 0 || rt_edit_append(edits, list, missing);
}

static bool replace_entries(const rt_case *golden, const rt_distribution *odds, rt_edits *edits)
{
    rt_value *entries = rt_value_new(edits->arena, RT_LIST);
    RT_FOR_EACH (rt_possibility, possibility, *odds)
        if (!add_entry(edits->arena, entries, possibility))
            return false;
    return rt_edit_replace(edits, rt_node_get(golden->node, "outcomes"), entries);
}

/* With `narrow`, the odds of the last step's fields that the case's entries name, if that is all
 * that they name. */
RT_MUST_USE static bool find_odds(const rt_check *check, rt_pool *pool, const rt_case *golden,
                                  bool narrow, rt_distribution *odds, rt_error *err)
{
    rt_odds_options options = {
        .limits = {.budget = check->limits.budget,
                   .is_budget_chosen = check->limits.is_budget_chosen,
                   .fresh_rounds = -RT_FRESH_ROUNDS}, /* as the edit is judged */
        .ignored_draws = golden->ignored_draws,
        .one_step = narrow,
        .step = golden->step_count - 1};
    *odds = (rt_distribution){0};
    for (size_t i = 0; narrow && i < golden->outcome_count; i++) {
        const rt_value *pattern = golden->outcomes[i].pattern;
        if (golden->outcomes[i].covers_all_steps)
            return true;
        for (size_t k = 0; k < pattern->count; k++)
            rt_words_add_once(check->arena, &options.fields.only, pattern->members[k].key);
    }
    rt_scenario scenario = rt_case_scenario(check->arena, golden);
    return rt_distribution_find(&(rt_runner){.pools = {pool}}, &scenario, &options, check->arena,
                                odds, err) == RT_WORK_DONE;
}

/* Sets `is_edited` if some way of editing the case's `outcomes` fits its exact odds. */
RT_MUST_USE static bool edit_outcomes(refreshing *self, const rt_check_row *row, rt_edits *edits,
                                      bool *is_edited, rt_error *err)
{
    const rt_case *golden = row->verdict.golden;
    if (!self->pool || self->engine != row->engine) {
        rt_pool_free(self->pool);
        self->pool = rt_pool_open(&self->check->engines[self->engine = row->engine], err);
    }
    size_t before = edits->count;
    rt_distribution odds = {0};
    bool ok = self->pool != NULL;
    *is_edited = false;
    for (int narrow = 0; ok && narrow < 2 && !*is_edited; narrow++) {
        ok = find_odds(self->check, self->pool, golden, narrow, &odds, err);
        *is_edited = rt_distribution_is_exact(&odds) && edit_entries(golden, &odds, narrow, edits);
        edits->count = *is_edited ? edits->count : before;
    }
    if (!*is_edited && rt_distribution_is_exact(&odds))
        *is_edited = replace_entries(golden, &odds, edits);
    return ok;
}

static file_update *update_of_file(refreshing *self, const char *path)
{
    rt_arena *arena = self->check->arena;
    rt_table_entry *entry = rt_table_put(&self->files, rt_str_of(path));
    if (!entry->value) {
        const char *real = rt_path_real(arena, path);
        file_update *update = entry->value = RT_NEW(arena, file_update, 1);
        update->is_writable = real && !rt_path_is_reference(arena, real);
    }
    return entry->value;
}

RT_MUST_USE static bool plan_update(refreshing *self, const rt_check_row *row, rt_error *err)
{
    rt_arena *arena = self->check->arena;
    const rt_verdict *verdict = &row->verdict;
    file_update *file = update_of_file(self, verdict->golden->node->file->path);
    case_update *update = *RT_PUSH(arena, file->cases.at, file->cases.count) =
        RT_NEW(arena, case_update, 1);
    *update = (case_update){verdict->golden, {.arena = arena}};
    rt_table_put(&self->cases, verdict->golden->name)->value = update;
    bool is_editable = verdict->status == RT_FAILED && !verdict->nondeterministic &&
                       file->is_writable &&
                       (!verdict->example || edit_expectations(verdict, &update->edits)) &&
                       edit_chances(verdict, &update->edits);
    if (is_editable && verdict->golden->outcome_count &&
        !edit_outcomes(self, row, &update->edits, &is_editable, err))
        return false;
    update->edits.count = is_editable ? update->edits.count : 0;
    return true;
}

static rt_edits edits_of(const refreshing *self, rt_arena *arena, const rt_yaml *file)
{
    rt_edits all = {.arena = arena};
    const file_update *update = rt_table_get(&self->files, rt_str_of(file->path));
    for (size_t i = 0; update && i < update->cases.count; i++)
        RT_FOR_EACH (rt_edit, edit, update->cases.at[i]->edits)
            *RT_PUSH(arena, all.at, all.count) = *edit;
    return all;
}

RT_MUST_USE static bool read_edited(const refreshing *self, rt_reading *in, rt_suite *suite)
{
    const rt_suite *was = self->check->suite;
    for (size_t i = 0; i < was->files.count; i++) {
        const rt_yaml *before = was->files.at[i];
        const rt_edits edits = edits_of(self, in->arena, before);
        const rt_yaml *file =
            rt_file_parse(in->arena, before->path, rt_edits_apply(&edits, before), in->err);
        bool ok = file != NULL;
        for (size_t k = 0; ok && k < file->document_count; k++)
            ok = rt_document_is_corpus(file->documents[k]) ||
                 rt_suite_read(in, file->documents[k], suite);
        if (!ok)
            return rt_error_prefix(in->err,
                                   "nothing was updated, since the file would then be wrong: ");
    }
    for (size_t i = 0; i < was->count; i++) /* --only and --edition may name these */
        if (was->cases[i].stated && !rt_suite_add(in, suite, &was->cases[i]))
            return false;
    return true;
}

/* Judges the suite as it would be, and drops the edits of each case that still fails. */
RT_MUST_USE static bool try_edits(const refreshing *self, rt_error *err)
{
    rt_arena arena = {0};
    rt_suite suite = {.tolerances = self->check->suite->tolerances};
    rt_check edited = *self->check;
    edited.arena = &arena;
    edited.suite = &suite;
    bool ok = read_edited(self, &(rt_reading){&arena, err}, &suite) && rt_check_run(&edited, err);
    for (size_t i = 0; ok && i < edited.row_count; i++) {
        case_update *update = rt_table_get(&self->cases, edited.rows[i].verdict.golden->name);
        if (update && rt_case_status_fails(edited.rows[i].verdict.status))
            update->edits.count = 0;
    }
    rt_arena_free(&arena);
    return ok;
}

bool rt_check_refresh(const rt_check *check, rt_words *refreshed, rt_words *left, rt_error *err)
{
    refreshing self = {check, {.arena = check->arena}, .files = {.arena = check->arena}};
    bool ok = true, has_edits = false;
    for (size_t i = 0; ok && i < check->row_count; i++) {
        const rt_verdict *verdict = &check->rows[i].verdict;
        if (verdict->golden->basis == RT_RECORDED && !verdict->golden->stated &&
            rt_case_status_fails(verdict->status) &&
            !rt_table_get(&self.cases, verdict->golden->name))
            ok = plan_update(&self, &check->rows[i], err);
    }
    rt_pool_free(self.pool);
    for (size_t i = 0; i < self.cases.count; i++)
        has_edits |= ((const case_update *)self.cases.entries[i].value)->edits.count > 0;
    if (!ok || (has_edits && !try_edits(&self, err)))
        return false;
    for (size_t i = 0; i < self.cases.count; i++) {
        const case_update *update = self.cases.entries[i].value;
        rt_words_add(check->arena, update->edits.count ? refreshed : left, update->golden->name.at);
    }
    for (size_t i = 0; i < check->suite->files.count; i++) {
        const rt_yaml *file = check->suite->files.at[i];
        const rt_edits edits = edits_of(&self, check->arena, file);
        if (edits.count && !rt_file_write(file->path, rt_edits_apply(&edits, file), err))
            return false;
    }
    return true;
}
